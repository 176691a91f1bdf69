"""Labelled documents in the form that training cuts up and rejoins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from segue.evaluation.labelled import LabelledDocument
from segue.models.embeddings import ContextEncoder, StaticEmbeddings, Tokens
from segue.scoring.network.features import Layout
from segue.support.arrays import Bools, Floats, Ints
from segue.training.network.levels import UNKNOWN


@dataclass(frozen=True)
class Example:
    """Consecutive sentences. `labels` marks those that open a segment."""

    tokens: Tokens
    labels: Bools
    tops: Floats  # at a boundary, the chance that it is top-level; elsewhere UNKNOWN
    minors: Floats  # 1 at a minor change of topic, which opens no segment; UNKNOWN if such changes are not labelled
    layout: Layout
    edges: tuple[bool, bool] = (True, True)
    hidden_opens: Bools | None = None  # paragraph starts that the network is not shown, and must guess

    def __len__(self) -> int:
        return len(self.tokens)

    def span(self, start: int, end: int) -> "Example":
        edges = (self.edges[0] and start == 0, self.edges[1] and end >= len(self))
        end = min(end, len(self))
        return self._with(self.tokens.span(start, end), slice(start, end), edges)

    def take(self, rows: Ints) -> "Example":
        return self._with(self.tokens.take(rows), rows, self.edges)

    def _with(self, tokens: Tokens, rows: Ints | slice, edges: tuple[bool, bool]) -> "Example":
        return Example(tokens, self.labels[rows], self.tops[rows], self.minors[rows], self.layout.take(rows), edges)

    def segment_edges(self) -> Ints:
        return np.concatenate([[0], np.flatnonzero(self.labels[1:]) + 1, [len(self)]])

    @staticmethod
    def of(
        document: LabelledDocument, tops: Floats, table: StaticEmbeddings, encoder: ContextEncoder | None = None
    ) -> "Example":
        size = len(document.sentences)
        layout = Layout.of(size, document.paragraphs or (), document.speakers)
        labels, spread = marks(size, document.boundaries), np.full(size, UNKNOWN)
        spread[labels] = tops
        tokens = table.tokenize(document.sentences)
        if encoder is not None:
            tokens = replace(tokens, context=encoder.embed(tokens))
        return Example(tokens, labels, spread, np.full(size, UNKNOWN), layout)


def marks(size: int, indices: Sequence[int] | Ints) -> Bools:
    marked = np.zeros(size, bool)
    marked[np.asarray(indices, np.int64)] = True
    return marked
