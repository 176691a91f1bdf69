"""Trains a model's encoder and its network together.

The network's loss reaches the encoder through the topic vectors, the features and the logits that the network reads.
"""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from itertools import chain, islice
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from segue.errors import InputError
from segue.models.embeddings import StaticEmbeddings, Tokens, unit
from segue.models.neural import OWN_ENCODER, write_model
from segue.models.own_encoder import FEATURES, TASKS, TOPIC_WIDTH
from segue.models.snippets import SNIPPET_TOKENS, for_encoder, snippet_at
from segue.training.data import TrainingRun
from segue.training.devices import mixed_precision, without_denormals
from segue.training.encoder import export as encoder_export
from segue.training.encoder.network import EncoderNetwork
from segue.training.encoder.pretrained import pretrained_weights
from segue.training.encoder.sampling import NEAR, padded
from segue.training.loop import Plan, fit, keeping_start, warm_up_and_fall
from segue.training.network import export as network_export
from segue.training.network.batches import Batch, BatchSampler, TrainingSource, collate
from segue.training.network.convolutional import ConvolutionalNetwork, is_gap, mean_error
from segue.training.network.examples import Example
from segue.training.network.sources import token_frequencies, tokenized_sources
from segue.training.recipe import NO_AUGMENTATION, Recipe
from segue.training.workspace import workspace

logger = logging.getLogger(__name__)
_DEV_BATCHES = 6
_OWN_TASKS = 0.5  # the weight of the encoder's own tasks, from which it learns where the network is already right


def train_together(run: TrainingRun) -> None:
    recipe, base = run.recipe, run.base
    if base is None or base.encoder != OWN_ENCODER:
        raise InputError(
            f"{recipe.name}: fine_tuning.with_network needs a model with an encoder; train from 'accurate'"
        )
    origin = {"recipe": asdict(recipe), "from": base.id._asdict()}
    with workspace(run.output, origin, chain(*run.train, *run.dev)) as work:
        logger.info("Tokenizing.")
        table = base.table
        train, dev = ([_with_titles(source, table) for source in part] for part in tokenized_sources(run, table))
        torch.manual_seed(recipe.seed)
        encoder = EncoderNetwork(pretrained_weights(recipe.fine_tuning), recipe.fine_tuning.frozen_layers)
        encoder_export.load_trained_layers(encoder, base)
        network = network_export.from_onnx(base, recipe.network, token_frequencies(train, table))
        model = JointModel(encoder, network, table, recipe).to(run.device)
        with without_denormals(), keeping_start(network, recipe.schedule.keep_start):
            best = fit(model, _plan(model, train, dev), work)
        graphs = network_export.to_onnx(network), encoder_export.quantised(encoder_export.to_onnx(encoder))
        write_model(
            work / "model", recipe.name, table, *graphs, window=base.window, **base.constants, training=origin | best
        )
    logger.info(f"Wrote {run.output}, with the weights of step {best['step']:,}.")


