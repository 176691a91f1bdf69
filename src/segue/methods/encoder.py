"""The frozen contextual encoder whose sentence vectors the `accurate` model reads."""

import hashlib
import sys
import threading
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from segue.arrays import Floats, Ints
from segue.errors import ModelError
from segue.methods.runtime import session
from segue.methods.table import Tokens, unit

NAME, WIDTH = "all-MiniLM-L6-v2", 384
_REPOSITORY, _REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
_UNKNOWN, _FIRST, _LAST, _VOCABULARY = 100, 101, 102, 30522
_MOST_TOKENS = 62  # of a sentence
_GPU_BATCH = 256
_FETCHING = threading.Lock()


class _File(NamedTuple):
    name: str
    megabytes: int
    sha256: str


_QUANTISED = _File("onnx/model_quantized.onnx", 23, "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1")
_FULL = _File("onnx/model.onnx", 90, "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e")


class Encoder:
    """It reads the ids of MiniLM's own vocabulary, with which the English table begins."""

    def __init__(self, device: str = "cpu") -> None:
        self.device = device

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.device,)

    @cached_property
    def _session(self) -> Any:
        with _FETCHING:
            return session(_fetch(_QUANTISED if self.device == "cpu" else _FULL), self.device)

    def embed(self, tokens: Tokens) -> Floats:
        """A vector of length one for each sentence."""
        ids = np.where(tokens.ids < _VOCABULARY, tokens.ids, _UNKNOWN)
        by_length: defaultdict[int, list[int]] = defaultdict(list)
        for row, length in enumerate(np.minimum(tokens.lengths, _MOST_TOKENS).tolist()):
            by_length[length].append(row)
        # The quantised graph scales its numbers by the whole batch, so it gets one sentence at a time.
        step = 1 if self.device == "cpu" else _GPU_BATCH
        vectors = np.zeros((len(tokens), WIDTH), np.float32)
        for length, rows in by_length.items():
            distinct, where = np.unique(
                ids[tokens.offsets[rows, None] + np.arange(length)], axis=0, return_inverse=True
            )
            found = [self._run(distinct[first : first + step]) for first in range(0, len(distinct), step)]
            vectors[rows] = np.concatenate(found)[where]
        return unit(vectors)

    def _run(self, ids: Ints) -> Floats:
        framed = np.pad(ids.astype(np.int64), ((0, 0), (1, 1)), constant_values=(_FIRST, _LAST))
        inputs = {"input_ids": framed, "attention_mask": np.ones_like(framed), "token_type_ids": np.zeros_like(framed)}
        vectors: Floats = self._session.run(None, inputs)[0].mean(axis=1)
        return vectors


def _fetch(file: _File) -> bytes:
    """From Hugging Face's cache, or else from the hub, which shows its progress."""
    from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

    path = try_to_load_from_cache(_REPOSITORY, file.name, revision=_REVISION)
    if not isinstance(path, str):
        print(f"Downloading the encoder {_REPOSITORY} ({file.megabytes} MB), once.", file=sys.stderr)
        try:
            path = hf_hub_download(_REPOSITORY, file.name, revision=_REVISION)
        except Exception as error:  # the hub's errors and its HTTP client's share no base class
            raise ModelError(
                f"the model needs the encoder {_REPOSITORY}, which is not in {constants.HF_HUB_CACHE} and could not "
                f"be downloaded ({type(error).__name__}); go online once, copy that folder from a machine that has "
                "it, or use the model 'fast'"
            ) from None
    graph = Path(path).read_bytes()
    if hashlib.sha256(graph).hexdigest() != file.sha256:
        raise ModelError(f"{Path(path).resolve()}: does not have the encoder's hash; delete it to download it again")
    return graph
