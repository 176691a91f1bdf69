"""What is said about each segment of a text. The labels that take time are worked out when first needed."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from segue.cutting import layout
from segue.cutting.granularity import levels
from segue.document import Document
from segue.evidence import Evidence
from segue.support.arrays import Ints
from segue.titles import heading_titles, make_titles


@dataclass(frozen=True, eq=False)
class Labels:
    """The titles, summaries and levels of one division of a document. All its segments share this."""

    document: Document
    evidence: Evidence
    edges: list[int]  # the first sentence of each segment, followed by the number of sentences
    given_titles: dict[int, str]  # titles to use instead of Segue's own, each under its segment's first sentence
    summaries: dict[int, str]  # likewise

    @cached_property
    def titles(self) -> list[str]:
        """Each segment's title. Those that were not given are chosen together, so that no two are the same."""
        return make_titles(self.document, self.edges, self.proposed_titles | self.given_titles)

    @cached_property
    def proposed_titles(self) -> dict[int, str]:
        """The method's titles, by first sentence, for the segments that are as it made them and have no heading."""
        if not self.evidence.titles:
            return {}
        proposed = {(first, end): title for first, end, title in self.evidence.titles}
        spans = pairwise(layout.prose(self.document).searchsorted(self.edges).tolist())
        headed = heading_titles(self.document)
        return {
            first: proposed[span]
            for first, span in zip(self.edges, spans, strict=False)
            if span in proposed and first not in headed
        }

    @cached_property
    def levels(self) -> Ints:
        """For each sentence, the `Segment.level` that a segment would have if it started there."""
        return levels(self.document, self.evidence.gains)
