"""Embeds sentences with a frozen Hugging Face encoder, caches their vectors on disk, and exports the encoder."""

import hashlib
import json
import logging
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from filelock import FileLock, Timeout
from torch import Tensor, nn

from segue.errors import ModelError
from segue.models.sessions import session
from segue.scoring.xing.network import (
    ENCODER,
    ENCODER_TOKENIZER,
    ENCODER_WEIGHTS,
    Encode,
    by_length,
    encoder_ids,
    encoder_of,
)
from segue.support.arrays import Floats, Ints
from segue.support.cache import cache_folder, writable
from segue.support.files import encode, replacing
from segue.text.tokenizer import Tokenizer
from segue.training.compact import published_weights, without_weights
from segue.training.export import export_sentences
from segue.training.layers import real_steps
from segue.training.network.distil import load_encoder

logger = logging.getLogger(__name__)
# Names that stand for a family: its publisher, its model for any language, and those of single languages.
FAMILIES = {
    "bert": (
        "google-bert",
        "bert-base-multilingual-cased",
        {"en": "bert-base-uncased", "de": "bert-base-german-cased", "zh": "bert-base-chinese"},
    ),
    "minilm": ("sentence-transformers", "paraphrase-multilingual-MiniLM-L12-v2", {"en": "all-MiniLM-L6-v2"}),
}
_BLOCK = 4096  # sentences in one file of the cache
_MAX_PARAMETERS = 500_000_000  # since an ONNX file holds at most 2 GB


def member_for(family: str, lang: str) -> str:
    """Give the Hugging Face name of a family's encoder for a language."""
    publisher, multilingual, own = FAMILIES[family]
    return f"{publisher}/{own.get(lang, multilingual)}"


class _Pooled(nn.Module):
    """Wraps an encoder so that it gives the mean of one layer's states."""

    def __init__(self, model: nn.Module, skipped_layers: int) -> None:
        super().__init__()
        self.model, self.skipped_layers = model, skipped_layers

    def forward(self, ids: Tensor, lengths: Tensor) -> Tensor:
        real = real_steps(lengths, ids.shape[1])
        # The mask is given as a bias on the attention scores, so that the export has no data-dependent branch.
        bias = (real[:, None, None, :].float() - 1) * 1e4
        found = self.model(input_ids=ids, attention_mask=bias, output_hidden_states=True)
        states: Tensor = found.hidden_states[-1 - self.skipped_layers] if self.skipped_layers else found[0]
        return (states.float() * real[..., None]).sum(dim=1) / lengths[:, None]


class FrozenEncoder:
    """Gives the vectors of sentences, computing each block of them only once across runs."""

    def __init__(self, name: str, device: torch.device, skipped_layers: int = 0) -> None:
        self._name, self._device, self._skipped_layers = name, device, skipped_layers
        # A local folder's files may change under the same name.
        files = sorted(Path(name).iterdir()) if Path(name).is_dir() else []
        versions = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        identity = repr([name, skipped_layers, *versions])
        key = hashlib.sha256(encode(identity)).hexdigest()[:8]
        self._cache = writable(cache_folder(f"{Path(name).name[:80]}-{key}"))
        self._known: dict[str, Floats] = {}

    @cached_property
    def _loaded(self) -> tuple[_Pooled, Tokenizer]:
        model, tokenizer = load_encoder(self._name)
        if sum(weights.numel() for weights in model.parameters()) > _MAX_PARAMETERS:
            raise ModelError(
                f"{self._name!r} has over {_MAX_PARAMETERS:,} weights, too many to export; choose a smaller one"
            )
        if self._skipped_layers > (layers := model.config.num_hidden_layers):
            raise ModelError(f"skipped_layers is {self._skipped_layers}, and {self._name!r} has {layers}; skip fewer")
        definition = json.loads(tokenizer.backend_tokenizer.to_str()) | {"truncation": None, "padding": None}
        return _Pooled(model, self._skipped_layers).eval(), Tokenizer(json.dumps(definition))

    def prepare(self, sentences: Sequence[str]) -> None:
        """Embed these sentences, or read them from the cache.

        A block that another process is embedding is left until last, so that parallel runs share the work.
        """
        distinct = list(dict.fromkeys(sentence.strip() for sentence in sentences))
        blocks = [distinct[first : first + _BLOCK] for first in range(0, len(distinct), _BLOCK)]
        locked = []
        for number, block in enumerate(blocks, 1):
            try:
                self._load_block(block, f"{number} of {len(blocks)}", wait=False)
            except Timeout:
                locked.append((number, block))
        for number, block in locked:
            self._load_block(block, f"{number} of {len(blocks)}", wait=True)

    def _load_block(self, block: list[str], place: str, wait: bool) -> None:
        path = self._cache / f"{hashlib.sha256(encode(json.dumps(block))).hexdigest()[:32]}.npy"
        with FileLock(path.with_suffix(".lock"), timeout=-1 if wait else 0):
            try:
                vectors = np.load(path, allow_pickle=False)
            except (OSError, ValueError, EOFError):
                logger.info(f"Embedding sentences with {self._name}: block {place}.")
                vectors = self._embed(block).astype(np.float16)
                with replacing(path) as file:
                    np.save(file, vectors, allow_pickle=False)
        self._known.update(zip(block, vectors, strict=True))

    def __call__(self, sentences: Sequence[str]) -> Floats:
        """Give the vectors of sentences that have been passed to `prepare`."""
        return np.array([self._known[sentence.strip()] for sentence in sentences])

    @cached_property
    def _exported(self) -> Encode:
        """Load the encoder's ONNX export, which is quicker than torch on a CPU."""
        files = self.files()
        graph = session(files[ENCODER].read_bytes(), threads=torch.get_num_threads())
        return encoder_of(graph, Tokenizer(files[ENCODER_TOKENIZER].decode()))

    def _embed(self, sentences: Sequence[str]) -> Floats:
        return (self._exported if self._device.type == "cpu" else self._with_torch)(sentences)

    def _with_torch(self, sentences: Sequence[str]) -> Floats:
        (model, tokenizer), device = self._loaded, self._device
        model.to(device)

        def run(ids: Ints, lengths: Ints) -> Floats:
            with torch.inference_mode(), torch.autocast("cuda", torch.float16, enabled=device.type == "cuda"):
                found: Floats = model(torch.tensor(ids).to(device), torch.tensor(lengths).to(device)).cpu().numpy()
            return found

        return by_length(run, encoder_ids(sentences, tokenizer), 512)

    def files(self) -> dict[str, Any]:
        """Give the encoder's files for a model folder. The graph is exported once, and linked into each folder."""
        graph, tokenizer = self._cache / ENCODER, self._cache / ENCODER_TOKENIZER
        with FileLock(graph.with_suffix(".lock")):
            if not (graph.exists() and tokenizer.exists()):
                for path, data in (
                    (tokenizer, self._loaded[1].definition.encode()),
                    (graph, export_sentences(self._loaded[0].cpu())),
                ):
                    with replacing(path) as file:
                        file.write(data)
        return {ENCODER: graph, ENCODER_TOKENIZER: tokenizer.read_bytes()}

    def files_for_download(self) -> dict[str, Any]:
        """Give the same files, but with a record of where to download the graph's weights in place of them."""
        (file, path), files = published_weights(self._name), self.files()
        graph, names = without_weights(files[ENCODER].read_bytes(), path)
        return files | {ENCODER: graph, ENCODER_WEIGHTS: {"file": file._asdict(), "names": names}}
