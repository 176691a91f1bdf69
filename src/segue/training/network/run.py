"""One training run, from corpora to a model folder. Its unfinished state lives beside the output."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path

import numpy as np
import torch

from segue.errors import InputError
from segue.evaluation.labelled import LabelledDocument
from segue.evaluation.report import Report
from segue.models.bundled import MULTILINGUAL
from segue.models.embeddings import StaticEmbeddings, unit
from segue.models.encoder import Encoder
from segue.models.neural import CONVOLUTIONAL, OWN_ENCODER, NeuralFolder, bundled, find_model, write_model
from segue.models.passages import has_bert_vocabulary
from segue.scoring.network.features import input_widths
from segue.segmenter import load
from segue.training.clusters import cluster
from segue.training.data import TrainingRun
from segue.training.devices import without_denormals
from segue.training.encoder.run import train_encoder
from segue.training.loop import Plan, fit
from segue.training.network.batches import Batch, BatchSampler, TrainingSource
from segue.training.network.checking import calibrate, on_dev
from segue.training.network.contexts import CachedEncoder
from segue.training.network.convolutional import ConvolutionalNetwork
from segue.training.network.distil import distil
from segue.training.network.export import from_onnx, to_onnx
from segue.training.network.network import TOPICS, BoundaryNetwork
from segue.training.network.recurrent import RecurrentNetwork
from segue.training.network.sources import tokenized_sources
from segue.training.network.teachers import Teachers
from segue.training.network.transfer import transferred
from segue.training.recipe import Recipe
from segue.training.workspace import workspace

logger = logging.getLogger(__name__)
_SAMPLE = 100_000  # sentences of each language, and of speech, that give the token frequencies
_CLUSTERED = 4000  # documents of each source, whose segments give the topics
_WARM_UP = 0.04  # of the steps; the rate then falls in a straight line to nothing
_Corpora = Sequence[Sequence[LabelledDocument]]


def train_neural(run: TrainingRun) -> None:
    recipe, base = run.recipe, run.base
    if recipe.fine_tuning.base:
        train_encoder(run)
        return
    if base is not None:
        recipe = replace(recipe, method=base.method, window=base.window, encoder=base.encoder or recipe.encoder)
    origin = {"recipe": asdict(recipe), "from": None if base is None else base.id._asdict()}
    adapting = base is not None and len(recipe.sources) == 1  # to a corpus whose own granularity is wanted
    with workspace(run.output, origin, chain(*run.train, *run.dev)) as work:
        table = _table(work, recipe, run.train) if base is None else base.table
        if recipe.encoder and not has_bert_vocabulary(table):
            raise InputError(f"{recipe.name}: its encoder reads only English; train from 'fast' on English text")
        teachers = Teachers(recipe, table, base)
        logger.info(
            "Tokenizing, and embedding sentences that are not in the cache." if recipe.encoder else "Tokenizing."
        )
        encoder = _encoder(recipe, base)
        train, dev = tokenized_sources(run, table, encoder)
        network = _first_network(recipe, base, train, table).to(run.device)
        sampler = BatchSampler(train, table, recipe, encoder if recipe.encoder == OWN_ENCODER else None)
        with without_denormals():
            best = fit(network, _plan(network, recipe, sampler, dev, table, teachers), work)
        if adapting:
            best["shift"] = calibrate(network, dev, table, recipe.window)
        config = {"window": recipe.window, "training": origin | best}
        kept = base.read(OWN_ENCODER) if base is not None and base.encoder == OWN_ENCODER else recipe.encoder
        write_model(work / "model", recipe.name, recipe.method, table, to_onnx(network), kept, **config)
    if base is not None and adapting:
        report = Report("The held-out documents, which also chose the checkpoint", list(chain(*run.dev)))
        report.add_model("before", load(base.path))
        report.add_model("after", load(run.output))
        logger.info(f"\n{report}\n")
    logger.info(f"Wrote {run.output}, with the weights of step {best['step']:,}.")


def _encoder(recipe: Recipe, base: NeuralFolder | None) -> CachedEncoder | None:
    """Open the encoder of the model that training starts from, or else the one that the recipe adds."""
    if base is not None and (encoder := base.open_encoder()):
        return CachedEncoder(encoder)
    return CachedEncoder(Encoder()) if recipe.encoder else None


def _plan(
    network: BoundaryNetwork,
    recipe: Recipe,
    sampler: BatchSampler,
    dev: Sequence[TrainingSource],
    table: StaticEmbeddings,
    teachers: Teachers,
) -> Plan:
    schedule, device = recipe.schedule, network.boundary.bias.device
    optimizer = torch.optim.AdamW(
        network.parameters(), betas=(0.9, 0.98), weight_decay=schedule.weight_decay, fused=True
    )

    def rate(step: int) -> float:
        progress = (step + 0.5) / schedule.steps
        return schedule.rate * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))

    def losses(first_step: int) -> Iterator[torch.Tensor]:
        for batch in sampler.batches(first_step):
            yield network.loss(Batch(*(part.to(device) for part in teachers.softened(batch))))

    def check() -> dict[str, float]:
        loss, pk = on_dev(network, sources=dev, table=table, window=recipe.window)
        return {"loss": loss, "pk": pk}

    averaged_steps = round(schedule.average * schedule.steps)
    return Plan(
        schedule.steps, schedule.check_every, recipe.seed, optimizer, rate, losses, check, averaged_steps=averaged_steps
    )


def _topic_centres(sources: Sequence[TrainingSource], table: StaticEmbeddings, seed: int) -> torch.Tensor:
    examples = (example for source in sources for example in source.examples[:_CLUSTERED])
    segments = np.vstack([np.add.reduceat(unit(table.sums(e.tokens)), e.segment_edges()[:-1]) for e in examples])
    if len(segments) < 2 * TOPICS:
        raise InputError(f"network.topics needs {2 * TOPICS} segments, and there are {len(segments)}; set it to 0")
    return torch.from_numpy(cluster(segments, TOPICS, seed).centres)


def _first_network(
    recipe: Recipe, base: NeuralFolder | None, sources: Sequence[TrainingSource], table: StaticEmbeddings
) -> BoundaryNetwork:
    """Make the network that training starts from."""
    commonness, static = torch.zeros(len(table.weights), dtype=torch.float64), torch.from_numpy(table.codes)
    for source in sources:
        counts = np.bincount(np.concatenate([e.tokens.ids for e in source.examples]), minlength=len(commonness))
        commonness += torch.from_numpy(source.recipe.share * counts / max(1, counts.sum()))
    torch.manual_seed(recipe.seed)
    network: BoundaryNetwork
    if base is not None:
        network = from_onnx(base, recipe.network, commonness)
    elif recipe.transfer:
        network = transferred(find_model(recipe.transfer), table, commonness, recipe.network)
    elif recipe.method == CONVOLUTIONAL:
        network = ConvolutionalNetwork(static, commonness, recipe.network)
    else:
        network = RecurrentNetwork(static.shape[1], commonness, recipe.network)
        network.encoder.share_cues(static.float())
    if recipe.encoder:
        network.widen(*input_widths(table, recipe.encoder))
    if recipe.network.topics:
        network.topic_centres.copy_(_topic_centres(sources, table, recipe.seed))
    return network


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
        write_model(kept, recipe.name, recipe.method, table, b"", window=recipe.window)
    return find_model(kept).table
