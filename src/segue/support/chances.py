"""What follows from a probability of a change of topic at each sentence. Topic cuts and chapters both build on it."""

import numpy as np

from segue.support.arrays import Floats, Ints

NEAR_WORDS = 50  # a cut this close to a change of topic has found it


def chances_nearby(probabilities: Floats, word_totals: Ints) -> Floats:
    """Give the chance of a change of topic within `NEAR_WORDS` words of each sentence's start."""
    places = word_totals[:-1]
    log_no_change = np.hstack([0.0, np.log1p(-np.minimum(probabilities, 0.9999)).cumsum()])
    first, end = places.searchsorted(places - NEAR_WORDS), places.searchsorted(places + NEAR_WORDS, "right")
    chances: Floats = -np.expm1(log_no_change[end] - log_no_change[first])
    return chances


def separation_totals(probabilities: Floats, distance: int, eagerness: float = 0.0) -> Floats:
    """Keep a running total of the worth of separating each pair of sentences that are `distance` apart.

    As in the metric Pk, a pair is worth 1 if its sentences surely differ in topic, and -1 if they surely do not.
    `eagerness` is added to each. The totals are divided by the distance, which is the number of pairs that a cut parts.
    """
    log_no_change = np.log1p(-probabilities).cumsum()
    same_topic = np.exp(log_no_change[distance:] - log_no_change[:-distance])
    totals: Floats = np.hstack([0.0, (1 - 2 * same_topic + eagerness).cumsum()]) / distance
    return totals
