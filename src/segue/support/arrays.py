"""Names for the array types used throughout."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]


def running_total(values: Ints) -> Ints:
    """Give the totals of the first 0, 1, … n values, so that any run's sum is a difference of two."""
    totals = np.zeros(len(values) + 1, np.int64)
    np.cumsum(values, out=totals[1:])
    return totals
