"""Scores for segmentations. Each document gives counts, and a corpus's score pools them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from segue.support.arrays import Floats, Ints

METRICS = ("pk", "window_diff", "f1", "f1_50", "count_ratio")
TOLERANCE = 50  # words


class ErrorCounts(NamedTuple):
    probes: int
    pk_errors: int
    window_errors: int
    true: int
    predicted: int
    exact: int
    near: int
    documents: int = 1


def tally(true: Sequence[int], predicted: Sequence[int], word_totals: Ints) -> ErrorCounts:
    """`word_totals` holds the words before each sentence, then in all."""
    size = len(word_totals) - 1
    k = max(2, round(size / (len(true) + 1) / 2))
    probes = np.arange(max(0, size - k))

    def within_probes(boundaries: Sequence[int]) -> Ints:
        return np.searchsorted(boundaries, probes + k, "right") - np.searchsorted(boundaries, probes, "right")

    expected, found = within_probes(true), within_probes(predicted)
    return ErrorCounts(
        probes=len(probes),
        pk_errors=int(((expected > 0) != (found > 0)).sum()),
        window_errors=int((expected != found).sum()),
        true=len(true),
        predicted=len(predicted),
        exact=len(set(true) & set(predicted)),
        near=len(near_pairs(true, predicted, word_totals)),
    )


def near_pairs(true: Sequence[int], predicted: Sequence[int], word_totals: Ints) -> list[tuple[int, int]]:
    """A largest one-to-one matching of boundaries within the tolerance. Taking them in order finds one."""
    pairs, i, j = [], 0, 0
    while i < len(true) and j < len(predicted):
        distance = word_totals[predicted[j]] - word_totals[true[i]]
        if abs(distance) <= TOLERANCE:
            pairs.append((true[i], predicted[j]))
        i, j = i + int(distance >= -TOLERANCE), j + int(distance <= TOLERANCE)
    return pairs


def scores(counts: Ints | Floats) -> dict[str, Floats]:
    """The metrics of tallies along the last axis, as percentages but for the count ratio."""
    probes, pk_errors, window_errors, true, predicted, exact, near, documents = np.moveaxis(counts, -1, 0)

    def f1(hits: Floats) -> Floats:
        return np.where(true + predicted > 0, 200 * hits / np.maximum(true + predicted, 1), 100.0)

    return {
        "pk": 100 * pk_errors / np.maximum(probes, 1),
        "window_diff": 100 * window_errors / np.maximum(probes, 1),
        "f1": f1(exact),
        "f1_50": f1(near),
        "count_ratio": (predicted + documents) / (true + documents),
    }


def evenly_spaced(size: int, segments: int) -> list[int]:
    return [index * size // segments for index in range(1, segments)]
