"""An endless, seeded supply of training batches. Any step's batch can be made again after a restart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from segue.evaluation.labelled import LabelledDocument
from segue.models.embeddings import ContextEncoder, StaticEmbeddings
from segue.scoring.network.features import Window, network_inputs
from segue.support.arrays import Bools, Ints
from segue.training.network import augment
from segue.training.network.examples import Example
from segue.training.network.joining import Joiner
from segue.training.network.levels import UNKNOWN
from segue.training.recipe import Recipe, Source

NEARBY = (2, 8, 24)  # the numbers of sentences before and after in which a side task looks for a boundary
_MINOR_TARGET = 0.15  # the chance that an editor would start a segment at a minor change
_POOL = 50  # the number of batches that are drawn at once
_SENTENCES_PER_JOIN = 60  # with an encoder, one joined window is made for so many sentences of the joined share


@dataclass(frozen=True)
class TrainingSource:
    """One source's settings, and its documents as text and as tokens."""

    recipe: Source
    documents: Sequence[LabelledDocument]
    examples: Sequence[Example]


class Batch(NamedTuple):
    """Windows laid end to end. Each tensor has a row for each sentence, and the first four are `Inputs`."""

    vectors: Tensor
    cues: Tensor
    signals: Tensor
    bounds: Tensor
    labels: Tensor  # the chance that the sentence opens a segment
    tops: Tensor  # the chance that such a segment is top-level; -1 where that is unknown
    minors: Tensor  # whether it opens a minor change of topic; -1 where that is unknown, or it opens a segment
    nearby: Tensor  # whether a boundary lies within each distance in NEARBY, before and after
    opens: Tensor  # hidden paragraph starts; -1 where they are shown or unknown

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(part.to(device) for part in self))

    def padded(self, multiple: int) -> "Batch":
        """Add rows up to a multiple of this number. Each is a window of its own, so none adds to the loss."""
        size = len(self.bounds)
        added = torch.arange(size, size + -size % multiple, device=self.bounds.device)
        filled = Batch(*(torch.cat([part, part.new_zeros(len(added), *part.shape[1:])]) for part in self))
        return filled._replace(bounds=torch.cat([self.bounds, added[:, None].expand(-1, 2)]))


def collate(examples: Sequence[Example], table: StaticEmbeddings) -> Batch:
    inputs = network_inputs(table, [Window(e.tokens, e.layout, e.edges) for e in examples], precise=False)
    labels, tops = np.concatenate([e.labels for e in examples]), np.concatenate([e.tops for e in examples])
    opens = np.concatenate([np.full(len(e), UNKNOWN) if e.hidden_opens is None else e.hidden_opens for e in examples])
    minors = np.where(labels, UNKNOWN, np.concatenate([e.minors for e in examples]))
    targets = (np.where(minors > 0, _MINOR_TARGET, labels), tops, minors, _nearby(labels, inputs.bounds), opens)
    return Batch(*map(torch.from_numpy, inputs), *(torch.from_numpy(rows).float() for rows in targets))


def _nearby(labels: Bools, bounds: Ints) -> Bools:
    totals, rows, (first, last) = np.hstack([0, np.cumsum(labels)]), np.arange(len(labels)), bounds.T
    sides = []
    for reach in NEARBY:
        sides.append(totals[rows + 1] > totals[np.maximum(rows - reach, first)])
        sides.append(totals[np.minimum(rows + reach, last) + 1] > totals[rows])
    return np.column_stack(sides)


def favour(document: LabelledDocument, source: Source) -> float:
    """Weigh a document up if its chapters open with questions. Interviews are common, but scarce in the corpora."""
    if not source.interviews:
        return 1.0
    asked = sum("?" in "".join(document.sentences[first : first + 3]) for first in document.boundaries)
    return 1.0 + source.interviews * (asked / (len(document.boundaries) + 2)) ** 2


