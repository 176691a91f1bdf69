"""The parts of a result that users are handed: segments, sections, and segments found by a search."""

from dataclasses import dataclass

from segue.results.labels import Labels
from segue.support.files import shorten


class Segment:
    """One stretch of a text that is about one topic.

    Get segments by indexing or iterating over a `Segmentation`. A segment is a read-only view on its result's text,
    so it holds no copy of it. Two segments are equal when they have the same offsets, text, confidence, times, title
    and summary.

    Example:
        >>> result = segue.load().split(segue.read("examples/allotment.vtt"), count=3)
        >>> segment = result[1]
        >>> segment.text == result.text[segment.start : segment.end]
        True
        >>> segment.start_time == result[0].end_time
        True
    """

    __slots__ = ("_end_sentence", "_first_sentence", "_index", "_labels")

    def __init__(self, labels: Labels, index: int) -> None:
        self._labels = labels
        self._index = index
        self._first_sentence = labels.edges[index]
        self._end_sentence = labels.edges[index + 1]

    @property
    def start(self) -> int:
        """The offset of the segment's first character in the whole text, as a Python string index."""
        return self._labels.document.edges[self._first_sentence]

    @property
    def end(self) -> int:
        """The offset just after the segment's last character. The next segment starts here."""
        return self._labels.document.edges[self._end_sentence]

    @property
    def text(self) -> str:
        """The segment's text, unchanged, with the white space that follows its last sentence."""
        return self._labels.document.text[self.start : self.end]

    @property
    def confidence(self) -> float:
        """The probability that the topic changes within 50 words of the start. It is 1 for the first segment."""
        if self._index == 0:
            return 1.0
        return float(self._labels.evidence.confidences[self._first_sentence])

    @property
    def level(self) -> int:
        """The coarsest granularity at which a segment starts here: 1 for coarse, 2 for normal, and otherwise 3."""
        return int(self._labels.levels[self._first_sentence])

    @property
    def start_time(self) -> float | None:
        """When the segment's first word is spoken, in seconds, or None if the text has no times."""
        times = self._labels.document.time_edges
        return None if times is None else float(times[self._first_sentence])

    @property
    def end_time(self) -> float | None:
        """When the next segment starts or the speech ends, in seconds, or None if the text has no times."""
        times = self._labels.document.time_edges
        return None if times is None else float(times[self._end_sentence])

    @property
    def speakers(self) -> list[str]:
        """Who speaks in the segment, in order of appearance. The list is empty if the source names nobody."""
        return self._labels.document.speakers_of(self._first_sentence, self._end_sentence)

    @property
    def channel(self) -> str | None:
        """The channel that a stream's records name, or None."""
        return None

    @property
    def clock_time(self) -> str | None:
        """The date and time at which the segment starts, in ISO 8601, if a stream's records give them, or None."""
        return None

    @property
    def title(self) -> str:
        """The segment's title: one that was given to it, or else its heading, or else a phrase from its text."""
        return self._labels.titles[self._index]

    @property
    def summary(self) -> str | None:
        """A sentence or two about the segment, or None if no summaries were asked for."""
        return self._labels.summaries.get(self._first_sentence)

    @property
    def pages(self) -> list[int] | None:
        """The pages of a PDF on which the segment lies, counted from 1, or None if the document has no pages."""
        return self._labels.document.pages_of(self.start, self.end)

    @property
    def topic(self) -> str | None:
        """The segment's topic, named by that topic's most distinctive words, or None without a topic model."""
        likeliest = self._likeliest_topic()
        return None if likeliest is None else likeliest[0]

    @property
    def topic_probability(self) -> float | None:
        """The mean probability of `topic` over the segment's sentences, or None without a topic model."""
        likeliest = self._likeliest_topic()
        return None if likeliest is None else likeliest[1]

    def _likeliest_topic(self) -> tuple[str, float] | None:
        topics = self._labels.evidence.topics
        return None if topics is None else topics.likeliest(self._first_sentence, self._end_sentence)

    def _identity(self) -> tuple[object, ...]:
        """Collect the fields that are cheap to compare. Titles are left out, since they may have to be worked out."""
        return self.start, self.end, self.text, self.confidence, self.start_time, self.end_time

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Segment) or self._identity() != other._identity():
            return False
        return self.title == other.title and self.summary == other.summary

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        return f"<Segment {self.start}:{self.end} {shorten(self.text[:100])}>"


class Section(Segment):
    """A top-level part of a text, as `Segmentation.outline` returns it. It has every property of a `Segment`.

    Attributes:
        subsections: The segments of the result that make up the section, in order. There is at least one.

    Example:
        >>> section = segue.load().split(segue.read("examples/guide.md")).outline()[0]
        >>> section.text == "".join(segment.text for segment in section.subsections)
        True
    """

    __slots__ = ("subsections",)

    def __init__(self, labels: Labels, index: int, subsections: list[Segment]) -> None:
        super().__init__(labels, index)
        self.subsections = subsections


@dataclass(frozen=True)
class Match:
    """A segment that `segue.track` or `segue.rank` found among several results.

    Attributes:
        source: The name of the file that the segment came from, or None if the text was not read from a file.
        document: The position of the segment's result in the list that was searched.
        index: The position of the segment in that result.
        segment: The segment itself, which is `results[document][index]`.
        score: How similar the segment is to the query or to its thread. Higher means more similar.

    Example:
        >>> results = [segue.load().split(segue.read("examples/allotment.vtt"))]
        >>> match = segue.rank(results, like="compost")[0]
        >>> match.segment == results[match.document][match.index]
        True
    """

    source: str | None
    document: int
    index: int
    segment: Segment
    score: float
