"""Static token embeddings, and sentences as the tokens that index them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Protocol

import numpy as np

from segue.support.arrays import Floats, Ints, running_total
from segue.text.tokenizer import Tokenizer

MAX_CHARACTERS = 1000  # only this much of a sentence is read
# For `rounded_sums`. A component is at most _ROUNDING_SCALE, so the sum of _MOST_SUMMED of them fits in 16 bits.
_ROUNDING_SCALE, _MOST_SUMMED = 500, 64
_LEAST_SUMMED_WEIGHT = 0.05
_TOKENS_AT_ONCE = 500  # this many vectors fit in the processor's cache


@dataclass(frozen=True)
class Tokens:
    """The token ids of consecutive sentences."""

    ids: Ints
    lengths: Ints
    context: Floats | None = None  # a contextual encoder's vector for each sentence, if the model reads one

    @cached_property
    def offsets(self) -> Ints:
        return running_total(self.lengths)

    def __len__(self) -> int:
        return len(self.lengths)

    def span(self, start: int, end: int) -> "Tokens":
        context = None if self.context is None else self.context[start:end]
        return Tokens(self.ids[self.offsets[start] : self.offsets[end]], self.lengths[start:end], context)

    def take(self, sentences: Ints) -> "Tokens":
        lengths = self.lengths[sentences]
        shift = self.offsets[sentences] - running_total(lengths)[:-1]
        context = None if self.context is None else self.context[sentences]
        return Tokens(self.ids[np.repeat(shift, lengths) + np.arange(lengths.sum())], lengths, context)

    def owners(self) -> Ints:
        """Give the index of each token's sentence."""
        return np.repeat(np.arange(len(self)), self.lengths)

    def padded(self) -> Ints:
        """Give a row of ids for each sentence, filled out with zeros."""
        rows = np.zeros((len(self), int(self.lengths.max(initial=0))), np.int64)
        rows[np.arange(rows.shape[1]) < self.lengths[:, None]] = self.ids
        return rows

    @staticmethod
    def from_rows(rows: Sequence[Sequence[int]]) -> "Tokens":
        return Tokens(np.fromiter(chain.from_iterable(rows), np.int64), np.fromiter(map(len, rows), np.int64))

    @staticmethod
    def join(parts: Sequence["Tokens"]) -> "Tokens":
        contexts = [part.context for part in parts if part.context is not None]
        ids, lengths = np.concatenate([p.ids for p in parts]), np.concatenate([p.lengths for p in parts])
        return Tokens(ids, lengths, np.concatenate(contexts) if contexts else None)

    @staticmethod
    def of(sentences: Sequence[str], tokenizer: Tokenizer) -> "Tokens":
        return Tokens(*tokenizer.encode([sentence[:MAX_CHARACTERS] for sentence in sentences]))


class ContextEncoder(Protocol):
    """Makes the `context` of some tokens."""

    name: str  # two encoders with the same name give the same vectors

    def embed(self, tokens: Tokens) -> Floats: ...


@dataclass(frozen=True)
class StaticEmbeddings:
    """A vector for each token, stored as 8-bit integers, and a weight that is low for common tokens."""

    tokenizer: Tokenizer
    codes: Ints
    weights: Floats

    @cached_property
    def _scales(self) -> Floats:
        """The factor that turns each row of codes into a vector as long as the token's weight."""
        squares = np.einsum("ij,ij->i", self.codes, self.codes, dtype=np.int32)
        scales: Floats = (self.weights / np.sqrt(np.maximum(squares, 1))).astype(np.float32)
        return scales

    @cached_property
    def unknown(self) -> int:
        """The id that stands for characters outside the vocabulary; -1 if there is none."""
        ids = self.tokenizer.encode(["\N{EGYPTIAN HIEROGLYPH A001}"])[0]
        return int(ids[-1]) if len(ids) else -1

    def tokenize(self, sentences: Sequence[str]) -> Tokens:
        return Tokens.of(sentences, self.tokenizer)

    def token_vectors(self, ids: Ints) -> Floats:
        vectors = self.codes[ids].astype(np.float32)
        vectors *= self._scales[ids, None]
        return vectors

    def rarities(self, words: Tokens) -> Floats:
        """Rate each word by its rarest token: minus the log of that token's frequency, scaled from 0 to 1."""
        # A token's weight is s / (s + its frequency), so its log-odds are minus that log, plus a constant.
        weights = np.clip(self.weights[words.ids], 1e-3, 1 - 1e-3)
        rarities = np.zeros(len(words))
        np.maximum.at(rarities, words.owners(), 0.5 + np.log(weights / (1 - weights)) / 14)
        return rarities

    def sums(self, tokens: Tokens) -> Floats:
        """Add up the weighted vectors of each sentence's tokens."""
        sums = np.zeros((len(tokens), self.codes.shape[1]), np.float32)
        # Sentences of like length are padded together and summed by one batched product, which is
        # several times quicker than `np.add.reduceat`.
        order = np.argsort(tokens.lengths, kind="stable")
        order = order[tokens.lengths[order] > 0]
        ascending, first = tokens.lengths[order], 0
        while first < len(order):
            like = int(ascending.searchsorted(1.4 * ascending[first], side="right"))
            rows = order[first : min(like, first + 1 + _TOKENS_AT_ONCE // int(ascending[first]))]
            first += len(rows)
            lengths = tokens.lengths[rows, None]
            steps = np.arange(lengths[-1, 0])
            ids = tokens.ids[tokens.offsets[rows, None] + np.minimum(steps, lengths - 1)]
            scales = self._scales[ids] * (steps < lengths)
            sums[rows] = (scales[:, None, :] @ self.codes[ids].astype(np.float32))[:, 0]
        return sums

    @cached_property
    def _rounded_vectors(self) -> Ints:
        vectors = np.empty(self.codes.shape, np.int16)
        for first in range(0, len(vectors), _TOKENS_AT_ONCE):
            rows = slice(first, first + _TOKENS_AT_ONCE)
            vectors[rows] = np.rint(self.codes[rows] * (_ROUNDING_SCALE * self._scales[rows, None]))
        return vectors

    def rounded_sums(self, tokens: Tokens) -> Floats:
        """Approximate `sums` several times more quickly, in whole numbers and without the commonest tokens."""
        kept = np.flatnonzero(self.weights.take(tokens.ids) > _LEAST_SUMMED_WEIGHT)
        ids, offsets = tokens.ids.take(kept), np.searchsorted(kept, tokens.offsets)
        lengths = np.minimum(np.diff(offsets), _MOST_SUMMED).astype(np.int8)
        # With the longest sentences first, those that have an nth token are the first so many, for every n.
        order = np.argsort(-lengths, kind="stable")
        starts, counts = offsets.take(order), len(order) - np.cumsum(np.bincount(lengths))[:-1]
        totals = np.zeros((len(tokens), self.codes.shape[1]), np.int16)
        for step, count in enumerate(counts.tolist()):
            totals[:count] += self._rounded_vectors.take(ids[step:].take(starts[:count]), axis=0)
        in_order = np.empty_like(totals)
        in_order[order] = totals
        sums: Floats = np.multiply(in_order, 1 / _ROUNDING_SCALE, dtype=np.float32)
        return sums


def unit(vectors: Floats) -> Floats:
    """Scale each row to length one. A row of zeros stays zero."""
    scaled: Floats = vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + 1e-12)[:, None]
    return scaled
