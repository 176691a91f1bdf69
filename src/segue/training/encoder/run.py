"""Fine-tunes a pretrained encoder to find boundaries in short snippets."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from segue.errors import InputError
from segue.models.neural import OWN_ENCODER, NeuralFolder, write_model
from segue.models.own_encoder import TOPIC_WIDTH
from segue.models.snippets import SNIPPET_TOKENS, has_bert_vocabulary
from segue.scoring.network.decision import sigmoid
from segue.scoring.network.features import Layout, input_widths
from segue.scoring.network.scorer import NeuralScorer, logits, run_windows
from segue.training.data import TrainingRun
from segue.training.devices import mixed_precision, without_denormals
from segue.training.encoder.export import quantised, to_onnx
from segue.training.encoder.network import EncoderNetwork
from segue.training.encoder.pretrained import pretrained_weights
from segue.training.encoder.sampling import JudgedSource, SnippetBatch, SnippetSampler
from segue.training.loop import Plan, fit
from segue.training.network import export
from segue.training.network.batches import TrainingSource
from segue.training.network.sources import tokenized_sources
from segue.training.recipe import NO_AUGMENTATION, Recipe
from segue.training.workspace import workspace

logger = logging.getLogger(__name__)
_WARM_UP_STEPS = 150
_HELD = 0.35  # the share of the steps before the rate starts to fall, in a straight line, to nothing
_SHORT_SNIPPET = 126  # tokens
_DEV_BATCHES = 30


def train_encoder(run: TrainingRun) -> None:
    """Write the model that the run starts from, with a fine-tuned encoder which its network is yet to learn to read."""
    recipe, base = run.recipe, run.base
    if base is None or base.encoder or not has_bert_vocabulary(base.table) or base.table.codes.shape[1] != TOPIC_WIDTH:
        raise InputError(
            f"{recipe.name}: fine_tuning adds an encoder to a model that has none, and has the English table of "
            "'fast'; train from 'fast' on English text"
        )
    origin = {"recipe": asdict(recipe), "from": base.id._asdict()}
    with workspace(run.output, origin, chain(*run.train, *run.dev)) as work:
        logger.info("Tokenizing.")
        encoder, best = fine_tune(recipe, base, *tokenized_sources(run, base.table), work, run.device)
        write_with_encoder(work / "model", recipe, base, encoder, origin | best)
    logger.info(f"Wrote {run.output}, with the encoder's weights of step {best['step']:,}.")


def write_with_encoder(
    path: Path, recipe: Recipe, base: NeuralFolder, encoder: EncoderNetwork, training: dict[str, Any]
) -> None:
    network = export.from_onnx(base, recipe.network)
    network.widen(*input_widths(base.table, OWN_ENCODER))
    graphs = export.to_onnx(network), quantised(to_onnx(encoder))
    write_model(path, recipe.name, base.table, *graphs, window=base.window, **base.constants, training=training)


def fine_tune(
    recipe: Recipe,
    teacher: NeuralFolder,
    train: Sequence[TrainingSource],
    dev: Sequence[TrainingSource],
    work: Path,
    device: str,
) -> tuple[EncoderNetwork, dict[str, Any]]:
    """Train the encoder, and give it with the step and the dev loss of its weights."""
    table, schedule = teacher.table, recipe.schedule
    torch.manual_seed(recipe.seed)
    weights = pretrained_weights(recipe.fine_tuning)
    network = EncoderNetwork(weights, recipe.fine_tuning.frozen_layers).to(device)
    logger.info(f"Finding the places that {teacher.name} takes for boundaries.")
    sampler = SnippetSampler(_judged(train, teacher), table, recipe)
    plain = replace(recipe, augmentation=NO_AUGMENTATION, soft_targets=0.0)
    dev_sampler = SnippetSampler(_judged(dev, teacher), table, plain)
    trained = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(trained, betas=(0.9, 0.98), weight_decay=schedule.weight_decay, fused=True)

    def rate(step: int) -> float:
        return schedule.rate * min((step + 1) / _WARM_UP_STEPS, 1, (1 - step / schedule.steps) / (1 - _HELD))

    def losses(first_step: int) -> Iterator[Tensor]:
        side, tuning = recipe.network, recipe.fine_tuning
        task_weights = torch.tensor([1, side.levels, side.paragraphs, side.nearby, side.nearby, tuning.titles])
        for step in count(first_step):
            size = _SHORT_SNIPPET if step < tuning.short * schedule.steps else SNIPPET_TOKENS
            yield _errors(network, sampler.batch(step, size)) @ task_weights.to(device)

    def check() -> dict[str, float]:
        with torch.no_grad():
            errors = torch.stack([_errors(network, dev_sampler.batch(step)) for step in range(_DEV_BATCHES)]).mean(0)
        return {"loss": round(float(errors[0]), 5)}

    plan = Plan(schedule.steps, schedule.check_every, recipe.seed, optimizer, rate, losses, check)
    with without_denormals():
        return network, fit(network, plan, work)


def _judged(sources: Sequence[TrainingSource], teacher: NeuralFolder) -> list[JudgedSource]:
    run = partial(run_windows, NeuralScorer(teacher).run_network, teacher.table, teacher.method)
    judged = []
    for source in sources:
        found = logits(run, ((example.tokens, Layout.of(len(example))) for example in source.examples), teacher.window)
        judged.append(JudgedSource(source, [sigmoid(own[:, 0]) for own in found]))
    return judged


def _errors(network: EncoderNetwork, batch: SnippetBatch) -> Tensor:
    """Give the mean cross-entropy of each task, and then the mean cosine distance from the titles."""
    device = network.words.device
    ids, starts, ends, targets, titles = (part.to(device) for part in batch)
    with mixed_precision(device):
        described = network(ids, starts, ends)
    errors = functional.binary_cross_entropy_with_logits(described.logits.float(), targets, reduction="none")
    distances = 1 - functional.cosine_similarity(described.topics.float(), titles, dim=-1)
    known = torch.cat([targets >= 0, titles.any(dim=-1, keepdim=True)], dim=-1)
    totals = (torch.cat([errors, distances[..., None]], dim=-1) * known).sum(dim=(0, 1))
    return totals / known[..., 0].sum().clamp(min=1)
