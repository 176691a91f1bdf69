"""One interface to the 0.23 and 1.0 lines of the `tokenizers` library."""

import json
import os
from array import array
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from segue.support.arrays import Ints
from segue.text.characters import without_surrogates

_REMEMBERED = 5_000_000  # characters of words, and 20 for each: some 30 MB


def _follow_thread_limit() -> None:
    """NumPy obeys OMP_NUM_THREADS, which Ray, Dask and joblib set for their workers. The library has its own names."""
    if (limit := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        os.environ.setdefault("RAYON_NUM_THREADS", limit)
        if limit == "1":
            os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")


def _joined(rows: Sequence[Sequence[int]]) -> tuple[Ints, Ints]:
    return np.fromiter(chain.from_iterable(rows), np.intc), np.fromiter(map(len, rows), np.int64, len(rows))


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
        # Remembering words is quicker than all but the 1.0 line's WordPiece.
        self._direct = bool(self._options) and '"continuing_subword_prefix":"##"' in definition

    def _encode(self, texts: Sequence[str], special: bool) -> Any:
        safe = [without_surrogates(text) for text in texts]
        return self._encode_batch(safe, add_special_tokens=special, **self._options)

    def encode(self, texts: Sequence[str]) -> tuple[Ints, Ints]:
        """Every text's token ids end to end, without special tokens, and how many each text has.

        Only for tokenizers whose tokens never span a space, such as WordPiece, since each distinct word
        may be encoded once and remembered.
        """
        if self._direct:
            return _joined([encoding.ids for encoding in self._encode(texts, False)])
        if self._remembered > _REMEMBERED:
            self._words, self._remembered = {}, 0  # a new one, since another thread may be reading the old
        known, split = self._words, [text.split(" ") for text in texts]
        new = list(set(chain.from_iterable(split)).difference(known))
        known.update(zip(new, [array("i", e.ids).tobytes() for e in self._encode(new, False)], strict=True))
        self._remembered += sum(map(len, new)) + 20 * len(new)
        packed = [b"".join(map(known.__getitem__, words)) for words in split]
        ids = np.frombuffer(b"".join(packed), np.intc)
        return ids, np.fromiter(map(len, packed), np.int64, len(packed)) // ids.itemsize

    def count(self, texts: Sequence[str]) -> list[int]:
        """Each text's length as a model receives it, special tokens included."""
        return [len(encoding) for encoding in self._encode(texts, special=True)]

    def framed(self, texts: Sequence[str]) -> list[Sequence[int]]:
        """Each text's ids as a model receives them."""
        return [encoding.ids for encoding in self._encode(texts, special=True)]

    def vocabulary(self) -> dict[str, int]:
        """Ids by token, for a WordPiece or Unigram tokenizer."""
        listed = json.loads(self.definition)["model"]["vocab"]
        return listed if isinstance(listed, dict) else {token: index for index, (token, _) in enumerate(listed)}
