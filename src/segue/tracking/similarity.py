"""How alike the texts of a collection are: mostly by their rare words, and a little by their static vectors."""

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

# Tuned on wiki-en's dev split, with benchmarks/tracking.py.
_MEANING = 0.05  # the vectors' share: they find a like subject, where a story needs the same names
_RARITY = 1.5  # the power of the inverse document frequency
_ALONE = 0.3  # the weight of a word that no other text has

_BLOCK = 128  # texts whose vectors are compared at once
_PIECE = re.compile(rf".{{1,{MAX_CHARACTERS - 1}}}(?:\s|\Z)|.{{1,{MAX_CHARACTERS}}}", re.S)
_PAIR = re.compile(rf"(?=([{CJK}]{{2}}))")


def _bag(pieces: Sequence[str]) -> Counter[str]:
    """Stems; and for Chinese and Japanese, where one character says little, pairs of characters too."""
    return Counter(chain.from_iterable(terms(piece) + _PAIR.findall(piece) for piece in pieces))


class SimilarityIndex:
    def __init__(self, texts: Sequence[str], lang: str) -> None:
        table, self._size = fast_for(lang).table, len(texts)
        sums, bags = np.zeros((len(texts), table.codes.shape[1]), np.float32), []
        for row, text in enumerate(texts):
            pieces = _PIECE.findall(text)  # as long as the table and the stemmer read
            sums[row] = table.sums(table.tokenize(pieces)).sum(axis=0)
            bags.append(_bag(pieces))
        self._vectors = _whitened(unit(sums))
        self._terms = found = numbered([list(bag) for bag in bags])
        uses, owners = np.bincount(found.ids), found.owners()
        counts = np.fromiter(chain.from_iterable(bag.values() for bag in bags), np.float64)
        rarity = np.log((len(texts) + 1) / uses) ** _RARITY * np.where(uses == 1, _alone(len(texts)), 1)
        weights = (1 + np.log(counts)) * rarity[found.ids]
        self._weights = weights / np.sqrt(np.bincount(owners, weights**2, len(texts)))[owners]
        # Each word's texts, in order; and for each use of a word, its own place among them.
        order = np.argsort(found.ids, kind="stable")
        self._starts, self._owners, self._posted = running_total(uses), owners[order], self._weights[order]
        self._places = np.argsort(order)

    def _lexical(self, row: int, earlier: bool) -> Floats:
        own = slice(*self._terms.offsets[row : row + 2])
        ids = self._terms.ids[own]
        sizes = (self._places[own] if earlier else self._starts[ids + 1]) - self._starts[ids]
        places = np.repeat(self._starts[ids] - running_total(sizes)[:-1], sizes) + np.arange(sizes.sum())
        products = self._posted[places] * np.repeat(self._weights[own], sizes)
        return np.bincount(self._owners[places], products, row if earlier else self._size).astype(np.float64)

    def to_all(self, row: int) -> Floats:
        similar: Floats = _MEANING * (self._vectors @ self._vectors[row]) + (1 - _MEANING) * self._lexical(row, False)
        return similar

    def to_earlier(self) -> Iterator[Floats]:
        """For each text in turn, its similarity to those before it."""
        for first in range(0, self._size, _BLOCK):
            meanings = self._vectors[first : first + _BLOCK] @ self._vectors[: first + _BLOCK].T
            for row, meaning in enumerate(meanings, first):
                yield _MEANING * meaning[:row] + (1 - _MEANING) * self._lexical(row, True)


def _alone(size: int) -> float:
    """Among few texts most words stand alone, and to discount them would inflate every chance match."""
    return _ALONE + (1 - _ALONE) * 100 / (100 + size)


def _whitened(rows: Floats) -> Floats:
    """Without what the whole collection shares. A small one is changed less."""
    centred = rows - rows.sum(axis=0) / (len(rows) + 20)
    spreads, axes = np.linalg.eigh(centred.T @ centred / (len(rows) + 200))
    return unit(centred @ axes / np.sqrt(spreads + 0.002))