class JointModel(nn.Module):
    def __init__(
        self, encoder: EncoderNetwork, network: ConvolutionalNetwork, table: StaticEmbeddings, recipe: Recipe
    ) -> None:
        super().__init__()
        self.encoder, self.network, self.table, self.recipe = encoder, network, table, recipe

    def loss(self, windows: Sequence[Example]) -> Tensor:
        """The `context` of each window's tokens holds its title vectors, as `_with_titles` leaves them."""
        tokens = Tokens.join([window.tokens for window in windows])
        descriptions = self._describe(for_encoder(tokens))
        topics, features, logits = torch.split(descriptions, [TOPIC_WIDTH, FEATURES, len(TASKS)], dim=1)
        batch = self._batch(windows, descriptions)
        # The encoder's columns are the last ones. They are put in again as tensors, so that gradients reach it.
        batch = batch._replace(
            vectors=torch.cat([batch.vectors[:, :-TOPIC_WIDTH], topics], dim=1),
            signals=torch.cat([batch.signals[:, : -FEATURES - len(TASKS)], features, logits / 2 + 1], dim=1),
        )
        titles = torch.as_tensor(tokens.context).to(topics)
        title_error = ((1 - functional.cosine_similarity(topics, titles)) * titles.any(dim=1)).mean()
        own_error = self._own_error(logits, batch)
        return self.network.loss(batch) + _OWN_TASKS * own_error + self.recipe.fine_tuning.titles * title_error

    def _describe(self, tokens: Tokens) -> Tensor:
        """Describe each sentence as `OwnEncoder.embed` does, but from snippets that do not overlap."""
        device, last = self.encoder.words.device, max(0, len(tokens.ids) - SNIPPET_TOKENS)
        snippets = [snippet_at(tokens, first) for first in (*range(0, last, SNIPPET_TOKENS), last)]
        ids, starts, ends, rows = (padded(part, 0).to(device) for part in zip(*snippets, strict=True))
        with mixed_precision(device):
            topics, features, logits = self.encoder(ids, starts, ends)
        parts = [functional.normalize(topics.float(), dim=-1), features.float(), logits.float()]
        found, rows = torch.cat(parts, dim=-1).flatten(0, 1), rows.flatten()
        weights = torch.minimum(starts, ids.shape[1] - starts).flatten()[:, None].float()
        totals = found.new_zeros(len(tokens), found.shape[1]).index_add(0, rows, weights * found)
        return totals / weights.new_zeros(len(tokens), 1).index_add(0, rows, weights)

    def _batch(self, windows: Sequence[Example], descriptions: Tensor) -> Batch:
        contexts = np.split(descriptions.detach().cpu().numpy(), np.cumsum([len(window) for window in windows[:-1]]))
        described = [
            replace(window, tokens=replace(window.tokens, context=context))
            for window, context in zip(windows, contexts, strict=True)
        ]
        return collate(described, self.table).to(descriptions.device)

    def _own_error(self, logits: Tensor, batch: Batch) -> Tensor:
        """Add up the errors of the encoder's `TASKS`."""
        sides = logits.new_tensor([[[1] * NEAR + [0] * (NEAR + 1)], [[0] * (NEAR + 1) + [1] * NEAR]])
        near = functional.conv1d(batch.labels.round()[None, None], sides, padding=NEAR)[0].clamp(max=1)
        recipe, counted = self.recipe.network, is_gap(batch)
        weights = (1.0, recipe.levels, recipe.paragraphs, recipe.nearby, recipe.nearby)
        tasks = zip(weights, logits.T, (batch.labels, batch.tops, batch.opens, *near), strict=True)
        errors = [weight * mean_error(own[:, None], truth[:, None], counted) for weight, own, truth in tasks]
        return torch.stack(errors).sum()


def _with_titles(source: TrainingSource, table: StaticEmbeddings) -> TrainingSource:
    """Give each sentence the static vector of its segment's title as its context, or zeros if there is no title.

    A context follows its sentence through every augmentation, so the titles do too.
    """
    examples = []
    for document, example in zip(source.documents, source.examples, strict=True):
        titles = document.titles or [""] * (len(document.boundaries) + 1)
        vectors = unit(table.sums(table.tokenize(titles))).astype(np.float16)
        examples.append(replace(example, tokens=replace(example.tokens, context=vectors[example.labels.cumsum()])))
    return replace(source, examples=examples)


def _plan(model: JointModel, train: Sequence[TrainingSource], dev: Sequence[TrainingSource]) -> Plan:
    recipe, schedule = model.recipe, model.recipe.schedule
    sampler = BatchSampler(train, model.table, recipe)
    dev_sampler = BatchSampler(dev, model.table, replace(recipe, augmentation=NO_AUGMENTATION))
    encoder_weights = [parameter for parameter in model.encoder.parameters() if parameter.requires_grad]
    groups: list[dict[str, Any]] = [
        {"params": list(model.network.parameters())},
        {"params": encoder_weights, "rate_factor": recipe.fine_tuning.rate_factor},
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=schedule.weight_decay, fused=True)

    def losses(first_step: int) -> Iterator[Tensor]:
        return map(model.loss, sampler.windows(first_step))

    def check() -> dict[str, float]:
        with torch.no_grad():
            found = [float(model.loss(windows)) for windows in islice(dev_sampler.windows(0), _DEV_BATCHES)]
        return {"loss": round(float(np.mean(found)), 5)}

    rate = warm_up_and_fall(schedule.rate, schedule.steps)
    averaged_steps = round(schedule.average * schedule.steps)
    return Plan(
        schedule.steps, schedule.check_every, recipe.seed, optimizer, rate, losses, check, averaged_steps=averaged_steps
    )
