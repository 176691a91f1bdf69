"""A TF-IDF index that grows by one text at a time, and in which a search costs the same at any size."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from segue.models.embeddings import Tokens
from segue.support.arrays import Floats, Ints
from segue.tracking.words import terms_of

# These were tuned on wiki-en's dev split, with benchmarks/tracking.py.
_IDF_POWER = 1.5
_UNIQUE_TERM_WEIGHT = 0.3  # for a term that only one text has
_FEWEST_TEXTS = 30  # that a collection is taken to have, or the words of a story told thrice would seem common

# A search looks up a text's weightiest terms, and for each of them the nearest texts in order that have it.
_SEARCHED_TERMS, _TEXTS_PER_TERM = 48, 128


class Vectors(NamedTuple):
    """The TF-IDF vectors of some texts, laid end to end. Each has length one."""

    terms: Tokens
    owners: Ints  # the position of each term's text
    weights: Floats

    def products(self, position: int) -> Floats:
        """Multiply each weight by the same term's weight in the text at this position."""
        own = slice(*self.terms.offsets[position : position + 2])
        dense = np.zeros(self.terms.ids.max(initial=0) + 1)
        dense[self.terms.ids[own]] = self.weights[own]
        products: Floats = dense[self.terms.ids] * self.weights
        return products

    def cosines(self, position: int) -> Floats:
        """Give the similarity of the text at this position to each of the texts, itself included."""
        return np.bincount(self.owners, self.products(position), len(self.terms)).astype(np.float64)


class TermIndex:
    """The terms of some texts, each of which is known by its row. Weights follow the collection as it grows."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._ids: dict[str, int] = {}
        self._postings: list[array[int]] = []  # for each term, the rows of the texts that have it
        self._frequencies = np.zeros(1024, np.int32)  # the lengths of those lists
        self._sizes = np.zeros(64, np.int32)  # for each text, its number of distinct terms
        self._terms: list[Ints] = []  # their ids
        self._log_counts: list[Floats] = []  # and 1 + the logarithm of each one's count
        for text in texts:
            self.add(text)

    def __len__(self) -> int:
        return len(self._terms)

    def add(self, text: str) -> None:
        """Put a text in the next row."""
        row, counts, ids = len(self), Counter(terms_of(text)), []
        for term in counts:
            number = self._ids.setdefault(term, len(self._ids))
            if number == len(self._postings):
                self._postings.append(array("i"))
            self._postings[number].append(row)
            ids.append(number)
        if len(self._ids) > len(self._frequencies):
            self._frequencies = np.pad(self._frequencies, (0, len(self._ids)))
        if row == len(self._sizes):
            self._sizes = np.pad(self._sizes, (0, row))
        self._sizes[row] = len(ids)
        self._terms.append(np.array(ids, np.int32))
        self._log_counts.append(1 + np.log(np.fromiter(counts.values(), np.float32)))
        self._frequencies[self._terms[-1]] += 1

    def vectors(self, rows: Sequence[int]) -> Vectors:
        """Weight the terms of one or more texts."""
        own = [self._terms[row] for row in rows]
        found = Tokens(np.concatenate(own), np.fromiter(map(len, own), np.int64))
        frequencies, owners = self._frequencies[found.ids], found.owners()
        weights = np.concatenate([self._log_counts[row] for row in rows], dtype=np.float64)
        weights *= self._idf(frequencies)
        # In a small collection most terms are unique, and chance matches would gain from the full discount.
        weights[frequencies == 1] *= _UNIQUE_TERM_WEIGHT + (1 - _UNIQUE_TERM_WEIGHT) * 100 / (100 + len(self))
        return Vectors(found, owners, weights / np.sqrt(np.bincount(owners, weights**2, len(rows)))[owners])

    def neighbours(self, row: int, count: int) -> list[int]:
        """Find the texts that are likely to be most similar to this one: up to `count` earlier, and as many later."""
        own, _, weights = self.vectors([row])
        shared = np.flatnonzero(self._frequencies[own.ids] > 1)
        searched = shared[np.argsort(-weights[shared], kind="stable")[:_SEARCHED_TERMS]]
        found, sizes = array("i"), []
        for term in own.ids[searched].tolist():
            postings = self._postings[term]
            place = bisect_left(postings, row)
            nearest = postings[max(0, place - _TEXTS_PER_TERM) : place + _TEXTS_PER_TERM]
            found += nearest
            sizes.append(len(nearest))
        rows, positions = np.unique(np.array(found, np.int64), return_inverse=True)
        totals = np.bincount(positions, np.repeat(weights[searched] ** 2, sizes))
        scores = totals / np.sqrt(self._sizes[rows])  # a long text has more terms by chance
        ranked = rows[np.argsort(-scores, kind="stable")]
        return [*ranked[ranked < row][:count].tolist(), *ranked[ranked > row][:count].tolist()]

    def balance(self, text: str, other: int) -> float:
        """Give the share of what a text has in common with another that lies in its poorer half, from 0 to 0.5."""
        ids = np.array([self._ids[term] for term in terms_of(text)], np.int64)
        weights = self._idf(self._frequencies[ids]) * np.isin(ids, self._terms[other])
        halves = [float(half.sum()) for half in np.array_split(weights, 2)]
        return min(halves) / (sum(halves) or 1.0)

    def _idf(self, frequencies: Ints) -> Floats:
        idf: Floats = np.log(max(len(self) + 1, _FEWEST_TEXTS) / frequencies) ** _IDF_POWER
        return idf