class BatchSampler:
    def __init__(
        self,
        sources: Sequence[TrainingSource],
        table: StaticEmbeddings,
        recipe: Recipe,
        encoder: ContextEncoder | None = None,
    ) -> None:
        """`encoder` is the model's, if it has one. It reads across sentences, so it must read joined text anew."""
        self._sources, self._table, self._recipe, self._encoder = sources, table, recipe, encoder
        self._joiners = [Joiner(source.examples, table, source.recipe.speech) for source in sources]
        self._joined_windows = [
            1 + int(source.recipe.joined * sum(map(len, source.examples)) / _SENTENCES_PER_JOIN) for source in sources
        ]
        # A document longer than the window is drawn more often, so that all sentences are seen alike.
        self._odds = [
            np.cumsum(
                [
                    max(1, len(e) / recipe.window) * favour(d, source.recipe)
                    for d, e in zip(source.documents, source.examples, strict=True)
                ]
            )
            for source in sources
        ]
        self._punctuation = augment.punctuation_ids(table)

    def batches(self, first_step: int) -> Iterator[Batch]:
        return (collate(windows, self._table) for windows in self.windows(first_step))

    def windows(self, first_step: int) -> Iterator[list[Example]]:
        """Yield the windows of each step's batch."""
        pool, done = divmod(first_step, _POOL)
        for number in count(pool):
            yield from self._pool(np.random.default_rng([self._recipe.seed, number]))[done:]
            done = 0

    def _pool(self, rng: Generator) -> list[list[Example]]:
        wanted = _POOL * self._recipe.schedule.batch / sum(source.recipe.share for source in self._sources)
        windows: list[Example] = []
        for index, source in enumerate(self._sources):
            for join, share in ((False, 1 - source.recipe.joined), (True, source.recipe.joined)):
                left = wanted * source.recipe.share * share
                while left > 0:
                    windows.append(self._window(index, join, rng))
                    left -= len(windows[-1])
        windows = [windows[index] for index in rng.permutation(len(windows))]
        totals = np.cumsum([len(window) for window in windows])
        edges = np.searchsorted(totals, np.linspace(0, totals[-1], _POOL + 1)[:-1], side="right")
        ends = np.maximum([*edges[1:], len(windows)], edges + 1)
        return [windows[edges[i] : ends[i]] for i in rng.permutation(_POOL)]

    def _joined(self, index: int, rng: Generator) -> Example:
        """Join unrelated excerpts. Encoding is slow, so with an encoder the same few windows are drawn many times."""
        joiner, size = self._joiners[index], self._recipe.window
        if self._encoder is None:
            return joiner.draw(rng).span(0, size)
        seed = [self._recipe.seed, index, int(rng.integers(self._joined_windows[index]))]
        example = joiner.draw(np.random.default_rng(seed)).span(0, size)
        return replace(example, tokens=replace(example.tokens, context=self._encoder.embed(example.tokens)))

    def _window(self, index: int, join: bool, rng: Generator) -> Example:
        source, chances, size = self._sources[index], self._recipe.augmentation, self._recipe.window
        if join:
            example = self._joined(index, rng)
        else:
            chosen = int(np.searchsorted(self._odds[index], rng.random() * self._odds[index][-1]))
            example = source.examples[chosen]
            speech = source.recipe.speech
            if speech and rng.random() < 0.3:
                size = int(rng.integers(size // 3, size))
            # Starts are drawn past both ends, so a document's first and last sentences are not slighted.
            spare = max(0, len(example) - size)
            start = int(np.clip(rng.integers(-size // 3, spare + size // 3 + 1), 0, spare))
            example = example.span(start, start + size)
            if rng.random() < chances.run_on * (1 if speech else 0.1) and source.recipe.language == "en":
                sentences = source.documents[chosen].sentences[start : start + size]
                return augment.run_on(example, sentences, self._table)
            if speech and rng.random() < chances.thinned:
                example = augment.thinned(example, rng)
            if 2 * len(example) < size and rng.random() < chances.repeated:
                example = augment.repeated(example, int(rng.integers(2, size // len(example) + 2))).span(0, size)
        if rng.random() < chances.no_punctuation:
            example = augment.without_punctuation(example, self._punctuation)
        if rng.random() < chances.layout:
            return augment.with_rough_layout(example, rng)
        return augment.without_layout(example)
