"""One training run, from corpora to a model folder. Its unfinished state lives beside the output."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np
import torch

from segue.errors import InputError
from segue.evaluation.corpora import Labelled, read_corpus
from segue.files import encode, write_text
from segue.methods.table import Table
from segue.models.folder import find_model, write_model
from segue.training.batches import Material, Supply
from segue.training.checking import on_dev
from segue.training.distil import distil
from segue.training.examples import Example
from segue.training.export import to_onnx
from segue.training.loop import fit, say
from segue.training.network import Network
from segue.training.recipe import Recipe

_SAMPLE = 100_000  # sentences of each language, and of speech, that give the token frequencies
_Corpora = Sequence[Sequence[Labelled]]


def run(corpora: Path, output: Path, recipe: Recipe) -> None:
    say("Reading the corpora.")
    train, dev = (
        [read_corpus(corpora / source.name, split) for source in recipe.sources] for split in ("train", "dev")
    )
    work = output.with_name(f"{output.name}.partial")
    _claim(work, recipe, [*train, *dev])
    table = _table(work, recipe, train)
    say("Tokenizing.")
    train_materials, dev_materials = _materials(recipe, train, table), _materials(recipe, dev, table)

    commonness = np.zeros(len(table.weights))
    for material in train_materials:
        counts = np.bincount(np.concatenate([e.tokens.ids for e in material.examples]), minlength=len(commonness))
        commonness += material.source.share * counts / max(1, counts.sum())
    torch.manual_seed(recipe.seed)
    torch.set_flush_denormal(True)
    network = Network(table.codes.shape[1], torch.from_numpy(commonness), recipe.network)
    check = partial(on_dev, materials=dev_materials, table=table, window=recipe.window)
    try:
        best = fit(network, Supply(train_materials, table, recipe), recipe, check, work / "checkpoint.pt")
    except KeyboardInterrupt:
        say(f"Stopped. Run the same command to go on from the last checkpoint in {work}.")
        raise
    finally:
        torch.set_flush_denormal(False)
    finished = work / "model"
    write_model(finished, recipe.name, recipe.window, table, to_onnx(network), {"recipe": asdict(recipe)} | best)
    finished.replace(output)
    shutil.rmtree(work)
    say(f"Wrote {output}: the weights of step {best['step']:,}, dev Pk {best['dev_pk']:.1f}.")


def _claim(work: Path, recipe: Recipe, corpora: _Corpora) -> None:
    """Start a work folder, or make sure that the one there belongs to this run."""
    digest = hashlib.sha256()
    for document in (document for corpus in corpora for document in corpus):
        digest.update(encode("\n".join([*document.sentences, str(document.boundaries)])))
    identity = json.dumps({"recipe": asdict(recipe), "corpora": digest.hexdigest()}, indent=2)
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
