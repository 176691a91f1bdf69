"""Seeded batches of snippets for the encoder.

Speech changes topic once in a thousand tokens or more, so snippets drawn evenly would spend most of the time on
places that are plainly no boundary. They are drawn around true boundaries and around the places that the teacher
takes for boundaries, as well as at random.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from segue.models.embeddings import StaticEmbeddings, unit
from segue.models.snippets import SNIPPET_TOKENS, Snippet, for_encoder, snippet_at
from segue.support.arrays import Floats, running_total
from segue.training.network import augment
from segue.training.network.batches import TrainingSource, favour
from segue.training.network.examples import Example
from segue.training.network.joining import Joiner
from segue.training.network.levels import UNKNOWN
from segue.training.recipe import Recipe

_AROUND = 60  # sentences on each side of the drawn one, which are enough to fill a snippet
_EDGE = 32  # the drawn sentence starts at least this many tokens from the snippet's ends, where the text allows
_AT_RANDOM = 0.8  # the places drawn at random, for each one drawn at a true boundary
NEAR = 3  # the sentences before and after in which two of the encoder's tasks look for a boundary
_ATTEMPTS = 20  # at finding a document long enough to fill a snippet


class SnippetBatch(NamedTuple):
    """The first three are the encoder's inputs, and the others have a row for each sentence of each snippet."""

    ids: Tensor
    starts: Tensor
    ends: Tensor
    targets: Tensor  # one for each of the encoder's tasks; -1 where it is unknown
    titles: Tensor  # the unit static vector of the segment's title; zero where it is unknown


class _Drawn(NamedTuple):
    snippet: Snippet
    targets: Floats
    titles: Floats


@dataclass(frozen=True)
class JudgedSource:
    """A source, with the teacher's probability of a boundary at each sentence of each document."""

    source: TrainingSource
    chances: Sequence[Floats]


class SnippetSampler:
    def __init__(self, sources: Sequence[JudgedSource], table: StaticEmbeddings, recipe: Recipe) -> None:
        self._sources, self._table, self._recipe = sources, table, recipe
        self._shares = np.array([judged.source.recipe.share for judged in sources])
        self._joiners = [Joiner(j.source.examples, table, j.source.recipe.speech) for j in sources]
        self._firsts = [running_total(np.array([len(e) for e in judged.source.examples])) for judged in sources]
        self._odds = [_odds(judged).cumsum() for judged in sources]
        self._punctuation = augment.punctuation_ids(table)

    def batch(self, step: int, size: int = SNIPPET_TOKENS) -> SnippetBatch:
        """Draw snippets of so many tokens."""
        rng = np.random.default_rng([self._recipe.seed, step])
        chosen = rng.choice(len(self._sources), self._recipe.fine_tuning.passages, p=self._shares / self._shares.sum())
        drawn = [self._long_enough(int(index), size, rng) for index in chosen]
        return SnippetBatch(
            padded([one.snippet.ids for one in drawn], 0),
            padded([one.snippet.starts for one in drawn], 0),
            padded([one.snippet.ends for one in drawn], 0),
            padded([one.targets for one in drawn], UNKNOWN).float(),
            padded([one.titles for one in drawn], 0).float(),
        )

    def _long_enough(self, index: int, size: int, rng: Generator) -> _Drawn:
        """Draw a full snippet if possible, since the encoder has no mask with which to ignore padding."""
        for _ in range(_ATTEMPTS):
            drawn = self._draw(index, size, rng)
            if len(drawn.snippet.ids) > size + 1:
                break
        return drawn

    def _draw(self, index: int, size: int, rng: Generator) -> _Drawn:
        source, chances = self._sources[index].source, self._recipe.augmentation
        if rng.random() < source.recipe.joined:
            example = self._joiners[index].draw(rng)
            return self._cut(example, int(rng.integers(len(example))), size, rng)
        place = int(self._odds[index].searchsorted(rng.random() * self._odds[index][-1]))
        number = int(self._firsts[index].searchsorted(place, "right")) - 1
        whole, document, row = source.examples[number], source.documents[number], place - self._firsts[index][number]
        first, end = max(0, row - _AROUND), min(len(whole), row + _AROUND)
        example = whole.span(first, end)
        if rng.random() < chances.run_on * (1 if source.recipe.speech else 0.1):
            pieces = augment.run_on(example, document.sentences[first:end], self._table)
            share_before = example.tokens.offsets[row - first] / max(1, len(example.tokens.ids))
            piece = int(pieces.tokens.offsets.searchsorted(share_before * len(pieces.tokens.ids)))
            return self._cut(pieces, piece, size, rng)
        if rng.random() < chances.no_punctuation:
            example = augment.without_punctuation(example, self._punctuation)
        drawn = self._cut(example, row - first, size, rng, with_paragraphs=bool(whole.layout.opens.any()))
        rows = first + drawn.snippet.rows
        doubts = self._sources[index].chances[number][rows] - drawn.targets[:, 0]
        drawn.targets[1:, 0] += self._recipe.soft_targets * doubts[1:]
        if document.titles:
            titles = [document.titles[segment] for segment in np.searchsorted(document.boundaries, rows, "right")]
            drawn.titles[:] = unit(self._table.sums(self._table.tokenize(titles)))
        return drawn

    def _cut(self, example: Example, row: int, size: int, rng: Generator, with_paragraphs: bool = False) -> _Drawn:
        """Cut out a snippet that holds the start of this sentence."""
        tokens = for_encoder(example.tokens)
        first = tokens.offsets[row] - rng.integers(_EDGE, size - _EDGE)
        snippet = snippet_at(tokens, max(0, min(first, len(tokens.ids) - size)), size)
        rows, totals = snippet.rows, running_total(example.labels.astype(np.int64))
        targets = np.column_stack(
            [
                example.labels[rows],
                example.tops[rows],
                example.layout.opens[rows] if with_paragraphs else np.full(len(rows), UNKNOWN),
                totals[rows] > totals[np.maximum(rows - NEAR, 0)],
                totals[np.minimum(rows + 1 + NEAR, len(example))] > totals[rows + 1],
            ]
        )
        targets[0] = UNKNOWN  # nothing before the first sentence is seen
        return _Drawn(snippet, targets, np.zeros((len(rows), self._table.codes.shape[1]), np.float32))


def _odds(judged: JudgedSource) -> Floats:
    """Give the relative chance that a snippet is drawn around each sentence of the source."""
    source = judged.source
    rate = np.concatenate([example.labels for example in source.examples]).mean()
    return np.concatenate(
        [
            (example.labels + chances + _AT_RANDOM * rate + 1e-9) * favour(document, source.recipe)
            for document, example, chances in zip(source.documents, source.examples, judged.chances, strict=True)
        ]
    )


def padded(rows: Sequence[np.ndarray], filler: float) -> Tensor:
    return torch.nn.utils.rnn.pad_sequence([*map(torch.from_numpy, rows)], batch_first=True, padding_value=filler)
