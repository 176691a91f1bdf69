"""Priors on how often topics change, for text in which the network sees too few changes.

On an unfamiliar show the network ranks the places well but is sure of none, and its probabilities add up
to a fraction of the true count. They are raised part of the way to the count that the length suggests.
In a news bulletin it is sure of most changes, and the few places that it doubts are usually changes too.
"""

import math
from collections.abc import Sequence

import numpy as np

from segue.models.constants import DecisionConstants
from segue.support.arrays import Bools, Floats, Ints, running_total

_CHATTER, _DISCOURSE = 9, 14  # words in a sentence; talk in shorter sentences moves on more slowly
_QUESTION_AHEAD, _ANSWER_WORDS = 4, 80  # a question is fresh within so many sentences, after so many words without one
_ABRUPT = 0.6  # the decisiveness above which a text's changes count as abrupt; articles have about 0.5, and talk 0.2


def lifted(probabilities: Floats, constants: DecisionConstants) -> Floats:
    """Raise the odds in a text whose changes are abrupt, and the more so the more decisive its probabilities are.

    Their decisiveness is their mean, with each weighted by itself. It is 1 if they are all either 0 or 1.
    """
    p = probabilities
    decisiveness = float(p @ p / (p.sum() + 1e-9))
    if decisiveness <= _ABRUPT or not constants.abrupt_lift:
        return p
    raised: Floats = p * math.exp(constants.abrupt_lift * (decisiveness - _ABRUPT) / (1 - _ABRUPT))
    return raised / (raised + (1 - p))


def paced(probabilities: Floats, sentences: Sequence[str], words: Ints, constants: DecisionConstants) -> Floats:
    """Raise the probabilities if they add up to fewer topics than the text's length suggests."""
    p, total = probabilities, int(words.sum())
    pace = min(max((total / len(words) - _CHATTER) / (_DISCOURSE - _CHATTER), constants.slowest_pace), 1)
    expected, prior = p.sum(), pace * total / constants.words_per_topic - 1
    if not 1e-6 < expected < prior:
        return p
    # What is added goes most to fresh questions, so that a chapter starts at one and not at its answer.
    weights = p * (1 - p) * np.where(_fresh_questions(sentences, words), constants.question_weight, 1)
    added = expected * ((prior / expected) ** constants.prior_weight - 1)
    raised: Floats = np.minimum(p + weights * added / (weights.sum() + 1e-9), 0.999)
    return raised


def _fresh_questions(sentences: Sequence[str], words: Ints) -> Bools:
    rows, totals = np.arange(len(words)), running_total(words)
    asks = np.array(["?" in sentence or "？" in sentence or "؟" in sentence for sentence in sentences])
    since = np.hstack([0, np.maximum.accumulate(np.where(asks, rows + 1, 0))[:-1]])
    coming = np.minimum.accumulate(np.where(asks, rows, 2**40)[::-1])[::-1]
    fresh: Bools = (coming - rows < _QUESTION_AHEAD) & (totals[:-1] - totals[since] > _ANSWER_WORDS)
    return fresh
