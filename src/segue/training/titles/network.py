"""The title writer in torch: a frozen model with low-rank updates, continuing from prompts that were read already."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from segue.titles.written.base import PROJECTIONS, BaseWeights, Shape
from segue.titles.written.language_model import Cache


class _Adapted(nn.Module):
    """A frozen matrix with a low-rank update. It acts as `weight + up @ down`."""

    def __init__(self, weight: Tensor, rank: int) -> None:
        super().__init__()
        self.weight = weight  # a plain attribute, so that it is neither trained nor saved
        self.down = nn.Parameter(nn.Linear(weight.shape[1], rank).weight.data)
        self.up = nn.Parameter(torch.zeros(weight.shape[0], rank))

    def forward(self, x: Tensor) -> Tensor:
        frozen = functional.linear(x.to(self.weight.dtype), self.weight).float()
        return frozen + functional.linear(functional.linear(x, self.down), self.up)


def _rotate(x: Tensor, angles: Tensor) -> Tensor:
    first, second = x.chunk(2, dim=-1)
    cos, sin = angles.cos(), angles.sin()
    return torch.cat([first * cos - second * sin, second * cos + first * sin], dim=-1)


class _Layer(nn.Module):
    def __init__(self, shape: Shape, base: BaseWeights, layer: int, rank: int, precision: torch.dtype) -> None:
        super().__init__()
        self.shape = shape
        self.attention_norm = torch.from_numpy(base.tensor(f"layers.{layer}.input_layernorm"))
        self.feed_norm = torch.from_numpy(base.tensor(f"layers.{layer}.post_attention_layernorm"))
        self.qkv, self.out, self.wi, self.wo = (
            _Adapted(torch.from_numpy(base.projection(layer, name)).to(precision), rank) for name in PROJECTIONS
        )

    def forward(self, x: Tensor, angles: Tensor, lengths: list[int], pasts: Sequence[Cache]) -> Tensor:
        shape = self.shape
        heads = self.qkv(functional.rms_norm(x, x.shape[1:], self.attention_norm, shape.epsilon))
        heads = heads.view(len(x), -1, shape.head_width).transpose(0, 1)
        queries, keys, values = heads.split([shape.heads, shape.key_heads, shape.key_heads])
        rows = (part.split(lengths, dim=1) for part in (_rotate(queries, angles), _rotate(keys, angles), values))
        x = x + self.out(torch.cat([_attend(*row) for row in zip(*rows, pasts, strict=True)]))
        gate, up = self.wi(functional.rms_norm(x, x.shape[1:], self.feed_norm, shape.epsilon)).chunk(2, dim=-1)
        output: Tensor = x + self.wo(functional.silu(gate) * up)
        return output


def _attend(queries: Tensor, keys: Tensor, values: Tensor, past: Cache) -> Tensor:
    """Let one row's tokens attend to their prompt and to the tokens before them."""
    past_keys, past_values = map(torch.from_numpy, past)
    keys, values = torch.cat([past_keys, keys], dim=1), torch.cat([past_values, values], dim=1)
    visible = torch.ones(queries.shape[1], keys.shape[1], dtype=torch.bool).tril(past_keys.shape[1])
    attended = functional.scaled_dot_product_attention(
        queries[None], keys[None], values[None], visible, enable_gqa=True
    )
    return attended[0].transpose(0, 1).flatten(1)


class WriterNetwork(nn.Module):
    """The base model with trainable updates. `precision` is that of the frozen matrices' products.

    Its state holds only the updates, under the names that `segue.titles.written.graph` reads.
    """

    def __init__(self, shape: Shape, base: BaseWeights, rank: int, precision: torch.dtype = torch.float32) -> None:
        super().__init__()
        self.shape = shape
        self.words = torch.from_numpy(base.tensor("embed_tokens"))
        self.norm = torch.from_numpy(base.tensor("norm"))
        self.layers = nn.ModuleList(_Layer(shape, base, layer, rank, precision) for layer in range(shape.layers))

    def forward(self, rows: Sequence[Sequence[int]], caches: Sequence[Cache], skipped: int) -> Tensor:
        """Give the logits of the token after each token of each row, leaving out every row's first `skipped`.

        Each row continues from the prompt in its cache. The rows are laid end to end, without padding.
        """
        lengths = [len(row) for row in rows]
        positions = [cache[0].shape[1] + torch.arange(length) for cache, length in zip(caches, lengths, strict=True)]
        angles = torch.cat(positions)[:, None] * torch.from_numpy(self.shape.rotary_rates())
        x = self.words[torch.tensor([token for row in rows for token in row])]
        for number, layer in enumerate(self.layers):
            x = layer(x, angles, lengths, [cache[2 * number : 2 * number + 2] for cache in caches])
        x = torch.cat([row[skipped:] for row in torch.split(x, lengths)])
        return functional.linear(functional.rms_norm(x, x.shape[1:], self.norm, self.shape.epsilon), self.words)
