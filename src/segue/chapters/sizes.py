"""Adjusts a method's gains so that its normal cuts make chapters of a useful size.

People who publish chapters choose about 8 to 20 of them, almost whatever the length of a long recording, whereas a
method finds a number of topics that grows in step with the length. So the probabilities are rescaled to a count
between the two, and the cuts are chosen from their peaks. A cut is worth more the likelier a change of topic is
near it, and a chapter costs more the further its length is from the average. The constants are the model's own.
"""

import numpy as np

from segue.cutting.granularity import COARSE, NORMAL
from segue.cutting.layout import heading_tops
from segue.document import Document
from segue.evidence import Evidence
from segue.models.constants import ChapterConstants
from segue.support.arrays import Bools, Floats, Ints
from segue.support.chances import NEAR_WORDS, chances_nearby, separation_totals

_USUAL_WORDS = 8000
_SEPARATION_DISTANCE = 0.4  # as a share of the average chapter
_SHORTEST_SECONDS = 30.0  # or an eighth of a recording of under four minutes
_CANDIDATES_PER_CHAPTER = 5
_TOO_LONG_COST = 20.0  # times the logarithm of a length over the longest; this outweighs the cost of any cut
_QUESTION_MARKS, _CLOSERS = ("?", "？", "؟"), "\"'”’»)」"
_RULED_OUT = -22.0  # only the layout gives a lower gain than this, as it does inside a code block
_NEVER = -2.0  # no granularity makes a cut with this gain


def chapter_gains(document: Document, evidence: Evidence, constants: ChapterConstants) -> Floats:
    """Give gains whose normal cuts are the default chapters. Every heading keeps its gain, and starts a chapter.

    Coarse granularity keeps the stronger half of the cuts, and fine granularity about doubles their number.
    """
    allowed = evidence.gains > _RULED_OUT
    own = np.where(allowed, np.clip(evidence.probabilities, 0, 0.999), 0.0)
    if len(document) < 2 or not own[1:].any() or not document.word_totals[-1]:
        return evidence.gains
    headings = np.setdiff1d(heading_tops(document), [0])
    count = expected_count(int(document.word_totals[-1]), float(own.sum()) + 1, constants)
    probabilities = _rescaled(own, count - 1)
    exact = probabilities * np.where(follows_question(document), constants.answer_weight, 1)
    nearby = chances_nearby(probabilities, document.word_totals)
    chances = constants.exact_share * exact + (1 - constants.exact_share) * nearby
    candidates = _candidates(document, np.where(allowed, chances, 0.0), headings, count)
    chosen = _choose(
        np.union1d(candidates, headings), headings, probabilities, chances, document.word_totals, count, constants
    )

    gains: Floats = np.minimum(evidence.gains, _NEVER - 1 + own)
    is_major = chances_nearby((evidence.gains > NORMAL - COARSE).astype(float), document.word_totals) > 0.5
    strengths = chances * (1 + constants.major_weight * is_major)
    ranked = candidates[np.argsort(-strengths[candidates], kind="stable")]
    cuts, others = ranked[np.isin(ranked, chosen)], ranked[~np.isin(ranked, chosen)]
    gains[cuts] = np.linspace(2, 0, len(cuts) + 2)[1:-1]
    places = np.arange(1, len(others) + 1)
    gains[others] = _NEVER * places / (places + len(chosen) + 1)
    gains[headings] = evidence.gains[headings]
    gains[0] = 0.0
    return gains.round(4)  # as they are saved, so that a loaded result is cut again exactly as this one is


def expected_count(words: int, method_count: float, constants: ChapterConstants) -> float:
    """Blend the number of topics that the method sees with the number of chapters that is usual at this length."""
    growth = constants.count_growth if words > _USUAL_WORDS else constants.short_growth
    most = words / constants.fewest_words
    usual = max(constants.usual_count * (words / _USUAL_WORDS) ** growth, min(constants.least_count, most))
    usual = min(usual, max(method_count, most))
    return max(1.0, float(method_count ** (1 - constants.prior_weight) * usual**constants.prior_weight))


