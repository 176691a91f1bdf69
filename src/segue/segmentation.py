"""A result, and what can be done with it without running a model again."""

from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import pairwise
from typing import Any, Self, Unpack, overload

from segue.chunks import Chunk, make_chunks
from segue.chunks.options import ChunkKeywords, ChunkLimits
from segue.chunks.pieces import SegmentedText
from segue.cutting.granularity import COARSE
from segue.cutting.limits import LimitKeywords, Limits, check_against, cut
from segue.document import Document
from segue.evidence import Evidence, ModelId
from segue.results.edits import NO_CHUNK_CUTS, NO_EDITS, ChunkCuts, Edits
from segue.results.json_reading import parse_json, stored_fields
from segue.results.labels import Labels
from segue.results.notebook import notebook_html
from segue.results.notes import NO_NOTES, Notes
from segue.results.segments import Section, Segment
from segue.support.files import AnyPath, read_bytes
from segue.support.outputs import write_output
from segue.titles import make_titles
from segue.titles.outside import TitleFunction, ask
from segue.writers.formats import format_named


class Segmentation(Sequence[Segment]):
    """A text cut into segments: a read-only sequence of `Segment` objects that cover the text without gaps.

    Get one from `Segmenter.split` or `Segmentation.load`. It keeps the model's score for every sentence, so it can be
    cut again, chunked and exported without the model. Its methods return new results and leave this one as it is.
    Two results are equal when all their segments are, titles and summaries included.

    Attributes:
        document: The `Document` that was split, with its sentences, times and speakers.
        model: The `name` and `hash` of the weights that scored the text.

    Example:
        >>> result = segue.load().split(segue.read("examples/allotment.vtt"), count=4)
        >>> len(result), len(result.boundaries)
        (4, 3)
        >>> "".join(segment.text for segment in result) == result.text
        True
    """

    def __init__(
        self,
        document: Document,
        evidence: Evidence,
        boundaries: Sequence[int],
        model: ModelId,
        limits: Limits,
        titles: Mapping[int, str] | None = None,
        summaries: Mapping[int, str] | None = None,
        edits: Edits = NO_EDITS,
        chunk_cuts: ChunkCuts = NO_CHUNK_CUTS,
        notes: Notes = NO_NOTES,
    ) -> None:
        """Only Segue makes results. The members whose names start with an underscore are for the package's own use.

        `titles` and `summaries` stand under the first sentence of their segments. `edits` marks what a person set by
        hand, and `chunk_cuts` which boundaries of a chunk page's download do not start a topic.
        """
        self.document = document
        self.model = model
        self._evidence = evidence
        self._notes = notes
        self._limits = limits  # those under which the boundaries were chosen
        # The first sentence of each segment, followed by the number of sentences.
        self._edges = [0, *boundaries, len(document)] if len(document) else [0]
        self._labels = Labels(document, evidence, self._edges, dict(titles or {}), dict(summaries or {}))
        self._edits = edits.still_true(self.boundaries, self._labels.given_titles)
        self._chunk_cuts = chunk_cuts.still_true(self.boundaries)

    @property
    def text(self) -> str:
        """The whole text. Joining the segments' texts gives exactly this."""
        return self.document.text

    @property
    def boundaries(self) -> list[int]:
        """The index of the first sentence of each segment after the first. It is never 0."""
        return self._edges[1:-1]

    @property
    def probabilities(self) -> list[float]:
        """For each sentence, the probability that a new topic starts with it. It is 0 for the first sentence."""
        probabilities: list[float] = self._evidence.probabilities.tolist()
        return probabilities

    @property
    def titles(self) -> list[str]:
        """Each segment's title."""
        return list(self._labels.titles)

    def outline(self) -> list[Section]:
        """Group the segments into top-level sections.

        A section starts at each segment of level 1, and holds the segments that follow it up to the next one.

        Returns:
            The sections, which tile the text. A section that is not divided has one subsection, with the same title.

        Example:
            >>> result = segue.load().split(segue.read("examples/guide.md"))
            >>> sum(len(section.subsections) for section in result.outline()) == len(result)
            True
        """
        openings = [index for index, segment in enumerate(self) if segment.level == COARSE]
        groups = [self[first:end] for first, end in pairwise([*openings, len(self)])]
        top_level = self._with_boundaries([self._edges[index] for index in openings[1:]])
        top_level = top_level._with_titles([group[0].title if len(group) == 1 else None for group in groups])
        return [Section(top_level._labels, index, group) for index, group in enumerate(groups)]

    def recut(self, **limits: Unpack[LimitKeywords]) -> Self:
        """Choose the boundaries again under new limits, without running the model.

        The earlier limits no longer apply, and boundaries that were set by hand are chosen afresh like all others.
        A segment that comes out the same keeps a title or summary that it was given.

        Args:
            **limits: The keywords of `Segmenter.split`: `granularity`, `count`, `min_sentences`, `max_sentences`,
                `min_words`, `max_words`, `min_duration`, `max_duration` and `at`.

        Returns:
            A new result for the same text.

        Raises:
            LimitError: A limit is not valid, or the limits cannot all be met in this text.

        Example:
            >>> result = segue.load().split(segue.read("examples/allotment.vtt"))
            >>> len(result.recut(count=3, min_duration="20s"))
            3
        """
        checked = Limits(limits)
        check_against(self.document, checked)
        document, boundaries = cut(self.document, self._evidence.gains, checked)
        recut = self._with_boundaries(boundaries, checked)
        if recut._labels.given_titles:
            recut = self._without_own_titles()._with_boundaries(boundaries, checked)
        return recut._with_document(document)

    def retitle(self, function: TitleFunction) -> Self:
        """Title each segment with a function of your own.

        For titles from a language model, and for summaries, see `Titler`.

        Args:
            function: Takes a segment's text and returns its title. If it raises an exception or returns no text,
                the segment keeps its title and a `SegueWarning` says so. What a chat model puts around a title, such
                as its reasoning or "Title:", is removed.

        Returns:
            A new result with the same segments and the new titles.

        Raises:
            InputError: `function` cannot be called.

        Example:
            >>> result = segue.load().split(segue.read("examples/allotment.vtt"))
            >>> result.retitle(lambda text: text.split()[0])[0].title
            'Hello'
        """
        titles = ask(function, ((segment.text, segment.title) for segment in self))
        return self._with_titles(titles)

    def chunks(self, **options: Unpack[ChunkKeywords]) -> list[Chunk]:
        """Make chunks for retrieval that follow the segments and never exceed a cap.

        Args:
            **options: `max_tokens` (256 unless `max_chars` is given) and `max_chars` are the caps. `min_tokens` joins
                shorter chunks where the caps allow. `overlap` repeats that many tokens of the chunk before, within a
                topic. `tokenizer` is a name, a file, a tokenizer or a function that counts tokens. `prefix_headings`
                puts the path of headings before each chunk's `embed_text`.

        Returns:
            The chunks, in order. Without an overlap they cover the text exactly once.

        Raises:
            LimitError: An option is not valid, or a cap is too small for a piece of text that cannot be cut.

        Example:
            >>> result = segue.load().split(segue.read("examples/guide.md"))
            >>> all(chunk.tokens <= 64 for chunk in result.chunks(max_tokens=64))
            True
        """
        return self._chunks(ChunkLimits.of(options))

    def format(self, name: str) -> str:
        """Write the result in one of the command's output formats.

        Args:
            name: "text", "outline", "json", "jsonl", "markdown", "notes" (show notes), "minutes" (which `Titler`
                must have taken) or "html" (the review page).
                A timed transcript can also be written as "youtube", "podcast", "podlove", "ffmetadata" or "vtt"
                chapters, or as "srt" or "vtt-transcript" subtitles.

        Returns:
            What the command would print with `--format name`.

        Raises:
            InputError: The name is unknown, or the format needs times and the text has none.

        Example:
            >>> result = segue.load().split(segue.read("examples/allotment.vtt"))
            >>> result.format("vtt").splitlines()[0]
            'WEBVTT'
        """
        return "".join(format_named(name).pieces(self))

    def save(self, path: AnyPath) -> None:
        """Write the result as segmentation JSON, which `load` and every command can read.

        The file is written whole or not at all.

        Args:
            path: The file to write. An existing file is replaced, unless it is the result's source or a recording.

        Raises:
            InputError: The file cannot be written, or must not be replaced.

        Example:
            >>> import tempfile
            >>> result = segue.load().split(segue.read("examples/allotment.vtt"))
            >>> with tempfile.TemporaryDirectory() as folder:
            ...     result.save(f"{folder}/talk.json")
            ...     segue.Segmentation.load(f"{folder}/talk.json") == result
            True
        """
        source = self.document.source
        inputs = [] if source in (None, "-") else [str(source)]
        # Only on the command line does "-" mean standard output.
        write_output("./-" if path == "-" else path, self.format("json"), inputs=inputs)

    @classmethod
    def load(cls, path: AnyPath) -> Self:
        """Read a segmentation JSON file. Neither the model nor the source file is needed.

        Args:
            path: A file written by `save`, by `--format json`, or by the review page.

        Returns:
            The result as it was saved, with its titles, summaries and edits.

        Raises:
            InputError: The file cannot be read, is not a segmentation, is damaged, or is from a newer Segue.

        Example:
            >>> result = segue.Segmentation.load("talk.segue.json")  # doctest: +SKIP
            >>> chapters = result.format("youtube")  # doctest: +SKIP
        """
        name = str(path)
        return cls(**stored_fields(parse_json(read_bytes(path), name), name))

    def _without_own_titles(self) -> Self:
        """Forget each given title that Segue would make anyway, so that a loaded result re-cuts as the original does.

        Loading takes every title as given, whereas Segue's own titles depend on the neighbouring segments.
        """
        own_titles = make_titles(self.document, self._edges, self._labels.proposed_titles)
        titles: list[str | None] = []
        for first, own in zip(self._edges, own_titles, strict=False):
            given = self._labels.given_titles.get(first)
            titles.append(None if given == own and first not in self._edits.renamed else given)
        return self._with_titles(titles)

    def _with_boundaries(self, boundaries: Sequence[int], limits: Limits | None = None) -> Self:
        """Copy the result with other boundaries, and optionally record the limits that they were chosen under.

        A given title or summary is kept if its segment starts and ends where it did before.
        """
        spans = set(pairwise([0, *boundaries, len(self.document)]))
        unchanged = {first for first, end in pairwise(self._edges) if (first, end) in spans}
        return self._copy(
            boundaries=boundaries,
            limits=self._limits if limits is None else limits,
            titles={first: title for first, title in self._labels.given_titles.items() if first in unchanged},
            summaries={first: summary for first, summary in self._labels.summaries.items() if first in unchanged},
        )

    def _with_document(self, document: Document, limits: Limits | None = None) -> Self:
        """Copy the result onto a document with the same sentences, such as one whose times were shifted."""
        return self._copy(document=document, limits=self._limits if limits is None else limits)

    def _with_titles(self, titles: Sequence[str | None]) -> Self:
        """Copy the result with a title for each segment. Where a title is None, Segue makes its own."""
        given = self._by_first_sentence(titles)
        renamed = frozenset(
            first for first in self._edits.renamed if given.get(first) == self._labels.given_titles[first]
        )
        return self._copy(titles=given, edits=self._edits._replace(renamed=renamed))

    def _with_summaries(self, summaries: Sequence[str | None]) -> Self:
        """Copy the result with a summary, or None, for each segment."""
        return self._copy(summaries=self._by_first_sentence(summaries))

    def _with_edits(self, edits: Edits) -> Self:
        """Copy the result with other marks of what was edited by hand."""
        return self._copy(edits=edits)

    def _by_first_sentence(self, values: Sequence[str | None]) -> dict[int, str]:
        return {first: value for first, value in zip(self._edges[:-1], values, strict=True) if value is not None}

    def _chunks(self, limits: ChunkLimits) -> list[Chunk]:
        return make_chunks(self._for_chunker(limits.overlap), limits)

    def _for_chunker(self, overlap: int) -> SegmentedText:
        result = self._with_room_for(overlap)
        continuations, set_by_hand = result._chunk_cuts.continuations, self._edits.added | self._edits.renamed
        return SegmentedText(
            self.document, self._evidence.probabilities, result._edges, continuations, set_by_hand, result
        )

    def _with_room_for(self, overlap: int) -> Self:
        """Keep every boundary of a chunk page's download, unless its chunks left too little room for this overlap.

        In that case, drop the cuts that only a cap made, so that the chunker can choose them again. The topics'
        boundaries stay, and so do those that a person set or titled.
        """
        if overlap <= self._chunk_cuts.overlap:
            return self
        return self._without(self._chunk_cuts.continuations - self._edits.added - self._edits.renamed)

    def _without(self, dropped: Set[int]) -> Self:
        """Drop some boundaries. Each joined segment keeps the title of its first part."""
        if not dropped:
            return self
        kept = [first for first in self._edges[:-1] if first not in dropped]
        titles = [self._labels.given_titles.get(first) for first in kept]
        return self._with_boundaries(kept[1:])._with_titles(titles)._with_edits(self._edits)

    def _copy(self, **changes: Any) -> Self:
        arguments: dict[str, Any] = {
            "document": self.document,
            "evidence": self._evidence,
            "boundaries": self.boundaries,
            "model": self.model,
            "limits": self._limits,
            "titles": self._labels.given_titles,
            "summaries": self._labels.summaries,
            "edits": self._edits,
            "chunk_cuts": self._chunk_cuts,
            "notes": self._notes,
        }
        return type(self)(**(arguments | changes))

    def __len__(self) -> int:
        return len(self._edges) - 1

    def __iter__(self) -> Iterator[Segment]:
        return (Segment(self._labels, index) for index in range(len(self)))

    @overload
    def __getitem__(self, index: int) -> Segment: ...
    @overload
    def __getitem__(self, index: slice) -> list[Segment]: ...
    def __getitem__(self, index: int | slice) -> Segment | list[Segment]:
        chosen = range(len(self))[index]
        if isinstance(chosen, int):
            return Segment(self._labels, chosen)
        return [Segment(self._labels, position) for position in chosen]

    def __eq__(self, other: object) -> bool:
        """Two results are equal when their segments are, titles and summaries included."""
        return isinstance(other, Segmentation) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<Segmentation of {len(self.document):,} sentences into {len(self):,} by {self.model.name}>"

    def _repr_html_(self) -> str:
        return notebook_html(self, self._evidence.probabilities, self.boundaries)
