"""The network that turns a sentence's words into its vector."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from segue.scoring.xing.network import MAX_WORDS, UNKNOWN
from segue.training.layers import StackedBiLSTM, Transformer, real_steps
from segue.training.recipe import HierarchyRecipe


class WordEncoder(nn.Module):
    """`recipe.words` chooses the pooling: a BiLSTM's `max` or `attention`, a `transformer`, or the plain `mean`."""

    def __init__(self, vectors: Tensor, recipe: HierarchyRecipe) -> None:
        super().__init__()
        self.kind, self.word_dropout = recipe.words, recipe.word_dropout
        self.embedding = nn.Embedding(
            len(vectors), vectors.shape[1], _weight=vectors, _freeze=bool(recipe.word_vectors)
        )
        width, hidden = vectors.shape[1], recipe.hidden
        self.size = {"mean": width, "transformer": hidden}.get(self.kind, 2 * hidden)
        if self.kind == "transformer":
            self.transformer = Transformer(width, hidden, recipe.layers, MAX_WORDS, recipe.dropout)
        elif self.kind != "mean":
            self.lstm = StackedBiLSTM(width, hidden, recipe.layers)
        if self.kind == "attention":  # Yang et al. (2016)
            self.attend = nn.Sequential(nn.Linear(self.size, self.size), nn.Tanh(), nn.Linear(self.size, 1, bias=False))

    def forward(self, ids: Tensor, lengths: Tensor) -> Tensor:
        real = real_steps(lengths, ids.shape[1])
        if self.training:
            ids = ids.masked_fill(torch.rand(ids.shape, device=ids.device) < self.word_dropout, UNKNOWN)
        states: Tensor = self.embedding(ids)
        if self.kind == "transformer":
            states = self.transformer(states, real)
        elif self.kind != "mean":
            states = self.lstm(states, lengths)
        padding = ~real[..., None]
        if self.kind == "max":
            return states.masked_fill(padding, -1.0).amax(dim=1)
        if self.kind == "attention":
            return (functional.softmax(self.attend(states).masked_fill(padding, -1e4), dim=1) * states).sum(dim=1)
        return states.masked_fill(padding, 0.0).sum(dim=1) / lengths[:, None]
