"""The decoder of Sector (Arnold et al. 2019): it cuts where the topic embedding changes fastest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from segue.models.embeddings import unit
from segue.scoring.decoding import Decision, peaks
from segue.support.arrays import Floats

_COMPONENTS = 16


@dataclass(frozen=True)
class Deviation:
    """Cuts at the peaks of the geometric mean of how far the forward and backward embeddings move."""

    sigma: float = 2.5  # the width of the Gaussian smoothing, in sentences
    cutoff: float = 0.0  # the least deviation of a peak, as a multiple of the document's mean; 0 keeps all

    GRID: ClassVar[Mapping[str, Sequence[float]]] = {"cutoff": (0, 0.5, 1, 1.5, 2, 3), "sigma": (0.5, 1, 1.5, 2.5, 4)}

    def decide(self, embeddings: Floats, count: int | None) -> Decision:
        """Find the cuts. Each row of `embeddings` holds the forward LSTM's embedding, then the backward one's."""
        forward, backward = (self._step_distances(half) for half in np.hsplit(embeddings.astype(np.float64), 2))
        deviation = np.hstack([0, np.sqrt(forward * backward)])
        relative = deviation / (deviation[1:].mean() + 1e-12)
        found = peaks(relative)
        return Decision(found[relative[found] > self.cutoff], relative**2 / (relative**2 + 4))

    def _step_distances(self, embeddings: Floats) -> Floats:
        """Reduce the embeddings by PCA, smooth them, and give the cosine distance from each sentence to the next."""
        centred = embeddings - embeddings.mean(axis=0)
        reduced = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -_COMPONENTS:]
        radius = int(3 * self.sigma) + 1
        kernel = np.exp(-0.5 * (np.arange(-radius, radius + 1) / self.sigma) ** 2)
        padded = np.pad(reduced, ((radius, radius), (0, 0)), mode="edge")
        smooth = unit(np.lib.stride_tricks.sliding_window_view(padded, len(kernel), axis=0) @ kernel)
        distances: Floats = np.maximum(1 - np.einsum("ij,ij->i", smooth[1:], smooth[:-1]), 0)
        return distances
