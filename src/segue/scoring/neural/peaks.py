"""From a probability at each sentence to cuts.

A fixed threshold fails in speech, where a sure change of topic spreads its probability over several
sentences. So nearby probability is gathered into peaks, and the peaks are chosen that leave the fewest
expected mistakes, on the scale of the segment length that the probabilities themselves imply.
"""

import numpy as np

from segue.support.arrays import Floats, Ints

# Tuned once, on the dev splits together. Distances are shares of the expected segment length.
_GATHER = 0.12  # a peak takes the probability within this distance
_APART = 0.15  # the least distance between two cuts
_PROBE = 0.4
_EAGERNESS = 0.03  # the cost of missing a change, over that of inventing one
_BREAK_EVEN = 0.4  # the gathered probability at which a peak's own merit is nil
_WEAKEST = 0.05
_FINE = 0.15  # the gathered probability that earns a fine cut


def gains_from(p: Floats, tops: Floats) -> Floats:
    """Above 1 at coarse cuts, above 0 at normal ones, and above -1 at fine ones.

    `p` is below one, and zero for the first sentence. `tops` is the chance that a boundary is top-level.
    """
    expected = len(p) / (p.sum() + 1)
    peaks, gathered = _gather(p, int(_GATHER * expected))
    strength, strong = np.zeros(len(p)), gathered > _WEAKEST
    strength[peaks] = gathered
    cuts = _select(p, peaks[strong], gathered[strong])
    coarse = _select(p * tops, cuts, (strength * tops)[cuts])

    gains: Floats = np.log(p + 1e-7) - 2.1
    walls = np.concatenate([[0], cuts, [len(p)]])
    after = np.searchsorted(walls, peaks, side="right")
    crowded = np.minimum(peaks - walls[after - 1], walls[after] - peaks) < _APART * expected
    gains[peaks] = np.maximum(gains[peaks], np.log(gathered + 1e-7) / -np.log(_FINE) - crowded - 0.01)
    merit = (2 * strength + p) / 3
    gains[cuts] = 0.01 + 0.98 * merit[cuts]
    gains[coarse] = 1.01 + 0.98 * (merit * tops)[coarse]
    return gains


def _gather(p: Floats, reach: int) -> tuple[Ints, Floats]:
    """From the highest down, each peak takes what is left of the probability within reach."""
    if not reach:
        return np.arange(1, len(p)), p[1:]
    left, gathered = p.tolist(), np.zeros(len(p))
    for index in np.argsort(-p, kind="stable").tolist():
        if left[index]:
            low, high = max(0, index - reach), min(len(left), index + reach + 1)
            gathered[index] = min(1.0, sum(left[low:high]))
            left[low:high] = [0.0] * (high - low)
    peaks = np.flatnonzero(gathered)
    return peaks, gathered[peaks]


def _select(p: Floats, peaks: Ints, gathered: Floats) -> Ints:
    """A probe asks whether two sentences k apart differ in topic. A cut answers yes to those it splits."""
    expected = len(p) / (p.sum() + 1)
    k = max(2, round(_PROBE * expected))
    unbroken = np.cumsum(np.log1p(-p))
    worth = 1 - 2 * np.exp(unbroken[k:] - unbroken[: max(0, len(p) - k)]) + _EAGERNESS
    totals = np.append(0, np.cumsum(worth)) / k
    behind = totals[np.clip(peaks - k, 0, len(worth))].tolist()
    up_to = totals[np.minimum(peaks, len(worth))].tolist()
    places, merits = peaks.tolist(), (gathered - _BREAK_EVEN).tolist()

    best: list[float] = []  # the value of the best choice whose last cut is this peak
    previous: list[int] = []
    settled, clear_value, clear_peak = 0, 0.0, -1  # the best of the peaks too far back to share a probe
    for j, place in enumerate(places):
        while places[settled] <= place - k:
            if best[settled] > clear_value:
                clear_value, clear_peak = best[settled], settled
            settled += 1
        value, source = clear_value - behind[j], clear_peak
        for i in range(settled, j):
            if place - places[i] >= _APART * expected and best[i] - up_to[i] > value:
                value, source = best[i] - up_to[i], i
        best.append(value + up_to[j] + merits[j])
        previous.append(source)
    cuts = []
    j = int(np.argmax(best)) if best and max(best) > 0 else -1
    while j >= 0:
        cuts.append(places[j])
        j = previous[j]
    return np.array(cuts[::-1], np.int64)
