"""The distance-dependent Chinese restaurant process (Blei and Frazier 2011), by Gibbs sampling.

Each sentence links to the one before it or to itself, and a link to itself opens a segment.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import numpy as np

from segue.models.embeddings import Tokens
from segue.scoring.baselines import partition
from segue.scoring.baselines.bayesseg import likelihood_band
from segue.scoring.decoding import Decision

_START_TEMPERATURE = 4.0  # the first half of the sweeps are burn-in, and cool from this to 1


@dataclass(frozen=True)
class DDCRP:
    """Samples each sentence's link in turn, given all the others."""

    penalty: float = 9.0  # minus the log of the odds of a self-link
    prior: float = 0.3
    sweeps: int = 80

    GRID: ClassVar[Mapping[str, Sequence[float]]] = {
        "penalty": (0, 2, 4, 6, 9, 13),
        "prior": (0.05, 0.1, 0.2, 0.3, 0.5, 1),
    }

    def decide(self, tokens: Tokens, count: int | None) -> Decision:
        """Give the cuts of the likeliest sample. A sentence's strength is the share of samples that cut there."""
        size, width = len(tokens), partition.band_width(len(tokens), None)
        band = likelihood_band(tokens, self.prior, width).data
        rng, burn_in = np.random.default_rng(0), self.sweeps // 2
        edges, times_cut = list(range(size + 1)), np.zeros(size)
        best_score, best_edges = -np.inf, [0, size]
        for sweep in range(self.sweeps):
            temperature = _START_TEMPERATURE ** max(0.0, 1 - sweep / max(1, burn_in))
            thresholds = (self.penalty + temperature * rng.logistic(size=size)).tolist()
            sampled, following = [0], 1
            for row in range(1, size):
                if edges[following] == row:
                    following += 1
                start, end = sampled[-1], edges[following]
                apart = band[row - 1, row - start - 1] + band[end - 1, end - row - 1]
                if end - start > width or apart - band[end - 1, end - start - 1] > thresholds[row]:
                    sampled.append(row)
            edges = [*sampled, size]
            if sweep >= burn_in:
                times_cut[sampled] += 1
                score = sum(band[end - 1, end - start - 1] - self.penalty for start, end in pairwise(edges))
                best_score, best_edges = max((best_score, best_edges), (score, edges))
        return Decision(np.array(best_edges[1:-1], np.int64), times_cut / (self.sweeps - burn_in))
