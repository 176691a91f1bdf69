"""The network of `fast-1` and `accurate-1`: a light sentence encoder under Xing et al.'s label network."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from segue.models.neural import RECURRENT
from segue.scoring.network.features import PADDING, SIGNALS
from segue.training.layers import BOUNDARY_WEIGHT, BiLSTM, Coherence, RestrictedAttention, real_steps
from segue.training.network.batches import Batch
from segue.training.network.network import BoundaryNetwork, mean_error
from segue.training.recipe import NetworkRecipe

_RARE = 1  # the cue shared by uncommon tokens
_PLACES = [0, 1, 2, 3, -2, -1]  # cues that are read with their position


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

    def share_cues(self, vectors: Tensor) -> None:
        """Give each rare token the cue of the nearest common one, so that "Cependant" learns from "However"."""
        if self.recipe.cue_likeness == 1:
            return
        vectors = functional.normalize(vectors)
        common = torch.nonzero(self.cue_of > _RARE)[:, 0]
        for rare in torch.split(torch.nonzero(self.cue_of == _RARE)[:, 0], 4096):
            cosine, nearest = (vectors[rare] @ vectors[common].T).max(dim=1)
            self.cue_of[rare] = torch.where(cosine > self.recipe.cue_likeness, self.cue_of[common[nearest]], _RARE)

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


class RecurrentNetwork(BoundaryNetwork):
    method = RECURRENT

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
        self.add_outputs(2 * hidden, width)

    def input_layers(self) -> tuple[nn.Linear, nn.Linear]:
        return self.encoder.meaning, self.encoder.signals

    def _states(self, vectors: Tensor, cues: Tensor, signals: Tensor, lengths: Tensor | None) -> tuple[Tensor, Tensor]:
        first = last = self.first(self.encoder(vectors, cues, signals), lengths)
        if self.attention is not None and self.second is not None:
            dropped = self.dropout(first)
            last = self.second(torch.cat([dropped, self.attention(dropped, lengths)], dim=-1), lengths)
        return first, last

    def forward(self, vectors: Tensor, cues: Tensor, signals: Tensor, lengths: Tensor | None = None) -> Tensor:
        return self.outputs(self._states(vectors, cues, signals, lengths)[1])

    def loss(self, batch: Batch) -> Tensor:
        vectors, cues, signals, labels = (
            pad_sequence(list(torch.split(rows, batch.lengths.tolist())), batch_first=True)
            for rows in (batch.vectors, batch.cues, batch.signals, batch.labels)
        )
        first, last = self._states(vectors, cues, signals, batch.lengths)
        real = real_steps(batch.lengths, labels.shape[1])
        loss, gaps = self.output_loss(last[real], batch) + self.topic_loss(first[real], batch), real[:, 1:]
        if self.coherence is None:
            return loss
        coherence = mean_error(self.coherence(first, batch.lengths)[..., None], 1 - labels[:, 1:, None], gaps)
        return BOUNDARY_WEIGHT * loss + (1 - BOUNDARY_WEIGHT) * coherence
