"""The random baseline. Its seed comes from the text, so the same text gives the same cuts."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from segue.evidence import Passage
from segue.scoring.decoding import Decision
from segue.support.arrays import Floats
from segue.support.files import encode


def draws(passage: Passage) -> Floats:
    """Draw a random number from 0 to 1 for each sentence."""
    seed = zlib.crc32(encode("".join(word for sentence in passage.sentences[:20] for word in sentence.split())))
    return np.random.default_rng(seed).random(len(passage.sentences))


@dataclass(frozen=True)
class Chance:
    """Cuts at each sentence whose random number is below the rate, or at the lowest numbers to meet a count."""

    rate: float = 0.125  # training measures this on the corpus, since tuning it for Pk would take it to zero

    GRID: ClassVar[Mapping[str, Sequence[float]]] = {}

    def decide(self, drawn: Floats, count: int | None) -> Decision:
        cuts = np.flatnonzero(drawn[1:] < self.rate) if count is None else np.argsort(drawn[1:])[: count - 1]
        return Decision(np.sort(cuts) + 1, 2 * self.rate * (1 - drawn))
