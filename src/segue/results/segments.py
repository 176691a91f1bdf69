"""The data of a result: a document, the evidence for its boundaries, and the segments that were chosen."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, Self, overload

from segue.cutting.granularity import COARSE, levels
from segue.document import Document
from segue.evidence import Evidence, ModelId
from segue.results.edits import NO_CHUNK_CUTS, NO_EDITS, ChunkCuts, Edits
from segue.results.views import Match, Section, Segment
from segue.support.arrays import Ints
from segue.titles import make_titles

__all__ = ["Match", "Section", "Segment", "SegmentationData"]


class SegmentationData(Sequence[Segment]):
    """The part of `Segmentation` that the writers and the chunker read. It is never changed once it is made.

    Args:
        document: The text and its sentences.
        evidence: The model's scores for each sentence.
        boundaries: The first sentence of each segment after the first.
        model: The weights that the scores came from.
        limits: The limits that the boundaries were chosen under.
        titles: Titles to use instead of Segue's own, each under the first sentence of its segment.
        summaries: Summaries, each under the first sentence of its segment.
        edits: Which of the boundaries and titles a person set by hand.
        chunk_cuts: For a result saved from the chunk page, which boundaries do not start a topic.
    """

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
        chunk_cuts: ChunkCuts = NO_CHUNK_CUTS,
    ) -> None:
        self.document = document
        self.evidence = evidence
        self.model = model
        # The first sentence of each segment, followed by the number of sentences.
        self.edges = [0, *boundaries, len(document)] if len(document) else [0]
        self.limits = dict(limits)
        self.given_titles = dict(titles or {})
        self.given_summaries = dict(summaries or {})
        self.edits = edits.still_true(self.boundaries, self.given_titles)
        self.chunk_cuts = chunk_cuts.still_true(self.boundaries)

    @property
    def text(self) -> str:
        """The whole text. Joining the segments' texts gives exactly this."""
        return self.document.text

    @property
    def boundaries(self) -> list[int]:
        """The index of the first sentence of each segment after the first. It is never 0."""
        return self.edges[1:-1]

    @property
    def probabilities(self) -> list[float]:
        """For each sentence, the probability that a new topic starts with it. It is 0 for the first sentence."""
        probabilities: list[float] = self.evidence.probabilities.tolist()
        return probabilities

    @property
    def continuations(self) -> frozenset[int]:
        """The boundaries that start a new chunk but not a new topic. Only a chunk page's download has any."""
        return self.chunk_cuts.continuations

    @cached_property
    def titles(self) -> list[str]:
        """Each segment's title. Titles that were not given are worked out together, when first needed."""
        return make_titles(self.document, self.edges, self.given_titles)

    @cached_property
    def levels(self) -> Ints:
        """For each sentence, the `Segment.level` that a segment would have if it started there."""
        return levels(self.document, self.evidence.gains)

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
        top_level = self.with_boundaries([self.edges[index] for index in openings[1:]])
        top_level = top_level.with_titles([group[0].title if len(group) == 1 else None for group in groups])
        return [Section(top_level, index, group) for index, group in enumerate(groups)]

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

    def with_edits(self, edits: Edits) -> Self:
        """Copy the result with other marks of what was edited by hand."""
        return self._copy(edits=edits)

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
            "chunk_cuts": self.chunk_cuts,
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
        if isinstance(chosen, int):
            return Segment(self, chosen)
        return [Segment(self, position) for position in chosen]

    def __eq__(self, other: object) -> bool:
        """Two results are equal when their segments are, titles and summaries included."""
        return isinstance(other, SegmentationData) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<Segmentation of {len(self.document):,} sentences into {len(self):,} by {self.model.name}>"
