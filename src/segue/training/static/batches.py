"""An endless, seeded supply of training batches. Any step's batch can be made again after a restart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from segue.evaluation.labelled import LabelledDocument
from segue.models.embeddings import StaticEmbeddings
from segue.scoring.neural.features import window_inputs
from segue.training.recipe import Recipe, Source
from segue.training.static import augment
from segue.training.static.distil import is_wordlike
from segue.training.static.examples import Example
from segue.training.static.joining import Joiner

_POOL = 50  # batches drawn at once and sorted by length, to spare padding


@dataclass(frozen=True)
class TrainingSource:
    """One source's training documents, as text and as tokens."""

    source: Source
    documents: Sequence[LabelledDocument]
    examples: Sequence[Example]


class Batch(NamedTuple):
    vectors: Tensor
    cues: Tensor
    signals: Tensor
    lengths: Tensor
    labels: Tensor
    tops: Tensor
    opens: Tensor  # hidden paragraph starts; -1 where they are shown or unknown


def collate(examples: Sequence[Example], table: StaticEmbeddings) -> Batch:
    inputs = [window_inputs(table, example.tokens, example.layout, example.edges) for example in examples]
    hidden = [np.full(len(e), -1) if e.hidden_opens is None else e.hidden_opens.astype(int) for e in examples]
    columns = [*zip(*inputs, strict=True), [e.labels for e in examples], [e.tops for e in examples], hidden]
    vectors, cues, signals, labels, tops, opens = (
        pad_sequence([torch.from_numpy(rows) for rows in column], batch_first=True) for column in columns
    )
    lengths = torch.tensor([len(example) for example in examples])
    return Batch(vectors, cues, signals, lengths, labels.float(), tops.float(), opens.float())


def _favour(document: LabelledDocument, source: Source) -> float:
    """Interviews, whose chapters open with a question, are common in use and scarce in the corpora."""
    if not source.interviews:
        return 1.0
    asked = sum("?" in "".join(document.sentences[first : first + 3]) for first in document.boundaries)
    return 1.0 + source.interviews * (asked / (len(document.boundaries) + 2)) ** 2


class BatchSampler:
    def __init__(self, materials: Sequence[TrainingSource], table: StaticEmbeddings, recipe: Recipe) -> None:
        self._materials, self._table, self._recipe = materials, table, recipe
        self._joiners = [Joiner(m.examples, table, m.source.speech) for m in materials]
        # A document longer than the window is drawn more often, so that all sentences are seen alike.
        self._odds = [
            np.cumsum(
                [
                    max(1, len(e) / recipe.window) * _favour(d, m.source)
                    for d, e in zip(m.documents, m.examples, strict=True)
                ]
            )
            for m in materials
        ]
        self._punctuation = np.zeros(len(table.weights), bool)
        for token, index in table.tokenizer.vocabulary().items():
            self._punctuation[index] = not is_wordlike(token) and token not in "'’▁"

    def batches(self, first_step: int) -> Iterator[Batch]:
        pool, done = divmod(first_step, _POOL)
        for number in count(pool):
            for examples in self._pool(np.random.default_rng([self._recipe.seed, number]))[done:]:
                yield collate(examples, self._table)
            done = 0

    def _pool(self, rng: Generator) -> list[list[Example]]:
        wanted = _POOL * self._recipe.schedule.batch / sum(m.source.share for m in self._materials)
        windows: list[Example] = []
        for index, material in enumerate(self._materials):
            for join, share in ((False, 1 - material.source.joined), (True, material.source.joined)):
                left = wanted * material.source.share * share
                while left > 0:
                    windows.append(self._window(index, join, rng))
                    left -= len(windows[-1])
        windows.sort(key=len)
        totals = np.cumsum([len(window) for window in windows])
        edges = np.searchsorted(totals, np.linspace(0, totals[-1], _POOL + 1)[:-1], side="right")
        ends = np.maximum([*edges[1:], len(windows)], edges + 1)
        return [windows[edges[i] : ends[i]] for i in rng.permutation(_POOL)]

    def _window(self, index: int, join: bool, rng: Generator) -> Example:
        material, chances, size = self._materials[index], self._recipe.augmentation, self._recipe.window
        if join:
            example = self._joiners[index].draw(rng).span(0, size)
        else:
            chosen = int(np.searchsorted(self._odds[index], rng.random() * self._odds[index][-1]))
            example = material.examples[chosen]
            speech = material.source.speech
            if speech and rng.random() < 0.3:
                size = int(rng.integers(size // 3, size))
            # Starts are drawn past both ends, so a document's first and last sentences are not slighted.
            spare = max(0, len(example) - size)
            start = int(np.clip(rng.integers(-size // 3, spare + size // 3 + 1), 0, spare))
            example = example.span(start, start + size)
            if rng.random() < chances.run_on * (1 if speech else 0.1) and material.source.language == "en":
                sentences = material.documents[chosen].sentences[start : start + size]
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
