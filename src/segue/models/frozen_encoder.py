"""The downloaded, frozen encoder of the models that users adapted from the first two versions of `accurate`."""

from collections import defaultdict
from functools import cached_property
from typing import Any

import numpy as np

from segue.models.downloads import HubFile, download
from segue.models.embeddings import Tokens, unit
from segue.models.sessions import session
from segue.models.snippets import CLS_ID, SEP_ID, bert_ids
from segue.support.arrays import Floats, Ints

NAME, WIDTH = "all-MiniLM-L6-v2", 384
_REPOSITORY, _REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
_MOST_TOKENS = 62  # only this many of a sentence's tokens are read
_GPU_BATCH = 256


_QUANTISED = HubFile(
    _REPOSITORY,
    _REVISION,
    "onnx/model_quantized.onnx",
    23,
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
)
_FULL = HubFile(
    _REPOSITORY, _REVISION, "onnx/model.onnx", 90, "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e"
)


class FrozenEncoder:
    """Runs MiniLM on the English table's token ids, which begin with MiniLM's own vocabulary."""

    def __init__(self, device: str = "cpu") -> None:
        self.device, self.name = device, f"{NAME}-{device}"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.device,)

    @cached_property
    def _session(self) -> Any:
        path = download(_QUANTISED if self.device == "cpu" else _FULL, "use the model 'accurate' or 'fast'")
        return session(path.read_bytes(), self.device)

    def embed(self, tokens: Tokens) -> Floats:
        """Give each sentence a vector of length one."""
        ids = bert_ids(tokens.ids)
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
        framed = np.pad(ids.astype(np.int64), ((0, 0), (1, 1)), constant_values=(CLS_ID, SEP_ID))
        inputs = {"input_ids": framed, "attention_mask": np.ones_like(framed), "token_type_ids": np.zeros_like(framed)}
        vectors: Floats = self._session.run(None, inputs)[0].mean(axis=1)
        return vectors
