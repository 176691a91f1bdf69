"""From a network's logits to evidence: the cuts of each granularity, and how far to trust them."""

from collections.abc import Sequence

import numpy as np

from segue.evidence import Evidence
from segue.models.constants import DecisionConstants
from segue.scoring.network.pace import lifted, paced
from segue.scoring.network.peaks import gains_from
from segue.support.arrays import Floats, Ints, running_total
from segue.support.chances import chances_nearby


def sigmoid(logits: Floats) -> Floats:
    probabilities: Floats = 0.5 + 0.5 * np.tanh(logits / 2)
    return probabilities


def evidence_from(logits: Floats, sentences: Sequence[str], words: Ints, constants: DecisionConstants) -> Evidence:
    """Each sentence has two logits: that it opens a segment and, if so, that it opens a top-level one."""
    own, tops = sigmoid(logits.T)
    own[0] = 0.0
    probabilities = np.minimum(paced(lifted(own, constants), sentences, words, constants), 0.9999)
    chances = chances_nearby(own, running_total(words))
    # Platt's scaling of the odds, in a form that is safe at 0 and 1.
    raised = np.exp(constants.confidence_intercept) * chances**constants.confidence_slope
    chances = raised / (raised + (1 - chances) ** constants.confidence_slope)
    return Evidence(probabilities, chances, gains_from(probabilities, tops, constants))
