"""The data of a result: a document, its evidence, and the segments chosen. Writers read this."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Self, overload

from segue.cutting.granularity import COARSE, levels
from segue.document import Document
from segue.evidence import Evidence, ModelId
from segue.results.edits import NO_EDITS, Edits
from segue.support.arrays import Ints
from segue.support.files import shorten
from segue.titles import make_titles


class Segment:
    """A view on one stretch of the text: `document.text[start:end]`."""

    __slots__ = ("_first", "_index", "_last", "_owner")

    def __init__(self, owner: "SegmentationData", index: int) -> None:
        self._owner, self._index = owner, index
        self._first, self._last = owner.edges[index], owner.edges[index + 1]

    @property
    def start(self) -> int:
        return self._owner.document.edges[self._first]

    @property
    def end(self) -> int:
        return self._owner.document.edges[self._last]

    @property
    def text(self) -> str:
        return self._owner.document.text[self.start : self.end]

    @property
    def confidence(self) -> float:
        """The chance that the topic changes within 50 words of this start; 1 for the first segment."""
        return float(self._owner.evidence.confidences[self._first]) if self._index else 1.0

    @property
    def level(self) -> int:
        """1 if it opens a section at coarse granularity, 2 if it first appears at normal, otherwise 3."""
        return int(self._owner.levels[self._first])

    @property
    def start_time(self) -> float | None:
        edges = self._owner.document.time_edges
        return None if edges is None else float(edges[self._first])

    @property
    def end_time(self) -> float | None:
        """The next segment's start, or the end of the speech."""
        edges = self._owner.document.time_edges
        return None if edges is None else float(edges[self._last])

    @property
    def speakers(self) -> list[str]:
        """Who speaks, in order of appearance."""
        return self._owner.document.speakers_of(self._first, self._last)

    @property
    def title(self) -> str:
        return self._owner.titles[self._index]

    @property
    def summary(self) -> str | None:
        """A sentence or two about the segment, or None if no summaries were asked for."""
        return self._owner.given_summaries.get(self._first)

    @property
    def pages(self) -> list[int] | None:
        """The pages of a PDF on which the segment lies, counted from 1, or None if the document has no pages."""
        return self._owner.document.pages_of(self.start, self.end)

    def _topic(self) -> tuple[str, float] | tuple[None, None]:
        topics = self._owner.evidence.topics
        return (topics and topics.likeliest(self._first, self._last)) or (None, None)

    @property
    def topic(self) -> str | None:
        """With a topic model, the segment's topic, named by that topic's most distinctive words."""
        return self._topic()[0]

    @property
    def topic_probability(self) -> float | None:
        return self._topic()[1]

    def _values(self) -> tuple[object, ...]:
        return self.start, self.end, self.text, self.confidence, self.start_time, self.end_time

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Segment) or self._values() != other._values():
            return False
        return self.title == other.title and self.summary == other.summary

    def __hash__(self) -> int:
        return hash(self._values())

    def __repr__(self) -> str:
        return f"<Segment {self.start}:{self.end} {shorten(self.text[:100])}>"


class Section(Segment):
    """A top-level segment, with the segments of the result that it is made of."""

    __slots__ = ("subsections",)

    def __init__(self, owner: "SegmentationData", index: int, subsections: list[Segment]) -> None:
        super().__init__(owner, index)
        self.subsections = subsections


@dataclass(frozen=True)
class Match:
    """A segment that `track` or `rank` found: it is `results[document][index]`, and `source` names its file."""

    source: str | None
    document: int
    index: int
    segment: Segment
    score: float


