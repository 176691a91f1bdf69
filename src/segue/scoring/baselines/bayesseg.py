"""BayesSeg (Eisenstein and Barzilay 2008): each segment draws its words from a multinomial of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from segue.models.embeddings import Tokens
from segue.scoring.baselines import partition
from segue.scoring.decoding import Decision
from segue.support.arrays import Floats, Ints

_MAX_ROUNDS = 5
_PRIORS = np.geomspace(0.005, 5, 31)
_BATCH_CELLS = 2_000_000  # tokens × segment lengths that are computed at once


def likelihood_band(tokens: Tokens, prior: float, width: int) -> Floats:
    """Compute each segment's log-likelihood under a symmetric Dirichlet prior, with the multinomial integrated out.

    By the chain rule, a word adds log(its uses so far + prior) - log(words so far + vocabulary × prior).
    """
    size, owners, lags = len(tokens), tokens.owners(), np.arange(width)
    keys = tokens.ids * size + owners  # sorting by these puts the uses of each word together, in order
    order = np.argsort(keys, kind="stable")
    ordered, places = keys[order], np.argsort(order)
    logs = np.log(np.arange(len(keys) + 1) + prior)
    band, step = np.zeros((size, width)), max(1, _BATCH_CELLS // width)
    for first in range(0, len(keys), step):
        rows = slice(first, first + step)
        # For each token and segment length, count the earlier uses of the same word within the segment.
        uses = places[rows, None] - ordered.searchsorted(keys[rows, None] - np.minimum(lags, owners[rows, None]))
        sentences, starts = np.unique(owners[rows], return_index=True)
        band[sentences] += np.add.reduceat(logs[uses], starts)
    for last in range(1, size):
        band[last, 1:] += band[last - 1, :-1]
    ends = np.arange(1, size + 1)[:, None]
    words = tokens.offsets[ends] - tokens.offsets[np.maximum(ends - 1 - lags, 0)]
    band -= _log_rising_factorials(_vocabulary_size(tokens) * prior, len(keys))[words]
    return band


def _vocabulary_size(tokens: Tokens) -> int:
    return int(tokens.ids.max(initial=0)) + 1


def _log_rising_factorials(start: float, most: int) -> Floats:
    """Compute log Γ(start + n) - log Γ(start), for n from 0 to `most`."""
    return np.hstack([0, np.cumsum(np.log(start + np.arange(most)))])


def estimate_prior(tokens: Tokens, cuts: Ints) -> float:
    """Find the prior, on a grid, under which this segmentation is likeliest."""
    segments, vocabulary = cuts.searchsorted(tokens.owners(), "right"), _vocabulary_size(tokens)
    _, word_counts = np.unique(segments * vocabulary + tokens.ids, return_counts=True)
    segment_sizes = np.bincount(segments)
    longest = int(segment_sizes.max(initial=0))

    def log_likelihood(prior: float) -> float:
        numerator = _log_rising_factorials(prior, longest)[word_counts].sum()
        denominator = _log_rising_factorials(vocabulary * prior, longest)[segment_sizes].sum()
        return float(numerator - denominator)

    return float(max(_PRIORS, key=log_likelihood))


@dataclass(frozen=True)
class BayesSeg:
    """Alternates between finding the likeliest segmentation and re-estimating the prior."""

    penalty: float = 6.0  # minus the log of the prior odds of one more segment
    prior: float = 1.0  # where the estimate starts

    GRID: ClassVar[Mapping[str, Sequence[float]]] = {"penalty": (-2, 0, 2, 4, 6, 9, 13, 20), "prior": (0.1, 0.3, 1)}

    def decide(self, tokens: Tokens, count: int | None) -> Decision:
        width, prior, tried = partition.band_width(len(tokens), count), self.prior, set[float]()
        while prior not in tried and len(tried) < _MAX_ROUNDS:
            tried.add(prior)
            band = likelihood_band(tokens, prior, width)
            prior = estimate_prior(tokens, partition.best_partition(band, self.penalty, count))
        return partition.decide(band, self.penalty, count, temperature=3.0)
