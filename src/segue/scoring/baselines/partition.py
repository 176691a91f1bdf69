"""Search and sums over all segmentations, for methods whose score belongs to whole segments.

A band holds the scores: `band[last, n - 1]` is that of the n sentences that end with `last`.
"""

import numpy as np

from segue.errors import LimitError, OptionName
from segue.scoring.decoding import Decision
from segue.support.arrays import Floats, Ints

_LONGEST = 300  # sentences in a segment, unless a small count needs more
_MOST_CELLS, _MOST_STEPS = 20_000_000, 2_000_000_000


def reach(size: int, count: int | None) -> int:
    """The width of the band."""
    width = min(size, _LONGEST if count is None else max(_LONGEST, 3 * size // count))
    if count and (size * width > _MOST_CELLS or size * width * count > _MOST_STEPS):
        raise LimitError(
            OptionName("count", count),
            f" over {size:,} sentences is more than this method can search; drop the count, split the "
            "text first, or use the model 'fast'",
        )
    return width


def best_partition(band: Floats, penalty: float, count: int | None = None) -> Ints:
    """The cuts of the highest summed score: less `penalty` for each segment, or with exactly `count` segments."""
    size, width = band.shape
    if count is not None:
        return _of_count(band, count)
    best, lengths = np.zeros(size + 1), np.zeros(size + 1, np.int64)
    for end in range(1, size + 1):
        values = best[max(0, end - width) : end][::-1] + band[end - 1, :end]
        lengths[end] = values.argmax() + 1
        best[end] = values[lengths[end] - 1] - penalty
    cuts = [size]
    while cuts[-1]:
        cuts.append(cuts[-1] - int(lengths[cuts[-1]]))
    return np.array(cuts[-2:0:-1], np.int64)


def _of_count(band: Floats, count: int) -> Ints:
    size, width = band.shape
    best = np.full(width + size, -np.inf)  # of the first j sentences, at width - 1 + j
    best[width - 1] = 0
    before = np.lib.stride_tricks.sliding_window_view(best, width)[:size, ::-1]
    lengths = []
    for _ in range(count):
        values = before + band
        lengths.append(values.argmax(axis=1).astype(np.int32))
        best[width - 1], best[width:] = -np.inf, values[np.arange(size), lengths[-1]]
    cuts = [size]
    for chosen in reversed(lengths[1:]):
        cuts.append(cuts[-1] - int(chosen[cuts[-1] - 1]) - 1)
    return np.array(cuts[:0:-1], np.int64)


def cut_probabilities(band: Floats, penalty: float) -> Floats:
    """For each sentence, the chance that it opens a segment, if a segmentation's is as exp(its score)."""
    size, width = band.shape
    ahead, behind = np.zeros(size + 1), np.zeros(size + 1)
    for end in range(1, size + 1):
        ahead[end] = _log_sum(ahead[max(0, end - width) : end][::-1] + band[end - 1, :end]) - penalty
    for start in reversed(range(size)):
        scores = band[start : start + width].diagonal()
        behind[start] = _log_sum(scores + behind[start + 1 : start + 1 + len(scores)]) - penalty
    probabilities: Floats = np.exp(ahead[:-1] + behind[:-1] - ahead[-1])
    return probabilities


def _log_sum(values: Floats) -> float:
    top = values.max()
    return float(top + np.log(np.exp(values - top).sum()))


def decide(band: Floats, penalty: float, count: int | None, temperature: float) -> Decision:
    """These scores treat words as independent, and so are too sure: the probabilities are softened."""
    return Decision(best_partition(band, penalty, count), cut_probabilities(band / temperature, penalty / temperature))
