"""Confidence intervals and paired tests, by the bootstrap over documents."""

import numpy as np

from segue.support.arrays import Floats, Ints

RESAMPLES = 1000


def resampled(rows: Ints | Floats) -> Floats:
    """Draw the rows with replacement, `RESAMPLES` times, and give the column sums of each draw.

    The draws depend only on the number of rows, so the resamples of two systems on one corpus are paired.
    """
    generator, size, values = np.random.default_rng(0), len(rows), rows.astype(np.float64)
    sums = []
    for _ in range(RESAMPLES):
        times_drawn = np.bincount(generator.integers(size, size=size), minlength=size)
        sums.append(times_drawn @ values)
    return np.array(sums)


def interval(values: Floats) -> tuple[float, float]:
    """Give the interval that holds the central 95% of the values."""
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)


def p_value(first: Floats, second: Floats) -> float:
    """Give the two-sided p-value of paired resamples: how often their difference is zero or changes sign."""
    rarer = min(int((first <= second).sum()), int((first >= second).sum()))
    return min(1.0, 2 * (rarer + 1) / (len(first) + 1))
