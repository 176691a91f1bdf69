"""Judges how well a phrase reads as a title from its words' usual neighbours. The ranker is trained towards this."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from segue.support.arrays import Floats
from segue.titles.phrases import Phrases

_BEFORE_NOUN = frozenset("the a an of its their his our your my in for with".split())
_BEFORE_VERB = frozenset("to i we you he she they it who which will would can could not has have had been".split())
_AFTER_VERB = frozenset("the a an his their its it them by that".split())
_AFTER_NOUN = frozenset(". , ? of is was are in for and".split())


class Grammar:
    """Counts how often each word of a corpus is used as a verb, as a noun, and at the end of a noun phrase."""

    def __init__(self, sentences: Iterable[str]) -> None:
        self._uses, self._verbal, self._nominal, self._final = (Counter[str]() for _ in range(4))
        pairs = Counter(pair for s in sentences for pair in pairwise(re.findall(r"[\w'-]+|[.,?]", s.lower())))
        for (first, second), uses in pairs.items():
            self._uses[first] += uses
            self._final[first] += uses * (second in _AFTER_NOUN)
            self._verbal[first] += uses * (second in _AFTER_VERB) // 2
            self._verbal[second] += uses * (first in _BEFORE_VERB)
            self._nominal[second] += uses * (first in _BEFORE_NOUN)

    def _verb(self, word: str) -> float:
        """Estimate the share of a word's uses in which it is a verb."""
        guess = 0.9 if word.endswith(("ed", "ly")) else 0.1
        return (self._verbal[word] + 3 * guess) / (self._verbal[word] + self._nominal[word] + 3)

    def merits(self, phrases: Phrases) -> Floats:
        """Score each phrase. A whole noun phrase of a few words, with no verb in it, scores highest."""
        (distinct, places), content = phrases.words.distinct, phrases.words.content
        verb = np.array([self._verb(word) for word in distinct])[places]
        final = np.array([(self._final[w] + 1.5) / (self._uses[w] + 3) for w in distinct])[places]
        noun = content * np.clip(1 - 2 * verb, 0, 1)
        verbs = np.hstack([0, np.cumsum(content * np.clip(2 * verb - 0.5, 0, 1))])
        first, last = phrases.first, phrases.last
        merits: Floats = (
            np.array([-0.14, 0.0, 0.04, 0.05, 0.04, 0.0])[last - first]
            - 0.2 * (verbs[last + 1] - verbs[first])
            - 0.25 * np.clip(1 - final[last] / 0.25, 0, 1)  # it ends on a word that seldom ends a phrase
            - 0.12 * noun[last + 1]  # it stops inside a noun phrase
            - 0.04 * noun[first - 1]
        )
        return merits
