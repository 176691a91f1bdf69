"""Labelled documents in the form that training cuts up and rejoins."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from segue.arrays import Bools, Ints
from segue.evaluation.corpora import Labelled
from segue.methods.features import Layout
from segue.methods.table import Table, Tokens


@dataclass(frozen=True)
class Example:
    """Consecutive sentences. `labels` marks those that open a segment."""

    tokens: Tokens
    labels: Bools
    layout: Layout
    edges: tuple[bool, bool] = (True, True)
    hidden_opens: Bools | None = None  # paragraph starts that the network is not shown, and must guess

    def __len__(self) -> int:
        return len(self.tokens)

    def span(self, start: int, end: int) -> "Example":
        edges = (self.edges[0] and start == 0, self.edges[1] and end >= len(self))
        end = min(end, len(self))
        rows = slice(start, end)
        return Example(self.tokens.span(start, end), self.labels[rows], self.layout.take(rows), edges)

    def segment_edges(self) -> Ints:
        return np.concatenate([[0], np.flatnonzero(self.labels[1:]) + 1, [len(self)]])

    @staticmethod
    def of(document: Labelled, table: Table) -> "Example":
        size = len(document.sentences)
        layout = Layout.of(size, document.paragraphs or (), document.speakers)
        return Example(table.tokenize(document.sentences), marks(size, document.boundaries), layout)


def marks(size: int, indices: Sequence[int] | Ints) -> Bools:
    marked = np.zeros(size, bool)
    marked[np.asarray(indices, np.int64)] = True
    return marked
