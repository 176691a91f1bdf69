"""From a probability at each sentence to cuts.

A fixed threshold fails in speech, where a sure change of topic spreads its probability over several
sentences. So nearby probability is gathered into peaks, and the peaks are chosen that leave the fewest
expected mistakes, on the scale of the segment length that the probabilities themselves imply.
"""

import numpy as np

from segue.models.constants import DecisionConstants
from segue.support.arrays import Floats, Ints
from segue.support.chances import separation_totals

_WEAKEST = 0.05  # a peak with less gathered probability is never a normal cut


def gains_from(p: Floats, tops: Floats, constants: DecisionConstants) -> Floats:
    """Give gains that are above 1 at coarse cuts, above 0 at normal ones, and above -1 at fine ones.

    `p` is below one, and zero for the first sentence. `tops` is the chance that a boundary is top-level.
    """
    expected = len(p) / (p.sum() + 1)
    peaks, gathered = _gather(p, int(constants.gather * expected))
    strength, strong = np.zeros(len(p)), gathered > _WEAKEST
    strength[peaks] = gathered
    cuts = _select(p, peaks[strong], gathered[strong], constants)
    coarse = _select(p * tops, cuts, (strength * tops)[cuts], constants)

    gains: Floats = np.log(p + 1e-7) - 2.1
    walls = np.concatenate([[0], cuts, [len(p)]])
    after = np.searchsorted(walls, peaks, side="right")
    crowded = np.minimum(peaks - walls[after - 1], walls[after] - peaks) < constants.apart * expected
    gains[peaks] = np.maximum(gains[peaks], np.log(gathered + 1e-7) / -np.log(constants.fine) - crowded - 0.01)
    merit = (2 * strength + p) / 3
    gains[cuts] = 0.01 + 0.98 * merit[cuts]
    gains[coarse] = 1.01 + 0.98 * (merit * tops)[coarse]
    return gains


def _gather(p: Floats, reach: int) -> tuple[Ints, Floats]:
    """Find the peaks. From the highest down, each takes what is left of the probability within reach."""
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


def _select(p: Floats, peaks: Ints, gathered: Floats, constants: DecisionConstants) -> Ints:
    """Choose the peaks that leave the fewest expected mistakes.

    A probe asks whether two sentences k apart differ in topic, as in Pk. A cut answers yes to those that it splits.
    """
    if not len(peaks):
        return peaks
    expected = len(p) / (p.sum() + 1)
    k = max(2, round(constants.probe * expected))
    totals = separation_totals(p, k, constants.eagerness)
    behind = totals[np.maximum(peaks - k, 0)].tolist()
    up_to = totals[np.minimum(peaks, len(totals) - 1)].tolist()
    places, merits = peaks.tolist(), (gathered - constants.break_even).tolist()

    least_distance = constants.apart * expected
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
            if place - places[i] >= least_distance and best[i] - up_to[i] > value:
                value, source = best[i] - up_to[i], i
        best.append(value + up_to[j] + merits[j])
        previous.append(source)
    cuts = []
    j = best.index(max(best)) if max(best) > 0 else -1
    while j >= 0:
        cuts.append(places[j])
        j = previous[j]
    return np.array(cuts[::-1], np.int64)
