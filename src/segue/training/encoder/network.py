"""A pretrained BERT encoder that reads a snippet of several sentences, and describes each sentence in it."""

from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from segue.models.own_encoder import FEATURES, TASKS, TOPIC_WIDTH
from segue.models.snippets import SNIPPET_TOKENS
from segue.training.encoder.attention import attend

HEADS = 12
_LARGEST_CODE = 63  # of a token embedding. Using half the range of a byte makes the wheel smaller.
_Weights = Mapping[str, Tensor]


class Description(NamedTuple):
    """Each tensor has a row for each sentence of each snippet."""

    topics: Tensor  # the predicted static vector of the title of the sentence's segment
    features: Tensor  # the layer from which the logits are made
    logits: Tensor  # one for each of TASKS


def _linear(weights: _Weights, name: str) -> nn.Linear:
    outputs, inputs = weights[f"{name}.weight"].shape
    layer = nn.Linear(inputs, outputs)
    layer.load_state_dict({part: weights[f"{name}.{part}"] for part in ("weight", "bias")})
    return layer


def _norm(weights: _Weights, name: str) -> nn.LayerNorm:
    layer = nn.LayerNorm(len(weights[f"{name}.weight"]), 1e-12)
    layer.load_state_dict({part: weights[f"{name}.{part}"] for part in ("weight", "bias")})
    return layer


class Layer(nn.Module):
    """A transformer layer. It updates the `asking` states, which attend to all of a snippet's `states`."""

    def __init__(self, weights: _Weights, prefix: str) -> None:
        super().__init__()
        self.query, self.key, self.value = (
            _linear(weights, f"{prefix}.attention.self.{name}") for name in ("query", "key", "value")
        )
        self.attended = _linear(weights, f"{prefix}.attention.output.dense")
        self.first_norm = _norm(weights, f"{prefix}.attention.output.LayerNorm")
        self.expand = _linear(weights, f"{prefix}.intermediate.dense")
        self.reduce = _linear(weights, f"{prefix}.output.dense")
        self.second_norm = _norm(weights, f"{prefix}.output.LayerNorm")
        self.head_width = self.query.out_features // HEADS

    def _by_head(self, states: Tensor) -> Tensor:
        return states.reshape(states.shape[0], -1, HEADS, self.head_width).transpose(1, 2)

    def forward(self, asking: Tensor, states: Tensor) -> Tensor:
        queries = self._by_head(self.query(asking) * self.head_width**-0.5)
        attended = attend(queries, self._by_head(self.key(states)), self._by_head(self.value(states)))
        asking = self.first_norm(asking + self.attended(attended.transpose(1, 2).flatten(2)))
        updated: Tensor = self.second_norm(asking + self.reduce(functional.gelu(self.expand(asking))))
        return updated


class EncoderNetwork(nn.Module):
    """The token embeddings and the lowest layers stay frozen, and read the snippet as plain text.

    Above them, a trained vector marks the first token of each sentence. The last layer updates only those tokens.
    """

    words: Tensor  # each token's embedding is kept as 8-bit integers and a scale
    word_scales: Tensor
    positions: Tensor

    def __init__(self, weights: _Weights, frozen_layers: int) -> None:
        """`weights` are those of a Hugging Face BertModel with twelve attention heads."""
        super().__init__()
        words, positions, types = (
            weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        positions = positions[: SNIPPET_TOKENS + 2] + types[0]
        scales = words.abs().amax(dim=1, keepdim=True) / _LARGEST_CODE
        self.register_buffer("words", (words / scales.clamp(min=1e-9)).round().to(torch.int8), persistent=False)
        self.register_buffer("word_scales", scales, persistent=False)
        self.register_buffer("positions", positions, persistent=False)
        width, depth = positions.shape[1], sum(name.endswith("intermediate.dense.bias") for name in weights)
        layers = [Layer(weights, f"encoder.layer.{number}") for number in range(depth)]
        self.norm = _norm(weights, "embeddings.LayerNorm").requires_grad_(False)
        self.frozen = nn.ModuleList(layers[:frozen_layers]).requires_grad_(False)
        self.trained = nn.ModuleList(layers[frozen_layers:-1])
        self.last = layers[-1]
        self.sentence_start = nn.Parameter(0.02 * torch.randn(width))
        self.from_mean = nn.Linear(width, width)
        self.combine = nn.Linear(4 * width, FEATURES)
        self.tasks = nn.Linear(FEATURES, len(TASKS))
        self.topic = nn.Linear(2 * width, TOPIC_WIDTH)
        nn.init.zeros_(self.from_mean.weight)
        self.tasks.bias.data = torch.tensor([-2.3, 0.0, -1.0, -1.0, -1.0])

    def token_states(self, ids: Tensor, is_start: Tensor) -> Tensor:
        """Run every layer but the last."""
        words = functional.embedding(ids, self.words).float() * functional.embedding(ids, self.word_scales)
        states: Tensor = self.norm(words + self.positions[: ids.shape[1]])
        if torch.is_autocast_enabled(ids.device.type):
            states = states.bfloat16()
        for layer in self.frozen:
            states = layer(states, states)
        states = states + (is_start[..., None] * 8 * self.sentence_start).to(states.dtype)
        for layer in self.trained:
            states = layer(states, states)
        return states

    def forward(self, ids: Tensor, starts: Tensor, ends: Tensor) -> Description:
        """`ids` has a row for each snippet. `starts` and `ends` place its sentences in that row; unused ones are 0."""
        places = torch.arange(ids.shape[1], device=ids.device)
        is_inside = (places >= starts[..., None]) & (places < ends[..., None])
        is_first = (is_inside & (places == starts[..., None])).float()
        states = self.token_states(ids, is_first.sum(dim=1))
        means = (is_inside / (ends - starts).clamp(min=1)[..., None]).to(states.dtype) @ states
        sentences = self.last(is_first.to(states.dtype) @ states + self.from_mean(means), states)
        previous = torch.cat([means[:, :1], means[:, :-1]], dim=1)
        features = functional.gelu(self.combine(torch.cat([sentences, means, previous, means * previous], dim=-1)))
        return Description(self.topic(torch.cat([sentences, means], dim=-1)), features, self.tasks(features))
