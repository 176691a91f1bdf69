"""A small network that scores a phrase as a title, from its measures and the words in and around it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from segue.models.bundled import BUNDLED
from segue.support.arrays import Floats, Ints
from segue.titles.measures import measure, subject_bonus
from segue.titles.phrases import Phrases

WEIGHTS = BUNDLED / "titles.npz"
PLACES = 6  # words that the network sees for each phrase


def context(phrases: Phrases) -> Ints:
    """Give the places of each phrase's six words: the two before it, its first, its last two, and the one after it."""
    first, last = phrases.first, phrases.last
    return np.array([first - 2, first - 1, first, np.maximum(last - 1, first), last, last + 1]).T


@dataclass(frozen=True)
class Ranker:
    """The network's weights. A word is known by the first and the last of its tokens."""

    opening: Floats  # a row for each token of the bundled table, as a word's first token
    closing: Floats  # the same, as a word's last token
    hidden: Floats
    bias: Floats
    output: Floats

    @staticmethod
    def load(path: Path = WEIGHTS) -> "Ranker":
        with np.load(path, allow_pickle=False) as arrays:
            return Ranker(**{name: values.astype(np.float32) for name, values in arrays.items()})

    def scores(self, phrases: Phrases) -> Floats:
        """Score every phrase. Higher is more like a title."""
        if not len(phrases.first):
            return np.zeros(0, np.float32)
        tokens, measures = phrases.words.tokens, measure(phrases)
        words = np.tanh(self.opening.take(tokens[:, 0], axis=0) + self.closing.take(tokens[:, 1], axis=0))
        width = PLACES * words.shape[1]
        hidden = words.take(context(phrases), axis=0).reshape(-1, width) @ self.hidden[:width]
        hidden += measures.T @ self.hidden[width:]
        hidden += self.bias
        scores: Floats = np.maximum(hidden, 0, out=hidden) @ self.output + subject_bonus(measures)
        return scores
