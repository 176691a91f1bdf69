"""The bootstrap over documents."""

import numpy as np

from segue.support.arrays import Floats, Ints

RESAMPLES = 1000


def resampled(counts: Ints) -> Floats:
    """Column sums of `counts` over resamples of its rows. Equal sizes get the same draws, so they pair."""
    rng, size, rows = np.random.default_rng(0), len(counts), counts.astype(np.float64)
    return np.array([np.bincount(rng.integers(size, size=size), minlength=size) @ rows for _ in range(RESAMPLES)])


def interval(values: Floats) -> tuple[float, float]:
    """The central 95%."""
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)


def p_value(first: Floats, second: Floats) -> float:
    """Two-sided, from paired resamples: how often the difference vanishes or changes sign."""
    rarer = min(int((first <= second).sum()), int((first >= second).sum()))
    return min(1.0, 2 * (rarer + 1) / (len(first) + 1))
