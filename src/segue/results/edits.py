"""The record of what a person changed by hand, which lets the next review page keep those changes."""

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


NO_EDITS = Edits()
