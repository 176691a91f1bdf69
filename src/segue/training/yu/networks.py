"""SLSTM, WLSTM and DNN: networks that give a posterior over topics at each word."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from segue.models.embeddings import Tokens
from segue.support.arrays import Ints
from segue.training.compact import in_eight_bits
from segue.training.export import export
from segue.training.loop import Plan, epochs, fit
from segue.training.recipe import TopicRecipe

_CONTEXT = 50  # words in the DNN's window
_STRETCH = 128  # words of running text in a row of a batch
_MAX_WORDS = 100  # that are read from each sentence
_CPU_BATCH = 40  # rows that a CPU reads at once
_IGNORED = -100
_CHECKS = 4
_MOMENTUM = 0.9
_FINAL_RATE = 0.02  # training stops when the rate has decayed to this share of its first value
_PROJECTION_GAIN = 32.0  # a word is in few batches, so under plain SGD its vector would hardly move


class TopicNetwork(nn.Module):
    """Projects each word, reads the words with an LSTM or a sliding window, and classifies their topic."""

    def __init__(self, words: int, recipe: TopicRecipe) -> None:
        super().__init__()
        self.recipe = recipe
        self.projection = nn.Embedding(words, recipe.width)
        nn.init.normal_(self.projection.weight, std=0.1 / _PROJECTION_GAIN)
        self.lstm = None if recipe.method == "dnn" else nn.LSTM(recipe.width, recipe.cells, batch_first=True)
        if self.lstm is None:
            self.hidden = nn.Sequential(nn.Tanh(), nn.Linear(recipe.width, recipe.cells), nn.ReLU())
        else:  # a high bias on the forget gate makes the LSTM keep its state at first
            nn.init.constant_(self.lstm.get_parameter("bias_hh_l0").data[recipe.cells : 2 * recipe.cells], 2.0)
        self.dropout = nn.Dropout(recipe.dropout)
        self.topic = nn.Linear(recipe.cells, recipe.topics)
        self.opens = nn.Linear(recipe.cells, 1) if recipe.openings else None

    def _states(self, ids: Tensor) -> Tensor:
        vectors = self.dropout(_PROJECTION_GAIN * self.projection(ids))
        if self.training:
            vectors = vectors * (torch.rand(*ids.shape, 1, device=ids.device) >= self.recipe.word_dropout)
            vectors = vectors / (1 - self.recipe.word_dropout)
        if self.lstm is not None:
            recurrent: Tensor = self.lstm(vectors)[0]
            return recurrent
        # Summing projections is the first layer applied to the window's bag of words.
        padded = functional.pad(vectors.transpose(1, 2), (_CONTEXT // 2, _CONTEXT // 2 - 1))
        states: Tensor = self.hidden(functional.avg_pool1d(padded, _CONTEXT, 1).transpose(1, 2) * _CONTEXT**0.5)
        return states

    def forward(self, ids: Tensor) -> Tensor:
        states = self._states(ids)
        posteriors = functional.softmax(self.topic(states), dim=-1)
        return posteriors if self.opens is None else torch.cat([posteriors, torch.sigmoid(self.opens(states))], dim=-1)

    def loss(self, ids: Tensor, labels: Tensor) -> Tensor:
        """Average the loss over the labelled words. A label is twice the topic, plus 1 in a story's first sentence."""
        states = self.dropout(self._states(ids))
        if self.recipe.method == "slstm":
            labels, places = labels.max(dim=1)
            states = states[torch.arange(len(ids), device=ids.device), places]
        logits = self.topic(states).flatten(0, -2)
        loss = functional.cross_entropy(logits, labels.flatten() // 2, ignore_index=_IGNORED // 2)
        if self.opens is None:
            return loss
        return loss + 2 * functional.binary_cross_entropy_with_logits(self.opens(states)[:, 0], (labels % 2).float())


def rows_of(tokens: Tokens, labels: Ints, by_sentence: bool) -> tuple[Ints, Ints, Ints]:
    """Arrange text as rows of word ids, and give the rows, their labels and their lengths.

    SLSTM has a row for each sentence, labelled at its last word. The others have stretches of running text.
    """
    if by_sentence:
        kept = np.flatnonzero(tokens.lengths)
        lengths = np.minimum(tokens.lengths[kept], _MAX_WORDS)
        places = np.minimum(tokens.offsets[kept, None] + np.arange(lengths.max(initial=1)), len(tokens.ids) - 1)
        return (
            tokens.ids[places],
            np.where(np.arange(places.shape[1]) == lengths[:, None] - 1, labels[kept, None], _IGNORED),
            lengths,
        )
    padding = (0, -len(tokens.ids) % _STRETCH)
    ids, topics = np.pad(tokens.ids, padding), np.pad(labels[tokens.owners()], padding, constant_values=_IGNORED)
    return ids.reshape(-1, _STRETCH), topics.reshape(-1, _STRETCH), np.full(len(ids) // _STRETCH, _STRETCH)


def train_network(
    recipe: TopicRecipe, words: int, train: tuple[Tokens, Ints], dev: tuple[Tokens, Ints], work: Path, device: str
) -> tuple[bytes, dict[str, Any]]:
    """Train the network, and give its exported graph and a record of its best step."""
    torch.manual_seed(recipe.seed)
    network, by_sentence = TopicNetwork(words, recipe).to(device), recipe.method == "slstm"
    (*training, lengths), (*held_out, dev_lengths) = rows_of(*train, by_sentence), rows_of(*dev, by_sentence)
    ids, topics, dev_ids, dev_topics = (torch.tensor(rows).to(device) for rows in (*training, *held_out))
    batch = max(1, round(recipe.batch / lengths.mean()))

    def mean_loss(ids: Tensor, topics: Tensor, lengths: Ints, numbers: Ints) -> Tensor:
        """Average the loss over these rows, reading those of similar length together so as to pad little."""
        ordered, total = numbers[np.argsort(lengths[numbers], kind="stable")], torch.zeros((), device=device)
        group_size = _CPU_BATCH if device == "cpu" else 1024
        for group in np.array_split(ordered, max(1, math.ceil(len(ordered) / group_size))):
            if len(group):
                rows, longest = torch.from_numpy(group).to(device), int(lengths[group[-1]])
                total = total + network.loss(ids[rows, :longest], topics[rows, :longest]) * len(group) / len(ordered)
        return total

    def losses(first_step: int) -> Iterator[Tensor]:
        for numbers in epochs(len(ids), batch, recipe.seed, first_step):
            yield recipe.loss_scale * mean_loss(ids, topics, lengths, np.array(numbers))

    @torch.no_grad()
    def on_dev() -> dict[str, float]:
        return {"loss": round(mean_loss(dev_ids, dev_topics, dev_lengths, np.arange(len(dev_ids))).item(), 5)}

    steps = min(recipe.most_steps, recipe.epochs * math.ceil(len(ids) / batch))
    if 0 < recipe.decay < 1:
        steps = min(steps, math.ceil(math.log(_FINAL_RATE, recipe.decay)))
    optimizer = torch.optim.SGD(network.parameters(), recipe.rate, _MOMENTUM, weight_decay=recipe.l2)
    plan = Plan(
        steps,
        math.ceil(steps / _CHECKS),
        recipe.seed,
        optimizer,
        lambda step: recipe.rate * recipe.decay**step,
        losses,
        on_dev,
        clip=recipe.loss_scale,
    )
    best = fit(network, plan, work)
    sample = {"words": torch.zeros(2, 5, dtype=torch.int64)}
    graph = export(network.cpu(), sample, "posteriors", {0: "rows", 1: "words"})
    return in_eight_bits(graph) if recipe.eight_bits else graph, best
