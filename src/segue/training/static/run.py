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
from segue.models.embeddings import StaticEmbeddings, unit
from segue.models.encoder import WIDTH
from segue.models.neural import NeuralFolder, bundled, find_model, write_model
from segue.scoring.neural.features import CONTEXT_SIGNALS, SIGNALS
from segue.segmenter import load
from segue.training.clusters import cluster
from segue.training.data import Data, sampled
from segue.training.export import from_onnx, to_onnx
from segue.training.loop import Plan, fit
from segue.training.recipe import Recipe
from segue.training.static.batches import Batch, BatchSampler, TrainingSource
from segue.training.static.checking import calibrate, on_dev
from segue.training.static.contexts import CachedEncoder
from segue.training.static.distil import distil
from segue.training.static.examples import Example
from segue.training.static.levels import guessed_tops, known_tops
from segue.training.static.network import TOPICS, Network
from segue.training.workspace import workspace

logger = logging.getLogger(__name__)
_SAMPLE = 100_000  # sentences of each language, and of speech, that give the token frequencies
_CLUSTERED = 4000  # documents of each source, whose segments give the topics
_WARM_UP = 0.04  # of the steps; the rate then falls in a straight line to nothing
_Corpora = Sequence[Sequence[LabelledDocument]]


def run(data: Data, output: Path, base: NeuralFolder | None, device: str = "cpu") -> None:
    """`base` is the model to start from, if any."""
    recipe = data.recipe if base is None else replace(data.recipe, window=base.window)
    if base is not None and base.encoder:
        recipe = replace(recipe, encoder=base.encoder)
    torch.manual_seed(recipe.seed)
    adapted = None if base is None else from_onnx(base, recipe.network)
    origin = {"recipe": asdict(recipe), "from": None if base is None else base.id._asdict()}
    adapting = base is not None and len(recipe.sources) == 1  # to a corpus whose own granularity is wanted
    with workspace(output, origin, chain(*data.train, *data.dev)) as work:
        table = _table(work, recipe, data.train) if base is None else base.table
        the = table.tokenizer.vocabulary().get("the")
        if recipe.encoder and the != bundled().table.tokenizer.vocabulary()["the"]:
            raise InputError(f"{recipe.name}: its encoder reads only English; train from 'fast' on English text")
        logger.info(
            "Tokenizing, and embedding sentences that are not in the cache." if recipe.encoder else "Tokenizing."
        )
        train, dev = _materials(recipe, data.train, table, 1), _materials(recipe, data.dev, table, 1 / 5)
        network = adapted or _new_network(recipe, train, table)
        if recipe.encoder:
            network.encoder.widen(table.codes.shape[1] + WIDTH, SIGNALS + CONTEXT_SIGNALS)
        if recipe.network.topics:
            network.topic_centres.copy_(_topic_centres(train, table, recipe.seed))
        torch.set_flush_denormal(True)
        try:
            best = fit(network, _plan(network.to(device), recipe, train, dev, table), work)
        finally:
            torch.set_flush_denormal(False)
        if adapting:
            best["shift"] = calibrate(network, dev, table, recipe.window)
        write_model(work / "model", recipe.name, recipe.window, table, to_onnx(network), origin | best, recipe.encoder)
    if base is not None and adapting:
        report = Report("The held-out documents, which also chose the checkpoint", [d for p in data.dev for d in p])
        report.add_model("before", load(base.path))
        report.add_model("after", load(output))
        logger.info(f"\n{report}\n")
    logger.info(f"Wrote {output}, with the weights of step {best['step']:,}.")


def _plan(
    network: Network,
    recipe: Recipe,
    train: Sequence[TrainingSource],
    dev: Sequence[TrainingSource],
    table: StaticEmbeddings,
) -> Plan:
    schedule, supply, device = recipe.schedule, BatchSampler(train, table, recipe), network.boundary.bias.device
    optimizer = torch.optim.AdamW(
        network.parameters(), betas=(0.9, 0.98), weight_decay=schedule.weight_decay, fused=True
    )

    def rate(step: int) -> float:
        progress = (step + 0.5) / schedule.steps
        return schedule.rate * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))

    def losses(first_step: int) -> Iterator[torch.Tensor]:
        return (network.loss(Batch(*(part.to(device) for part in batch))) for batch in supply.batches(first_step))

    def check() -> dict[str, float]:
        return dict(zip(("loss", "pk"), on_dev(network, materials=dev, table=table, window=recipe.window), strict=True))

    return Plan(schedule.steps, schedule.check_every, recipe.seed, optimizer, rate, losses, check)


def _topic_centres(materials: Sequence[TrainingSource], table: StaticEmbeddings, seed: int) -> torch.Tensor:
    examples = (example for material in materials for example in material.examples[:_CLUSTERED])
    segments = np.vstack([np.add.reduceat(unit(table.sums(e.tokens)), e.segment_edges()[:-1]) for e in examples])
    if len(segments) < 2 * TOPICS:
        raise InputError(f"network.topics needs {2 * TOPICS} segments, and there are {len(segments)}; set it to 0")
    return torch.from_numpy(cluster(segments, TOPICS, seed).centres)


def _new_network(recipe: Recipe, materials: Sequence[TrainingSource], table: StaticEmbeddings) -> Network:
    commonness = np.zeros(len(table.weights))
    for material in materials:
        counts = np.bincount(np.concatenate([e.tokens.ids for e in material.examples]), minlength=len(commonness))
        commonness += material.source.share * counts / max(1, counts.sum())
    torch.manual_seed(recipe.seed)
    network = Network(table.codes.shape[1], torch.from_numpy(commonness), recipe.network)
    network.encoder.share_cues(torch.from_numpy(table.codes).float())
    return network


def _table(work: Path, recipe: Recipe, train: _Corpora) -> StaticEmbeddings:
    if recipe.table.teacher == "fast":
        return bundled().table
    kept = work / "table"
    if not (kept / "config.json").exists():
        logger.info(f"Distilling the token table from {recipe.table.teacher}.")
        groups: dict[str, list[str]] = {}
        for source, corpus in zip(recipe.sources, train, strict=True):
            group = groups.setdefault("speech" if source.speech else source.language, [])
            group += [sentence for document in corpus for sentence in document.sentences]
        samples = {name: group[:: max(1, len(group) // _SAMPLE)] for name, group in groups.items()}
        table = distil(recipe.table, samples, recipe.seed)
        write_model(kept, recipe.name, recipe.window, table, b"", None)
    return find_model(kept).table


def _materials(recipe: Recipe, corpora: _Corpora, table: StaticEmbeddings, part: float) -> list[TrainingSource]:
    """`part` is the share of each source's `most_sentences` to take."""
    encoder = CachedEncoder() if recipe.encoder else None
    named = {source.name: corpus for source, corpus in zip(recipe.sources, corpora, strict=True)}
    materials = []
    for source, corpus in zip(recipe.sources, corpora, strict=True):
        tops = guessed_tops(corpus, named[source.levels_like]) if source.levels_like else [*map(known_tops, corpus)]
        chosen = sampled(corpus, round(part * source.most_sentences), recipe.seed)
        examples = [Example.of(corpus[index], tops[index], table, encoder) for index in chosen]
        materials.append(TrainingSource(source, [corpus[index] for index in chosen], examples))
    return materials
