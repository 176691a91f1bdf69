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
from segue.methods.table import Table
from segue.models.folder import ModelFolder, find_model, write_model
from segue.segmenter import load
from segue.training.batches import Material, Supply
from segue.training.checking import calibrate, on_dev
from segue.training.data import Data
from segue.training.distil import distil
from segue.training.examples import Example
from segue.training.export import from_onnx, to_onnx
from segue.training.loop import fit, say
from segue.training.network import Network
from segue.training.recipe import Recipe

_SAMPLE = 100_000  # sentences of each language, and of speech, that give the token frequencies
_Corpora = Sequence[Sequence[Labelled]]


def run(data: Data, output: Path, base: ModelFolder | None) -> None:
    """`base` is the model to start from, if any."""
    recipe = data.recipe if base is None else replace(data.recipe, window=base.window)
    torch.manual_seed(recipe.seed)
    adapted = None if base is None else from_onnx(base, recipe.network)
    origin = {"recipe": asdict(recipe), "from": None if base is None else base.id._asdict()}
    work = output.with_name(f"{output.name}.partial")
    _claim(work, origin, [*data.train, *data.dev])
    table = _table(work, recipe, data.train) if base is None else base.table
    say("Tokenizing.")
    train, dev = _materials(recipe, data.train, table), _materials(recipe, data.dev, table)
    network = adapted or _new_network(recipe, train, table)
    torch.set_flush_denormal(True)
    try:
        check = partial(on_dev, materials=dev, table=table, window=recipe.window)
        best = fit(network, Supply(train, table, recipe), recipe, check, work / "checkpoint.pt")
    except KeyboardInterrupt:
        say(f"Stopped. Run the same command to go on from the last checkpoint in {work}.")
        raise
    finally:
        torch.set_flush_denormal(False)
    if base is not None:
        best["shift"] = calibrate(network.eval(), dev, table, recipe.window)
    write_model(work / "model", recipe.name, recipe.window, table, to_onnx(network), origin | best)
    (work / "model").replace(output)
    shutil.rmtree(work)
    if base is not None:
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
    return Network(table.codes.shape[1], torch.from_numpy(commonness), recipe.network)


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
        table = distil(recipe.table.teacher, recipe.table.width, samples, recipe.seed)
        write_model(kept, recipe.name, recipe.window, table, b"", None)
    return find_model(kept).table


def _materials(recipe: Recipe, corpora: _Corpora, table: Table) -> list[Material]:
    return [
        Material(source, corpus, [Example.of(document, table) for document in corpus])
        for source, corpus in zip(recipe.sources, corpora, strict=True)
    ]
