"""One interface to the 0.23 and 1.0 lines of the `tokenizers` library."""

import json
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from segue.arrays import Ints
from segue.characters import without_surrogates


class Tokenizer:
    """A tokenizer that neither truncates nor pads, whatever its definition asks for."""

    def __init__(self, definition: str) -> None:
        import tokenizers

        self.definition = definition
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

    def _encode(self, texts: Sequence[str], special: bool) -> Any:
        safe = [without_surrogates(text) for text in texts]
        return self._encode_batch(safe, add_special_tokens=special, **self._options)

    def encode(self, texts: Sequence[str]) -> tuple[Ints, Ints]:
        """Every text's token ids end to end, without special tokens, and how many each text has."""
        ids = [encoding.ids for encoding in self._encode(texts, special=False)]
        lengths = np.fromiter(map(len, ids), np.int64, len(ids))
        return np.fromiter(chain.from_iterable(ids), np.int32, int(lengths.sum())), lengths

    def count(self, texts: Sequence[str]) -> list[int]:
        """Each text's length as a model receives it, special tokens included."""
        return [len(encoding) for encoding in self._encode(texts, special=True)]

    def vocabulary(self) -> dict[str, int]:
        """Ids by token, for a WordPiece tokenizer."""
        return dict(json.loads(self.definition)["model"]["vocab"])
