"""Measures how similar the texts of a collection are: mostly by TF-IDF, and a little by their static embeddings."""

from collections.abc import Callable, Sequence

import numpy as np

from segue.models.embeddings import unit
from segue.models.neural import fast_for
from segue.support.arrays import Floats
from segue.tracking.index import TermIndex
from segue.tracking.words import pieces_of

# These were tuned on wiki-en's dev split, with benchmarks/tracking.py.
_EMBEDDING_SHARE = 0.05  # it is small because embeddings find a similar subject, and a story needs the same names
# An example is expanded by its best matches, each weighted by this multiple of its similarity.
_FEEDBACK_MATCHES, _FEEDBACK_WEIGHT = 3, 2.0


class Similarities:
    """Compares any text of a collection with all the others."""

    def __init__(self, texts: Sequence[str], lang: str) -> None:
        table = fast_for(lang).table
        sums = np.array([table.sums(table.tokenize(pieces_of(text))).sum(axis=0) for text in texts])
        self._embeddings = _whitened(unit(sums))
        self._tf_idf = TermIndex(texts).vectors(range(len(texts)))

    def to_all(self, row: int) -> Floats:
        """Give one text's similarity to every text, itself included."""
        by_meaning: Floats = self._embeddings @ self._embeddings[row]
        return _EMBEDDING_SHARE * by_meaning + (1 - _EMBEDDING_SHARE) * self._tf_idf.cosines(row)


def expanded_similarities(to_all: Callable[[int], Floats], row: int) -> Floats:
    """Give each text's similarity to the text at `row`, averaged with its similarity to that text's best matches."""
    direct = to_all(row)
    order = np.argsort(-direct, kind="stable")
    total, total_weight = direct.copy(), 1.0
    for other in order[order != row][:_FEEDBACK_MATCHES].tolist():
        weight = _FEEDBACK_WEIGHT * max(0.0, float(direct[other]))
        total += weight * to_all(other)
        total_weight += weight
    return total / total_weight


def _whitened(rows: Floats) -> Floats:
    """Remove from the vectors what the whole collection shares. A small collection is changed less."""
    centred = rows - rows.sum(axis=0) / (len(rows) + 20)
    variances, axes = np.linalg.eigh(centred.T @ centred / (len(rows) + 200))
    return unit(centred @ axes / np.sqrt(variances + 0.002))
