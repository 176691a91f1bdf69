"""Training windows made by joining excerpts of different documents, as in a news stream."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from segue.models.embeddings import StaticEmbeddings, Tokens, unit
from segue.scoring.network.features import Layout
from segue.support.arrays import Ints, running_total
from segue.training.network.examples import Example, marks
from segue.training.network.levels import UNKNOWN

_SAMPLED_SENTENCES = 8  # from a document's start, to tell what it is about


class Joiner:
    def __init__(self, examples: Sequence[Example], table: StaticEmbeddings, speech: bool) -> None:
        self._examples, self._speech = examples, speech
        leads = [example.span(0, _SAMPLED_SENTENCES).tokens.ids for example in examples]
        self._subjects = unit(np.array([table.token_vectors(ids).sum(axis=0) for ids in leads]))

    def draw(self, rng: Generator) -> Example:
        from_start = not self._speech and rng.random() < 0.5
        usual = rng.uniform(6, 30) if self._speech else rng.uniform(3, 11)
        spread = rng.uniform(0.25, 0.9)
        excerpts = []
        for index in self._documents(rng):
            size = int(np.clip(round(rng.lognormal(np.log(usual), spread)), 1, 60))
            example = self._examples[index]
            excerpts.append(example.span(0, size) if from_start else _excerpt(example, size, rng))
        starts = running_total(np.array([len(excerpt) for excerpt in excerpts]))
        labels = marks(int(starts[-1]), starts[1:-1])
        opens = np.concatenate([excerpt.layout.opens for excerpt in excerpts]) | labels
        layout = Layout(opens, np.zeros(len(labels), np.int64))
        tokens = Tokens.join([excerpt.tokens for excerpt in excerpts])
        return Example(tokens, labels, np.where(labels, 1.0, UNKNOWN), np.zeros(len(labels)), layout)

    def _documents(self, rng: Generator) -> Ints:
        """Choose the documents to join. Most draws are on similar subjects, which are the hard ones to tell apart."""
        candidates = np.arange(len(self._examples))
        if rng.random() < 0.6:
            similarity = self._subjects @ self._subjects[rng.integers(len(candidates))]
            nearest = min(len(candidates), int(np.exp(rng.uniform(np.log(30), np.log(1000)))))
            candidates = np.sort(np.argpartition(-similarity, nearest - 1)[:nearest])
        return rng.choice(candidates, min(len(candidates), int(rng.integers(3, 21))), replace=False)


def _excerpt(example: Example, size: int, rng: Generator) -> Example:
    """Take up to `size` sentences of one segment. Longer segments are chosen more often."""
    edges = example.segment_edges()
    segment = int(np.searchsorted(edges, rng.integers(len(example)), side="right")) - 1
    low, high = int(edges[segment]), int(edges[segment + 1])
    start = low if rng.random() < 0.5 else int(rng.integers(low, max(low, high - size) + 1))
    return example.span(start, min(high, start + size))
