"""Dynamic programming over all segmentations, for the methods that score whole segments.

The scores are held in a band matrix: `band[last, n - 1]` is the score of the n sentences that end with `last`.
"""

import numpy as np

from segue.errors import LimitError, OptionName
from segue.scoring.decoding import Decision
from segue.support.arrays import Floats, Ints

_MAX_SEGMENT_LENGTH = 300  # in sentences, unless a small count needs longer segments
_MAX_CELLS, _MAX_STEPS = 20_000_000, 2_000_000_000


def band_width(size: int, count: int | None) -> int:
    """Give the length of the longest segment to consider, and refuse a search that would be too large."""
    width = min(size, _MAX_SEGMENT_LENGTH if count is None else max(_MAX_SEGMENT_LENGTH, 3 * size // count))
    if count and (size * width > _MAX_CELLS or size * width * count > _MAX_STEPS):
        raise LimitError(
            OptionName("count", count),
            f" over {size:,} sentences is more than this method can search; drop the count, split the "
            "text first, or use the model 'fast'",
        )
    return width


def best_partition(band: Floats, penalty: float, count: int | None = None) -> Ints:
    """Find the cuts with the highest total score. Each segment costs `penalty`, unless their count is fixed."""
    size, width = band.shape
    if count is not None:
        return _best_with_count(band, count)
    best, lengths = np.zeros(size + 1), np.zeros(size + 1, np.int64)
    for end in range(1, size + 1):
        values = best[max(0, end - width) : end][::-1] + band[end - 1, :end]
        lengths[end] = values.argmax() + 1
        best[end] = values[lengths[end] - 1] - penalty
    cuts = [size]
    while cuts[-1]:
        cuts.append(cuts[-1] - int(lengths[cuts[-1]]))
    return np.array(cuts[-2:0:-1], np.int64)


def _best_with_count(band: Floats, count: int) -> Ints:
    size, width = band.shape
    best = np.full(width + size, -np.inf)  # the best score of the first j sentences is at width - 1 + j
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
    """Give the probability that each sentence opens a segment, by the forward-backward algorithm.

    The probability of a segmentation is taken to be proportional to the exponential of its score.
    """
    size, width = band.shape
    forward, backward = np.zeros(size + 1), np.zeros(size + 1)
    for end in range(1, size + 1):
        forward[end] = np.logaddexp.reduce(forward[max(0, end - width) : end][::-1] + band[end - 1, :end]) - penalty
    for start in reversed(range(size)):
        scores = band[start : start + width].diagonal()
        backward[start] = np.logaddexp.reduce(scores + backward[start + 1 : start + 1 + len(scores)]) - penalty
    probabilities: Floats = np.exp(forward[:-1] + backward[:-1] - forward[-1])
    return probabilities


def decide(band: Floats, penalty: float, count: int | None, temperature: float) -> Decision:
    """Find the best cuts and their probabilities.

    The scores treat words as independent, which makes them overconfident, so `temperature` softens the probabilities.
    """
    return Decision(best_partition(band, penalty, count), cut_probabilities(band / temperature, penalty / temperature))
