"""The common form of the papers' methods: a featurizer turns sentences into numbers, and a decoder finds cuts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np

from segue.errors import LimitError
from segue.evidence import Evidence, ModelId, Passage, Topics
from segue.support.arrays import Floats, Ints, running_total
from segue.support.chances import chances_nearby

MAX_SENTENCES = 20_000  # for the methods that hold a whole document's pairs or segments at once


class Decision(NamedTuple):
    """What a decoder concludes about one document."""

    cuts: Ints
    strengths: Floats  # for each sentence, from 0 to 1; a probability where the method has one
    topics: Floats | None = None  # sentences × topics


class Decoder(Protocol):
    """Finds cuts in a featurizer's output.

    A decoder is a frozen dataclass. Training tunes each field that `GRID` names over the values listed there.
    """

    GRID: ClassVar[Mapping[str, Sequence[float]]]

    def decide(self, data: Any, count: int | None, /) -> Decision:
        """Choose the cuts. If a decoder ignores `count`, its strongest cuts are later taken to meet it."""


Featurizer = Callable[[Passage], Any]


@dataclass(frozen=True, eq=False)
class DecodingMethod:
    """A scoring method that is made of a featurizer, `read`, and a decoder."""

    id: ModelId
    read: Featurizer
    decoder: Decoder
    limited: bool = True  # whether a text of over `MAX_SENTENCES` is refused
    topic_names: tuple[str, ...] = ()
    top_level: bool = False  # whether it learnt from top-level sections, so that all its cuts are coarse

    def score(self, passages: Sequence[Passage]) -> list[Evidence]:
        return [self._score(passage) for passage in passages]

    def _score(self, passage: Passage) -> Evidence:
        size = len(passage.sentences)
        if self.limited and size > MAX_SENTENCES:
            raise LimitError(
                f"{self.id.name} takes up to {MAX_SENTENCES:,} sentences, and this text has {size:,}; split the "
                "text first, or use the model 'fast'"
            )
        decision = self.decoder.decide(self.read(passage), passage.count and min(passage.count, size))
        strengths = np.hstack([0, np.clip(decision.strengths[1:], 0, 1)])
        topics = None if decision.topics is None else Topics.of(self.topic_names, decision.topics)
        confidences = chances_nearby(strengths, running_total(passage.words))
        return Evidence(strengths, confidences, _gains(decision.cuts, strengths, self.top_level), topics)


def peaks(values: Floats) -> Ints:
    """Find the local maxima after the first sentence. A plateau counts once, at its start."""
    padded = np.concatenate([[-np.inf], values[1:], [-np.inf]])
    return np.flatnonzero((padded[1:-1] > padded[:-2]) & (padded[1:-1] >= padded[2:])) + 1


def _gains(cuts: Ints, strengths: Floats, top_level: bool) -> Floats:
    """Turn a decoder's cuts into gains for the three granularities.

    Its cuts are the normal ones, and the strongest third of them are coarse, or all of them if they are `top_level`.
    The strongest of the other peaks are the fine cuts, of which there are at most as many as normal ones.
    """

    def ranked(rows: Ints) -> Ints:
        return rows[np.argsort(-strengths[rows], kind="stable")]

    gains: Floats = np.log(strengths + 1e-6) / 2 - 2.1
    others = ranked(np.setdiff1d(peaks(strengths), cuts))
    gains[others] = np.maximum(-0.01 - (np.arange(len(others)) + 0.5) / max(1, len(cuts)), gains[others])
    gains[ranked(cuts)] = 1.5 - (0.49 if top_level else 1.49) * (np.arange(len(cuts)) + 0.5) / max(1, len(cuts))
    return gains
