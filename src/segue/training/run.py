"""One training run, from corpora to a model folder. Its unfinished state lives beside the output."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from segue.errors import InputError
from segue.evaluation.corpora import Labelled
from segue.evaluation.report import Report
from segue.files import encode, write_text
from segue.methods.encoder import WIDTH
from segue.methods.features import CONTEXT_SIGNALS, SIGNALS
from segue.methods.table import Table
from segue.models.folder import ModelFolder, bundled, find_model, write_model
from segue.segmenter import load
from segue.training.batches import Material, Supply
from segue.training.checking import calibrate, on_dev
from segue.training.contexts import CachedEncoder
from segue.training.data import Data, sampled
from segue.training.distil import distil
from segue.training.examples import Example
from segue.training.export import from_onnx, to_onnx
from segue.training.levels import guessed_tops, known_tops
from segue.training.loop import fit, say
from segue.training.network import Network
from segue.training.recipe import Recipe

_SAMPLE = 100_000  # sentences of each language, and of speech, that give the token frequencies
_Corpora = Sequence[Sequence[Labelled]]


def run(data: Data, output: Path, base: ModelFolder | None) -> None:
    """`base` is the model to start from, if any."""
    recipe = data.recipe if base is None else replace(data.recipe, window=base.window)
    if base is not None and base.encoder:
        recipe = replace(recipe, encoder=base.encoder)
    torch.manual_seed(recipe.seed)
    adapted = None if base is None else from_onnx(base, recipe.network)
    origin = {"recipe": asdict(recipe), "from": None if base is None else base.id._asdict()}
    adapting = base is not None and len(recipe.sources) == 1  # to a corpus whose own granularity is wanted
    work = output.with_name(f"{output.name}.partial")
    _claim(work, origin, [*data.train, *data.dev])
    table = _table(work, recipe, data.train) if base is None else base.table
    if recipe.encoder and table.tokenizer.vocabulary().get("the") != bundled().table.tokenizer.vocabulary()["the"]:
        raise InputError(f"{recipe.name}: its encoder reads only English; train from 'fast' on English text")
    say("Tokenizing, and embedding sentences that are not in the cache." if recipe.encoder else "Tokenizing.")
    train, dev = _materials(recipe, data.train, table, 1), _materials(recipe, data.dev, table, 1 / 5)
    network = adapted or _new_network(recipe, train, table)
    if recipe.encoder:
        network.encoder.widen(table.codes.shape[1] + WIDTH, SIGNALS + CONTEXT_SIGNALS)
    torch.set_flush_denormal(True)
    try:
        check = partial(on_dev, materials=dev, table=table, window=recipe.window)
        best = fit(network, Supply(train, table, recipe), recipe, check, work / "checkpoint.pt")
    except KeyboardInterrupt:
        say(f"Stopped. Run the same command to go on from the last checkpoint in {work}.")
        raise
    finally:
        torch.set_flush_denormal(False)
    if adapting:
        best["shift"] = calibrate(network.eval(), dev, table, recipe.window)
    write_model(work / "model", recipe.name, recipe.window, table, to_onnx(network), origin | best, recipe.encoder)
    (work / "model").replace(output)
    shutil.rmtree(work)
    if base is not None and adapting:
        report = Report("The held-out documents, which also chose the checkpoint", [d for p in data.dev for d in p])
        report.add_model("before", load(base.path))
        report.add_model("after", load(output))
        say(f"\n{report}\n")
    say(f"Wrote {output}, with the weights of step {best['step']:,}.")


def _new_network(recipe: Recipe, materials: Sequence[Material], table: Table) -> Network:
    commonness = np.zeros(len(table.weights))
    for material in materials:
        counts = np.bincount(np.concatenate([e.tokens.ids for e in material.examples]), minlength=len(commonness))
        commonness += material.source.share * counts / max(1, counts.sum())
    torch.manual_seed(recipe.seed)
    network = Network(table.codes.shape[1], torch.from_numpy(commonness), recipe.network)
    network.encoder.share_cues(torch.from_numpy(table.codes).float())
    return network


def _claim(work: Path, origin: dict[str, Any], corpora: _Corpora) -> None:
    """Start a work folder, or make sure that the one there belongs to this run."""
    digest = hashlib.sha256()
    for document in (document for corpus in corpora for document in corpus):
        digest.update(encode("\n".join([*document.sentences, str(document.boundaries)])))
    identity = json.dumps(origin | {"corpora": digest.hexdigest()}, indent=2)
    record = work / "run.json"
    if not work.exists():
        try:
            work.mkdir(parents=True)
        except OSError as error:
            raise InputError(f"{work}: cannot be made ({error.strerror}); choose another output folder") from None
        write_text(record, identity)
    elif not record.is_file() or record.read_text("utf-8") != identity:
        raise InputError(f"{work}: is from another recipe or other corpora; delete it, or choose another output")


def _table(work: Path, recipe: Recipe, train: _Corpora) -> Table:
    kept = work / "table"
    if not (kept / "config.json").exists():
        say(f"Distilling the token table from {recipe.table.teacher}.")
        groups: dict[str, list[str]] = {}
        for source, corpus in zip(recipe.sources, train, strict=True):
            group = groups.setdefault("speech" if source.speech else source.language, [])
            group += [sentence for document in corpus for sentence in document.sentences]
        samples = {name: group[:: max(1, len(group) // _SAMPLE)] for name, group in groups.items()}
        table = distil(recipe.table, samples, recipe.seed)
        write_model(kept, recipe.name, recipe.window, table, b"", None)
    return find_model(kept).table


def _materials(recipe: Recipe, corpora: _Corpora, table: Table, part: float) -> list[Material]:
    """`part` is the share of each source's `most_sentences` to take."""
    encoder = CachedEncoder() if recipe.encoder else None
    named = {source.name: corpus for source, corpus in zip(recipe.sources, corpora, strict=True)}
    materials = []
    for source, corpus in zip(recipe.sources, corpora, strict=True):
        tops = guessed_tops(corpus, named[source.levels_like]) if source.levels_like else [*map(known_tops, corpus)]
        chosen = sampled(corpus, round(part * source.most_sentences), recipe.seed)
        examples = [Example.of(corpus[index], tops[index], table, encoder) for index in chosen]
        materials.append(Material(source, [corpus[index] for index in chosen], examples))
    return materials
