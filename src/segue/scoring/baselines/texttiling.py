"""TextTiling (Hearst 1997), over any sentence vectors: cut at the deep valleys of the similarity across gaps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from segue.models.embeddings import unit
from segue.scoring.decoding import Decision, peaks
from segue.scoring.network.decision import sigmoid
from segue.support.arrays import Floats


@dataclass(frozen=True)
class TextTiling:
    """Compares the block of sentences before each gap with the block after it."""

    block: int = 8  # sentences on either side of a gap
    smoothing: int = 0  # rounds of averaging with both neighbours
    cutoff: float = 0.0  # standard deviations by which a valley must be deeper than the mean valley

    GRID: ClassVar[Mapping[str, Sequence[float]]] = {
        "cutoff": (-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1, 1.5, 2),
        "block": (1, 2, 3, 4, 6, 8, 12, 20),
        "smoothing": (0, 1, 2),
    }

    def decide(self, vectors: Floats, count: int | None) -> Decision:
        size = len(vectors)
        totals = np.zeros((size + 1, vectors.shape[1]), vectors.dtype)
        np.cumsum(vectors, axis=0, out=totals[1:])
        gaps = np.arange(1, size)
        before = unit(totals[gaps] - totals[np.maximum(gaps - self.block, 0)])
        after = unit(totals[np.minimum(gaps + self.block, size)] - totals[gaps])
        similarity = np.einsum("ij,ij->i", before, after).astype(np.float64).round(6)
        for _ in range(self.smoothing):
            similarity = np.convolve(np.pad(similarity, 1, mode="edge"), np.ones(3) / 3, "valid")
        left_peaks, right_peaks = _peaks_to_the_left(similarity), _peaks_to_the_left(similarity[::-1])[::-1]
        depths = np.hstack([0, left_peaks + right_peaks - 2 * similarity])
        valleys = peaks(np.hstack([0, -similarity]))
        spread = depths[valleys].std() + 1e-6
        margins = (depths - depths[valleys].mean()) / spread - self.cutoff
        return Decision(valleys[(margins[valleys] > 0) & (depths[valleys] > 0)], sigmoid(2 * margins))


def _peaks_to_the_left(values: Floats) -> Floats:
    """For each position, give the value that is reached by going left for as long as the values do not fall."""
    tops = np.hstack([True, values[1:] > values[:-1]])
    return values[np.maximum.accumulate(np.where(tops, np.arange(len(values)), 0))]
