"""The network of the `fast` model: a light sentence encoder under Xing et al.'s label network."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from segue.scoring.neural.features import PADDING, SIGNALS
from segue.training.layers import BOUNDARY_WEIGHT, BiLSTM, Coherence, RestrictedAttention, real_steps
from segue.training.recipe import NetworkRecipe
from segue.training.static.batches import Batch

_RARE = 1  # the cue shared by uncommon tokens
_PLACES = [0, 1, 2, 3, -2, -1]  # cues that are read with their position
TOPICS = 100  # clusters, for the task of predicting topics
_NEARBY = (2, 8, 24)  # sentences before and after, in which the side task looks for a boundary


class SentenceEncoder(nn.Module):
    cue_of: Tensor

    def __init__(self, width: int, commonness: Tensor, recipe: NetworkRecipe) -> None:
        super().__init__()
        self.recipe = recipe
        common = commonness.argsort(descending=True, stable=True)[: recipe.cue_tokens]
        cue_of = torch.full((len(commonness),), _RARE, dtype=torch.int32)
        cue_of[common] = torch.arange(2, len(common) + 2, dtype=torch.int32)
        cue_of[PADDING] = 0
        self.register_buffer("cue_of", cue_of)
        self.placed = nn.Parameter(0.1 * torch.randn(len(common) + 2, 16))
        self.pooled = nn.Parameter(0.1 * torch.randn(len(common) + 2, 32))
        self.cues = nn.Linear(16 * len(_PLACES) + 32, 64)
        self.meaning = nn.Linear(width, 48)
        self.signals = nn.Linear(SIGNALS, 64)
        self.size = 64 + 48 + 64

    def widen(self, vectors: int, signals: int) -> None:
        """Take these many inputs. The new ones have zero weights, so they change nothing until trained."""
        for layer, size in ((self.meaning, vectors), (self.signals, signals)):
            layer.weight = nn.Parameter(functional.pad(layer.weight.detach(), (0, size - layer.in_features)))
            layer.in_features = size

    def share_cues(self, vectors: Tensor) -> None:
        """An uncommon token takes the cue of the most like common one, so "Cependant" can learn from "However"."""
        if self.recipe.cue_likeness == 1:
            return
        vectors = functional.normalize(vectors)
        common = torch.nonzero(self.cue_of > _RARE)[:, 0]
        for rare in torch.split(torch.nonzero(self.cue_of == _RARE)[:, 0], 4096):
            likeness, nearest = (vectors[rare] @ vectors[common].T).max(dim=1)
            self.cue_of[rare] = torch.where(likeness > self.recipe.cue_likeness, self.cue_of[common[nearest]], _RARE)

    def forward(self, vectors: Tensor, tokens: Tensor, signals: Tensor) -> Tensor:
        ids = self.cue_of[tokens].long()
        if self.training:
            ids = torch.where(
                torch.rand(ids.shape, device=ids.device) < self.recipe.token_dropout, ids.clamp(max=_RARE), ids
            )
            # The same maximum as below, with a much quicker gradient.
            pooled = functional.embedding_bag(ids.flatten(0, 1), self.pooled, mode="max").view(*ids.shape[:2], -1)
        else:
            pooled = functional.embedding(ids, self.pooled).amax(dim=2)
        placed = functional.embedding(ids[..., _PLACES], self.placed).flatten(2)
        cues = functional.relu(self.cues(torch.cat([placed, pooled], dim=-1)))
        meaning = self.meaning(4 * vectors)
        if self.training:  # in an unfamiliar kind of text these mislead, and the signals must do alone
            kept = torch.rand(2, len(ids), 1, 1, device=ids.device) >= self.recipe.input_dropout
            cues, meaning = cues * kept[0], meaning * kept[1]
        words = functional.dropout(torch.cat([cues, meaning], dim=-1), self.recipe.dropout, self.training)
        return torch.cat([words, functional.relu(self.signals(signals))], dim=-1)


class Network(nn.Module):
    topic_centres: Tensor

    def __init__(self, width: int, commonness: Tensor, recipe: NetworkRecipe) -> None:
        """`commonness` is each token's frequency in the training data."""
        super().__init__()
        hidden = recipe.hidden
        self.recipe = recipe
        self.encoder = SentenceEncoder(width, commonness, recipe)
        self.first = BiLSTM(self.encoder.size, hidden)
        self.coherence = Coherence(hidden) if recipe.coherence else None
        self.attention = RestrictedAttention(2 * hidden) if recipe.attention else None
        self.second = BiLSTM(4 * hidden, hidden) if recipe.attention else None
        self.dropout = nn.Dropout(recipe.dropout)
        self.boundary = nn.Linear(2 * hidden, 1)
        self.top = nn.Linear(2 * hidden, 1)
        self.nearby = nn.Linear(2 * hidden, 2 * len(_NEARBY))
        self.paragraph = nn.Linear(2 * hidden, 1)
        nn.init.constant_(self.boundary.bias, -2.5)
        if recipe.topics:
            self.topic = nn.Linear(2 * hidden, TOPICS)
            self.register_buffer("topic_centres", torch.zeros(TOPICS, width))

    def _states(self, vectors: Tensor, cues: Tensor, signals: Tensor, lengths: Tensor | None) -> tuple[Tensor, Tensor]:
        first = last = self.first(self.encoder(vectors, cues, signals), lengths)
        if self.attention is not None and self.second is not None:
            dropped = self.dropout(first)
            last = self.second(torch.cat([dropped, self.attention(dropped, lengths)], dim=-1), lengths)
        return first, last

    def forward(self, vectors: Tensor, cues: Tensor, signals: Tensor, lengths: Tensor | None = None) -> Tensor:
        """For each sentence, the logit that it opens a segment and, if so, that it opens a top-level one."""
        last = self._states(vectors, cues, signals, lengths)[1]
        return torch.cat([self.boundary(last), self.top(last)], dim=-1)

    def loss(self, batch: Batch) -> Tensor:
        first, last = self._states(batch.vectors, batch.cues, batch.signals, batch.lengths)
        gaps = real_steps(batch.lengths, batch.labels.shape[1])[:, 1:].float()

        def error(logits: Tensor, truth: Tensor) -> Tensor:
            each = functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")
            return ((each * (truth >= 0)).mean(dim=-1) * gaps).sum() / gaps.sum().clamp(min=1)

        labels = batch.labels[:, 1:, None]
        loss = error(self.boundary(last)[:, 1:], labels)
        loss = loss + self.recipe.levels * error(self.top(last)[:, 1:], batch.tops[:, 1:, None])
        loss = loss + self.recipe.nearby * error(self.nearby(last)[:, 1:], _nearby(batch.labels)[:, 1:])
        loss = loss + self.recipe.paragraphs * error(self.paragraph(last)[:, 1:], batch.opens[:, 1:, None])
        if self.recipe.topics:
            each = functional.cross_entropy(self.topic(first).mT, self._topics(batch), reduction="none")
            loss = loss + self.recipe.topics * (each[:, 1:] * gaps).sum() / gaps.sum().clamp(min=1)
        if self.coherence is None:
            return loss
        coherence = error(self.coherence(first, batch.lengths)[..., None], 1 - labels)
        return BOUNDARY_WEIGHT * loss + (1 - BOUNDARY_WEIGHT) * coherence

    def _topics(self, batch: Batch) -> Tensor:
        """For each sentence, the cluster nearest to what the window holds of its segment."""
        cosines = batch.vectors[..., : self.topic_centres.shape[1]] @ self.topic_centres.T
        segments = batch.labels.long().cumsum(dim=1)
        totals = functional.pad(torch.zeros_like(cosines), (0, 0, 0, 1))
        return totals.scatter_add(1, segments[..., None].expand_as(cosines), cosines).argmax(dim=-1).gather(1, segments)


def _nearby(labels: Tensor) -> Tensor:
    sides = [
        functional.max_pool1d(functional.pad(labels, padding), reach + 1, stride=1)
        for reach in _NEARBY
        for padding in ((reach, 0), (0, reach))
    ]
    return torch.stack(sides, dim=-1)
