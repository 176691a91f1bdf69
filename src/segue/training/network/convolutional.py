"""The network of `fast`: a convolution over each sentence's first tokens, then dilated ones over the sentences.

It reads many windows laid end to end, with no padding, and no sentence sees past the ends of its own window.
"""

from functools import reduce

import torch
from torch import Tensor, nn
from torch.nn import functional

from segue.scoring.network.features import CUES_FIRST, CUES_LAST, PADDING, SIGNALS, Inputs
from segue.support.arrays import Floats
from segue.training.devices import mixed_precision
from segue.training.network.batches import NEARBY, Batch
from segue.training.recipe import NetworkRecipe

_ATTENTION_REACH = 3  # sentences on each side
_OPENING = 24  # the tokens that are read from the start of a sentence
_PLACED = [0, 1, 2, 3, -2, -1]  # the tokens that are also read with their position
_ROWS_AT_ONCE = 128  # sentences
_DILATIONS = (1, 2, 4, 8, 16, 32, 1, 3, 9, 27, 1, 2)  # of the layers in turn, in sentences


def _rows(values: Tensor, indices: Tensor) -> Tensor:
    """Index the first axis. The gradient of `index_select` is several times quicker than that of `embedding`."""
    if not values.requires_grad or not torch.is_grad_enabled():
        return functional.embedding(indices, values)
    return values.index_select(0, indices.flatten()).view(*indices.shape, -1)


