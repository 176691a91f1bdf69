"""What a method is shown of a document, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from segue.arrays import Floats, Ints


@dataclass(frozen=True)
class Passage:
    """A document's running text: its sentences without headings, code or front matter."""

    sentences: Sequence[str]
    words: Ints  # in each sentence
    paragraphs: Ints  # sentences that open a paragraph or a turn
    speakers: Sequence[str | None] | None
    odds: Floats | None  # factors for the odds of a boundary at each sentence, from pauses


class Evidence(NamedTuple):
    """For each sentence, the case for starting a segment there."""

    probabilities: Floats  # that the topic changes exactly here
    confidences: Floats  # that it changes here or within 50 words
    gains: Floats  # what the chooser earns by cutting here: positive at normal cuts only; see `granularity`

    @staticmethod
    def none(size: int, gain: float = -1.0) -> "Evidence":
        return Evidence(np.zeros(size), np.zeros(size), np.full(size, gain))


class ModelId(NamedTuple):
    name: str
    hash: str


class Method(Protocol):
    @property
    def id(self) -> ModelId: ...

    def score(self, passages: Sequence[Passage]) -> list[Evidence]:
        """Each passage has two sentences or more, and its evidence does not depend on the others."""
