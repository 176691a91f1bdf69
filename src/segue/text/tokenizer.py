"""One interface to the 0.23 and 1.0 lines of the `tokenizers` library."""

import json
import os
from array import array
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from segue.support.arrays import Ints
from segue.text.characters import without_surrogates
from segue.text.whole_words import WholeWords, is_uncased_bert

_MOST_REMEMBERED = 5_000_000  # characters of words, with 20 more for each word; that takes some 30 MB


def _follow_thread_limit() -> None:
    """Make the library obey OMP_NUM_THREADS, which Ray, Dask and joblib set for their workers."""
    if (limit := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        os.environ.setdefault("RAYON_NUM_THREADS", limit)
        if limit == "1":
            os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")


class Tokenizer:
    """A tokenizer that neither truncates nor pads, whatever its definition asks for."""

    def __init__(self, definition: str) -> None:
        import tokenizers

        _follow_thread_limit()
        self.definition = definition
        self._words: dict[str, bytes] = {}
        self._remembered = 0
        library: Any = tokenizers
        native = library.Tokenizer.from_str(definition)
        if hasattr(native, "compile"):
            native = native.compile()
            self._encode_batch = native.encode_batch
            self._options = {"padding": None, "truncation": None}
        else:
            native.no_padding()
            native.no_truncation()
            self._encode_batch = native.encode_batch_fast
            self._options = {}
        self.size: int = native.get_vocab_size()

    @cached_property
    def _whole_words(self) -> WholeWords | None:
        if '"BertPreTokenizer"' not in self.definition:  # this saves parsing a large vocabulary
            return None
        parsed = json.loads(self.definition)
        return WholeWords(parsed["model"]["vocab"]) if is_uncased_bert(parsed) else None

    def _encode(self, texts: Sequence[str], special: bool) -> Any:
        safe = [without_surrogates(text) for text in texts]
        return self._encode_batch(safe, add_special_tokens=special, **self._options)

    def _remember(self, words: Iterable[str]) -> dict[str, bytes]:
        """Encode the words that are new, and give a map from each word to its ids as packed C integers."""
        if self._remembered > _MOST_REMEMBERED:
            self.forget_words()
        known = self._words
        if new := list(set(words).difference(known)):
            packed = [array("i", encoding.ids).tobytes() for encoding in self._encode(new, special=False)]
            known.update(zip(new, packed, strict=True))
            self._remembered += sum(map(len, new)) + 20 * len(new)
        return known

    def _encode_words(self, words: list[str]) -> list[bytes]:
        return list(map(self._remember(words).__getitem__, words))

    def forget_words(self) -> None:
        """Free the memory of the words that have been encoded so far."""
        self._words, self._remembered = {}, 0  # a new dictionary, since another thread may be reading the old one

    def encode(self, texts: Sequence[str]) -> tuple[Ints, Ints]:
        """Give all the texts' token ids end to end, without special tokens, and how many each text has.

        Each distinct word is encoded once and remembered. So this is only for tokenizers whose tokens never span a
        space, such as WordPiece.
        """
        if self._whole_words is not None:
            return self._whole_words.encode(texts, self._encode_words)
        split = [text.split(" ") for text in texts]
        known = self._remember(chain.from_iterable(split))
        packed = [b"".join(map(known.__getitem__, words)) for words in split]
        ids = np.frombuffer(b"".join(packed), np.intc)
        return ids, np.fromiter(map(len, packed), np.int64, len(packed)) // ids.itemsize

    def count(self, texts: Sequence[str]) -> list[int]:
        """Count each text's tokens as a model receives them, special tokens included."""
        return [len(encoding) for encoding in self._encode(texts, special=True)]

    def framed(self, texts: Sequence[str]) -> list[Sequence[int]]:
        """Give each text's ids as a model receives them, special tokens included."""
        return [encoding.ids for encoding in self._encode(texts, special=True)]

    def vocabulary(self) -> dict[str, int]:
        """Map each token to its id, for a WordPiece or Unigram tokenizer."""
        listed = json.loads(self.definition)["model"]["vocab"]
        return listed if isinstance(listed, dict) else {token: index for index, (token, _) in enumerate(listed)}