def follows_question(document: Document) -> Bools:
    """Mark each sentence that comes straight after a question, and so is probably its answer."""
    asks = [sentence.rstrip().rstrip(_CLOSERS).endswith(_QUESTION_MARKS) for sentence in document.sentences]
    return np.array([False, *asks[:-1]])


def _rescaled(probabilities: Floats, total: float) -> Floats:
    """Multiply all the odds by one factor, so that the probabilities add up to `total`. Sure changes stay sure."""
    odds = probabilities / (1 - probabilities)
    low, high = -5.0, 5.0  # the factor's logarithm, which is found by bisection
    for _ in range(20):
        middle = (low + high) / 2
        scaled: Floats = 1 - 1 / (1 + odds * np.exp(middle))
        if scaled.sum() < total:
            low = middle
        else:
            high = middle
    return np.minimum(scaled, 0.999)


def _candidates(document: Document, chances: Floats, headings: Ints, count: float) -> Ints:
    """List the peaks of the chances. They keep clear of each other, of the headings and of the recording's ends."""
    words, times = document.word_totals, document.time_edges
    free = np.hstack([chances > 0, False])
    free[0] = False
    # Two peaks that are closer than this would count the same change of topic twice.
    apart = min(2 * NEAR_WORDS, words[-1] / 8)

    def clear_time_around(sentence: int) -> None:
        if times is not None:
            shortest = min(_SHORTEST_SECONDS, (times[-1] - times[0]) / 8)
            first = times.searchsorted(times[sentence] - shortest, "right")
            free[first : times.searchsorted(times[sentence] + shortest)] = False

    def clear_around(sentence: int) -> None:
        free[words.searchsorted(words[sentence] - apart) : words.searchsorted(words[sentence] + apart, "right")] = False
        clear_time_around(sentence)

    clear_time_around(0)
    clear_time_around(len(document))
    for heading in headings.tolist():
        clear_around(heading)
    peaks: list[int] = []
    for sentence in np.argsort(-chances, kind="stable").tolist():
        if len(peaks) > _CANDIDATES_PER_CHAPTER * count:
            break
        if free[sentence]:
            peaks.append(sentence)
            clear_around(sentence)
    return np.array(sorted(peaks), np.int64)


def _choose(
    candidates: Ints,
    forced: Ints,
    probabilities: Floats,
    chances: Floats,
    word_totals: Ints,
    count: float,
    constants: ChapterConstants,
) -> list[int]:
    """Choose the candidates with the best total worth, by dynamic programming. The forced ones are among them."""
    size = len(probabilities)
    edges = np.concatenate([[0], candidates, [size]])
    is_forced = np.isin(edges, forced)
    distance = max(2, round(_SEPARATION_DISTANCE * size / count))
    separation = separation_totals(probabilities, distance)
    pairs = len(separation) - 1
    best, previous = np.zeros(len(edges)), [0] * len(edges)
    earliest = 0  # a chapter cannot start before the latest forced cut
    for index in range(1, len(edges)):
        starts, end = edges[earliest:index], edges[index]
        ratios = np.log(np.maximum(word_totals[end] - word_totals[starts], 1) * count / word_totals[-1])
        worth = best[earliest:index] - ratios**2 * np.where(ratios > 0, constants.long_cost, constants.short_cost)
        worth -= _TOO_LONG_COST * np.maximum(ratios - np.log(constants.longest), 0)
        if end < size:
            # The pairs that the cut before this one has already separated are not counted again.
            first_pairs = np.clip(np.maximum(end - distance, starts), 0, pairs)
            worth += constants.separation_weight * (separation[min(end, pairs)] - separation[first_pairs])
            worth += chances[end] - constants.cut_cost
        previous[index] = earliest + int(worth.argmax())
        best[index] = worth.max()
        if is_forced[index]:
            earliest = index
    cuts, index = [], previous[-1]
    while index:
        cuts.append(int(edges[index]))
        index = previous[index]
    return cuts[::-1]
