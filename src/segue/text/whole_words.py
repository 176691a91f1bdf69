"""Tokenizes for an uncased BERT tokenizer with array operations, several times more quickly than its library does.

Such a tokenizer never joins text across white space or ASCII punctuation, and some 95% of the words between those
are one token each. These words are looked up all at once in a hash table. The caller encodes the others with the
library, so the ids are always the library's own.
"""

from collections.abc import Callable, Mapping, Sequence
from string import punctuation
from typing import Any, NamedTuple

import numpy as np

from segue.support.arrays import Ints, running_total
from segue.text.characters import without_surrogates

_SPACE, _PUNCTUATION, _LETTER = range(3)
_MARKS = frozenset(punctuation)
_LONGEST_WORD = 16  # bytes, which are held in two 64-bit numbers
_SLOT_BITS = 19
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, as in Fibonacci hashing
# For a word of each length, the masks that keep its own bytes of the two numbers.
_HEAD_MASKS = np.array([256 ** min(length, 8) - 1 for length in range(_LONGEST_WORD + 1)], np.uint64)
_TAIL_MASKS = np.array([256 ** max(length - 8, 0) - 1 for length in range(_LONGEST_WORD + 1)], np.uint64)


def _kind(byte: int) -> int:
    if chr(byte) in " \t\r\n":
        return _SPACE
    return _PUNCTUATION if chr(byte) in _MARKS else _LETTER


_KINDS = bytes(map(_kind, range(256)))


def is_uncased_bert(definition: Mapping[str, Any]) -> bool:
    """Say whether a parsed tokenizer.json has everything that `WholeWords` relies on."""
    normalizer, model = definition.get("normalizer") or {}, definition["model"]
    return (
        normalizer.get("type") == "BertNormalizer"
        and normalizer.get("lowercase") is True
        and definition.get("pre_tokenizer") == {"type": "BertPreTokenizer"}
        and model.get("type") == "WordPiece"
        and model.get("max_input_chars_per_word", 0) >= _LONGEST_WORD
        and not definition.get("added_tokens")
    )


class _Words(NamedTuple):
    """The words and punctuation marks of some texts. Each array has an entry for each word."""

    data: bytes  # the texts in UTF-8, with ASCII letters in lower case
    starts: Ints
    lengths: Ints
    heads: Ints  # the first eight bytes, as a number
    tails: Ints  # the next eight

    @staticmethod
    def of(texts: Sequence[bytes]) -> "_Words":
        data = b" ".join([b"", *texts, b" " * _LONGEST_WORD]).lower()
        kinds = np.frombuffer(data.translate(_KINDS), np.uint8)
        before, after = kinds[:-1], kinds[1:]
        parted = (before != _LETTER) | (after != _LETTER)
        starts = np.flatnonzero(parted & (after != _SPACE)) + 1
        lengths = np.flatnonzero(parted & (before != _SPACE)) + 1 - starts
        # In this view, element i is the eight bytes that start at byte i.
        numbers = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
        heads = numbers[starts] & _HEAD_MASKS.take(lengths, mode="clip")
        tails = numbers[8:][starts] & _TAIL_MASKS.take(lengths, mode="clip")
        return _Words(data, starts, lengths, heads, tails)

    def slots(self) -> Ints:
        """Hash each word to a slot of the table."""
        hashes: Ints = (self.heads + self.tails * _MULTIPLIER) * _MULTIPLIER >> np.uint64(64 - _SLOT_BITS)
        return hashes.view(np.int64)


class WholeWords:
    """A table of the ASCII words and marks that are one token each. It never changes, so threads can share it."""

    def __init__(self, vocabulary: Mapping[str, int]) -> None:
        tokens = [
            token
            for token in vocabulary
            if token.isascii() and (token.isalnum() or token in _MARKS) and token == token.lower()
            if len(token) <= _LONGEST_WORD
        ]
        self._ids = np.array([vocabulary[token] for token in tokens], np.intc)
        self._known = _Words.of([token.encode() for token in tokens])
        # Of the words that share a slot, the first in the vocabulary is kept, since it is likely the commonest.
        slots, rows = np.unique(self._known.slots(), return_index=True)
        self._rows = np.zeros(2**_SLOT_BITS, np.intc)
        self._rows[slots] = rows

    def encode(self, texts: Sequence[str], encode_words: Callable[[list[str]], list[bytes]]) -> tuple[Ints, Ints]:
        """Give all the texts' ids end to end, and how many each text has.

        `encode_words` is given the words that are not in the table, and returns each one's ids as packed C integers.
        """
        try:
            encoded = list(map(str.encode, texts))
        except UnicodeEncodeError:
            encoded = [without_surrogates(text).encode() for text in texts]
        words, known = _Words.of(encoded), self._known
        rows = self._rows.take(words.slots()).astype(np.intp)
        found = known.heads.take(rows) == words.heads
        found &= known.tails.take(rows) == words.tails
        found &= known.lengths.take(rows) == words.lengths

        missing = np.flatnonzero(~found)
        starts = words.starts[missing]
        spans = zip(starts.tolist(), (starts + words.lengths[missing]).tolist(), strict=True)
        packed = encode_words([words.data[start:end].decode() for start, end in spans])
        counts = np.ones(len(rows), np.int64)
        counts[missing] = np.fromiter(map(len, packed), np.int64, len(packed)) // self._ids.itemsize
        ids = self._ids.take(rows).repeat(counts)
        ids[(~found).repeat(counts)] = np.frombuffer(b"".join(packed), np.intc)

        text_edges = running_total(np.fromiter(map(len, encoded), np.int64, len(encoded)) + 1)
        totals = running_total(counts)[words.starts.searchsorted(text_edges)]
        return ids, totals[1:] - totals[:-1]
