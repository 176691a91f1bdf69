"""The HMM of Yu et al. (2017): a state for each topic, a step for each sentence, and a cut at each change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from segue.scoring.decoding import Decision
from segue.support.arrays import Floats, Ints


def viterbi(start: Floats, transitions: Floats, emissions: Floats) -> Ints:
    """Find the likeliest path of states. All three arguments are logarithms, and `transitions[i, j]` is from i to j."""
    size, states = emissions.shape
    sources, arrivals, rows = np.zeros((size, states), np.int16), transitions.T.copy(), np.arange(states)
    best = start + emissions[0]
    for step in range(1, size):
        values = arrivals + best
        sources[step] = chosen = values.argmax(axis=1)
        best = values[rows, chosen] + emissions[step]
    path = np.full(size, best.argmax())
    for step in range(size - 1, 0, -1):
        path[step - 1] = sources[step, path[step]]
    return path


def forward_backward(start: Floats, transitions: Floats, emissions: Floats) -> tuple[Floats, Floats]:
    """Give, for each step, the probability of each state and the probability that the state has just changed."""
    weights, likelihoods_by_step = np.exp(transitions), np.exp(emissions - emissions.max(axis=1, keepdims=True))
    states, changes = np.empty_like(likelihoods_by_step), np.zeros(len(likelihoods_by_step))
    arriving = np.exp(start)
    for step, likelihoods in enumerate(likelihoods_by_step):
        states[step] = arriving * likelihoods / (arriving @ likelihoods)
        arriving = states[step] @ weights
    backward = np.ones(len(start))
    for step in range(len(likelihoods_by_step) - 1, 0, -1):
        onward = likelihoods_by_step[step] * backward
        backward = weights @ onward
        total = states[step - 1] @ backward
        changes[step] = 1 - (states[step - 1] * weights.diagonal()) @ onward / total
        states[step - 1] *= backward / total
        backward /= backward.max()
    return states, changes


@dataclass(frozen=True, eq=False)
class TopicHMM:
    """Decodes the sentences' topic posteriors into a path of topics, and cuts where the topic changes."""

    transitions: Floats  # counted between the training stories' sentences
    scale: float = 1.0  # multiplies the log emissions
    penalty: float = 0.0  # the extra cost of a change of topic

    GRID: ClassVar[Mapping[str, Sequence[float]]] = {
        "scale": (0.2, 0.3, 0.4, 0.5, 0.7, 1, 1.3, 1.7, 2.2, 3),
        "penalty": (-4, -3, -2, -1, 0, 1, 2, 3, 5, 8),
    }

    def _model(self, posteriors: Floats) -> tuple[Floats, Floats, Floats]:
        """Give the logarithms of the start probabilities, the transitions and the emissions."""
        prior = topic_prior(self.transitions)
        # Most pairs of topics never meet in training, so half of the changes are spread by the prior.
        counts, changing = self.transitions + prior, 1 - np.eye(len(prior))
        left = (counts * changing).sum(axis=1, keepdims=True)
        counts = np.where(changing, (counts + left * prior / (1 - prior[:, None] + 1e-12)) / 2, counts)
        transitions = np.log(counts / counts.sum(axis=1, keepdims=True)) - self.penalty * changing
        return np.log(prior), transitions, self.scale * np.log((posteriors + 1e-30) / prior)

    def decide(self, posteriors: Floats, count: int | None) -> Decision:
        model = self._model(posteriors)
        states, changes = forward_backward(*model)
        return Decision(np.flatnonzero(np.diff(viterbi(*model))) + 1, changes, states)


@dataclass(frozen=True, eq=False)
class OpeningHMM(TopicHMM):
    """Each topic has a second state, for a story's first sentence, to separate two stories on the same topic.

    The posteriors have one more column: the chance that the sentence opens a story.
    """

    opening: float = 1.0  # the scale of that column's log odds

    GRID: ClassVar[Mapping[str, Sequence[float]]] = {**TopicHMM.GRID, "opening": (0.5, 0.75, 1, 1.25, 1.5, 2)}

    def decide(self, posteriors: Floats, count: int | None) -> Decision:
        start, transitions, emissions = self._model(posteriors[:, :-1])
        same, opens = np.eye(len(start), dtype=bool), np.clip(posteriors[:, -1:], 1e-6, 1 - 1e-6)
        leaving = np.logaddexp.reduce(transitions, axis=1, where=~same, initial=np.log(1e-30))
        # The first half of the states continue a story, and the second half open one. Both halves lead on alike.
        row = np.hstack([np.where(same, transitions, -np.inf), np.where(same, leaving + start, transitions)])
        usual = opening_prior(self.transitions)
        odds = self.opening * np.log(opens / (1 - opens) * (1 - usual) / usual)
        model = np.hstack([start - np.inf, start]), np.vstack([row, row]), np.hstack([emissions, emissions + odds])
        inside, first = np.hsplit(forward_backward(*model)[0], 2)
        return Decision(np.flatnonzero(viterbi(*model) >= len(start))[1:], first.sum(axis=1), inside + first)


def opening_prior(transitions: Floats) -> float:
    """Give the share of the training sentences at which the topic changes."""
    return float(1 - (transitions.trace() + 1) / (transitions.sum() + 2))


def topic_prior(transitions: Floats) -> Floats:
    """Give each topic's share of the training sentences."""
    counts = transitions.sum(axis=1) + 1.0
    prior: Floats = counts / counts.sum()
    return prior