class SegmentationData(Sequence[Segment]):
    def __init__(
        self,
        document: Document,
        evidence: Evidence,
        boundaries: Sequence[int],
        model: ModelId,
        limits: Mapping[str, Any],
        titles: Mapping[int, str] | None = None,
        summaries: Mapping[int, str] | None = None,
        edits: Edits = NO_EDITS,
    ) -> None:
        """`titles` holds those that are given and not to be worked out, by the segment's first sentence."""
        self.document, self.evidence, self.model = document, evidence, model
        self.edges = [0, *boundaries, len(document)] if len(document) else [0]
        self.limits = dict(limits)  # that the boundaries were chosen under
        self.given_titles = dict(titles or {})
        self.given_summaries = dict(summaries or {})
        self.edits = edits.still_true(self.boundaries, self.given_titles)

    @property
    def text(self) -> str:
        return self.document.text

    @property
    def boundaries(self) -> list[int]:
        """The index of the first sentence of each segment after the first."""
        return self.edges[1:-1]

    @property
    def probabilities(self) -> list[float]:
        """For each sentence, the probability that a new topic starts with it; 0 for the first."""
        probabilities: list[float] = self.evidence.probabilities.tolist()
        return probabilities

    @cached_property
    def titles(self) -> list[str]:
        return make_titles(self.document, self.edges, self.given_titles)

    @cached_property
    def levels(self) -> Ints:
        return levels(self.document, self.evidence.gains)

    def outline(self) -> list[Section]:
        """The segments, grouped into sections. A section that is not divided has its one segment."""
        opening = [index for index, segment in enumerate(self) if segment.level == COARSE]
        parts = [self[first:end] for first, end in pairwise([*opening, len(self)])]
        top = self.with_boundaries([self.edges[index] for index in opening[1:]])
        top.given_titles |= {part[0]._first: part[0].title for part in parts if len(part) == 1}
        return [Section(top, index, part) for index, part in enumerate(parts)]

    def with_boundaries(self, boundaries: Sequence[int], limits: Mapping[str, Any] | None = None) -> Self:
        """Copy the result with other boundaries, and optionally record the limits that they were chosen under.

        A given title or summary is kept if its segment starts and ends where it did before.
        """
        spans = set(pairwise([0, *boundaries, len(self.document)]))
        unchanged = {first for first, end in pairwise(self.edges) if (first, end) in spans}
        return self._copy(
            boundaries=boundaries,
            limits=self.limits if limits is None else limits,
            titles={first: title for first, title in self.given_titles.items() if first in unchanged},
            summaries={first: summary for first, summary in self.given_summaries.items() if first in unchanged},
        )

    def with_document(self, document: Document, limits: Mapping[str, Any] | None = None) -> Self:
        """Copy the result onto a document with the same sentences, such as one whose times were shifted."""
        return self._copy(document=document, limits=self.limits if limits is None else limits)

    def with_titles(self, titles: Sequence[str | None]) -> Self:
        """Copy the result with a title for each segment. Where a title is None, Segue makes its own."""
        given = self._by_first_sentence(titles)
        renamed = frozenset(first for first in self.edits.renamed if given.get(first) == self.given_titles[first])
        return self._copy(titles=given, edits=self.edits._replace(renamed=renamed))

    def with_summaries(self, summaries: Sequence[str | None]) -> Self:
        """Copy the result with a summary, or None, for each segment."""
        return self._copy(summaries=self._by_first_sentence(summaries))

    def _by_first_sentence(self, values: Sequence[str | None]) -> dict[int, str]:
        return {first: value for first, value in zip(self.edges[:-1], values, strict=True) if value is not None}

    def _arguments(self) -> dict[str, Any]:
        """List the constructor's arguments that would make this result again."""
        return {
            "document": self.document,
            "evidence": self.evidence,
            "boundaries": self.boundaries,
            "model": self.model,
            "limits": self.limits,
            "titles": self.given_titles,
            "summaries": self.given_summaries,
            "edits": self.edits,
        }

    def _copy(self, **changes: Any) -> Self:
        return type(self)(**(self._arguments() | changes))

    def __len__(self) -> int:
        return len(self.edges) - 1

    def __iter__(self) -> Iterator[Segment]:
        return (Segment(self, index) for index in range(len(self)))

    @overload
    def __getitem__(self, index: int) -> Segment: ...
    @overload
    def __getitem__(self, index: slice) -> list[Segment]: ...
    def __getitem__(self, index: int | slice) -> Segment | list[Segment]:
        chosen = range(len(self))[index]
        return Segment(self, chosen) if isinstance(chosen, int) else [Segment(self, i) for i in chosen]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SegmentationData) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<Segmentation of {len(self.document):,} sentences into {len(self):,} by {self.model.name}>"
