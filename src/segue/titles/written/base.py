"""The pretrained model that the title writer adapts: where it comes from, its shape, and its weights."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from segue.models.downloads import HubFile
from segue.support.arrays import Floats

# Matrices that read the same input are stacked, and each stack has one low-rank update.
PROJECTIONS = {
    "qkv": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "out": ("self_attn.o_proj",),
    "wi": ("mlp.gate_proj", "mlp.up_proj"),
    "wo": ("mlp.down_proj",),
}


class Shape(NamedTuple):
    """The sizes of a model of the Llama family."""

    layers: int
    heads: int
    key_heads: int
    head_width: int
    inner_width: int
    theta: float = 100_000.0
    epsilon: float = 1e-5

    def rotary_rates(self) -> Floats:
        """Give the angle by which each pair of a head's channels turns from one position to the next."""
        return (self.theta ** (-np.arange(0, self.head_width, 2) / self.head_width)).astype(np.float32)

    def cache_names(self) -> list[str]:
        """Name the arrays that hold the tokens read so far."""
        return [f"{part}.{layer}" for layer in range(self.layers) for part in ("keys", "values")]


class Base(NamedTuple):
    """A pretrained model on Hugging Face."""

    weights: HubFile
    tokenizer: HubFile
    shape: Shape
    end_token: int  # closes a title


_REPOSITORY = "HuggingFaceTB/SmolLM2-360M-Instruct", "a10cc1512eabd3dde888204e902eca88bddb4951"
SMOLLM2 = Base(
    HubFile(*_REPOSITORY, "model.safetensors", 724, "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e"),
    HubFile(*_REPOSITORY, "tokenizer.json", 2, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"),
    Shape(layers=32, heads=15, key_heads=5, head_width=64, inner_width=2560),
    end_token=2,
)


class BaseWeights:
    """Reads one tensor at a time from a safetensors file of bfloat16, a type that safetensors cannot give to NumPy."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            self._header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
            self._start = file.tell()

    def tensor(self, name: str) -> Floats:
        """Read a module's weight. A bfloat16 is the upper half of a float32."""
        entry = self._header[f"model.{name}.weight"]
        first, end = entry["data_offsets"]
        halves = np.fromfile(self._path, "<u2", (end - first) // 2, offset=self._start + first)
        return (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])

    def projection(self, layer: int, name: str) -> Floats:
        """Read one of a layer's stacks of matrices."""
        return np.vstack([self.tensor(f"layers.{layer}.{part}") for part in PROJECTIONS[name]])
