"""What a method is shown of a document, and the evidence for boundaries that it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from segue.support.arrays import Floats, Ints


@dataclass(frozen=True)
class Passage:
    """A document's running text: its sentences without headings, code or front matter."""

    sentences: Sequence[str]
    words: Ints  # the number of words in each sentence
    paragraphs: Ints  # the sentences that open a paragraph or a turn
    speakers: Sequence[str | None] | None
    odds: Floats | None  # factors for the odds of a boundary at each sentence, from pauses
    lang: str
    count: int | None = None  # the number of segments, if the user has set it


class Topics(NamedTuple):
    """A topic model's likeliest topics for each sentence."""

    names: tuple[str, ...]
    numbers: Ints  # sentences × 3, or fewer
    chances: Floats  # those topics' probabilities; zero for a sentence that the model did not read

    @staticmethod
    def of(names: tuple[str, ...], posteriors: Floats) -> "Topics":
        numbers = np.argsort(-posteriors, axis=1, kind="stable")[:, :3]
        return Topics(names, numbers, np.take_along_axis(posteriors, numbers, axis=1).round(3))

    def spread(self, rows: Ints, size: int) -> "Topics":
        """Place these sentences' topics at the given rows of a longer document."""
        shape = size, self.numbers.shape[1]
        numbers, chances = np.zeros(shape, np.int64), np.zeros(shape)
        numbers[rows], chances[rows] = self.numbers, self.chances
        return Topics(self.names, numbers, chances)

    def likeliest(self, first: int, end: int) -> tuple[str, float] | None:
        """Find the topic with the highest mean probability over these sentences."""
        chances = self.chances[first:end]
        if not (read := int(chances.any(axis=1).sum())):
            return None
        totals = np.bincount(self.numbers[first:end].ravel(), chances.ravel())
        return self.names[totals.argmax()], round(float(totals.max()) / read, 3)


class ModelId(NamedTuple):
    name: str
    hash: str


class ProposedTitle(NamedTuple):
    """A method's title for sentences `first` to `end` - 1, which are counted as the method saw them."""

    first: int
    end: int
    title: str


class Evidence(NamedTuple):
    """For each sentence, the case for starting a segment there."""

    probabilities: Floats  # the chance that the topic changes exactly here
    confidences: Floats  # the chance that it changes here or within 50 words
    gains: Floats  # what the solver earns by cutting here; positive only at normal cuts (see `cutting.granularity`)
    topics: Topics | None = None
    # From a method that chooses whole chapters, as a language model does. Its cuts are then not resized or thinned.
    titles: tuple[ProposedTitle, ...] | None = None
    stand_in: ModelId | None = None  # the model that gave this evidence, if the one that was asked for did badly

    @property
    def arrays(self) -> dict[str, Floats]:
        return {"probabilities": self.probabilities, "confidences": self.confidences, "gains": self.gains}

    @staticmethod
    def none(size: int, gain: float = -1.0) -> "Evidence":
        """Make the evidence of a text that no method has read."""
        return Evidence(np.zeros(size), np.zeros(size), np.full(size, gain))


class Method(Protocol):
    @property
    def id(self) -> ModelId: ...

    def score(self, passages: Sequence[Passage]) -> list[Evidence]:
        """Score passages of two sentences or more. A passage's evidence must not depend on the others."""
