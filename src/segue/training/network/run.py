"""One training run, from corpora to a model folder. Its unfinished state lives beside the output."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path

import torch

from segue.evaluation.labelled import LabelledDocument
from segue.evaluation.report import Report
from segue.models.bundled import MULTILINGUAL
from segue.models.constants import DecisionConstants
from segue.models.embeddings import StaticEmbeddings
from segue.models.neural import OWN_ENCODER, NeuralFolder, bundled, find_model, write_model
from segue.segmenter import load
from segue.training.data import TrainingRun
from segue.training.devices import without_denormals
from segue.training.loop import Plan, fit, keeping_start, warm_up_and_fall
from segue.training.network.batches import BatchSampler, TrainingSource
from segue.training.network.checking import calibrate, on_dev
from segue.training.network.contexts import CachedEncoder
from segue.training.network.convolutional import ConvolutionalNetwork
from segue.training.network.distil import distil
from segue.training.network.export import from_onnx, to_onnx
from segue.training.network.sources import token_frequencies, tokenized_sources
from segue.training.network.teachers import Teachers
from segue.training.network.transfer import transferred
from segue.training.recipe import Recipe
from segue.training.workspace import workspace

logger = logging.getLogger(__name__)
_SAMPLE = 100_000  # sentences of each language, and of speech, that give the token frequencies
_Corpora = Sequence[Sequence[LabelledDocument]]


def train_network(run: TrainingRun) -> None:
    recipe, base = run.recipe, run.base
    if base is not None:
        recipe = replace(recipe, window=base.window)
    origin = {"recipe": asdict(recipe), "from": None if base is None else base.id._asdict()}
    adapting = base is not None and len(recipe.sources) == 1  # to a corpus whose own granularity is wanted
    tuned = base or bundled()  # the model whose constants this one takes
    with workspace(run.output, origin, chain(*run.train, *run.dev)) as work:
        table = _table(work, recipe, run.train) if base is None else base.table
        teachers = Teachers(recipe, table, base)
        encoder = None if base is None else base.open_encoder()
        logger.info("Tokenizing, and encoding the sentences that are not in the cache." if encoder else "Tokenizing.")
        cached = CachedEncoder(encoder) if encoder else None
        train, dev = tokenized_sources(run, table, cached)
        network = _first_network(recipe, base, train, table).to(run.device)
        sampler = BatchSampler(train, table, recipe, cached)
        with without_denormals(), keeping_start(network, recipe.schedule.keep_start):
            best = fit(network, _plan(network, recipe, sampler, dev, table, teachers, tuned.decision), work)
        if adapting:
            best["shift"] = calibrate(network, dev, table, recipe.window, tuned.decision)
        config = {"window": recipe.window, **tuned.constants, "training": origin | best}
        kept = None if base is None else base.read(OWN_ENCODER) if base.encoder == OWN_ENCODER else base.encoder
        write_model(work / "model", recipe.name, table, to_onnx(network), kept, **config)
    if base is not None and adapting:
        report = Report("The held-out documents, which also chose the checkpoint", list(chain(*run.dev)))
        report.add_model("before", load(base.path))
        report.add_model("after", load(run.output))
        logger.info(f"\n{report}\n")
    logger.info(f"Wrote {run.output}, with the weights of step {best['step']:,}.")


def _plan(
    network: ConvolutionalNetwork,
    recipe: Recipe,
    sampler: BatchSampler,
    dev: Sequence[TrainingSource],
    table: StaticEmbeddings,
    teachers: Teachers,
    constants: DecisionConstants,
) -> Plan:
    schedule, device = recipe.schedule, network.boundary.bias.device
    optimizer = torch.optim.AdamW(
        network.parameters(), betas=(0.9, 0.98), weight_decay=schedule.weight_decay, fused=True
    )

    def losses(first_step: int) -> Iterator[torch.Tensor]:
        for batch in sampler.batches(first_step):
            yield network.loss(teachers.softened(batch).to(device))

    def check() -> dict[str, float]:
        loss, pk = on_dev(network, sources=dev, table=table, window=recipe.window, constants=constants)
        return {"loss": loss, "pk": pk}

    rate = warm_up_and_fall(schedule.rate, schedule.steps)
    averaged_steps = round(schedule.average * schedule.steps)
    return Plan(
        schedule.steps, schedule.check_every, recipe.seed, optimizer, rate, losses, check, averaged_steps=averaged_steps
    )


def _first_network(
    recipe: Recipe, base: NeuralFolder | None, sources: Sequence[TrainingSource], table: StaticEmbeddings
) -> ConvolutionalNetwork:
    """Make the network that training starts from."""
    commonness = token_frequencies(sources, table)
    torch.manual_seed(recipe.seed)
    if base is not None:
        return from_onnx(base, recipe.network, commonness)
    if recipe.transfer:
        return transferred(find_model(recipe.transfer), table, commonness, recipe.network)
    return ConvolutionalNetwork(torch.from_numpy(table.codes), commonness, recipe.network)


def _table(work: Path, recipe: Recipe, train: _Corpora) -> StaticEmbeddings:
    if recipe.table.teacher in ("fast", MULTILINGUAL):
        return bundled(recipe.table.teacher).table
    kept = work / "table"
    if not (kept / "config.json").exists():
        logger.info(f"Distilling the token table from {recipe.table.teacher}.")
        groups: dict[str, list[str]] = {}
        for source, corpus in zip(recipe.sources, train, strict=True):
            group = groups.setdefault("speech" if source.speech else source.language, [])
            group += [sentence for document in corpus for sentence in document.sentences]
        samples = {name: group[:: max(1, len(group) // _SAMPLE)] for name, group in groups.items()}
        table = distil(recipe.table, samples, recipe.seed)
        write_model(kept, recipe.name, table, b"", window=recipe.window)
    return find_model(kept).table
