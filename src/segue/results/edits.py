"""The marks that the review page leaves on a result, so that the next page or command can respect them."""

from collections.abc import Collection
from typing import NamedTuple


class Edits(NamedTuple):
    """The places in a result that were edited by hand, each as the index of a sentence.

    The boundaries and titles themselves are in the result; this only marks which of them are edits.
    A boundary that was moved counts as one removed and one added.

    Attributes:
        added: The sentences at which a person started a segment.
        removed: The sentences at which a person removed a boundary.
        renamed: The first sentences of the segments whose titles a person wrote.
    """

    added: frozenset[int] = frozenset()
    removed: frozenset[int] = frozenset()
    renamed: frozenset[int] = frozenset()

    def still_true(self, boundaries: Collection[int], titled: Collection[int]) -> "Edits":
        """Keep the marks that hold for a result with these boundaries, and with given titles at these sentences."""
        return Edits(
            self.added.intersection(boundaries), self.removed.difference(boundaries), self.renamed.intersection(titled)
        )


class ChunkCuts(NamedTuple):
    """What tells chunks from topics in a result that was saved from the chunk page, where each segment is a chunk.

    Attributes:
        continuations: The boundaries that lie inside a topic, because a cap or a person made them.
        overlap: The overlap for which the chunks left room, in the unit of the `overlap` option.
    """

    continuations: frozenset[int] = frozenset()
    overlap: int = 0

    def still_true(self, boundaries: Collection[int]) -> "ChunkCuts":
        """Keep the marks that hold for a result with these boundaries."""
        return self._replace(continuations=self.continuations.intersection(boundaries))


NO_EDITS = Edits()
NO_CHUNK_CUTS = ChunkCuts()
