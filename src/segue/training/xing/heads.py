"""The networks that find boundaries from a document's sentence vectors. Each one's `forward` is exported."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from segue.training.layers import (
    BOUNDARY_WEIGHT,
    BiLSTM,
    Coherence,
    RestrictedAttention,
    StackedBiLSTM,
    Transformer,
    real_steps,
)
from segue.training.recipe import HierarchyRecipe

_BOTTLENECK = 128


class Labels(NamedTuple):
    """The training targets of a padded batch of documents."""

    lengths: Tensor
    ends: Tensor  # 1 where a segment ends
    classes: Tensor  # the class of each sentence's heading

    def mean_over_gaps(self, values: Tensor) -> Tensor:
        """Average over the gaps between sentences, leaving out padding and each document's last sentence."""
        gaps = real_steps(self.lengths - 1, values.shape[1])
        return (values * gaps).sum() / gaps.sum().clamp(min=1)


def _cross_entropy(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")


class Labeller(nn.Module):
    """The label network of TextSeg and of Xing et al., with AUX and RSA as the recipe says."""

    def __init__(self, inputs: int, recipe: HierarchyRecipe) -> None:
        super().__init__()
        hidden = recipe.hidden
        self.dropout = nn.Dropout(recipe.dropout)
        self.first = StackedBiLSTM(inputs, hidden, recipe.layers)
        self.coherence = Coherence(hidden) if recipe.coherence else None
        self.attention = RestrictedAttention(2 * hidden) if recipe.attention else None
        self.second = BiLSTM(4 * hidden, hidden) if recipe.attention else None
        self.end = nn.Linear(2 * hidden, 1)
        nn.init.constant_(self.end.bias, -2.0)

    def _states(self, vectors: Tensor, lengths: Tensor | None) -> tuple[Tensor, Tensor]:
        first = last = self.first(self.dropout(vectors), lengths)
        if self.attention is not None and self.second is not None:
            last = self.second(torch.cat([first, self.attention(first, lengths)], dim=-1), lengths)
        return first, self.end(last)

    def forward(self, vectors: Tensor) -> Tensor:
        """Give the probability that a segment ends with each sentence."""
        return torch.sigmoid(self._states(vectors, None)[1])

    def loss(self, vectors: Tensor, labels: Labels) -> Tensor:
        first, logits = self._states(vectors, labels.lengths)
        loss = labels.mean_over_gaps(_cross_entropy(logits[..., 0], labels.ends))
        if self.coherence is None:
            return loss
        coherence = labels.mean_over_gaps(
            _cross_entropy(self.coherence(first, labels.lengths), 1 - labels.ends[:, :-1])
        )
        return BOUNDARY_WEIGHT * loss + (1 - BOUNDARY_WEIGHT) * coherence


class WindowLabeller(nn.Module):
    """The upper level of the hierarchical Transformer (Glavaš and Somasundaran 2020)."""

    def __init__(self, inputs: int, recipe: HierarchyRecipe) -> None:
        super().__init__()
        self.window = recipe.window
        self.transformer = Transformer(inputs, recipe.hidden, recipe.layers, recipe.window, recipe.dropout)
        self.opens = nn.Linear(recipe.hidden, 1)
        nn.init.constant_(self.opens.bias, -2.0)

    def _logits(self, vectors: Tensor, real: Tensor) -> Tensor:
        """Classify first sentences, as the paper does, and shift each answer to the sentence before."""
        return functional.pad(self.opens(self.transformer(vectors, real))[:, 1:], (0, 0, 0, 1))

    def forward(self, vectors: Tensor) -> Tensor:
        return torch.sigmoid(self._logits(vectors, torch.ones_like(vectors[..., 0]) > 0))

    def loss(self, vectors: Tensor, labels: Labels) -> Tensor:
        """Compute the loss over windows that overlap by half, starting at a random offset."""
        stride, device = self.window // 2, vectors.device
        starts = (torch.arange(0, vectors.shape[1], stride) - torch.randint(stride, ())).clamp(min=0).to(device)
        documents, numbers = torch.nonzero(starts < labels.lengths[:, None], as_tuple=True)
        lengths = (labels.lengths[documents] - starts[numbers]).clamp(max=self.window)
        rows = (starts[numbers, None] + torch.arange(self.window, device=device)).clamp(max=vectors.shape[1] - 1)
        logits = self._logits(vectors[documents[:, None], rows], real_steps(lengths, self.window))
        errors = _cross_entropy(logits[..., 0], labels.ends[documents[:, None], rows])
        return labels._replace(lengths=lengths).mean_over_gaps(errors)


class Sector(nn.Module):
    """Each direction predicts the class of a sentence's heading, through a narrow layer that both share."""

    def __init__(self, inputs: int, recipe: HierarchyRecipe) -> None:
        super().__init__()
        self.dropout = nn.Dropout(recipe.dropout)
        self.lstm = BiLSTM(inputs, recipe.hidden)
        self.narrow = nn.Linear(recipe.hidden, min(_BOTTLENECK, recipe.hidden // 2))
        self.classify = nn.Linear(self.narrow.out_features, recipe.classes)

    def _embeddings(self, vectors: Tensor, lengths: Tensor | None) -> list[Tensor]:
        return [torch.tanh(self.narrow(half)) for half in self.lstm(self.dropout(vectors), lengths).chunk(2, dim=-1)]

    def forward(self, vectors: Tensor) -> Tensor:
        return torch.cat(self._embeddings(vectors, None), dim=-1)

    def loss(self, vectors: Tensor, labels: Labels) -> Tensor:
        real = real_steps(labels.lengths, vectors.shape[1])
        both = [self.classify(half)[real] for half in self._embeddings(vectors, labels.lengths)]
        return functional.cross_entropy(torch.cat(both), labels.classes[real].repeat(2))


Head = Labeller | WindowLabeller | Sector
HEADS: dict[str, type[Head]] = {"labeller": Labeller, "transformer": WindowLabeller, "sector": Sector}
