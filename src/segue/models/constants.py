"""The constants that turn a network's probabilities into cuts and into chapters.

They are tuned for each model, so a model folder keeps its own in its config. The defaults here are those of the
folders whose config has none. They are part of the format: changing them would move the cuts of users' models.
"""

import math
from typing import Any, NamedTuple, TypeVar


class DecisionConstants(NamedTuple):
    """The config's `decision`. Distances are shares of the segment length that the probabilities imply."""

    words_per_topic: float = 700  # the prior on the length of a topic
    prior_weight: float = 0.4  # 0 keeps the network's count and 1 takes the prior's; between them, a geometric mean
    slowest_pace: float = 0.4  # talk in the shortest sentences changes topic this much less often
    question_weight: float = 2.0  # how much more of the added probability goes to a fresh question
    abrupt_lift: float = 0.0  # added to the log odds of a text in which every change is certain; see `pace.lifted`
    gather: float = 0.18  # a peak takes the probability within this distance
    apart: float = 0.15  # the least distance between two cuts
    probe: float = 0.4  # the distance between the two sentences of a probe
    eagerness: float = 0.03  # how much more it costs to miss a change than to invent one
    break_even: float = 0.4  # the gathered probability at which a peak, taken by itself, is worth nothing
    fine: float = 0.15  # the gathered probability that earns a fine cut
    confidence_slope: float = 1.18  # these two are Platt's scaling of the confidences
    confidence_intercept: float = 0.13


RECURRENT_DECISION = DecisionConstants(
    prior_weight=0.6, question_weight=3.0, gather=0.12, confidence_slope=1.0, confidence_intercept=0.0
)


class ChapterConstants(NamedTuple):
    """The config's `chapters`, for `chapters/sizes.py`."""

    usual_count: float = 11.0  # chapters in a recording of 8,000 words
    count_growth: float = 0.3  # the usual count grows with this power of the length
    short_growth: float = 0.3  # and with this power in a recording of under 8,000 words
    least_count: float = 0.0  # it is at least this, if there are words enough
    prior_weight: float = 0.85  # 0 keeps the method's count and 1 takes the usual count; between, a geometric mean
    fewest_words: float = 120  # the usual count never asks for a shorter average chapter than this
    exact_share: float = 0.25  # the part of a cut's chance that comes from its own sentence, not from those near it
    answer_weight: float = 1.0  # that part is multiplied by this straight after a question
    cut_cost: float = 0.14  # a cut with a lower chance than this needs another reason
    separation_weight: float = 0.5  # the weight of separating sentences that probably differ in topic
    long_cost: float = 0.1  # times the squared logarithm of a long chapter's length over the average
    short_cost: float = 0.01  # the same for a short chapter
    longest: float = 1000.0  # a chapter is over this many times the average only if no cut can be placed in it
    major_weight: float = 0.0  # how much stronger a cut counts if the method makes it at coarse granularity too


_Constants = TypeVar("_Constants", DecisionConstants, ChapterConstants)
_DIVISORS = ("words_per_topic", "usual_count", "fewest_words", "longest", "confidence_slope")
_SHARES = ("prior_weight", "count_growth", "short_growth", "answer_weight", "gather", "apart", "probe", "exact_share")


def with_stored(defaults: _Constants, stored: Any) -> _Constants:
    """Replace the defaults with the constants that a config holds. Raise ValueError if one of them is not valid."""
    if not isinstance(stored, dict):
        raise ValueError("they are not a table of numbers")
    for name, value in stored.items():
        if name not in defaults._fields or not isinstance(value, int | float) or not _in_range(name, value):
            raise ValueError(f"{name} is unknown or out of range")
    return defaults._replace(**stored)


def _in_range(name: str, value: float) -> bool:
    if name in _SHARES:
        return 0 <= value <= 1
    if name == "abrupt_lift":
        return 0 <= value <= 10
    if name == "fine":
        return 0 < value < 1
    return (0 if name in _DIVISORS else -math.inf) < value < math.inf
