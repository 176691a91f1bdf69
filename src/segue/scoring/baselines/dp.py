"""Dynamic programming over sentence vectors: by cosine, or for topic mixtures by cross-entropy."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from segue.models.embeddings import unit
from segue.scoring.baselines import partition
from segue.scoring.decoding import Decision
from segue.support.arrays import Floats

_BATCH_SENTENCES = 512  # sentences whose similarities are computed at once


def similarity_band(similar: Callable[[slice, slice], Floats], size: int, width: int, power: float) -> Floats:
    """Score each segment: the sum of `similar` over all its ordered pairs, divided by its length to the `power`."""
    band, lags = np.zeros((size, width)), np.arange(width)
    for first in range(0, size, _BATCH_SENTENCES):
        low, end = max(0, first - width), min(size, first + _BATCH_SENTENCES)
        others = np.arange(first, end)[:, None] - lags - low
        pairs = np.take_along_axis(similar(slice(first, end), slice(low, end)), np.maximum(others, 0), axis=1)
        band[first:end] = 2 * np.cumsum(pairs, axis=1, dtype=np.float64) - pairs[:, :1]  # what the last sentence adds
    for last in range(1, size):
        band[last, 1:] += band[last - 1, :-1]
    band /= (lags + 1.0) ** power
    return band


@dataclass(frozen=True)
class CosineDP:
    """Maximises the cosine similarity within segments, less a penalty for each segment."""

    penalty: float = 1.8  # for each segment
    power: float = 0.7

    GRID: ClassVar[Mapping[str, Sequence[float]]] = {
        "penalty": (0.2, 0.4, 0.6, 0.8, 0.9, 1, 1.1, 1.2, 1.3, 1.4, 1.6, 1.8, 2, 2.4, 3, 4, 6),
        "power": (0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.1),
    }

    def decide(self, vectors: Floats, count: int | None) -> Decision:
        rows, size = unit(vectors), len(vectors)
        band = similarity_band(lambda a, b: rows[a] @ rows[b].T, size, partition.band_width(size, count), self.power)
        return partition.decide(band, self.penalty, count, temperature=0.2)


@dataclass(frozen=True)
class CrossEntropyDP:
    """The decoder of PLSA-DP-CE: two sentences are similar if their topic mixtures have a low cross-entropy."""

    penalty: float = 2.0
    power: float = 1.0
    floor: float = 0.01  # the part of each mixture that is spread over all topics

    GRID: ClassVar[Mapping[str, Sequence[float]]] = {
        "penalty": (0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6, 8, 12),
        "power": (0.7, 0.8, 0.9, 1.0),
        "floor": (0.001, 0.01, 0.1, 0.3),
    }

    def decide(self, mixtures: Floats, count: int | None) -> Decision:
        size, topics = mixtures.shape
        # The logarithms are shifted so that the lowest possible one is zero, and no pair lowers its segment's score.
        logs = np.log1p((1 - self.floor) * topics * mixtures / self.floor)

        def similar(a: slice, b: slice) -> Floats:
            both: Floats = (mixtures[a] @ logs[b].T + logs[a] @ mixtures[b].T) / 2
            return both

        band = similarity_band(similar, size, partition.band_width(size, count), self.power)
        return partition.decide(band, self.penalty, count, temperature=1.0)._replace(topics=mixtures)
