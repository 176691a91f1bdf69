"""Runs the title writer's network on ONNX Runtime, and builds and caches its graph on first use."""

import hashlib
import importlib.util
import json
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from segue.errors import missing_extra
from segue.models.downloads import download
from segue.models.sessions import session
from segue.support.arrays import Bools, Floats
from segue.support.cache import cache_folder, keep, temporary_stand_in
from segue.support.cores import usable_cores
from segue.support.files import file_hash, write_private
from segue.text.tokenizer import Tokenizer
from segue.titles.written.base import Base, BaseWeights

logger = logging.getLogger(__name__)
ALTERNATIVE = "ask for phrases with --titles phrases"
_GRAPH_VERSION = 1  # raise this when graph.py changes, so that cached graphs are built again
_MOST_THREADS = 8

Cache = list[Floats]  # each layer's keys and values, as heads × tokens × width


class LanguageModel:
    """A base model with low-rank updates, which may be none."""

    def __init__(self, base: Base, updates: Mapping[str, Floats]) -> None:
        self.base = base
        graph = _cached_graph(base, updates)
        self._tokenizer = Tokenizer(download(base.tokenizer, ALTERNATIVE).read_text("utf-8"))
        self._session = session(graph, threads=min(usable_cores(), _MOST_THREADS))
        self._spellings = {number: spelling for spelling, number in self._tokenizer.vocabulary().items()}

    def encode(self, text: str) -> list[int]:
        """Tokenize a text. Every control token starts with "<", so without it no text can spell one."""
        return list(self._tokenizer.framed([text.replace("<", " ")])[0])

    def decode(self, ids: Sequence[int]) -> str:
        """Spell tokens out. A character whose bytes are not all there yet comes out as U+FFFD."""
        return bytes(_BYTES[letter] for number in ids for letter in self._spellings[number]).decode(errors="replace")

    def read(self, prompt: Sequence[int], cue: Sequence[int] = ()) -> tuple[Floats, Cache]:
        """Read a prompt with the base alone, and then a cue with the updates. The result is as `run` gives it."""
        shape, size = self.base.shape, len(prompt) + len(cue)
        empty: Cache = [np.zeros((shape.key_heads, 0, shape.head_width), np.float32) for _ in shape.cache_names()]
        visible = np.tri(size, dtype=bool)
        return self.run([*prompt, *cue], visible, empty, unadapted=len(prompt), wanted=1)

    def run(
        self, ids: Sequence[int], visible: Bools, cache: Cache, *, unadapted: int = 0, wanted: int
    ) -> tuple[Floats, Cache]:
        """Read more tokens after those in the cache.

        Args:
            ids: The new tokens.
            visible: For each new token, which of the cached and new tokens it follows, itself included. Rival
                continuations can share one cache, because none of them sees the others.
            cache: What an earlier call returned.
            unadapted: How many of the new tokens, from the first, are read without the updates.
            wanted: How many of the new tokens, from the last, need a prediction.

        Returns:
            The log probabilities of the token after each wanted one, and the cache with the new tokens added.
        """
        rows = np.arange(len(ids), dtype=np.int64)
        inputs = {
            "ids": np.array(ids, np.int64),
            "positions": (visible.sum(axis=1, keepdims=True) - 1).astype(np.float32),
            "adapted": (rows[:, None] >= unadapted).astype(np.float32),
            "mask": np.where(visible, np.float32(0), np.float32(-1e9)),
            "wanted": rows[-wanted:],
        }
        past = {f"past.{name}": values for name, values in zip(self.base.shape.cache_names(), cache, strict=True)}
        predictions, *cache = self._session.run(None, inputs | past)
        return predictions, cache


def _byte_letters() -> dict[str, int]:
    """A byte-level tokenizer writes a printable byte as itself, and the others as the letters from U+0100 on."""
    printable = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
    others = [byte for byte in range(256) if byte not in printable]
    return {chr(byte): byte for byte in printable} | {chr(256 + rank): byte for rank, byte in enumerate(others)}


_BYTES = _byte_letters()


def has_extra() -> bool:
    """Say whether the `titles` extra is installed, which means its one package."""
    return importlib.util.find_spec("onnx") is not None


def require_extra() -> None:
    """Raise the error for a missing extra, before anything is downloaded."""
    if not has_extra():
        raise missing_extra("writing titles", "titles")


def _cached_graph(base: Base, updates: Mapping[str, Floats]) -> Path:
    """Find or build the graph. Its name holds a hash of what it is made from, and a hash of its own content."""
    recipe = hashlib.sha256(json.dumps([_GRAPH_VERSION, base.weights.sha256, base.shape]).encode())
    for name in sorted(updates):
        recipe.update(updates[name].tobytes())
    folder, prefix = cache_folder("titles"), recipe.hexdigest()[:16]
    for path in sorted(folder.glob(f"{prefix}-*.onnx")):
        if path.stem == f"{prefix}-{file_hash(path)[:16]}":
            return path

    require_extra()
    from segue.titles.written.graph import build_graph

    logger.info("Preparing the title writer in %s, once. With --titles phrases it is not needed.", folder)
    weights = BaseWeights(download(base.weights, ALTERNATIVE))
    graph = build_graph(base.shape, weights, updates)
    path = folder / f"{prefix}-{hashlib.sha256(graph).hexdigest()[:16]}.onnx"
    if not keep(path, graph):
        path = temporary_stand_in(folder) / path.name
        write_private(path, graph)
    return path