def _dropout(values: Tensor, chance: float, training: bool) -> Tensor:
    """Drop values as `functional.dropout` does, but with random bytes, which a CPU draws much more quickly."""
    if not training or not chance:
        return values
    draws = torch.empty(values.numel() // 8 + 1, dtype=torch.int64, device=values.device).random_(-(2**63), None)
    kept = draws.view(torch.uint8)[: values.numel()].view(values.shape) >= round(256 * chance)
    return values * (kept * (1 / (1 - chance)))


class CueEmbeddings(nn.Module):
    """A narrow, trained vector for each token: a projection of its static vector, plus a part of its own if common.

    So a rare word, or one of another language, learns from the words that are like it.
    """

    base: Tensor
    static: Tensor
    own_row: Tensor

    def __init__(self, static: Tensor, commonness: Tensor, recipe: NetworkRecipe) -> None:
        super().__init__()
        self.token_dropout = recipe.token_dropout
        common = commonness.argsort(descending=True, stable=True)[: recipe.cue_tokens]
        own_row = torch.zeros(len(static), dtype=torch.int64)
        own_row[common] = torch.arange(1, len(common) + 1)
        self.register_buffer("own_row", own_row, persistent=False)
        self.register_buffer("static", functional.normalize(static.float()), persistent=False)
        # The vectors of the model that training started from, if any.
        self.register_buffer("base", torch.zeros(len(static), recipe.cue_width))
        self.project = nn.Parameter(0.3 * torch.randn(static.shape[1], recipe.cue_width))
        self.own = nn.Parameter(torch.zeros(len(common) + 1, recipe.cue_width))

    def of_tokens(self, ids: Tensor) -> Tensor:
        own_row = self.own_row[ids]
        own = _rows(self.own, own_row) * (own_row > 0)[:, None]
        with torch.autocast(ids.device.type, enabled=False):  # the number of ids differs in every batch
            projected = self.static[ids] @ self.project
        return (self.base[ids] + projected + own) * (ids != PADDING)[:, None]

    def forward(self, cues: Tensor) -> Tensor:
        if self.training:
            cues = torch.where(torch.rand(cues.shape, device=cues.device) < self.token_dropout, PADDING, cues)
        is_used = torch.zeros_like(self.own_row).index_fill_(0, cues.flatten(), 1)
        return _rows(self.of_tokens(is_used.nonzero()[:, 0]), (is_used.cumsum(0) - 1)[cues])


class _StoredCues(nn.Module):
    """The cue embeddings as the exported graph holds them: one table of 16-bit floats."""

    def __init__(self, trained: CueEmbeddings) -> None:
        super().__init__()
        self.register_buffer("base", trained.of_tokens(torch.arange(len(trained.base))).detach().half())

    def forward(self, cues: Tensor) -> Tensor:
        return functional.embedding(cues, self.get_buffer("base")).float()


class _Convolution(nn.Module):
    """A residual layer that reads each sentence with the two that lie `dilation` sentences before and after it."""

    def __init__(self, width: int, dilation: int, dropout: float) -> None:
        super().__init__()
        self.dilation, self.dropout = dilation, dropout
        self.norm = nn.LayerNorm(width)
        self.read = nn.Linear(3 * width, width)
        self.write = nn.Linear(width, width)

    def forward(self, states: Tensor, neighbours: Tensor) -> Tensor:
        hidden = functional.relu(self.read(_rows(self.norm(states), neighbours).flatten(1)))
        updated: Tensor = states + self.write(_dropout(hidden, self.dropout, self.training))
        return updated


class _RestrictedAttention(nn.Module):
    """Xing et al.'s restricted self-attention, as a residual layer: see `training.layers.RestrictedAttention`."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.of_product = nn.Parameter(torch.full((width,), 0.05))
        self.of_other = nn.Parameter(torch.zeros(width))
        self.write = nn.Linear(width, width)

    def forward(self, states: Tensor, neighbours: Tensor) -> Tensor:
        normal = self.norm(states)
        others = _rows(normal, neighbours)
        weights = torch.softmax((others * (normal * self.of_product + self.of_other)[:, None]).sum(-1), dim=-1)
        updated: Tensor = states + self.write((weights[..., None] * others).sum(1))
        return updated


class ConvolutionalNetwork(nn.Module):
    """Gives each sentence two logits: that it opens a segment and, if so, that it opens a top-level one."""

    def __init__(self, static: Tensor, commonness: Tensor, recipe: NetworkRecipe) -> None:
        """`static` holds each token's static vector, and `commonness` its frequency in the training data."""
        super().__init__()
        width, self.recipe = recipe.hidden, recipe
        self.cues: CueEmbeddings | _StoredCues = CueEmbeddings(static, commonness, recipe)
        self.phrases = nn.Linear(3 * recipe.cue_width, recipe.phrases)
        self.from_cues = nn.Linear(len(_PLACED) * recipe.cue_width + recipe.phrases, width)
        self.from_meaning = nn.Linear(static.shape[1], width // 2)
        self.from_signals = nn.Linear(SIGNALS, width)
        self.combine = nn.Linear(2 * width + width // 2, width)
        self.layers = nn.ModuleList(_Convolution(width, d, recipe.dropout / 2) for d in _DILATIONS[: recipe.layers])
        self.attention = _RestrictedAttention(width) if recipe.attention else None
        self.norm = nn.LayerNorm(width)
        self.boundary, self.top = nn.Linear(width, 1), nn.Linear(width, 1)
        nn.init.constant_(self.boundary.bias, -2.5)
        # These serve only side tasks in training.
        self.minor = nn.Linear(width, 1)
        self.nearby = nn.Linear(width, 2 * len(NEARBY))
        self.paragraph = nn.Linear(width, 1)

    def widen(self, vectors: int, signals: int) -> None:
        """Take this many inputs. The new ones have zero weights, so they change nothing until trained."""
        for layer, size in ((self.from_meaning, vectors), (self.from_signals, signals)):
            layer.weight = nn.Parameter(functional.pad(layer.weight.detach(), (0, size - layer.in_features)))
            layer.in_features = size

    def _phrases(self, tokens: Tensor) -> Tensor:
        """Apply the filters to each run of three tokens, and keep each filter's strongest response in a sentence.

        The runs are taken in three sets. The runs of one set do not overlap, so they are a plain slice of the tokens,
        which ONNX Runtime copies far more quickly than it interleaves overlapping runs.
        """
        width, flat, strongest = self.recipe.cue_width, tokens.flatten(1), []
        for first in range(3):
            count = (_OPENING + CUES_LAST - first) // 3
            runs = flat[:, first * width : (first + 3 * count) * width].reshape(-1, count, 3 * width)
            responses = functional.linear(runs, self.phrases.weight)
            # The gradient of `max` is quicker, and the export of `amax`.
            strongest.append(responses.max(dim=1).values if self.training else responses.amax(dim=1))
        return reduce(torch.maximum, strongest) + self.phrases.bias

    def _sentences(self, vectors: Tensor, cues: Tensor, signals: Tensor, bounds: Tensor) -> Tensor:
        """Encode each sentence by itself."""
        tokens = self.cues(torch.cat([cues[:, :_OPENING], cues[:, CUES_FIRST:]], dim=1))
        if self.training:  # in parts that fit the processor's cache
            phrases = torch.cat([self._phrases(part) for part in tokens.split(_ROWS_AT_ONCE)])
        else:
            phrases = self._phrases(tokens)
        placed = tokens[:, _PLACED].flatten(1)
        wording = functional.relu(self.from_cues(torch.cat([placed, phrases], dim=-1)))
        meaning = self.from_meaning(4 * vectors)
        if self.training:  # in an unfamiliar kind of text these two mislead, and the signals must do alone
            kept = (torch.rand(2, len(cues), 1, device=cues.device) >= self.recipe.input_dropout)[:, bounds[:, 0]]
            wording, meaning = wording * kept[0], meaning * kept[1]
        words = _dropout(torch.cat([wording, meaning], dim=-1), self.recipe.dropout, self.training)
        combined: Tensor = self.combine(torch.cat([words, functional.relu(self.from_signals(signals))], dim=-1))
        return combined

    def _states(self, vectors: Tensor, cues: Tensor, signals: Tensor, bounds: Tensor) -> Tensor:
        states = self._sentences(vectors, cues, signals, bounds).float()  # the layers add to it in full precision
        rows = torch.arange(bounds.shape[0], device=bounds.device)[:, None]

        def neighbours(*steps: int) -> Tensor:
            """Find the rows at these distances from each row. Past an end of its window, that end stands in."""
            return torch.minimum(torch.maximum(rows + rows.new_tensor(steps), bounds[:, :1]), bounds[:, 1:])

        for number, (layer, dilation) in enumerate(zip(self.layers, _DILATIONS, strict=False)):
            states = layer(states, neighbours(-dilation, 0, dilation))
            if self.attention is not None and number == 1:
                states = self.attention(states, neighbours(*range(-_ATTENTION_REACH, _ATTENTION_REACH + 1)))
        normal: Tensor = self.norm(states)
        return normal

    def forward(self, vectors: Tensor, cues: Tensor, signals: Tensor, bounds: Tensor) -> Tensor:
        states = self._states(vectors, cues, signals, bounds)
        return torch.cat([self.boundary(states), self.top(states)], dim=-1)

    def predict(self, inputs: Inputs) -> Floats:
        device = self.boundary.bias.device
        with torch.inference_mode():
            logits: Floats = self(*(torch.from_numpy(rows).to(device) for rows in inputs)).cpu().numpy()
        return logits

    def loss(self, batch: Batch) -> Tensor:
        batch = batch.padded(_ROWS_AT_ONCE)  # in 16-bit floats, torch prepares its products anew for each new shape
        tasks = (
            (1.0, self.boundary, batch.labels[:, None]),
            (self.recipe.levels, self.top, batch.tops[:, None]),
            (self.recipe.minor, self.minor, batch.minors[:, None]),
            (self.recipe.nearby, self.nearby, batch.nearby),
            (self.recipe.paragraphs, self.paragraph, batch.opens[:, None]),
        )
        with mixed_precision(batch.vectors.device):
            states = self._states(batch.vectors, batch.cues, batch.signals, batch.bounds)
        counted = is_gap(batch)
        return torch.stack([weight * mean_error(layer(states), truth, counted) for weight, layer, truth in tasks]).sum()

    def store_cues(self) -> None:
        """Replace the cue embeddings with the one table that is exported. They cannot be trained after this."""
        if isinstance(self.cues, CueEmbeddings):
            self.cues = _StoredCues(self.cues)


def is_gap(batch: Batch) -> Tensor:
    """Mark every sentence but the first of each window, which has no gap before it."""
    return batch.bounds[:, 0] != torch.arange(len(batch.bounds), device=batch.bounds.device)


def mean_error(logits: Tensor, truth: Tensor, counted: Tensor) -> Tensor:
    """Average the binary cross-entropy over the `counted` rows. A negative truth is unknown, and costs nothing."""
    errors = functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")
    return ((errors * (truth >= 0)).mean(dim=-1) * counted).sum() / counted.sum().clamp(min=1)
