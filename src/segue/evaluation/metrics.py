"""The arithmetic of the metrics. Each document gives counts of errors, and scores are computed from counts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from segue.support.arrays import Floats, Ints

METRICS = ("pk", "window_diff", "boundary_similarity", "f1", "f1_50", "count_ratio")
WINDOW_METRICS = ("pk", "window_diff")  # these count errors over probes, so lower is better
TOLERANCE = 50  # words by which a boundary may be off and still count for `f1_50`


class ErrorCounts(NamedTuple):
    """What one document contributes to the metrics. Adding these up over documents pools them."""

    probes: int  # pairs of sentences that are k apart
    pk_errors: int
    window_errors: int
    true: int  # true boundaries
    predicted: int  # predicted boundaries
    exact: int  # predicted boundaries at exactly a true one
    near: int  # predicted boundaries within `TOLERANCE` words of a true one
    documents: int = 1
    off_by_one: int = 0  # other predicted boundaries that are one sentence from a true one that was missed


def default_window(sentences: int, segments: int) -> int:
    """Give the usual k for Pk and WindowDiff: half the mean length of the true segments, and at least 2."""
    return max(2, round(sentences / segments / 2))


def tally(true: Sequence[int], predicted: Sequence[int], word_totals: Ints, k: int | None = None) -> ErrorCounts:
    """Count one document's errors.

    Args:
        true: The true boundaries.
        predicted: The predicted boundaries.
        word_totals: The number of words before each sentence, followed by the number in the whole document.
        k: The distance between the two ends of a probe. None takes the document's `default_window`.
    """
    size = len(word_totals) - 1
    window = min(size, k or default_window(size, len(true) + 1))
    probes = np.arange(size - window)

    def within_probes(boundaries: Sequence[int]) -> Ints:
        return np.searchsorted(boundaries, probes + window, "right") - np.searchsorted(boundaries, probes, "right")

    expected, found = within_probes(true), within_probes(predicted)
    exact = set(true) & set(predicted)
    missed, spurious = sorted(set(true) - exact), sorted(set(predicted) - exact)
    return ErrorCounts(
        probes=len(probes),
        pk_errors=int(((expected > 0) != (found > 0)).sum()),
        window_errors=int((expected != found).sum()),
        true=len(true),
        predicted=len(predicted),
        exact=len(exact),
        near=len(near_pairs(true, predicted, word_totals)),
        off_by_one=len(near_pairs(missed, spurious, np.arange(size), tolerance=1)),
    )


def near_pairs(
    true: Sequence[int], predicted: Sequence[int], positions: Ints, tolerance: int = TOLERANCE
) -> list[tuple[int, int]]:
    """Match true and predicted boundaries one to one, where their `positions` differ by at most the tolerance.

    Both lists are sorted, so matching them greedily from the start finds a largest matching.
    """
    pairs = []
    next_true = next_predicted = 0
    while next_true < len(true) and next_predicted < len(predicted):
        distance = positions[predicted[next_predicted]] - positions[true[next_true]]
        if abs(distance) <= tolerance:
            pairs.append((true[next_true], predicted[next_predicted]))
        if distance >= -tolerance:
            next_true += 1
        if distance <= tolerance:
            next_predicted += 1
    return pairs


def scores(counts: Ints | Floats) -> dict[str, Floats]:
    """Compute every metric from counts, whose last axis holds the fields of `ErrorCounts`.

    All the metrics are percentages, except the count ratio.
    """
    total = ErrorCounts(*np.moveaxis(counts, -1, 0))
    boundaries = total.true + total.predicted

    def agreement(credit: float, possible: float) -> Floats:
        """Two segmentations that both have no boundary agree completely."""
        return np.where(possible > 0, 100 * credit / np.maximum(possible, 1), 100.0)

    # Boundary Similarity (Fournier 2013) gives half credit for a pair of boundaries that are one sentence apart.
    pairs = total.exact + total.off_by_one
    return {
        "pk": 100 * total.pk_errors / np.maximum(total.probes, 1),
        "window_diff": 100 * total.window_errors / np.maximum(total.probes, 1),
        "boundary_similarity": agreement(total.exact + total.off_by_one / 2, boundaries - pairs),
        "f1": agreement(2 * total.exact, boundaries),
        "f1_50": agreement(2 * total.near, boundaries),
        "count_ratio": np.divide(total.predicted + total.documents, total.true + total.documents),
    }


def evenly_spaced(size: int, segments: int) -> list[int]:
    """Give the boundaries that divide `size` sentences into segments of equal length."""
    return [index * size // segments for index in range(1, segments)]
