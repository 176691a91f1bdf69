"""Measures how similar the texts of a collection are: mostly by TF-IDF, and a little by their static embeddings."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from segue.models.embeddings import MAX_CHARACTERS, unit
from segue.models.neural import fast_for
from segue.scoring.terms import numbered, terms
from segue.support.arrays import Floats, running_total
from segue.text.characters import CJK

# These were tuned on wiki-en's dev split, with benchmarks/tracking.py.
_EMBEDDING_SHARE = 0.05  # it is small because embeddings find a similar subject, and a story needs the same names
_IDF_POWER = 1.5
_UNIQUE_TERM_WEIGHT = 0.3  # for a term that only one text has

_BATCH_TEXTS = 128  # whose embeddings are compared at once
_PIECE = re.compile(rf".{{1,{MAX_CHARACTERS - 1}}}(?:\s|\Z)|.{{1,{MAX_CHARACTERS}}}", re.S)
_CHARACTER_PAIR = re.compile(rf"(?=([{CJK}]{{2}}))")


def pieces_of(text: str) -> list[str]:
    """Cut a text at white space into pieces that are short enough for the tokenizer and the stemmer to read whole."""
    return _PIECE.findall(text)


def character_pairs(text: str) -> list[str]:
    """List the pairs of adjacent Chinese or Japanese characters, since one such character alone says little."""
    return _CHARACTER_PAIR.findall(text)


class SimilarityIndex:
    """An inverted index of a collection, which gives the similarity of any of its texts to all the others."""

    def __init__(self, texts: Sequence[str], lang: str) -> None:
        self._size = len(texts)
        table = fast_for(lang).table
        sums = np.zeros((len(texts), table.codes.shape[1]), np.float32)
        term_counts = []
        for row, text in enumerate(texts):
            pieces = pieces_of(text)
            sums[row] = table.sums(table.tokenize(pieces)).sum(axis=0)
            term_counts.append(Counter(chain.from_iterable(terms(piece) + character_pairs(piece) for piece in pieces)))
        self._vectors = _whitened(unit(sums))

        self._terms = numbered([list(counts) for counts in term_counts])
        ids, owners = self._terms.ids, self._terms.owners()
        frequencies = np.bincount(ids)  # the number of texts that have each term
        idf = np.log((len(texts) + 1) / frequencies) ** _IDF_POWER
        idf[frequencies == 1] *= _unique_term_weight(len(texts))
        counts = np.fromiter(chain.from_iterable(counts.values() for counts in term_counts), np.float64)
        weights = (1 + np.log(counts)) * idf[ids]
        self._weights = weights / np.sqrt(np.bincount(owners, weights**2, len(texts)))[owners]

        # The postings of a term are the texts that have it, and its weight in each.
        order = np.argsort(ids, kind="stable")
        self._posting_starts = running_total(frequencies)
        self._posting_texts, self._posting_weights = owners[order], self._weights[order]

    def _tf_idf_cosines(self, row: int) -> Floats:
        own = slice(*self._terms.offsets[row : row + 2])
        ids = self._terms.ids[own]
        sizes = self._posting_starts[ids + 1] - self._posting_starts[ids]
        postings = np.repeat(self._posting_starts[ids] - running_total(sizes)[:-1], sizes) + np.arange(sizes.sum())
        products = self._posting_weights[postings] * np.repeat(self._weights[own], sizes)
        return np.bincount(self._posting_texts[postings], products, self._size).astype(np.float64)

    def _combined(self, row: int, embedding_cosines: Floats) -> Floats:
        return _EMBEDDING_SHARE * embedding_cosines + (1 - _EMBEDDING_SHARE) * self._tf_idf_cosines(row)

    def to_all(self, row: int) -> Floats:
        """Give one text's similarity to every text, itself included."""
        return self._combined(row, self._vectors @ self._vectors[row])

    def rows_from(self, first: int) -> Iterator[Floats]:
        """Give `to_all` for each text from this one on, more quickly than by calling it for each."""
        for start in range(first, self._size, _BATCH_TEXTS):
            cosines = self._vectors[start : start + _BATCH_TEXTS] @ self._vectors.T
            for row, embedding_cosines in enumerate(cosines, start):
                yield self._combined(row, embedding_cosines)


def _unique_term_weight(size: int) -> float:
    """Discount unique terms less in a small collection, where most terms are unique and chance matches would gain."""
    return _UNIQUE_TERM_WEIGHT + (1 - _UNIQUE_TERM_WEIGHT) * 100 / (100 + size)


def _whitened(rows: Floats) -> Floats:
    """Remove from the vectors what the whole collection shares. A small collection is changed less."""
    centred = rows - rows.sum(axis=0) / (len(rows) + 20)
    variances, axes = np.linalg.eigh(centred.T @ centred / (len(rows) + 200))
    return unit(centred @ axes / np.sqrt(variances + 0.002))
