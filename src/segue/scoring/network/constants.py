"""The constants that turn a network's probabilities into cuts.

Each kind of network has its own, tuned on dev splits. They are part of its model folder's format: changing them
would move the cuts of the models that users have trained.
"""

from typing import NamedTuple

from segue.models.neural import CONVOLUTIONAL, RECURRENT


class DecisionConstants(NamedTuple):
    """Distances are shares of the segment length that the probabilities imply."""

    words_per_topic: float  # the prior on the length of a topic
    prior_weight: float  # 0 keeps the network's count and 1 takes the prior's; between them, a geometric mean
    slowest_pace: float  # talk in the shortest sentences changes topic this much less often
    question_weight: float  # how much more of the added probability goes to a fresh question
    gather: float  # a peak takes the probability within this distance
    apart: float  # the least distance between two cuts
    probe: float  # the distance between the two sentences of a probe
    eagerness: float  # how much more it costs to miss a change than to invent one
    break_even: float  # the gathered probability at which a peak, taken by itself, is worth nothing
    confidence_scaling: tuple[float, float] | None = None  # Platt's slope and intercept, if confidences need them


CONSTANTS = {
    RECURRENT: DecisionConstants(700, 0.6, 0.4, 3.0, 0.12, 0.15, 0.4, 0.03, 0.4),
    CONVOLUTIONAL: DecisionConstants(700, 0.4, 0.4, 2.0, 0.18, 0.15, 0.4, 0.03, 0.4, (1.18, 0.13)),
}
