"""Training: the only part of the package that imports torch, and then only once a run begins."""

from importlib.util import find_spec
from pathlib import Path

from segue.errors import InputError, missing_extra
from segue.evaluation.corpora import split_files
from segue.files import AnyPath, as_path
from segue.training.recipe import load_recipe


def train(corpus: AnyPath, *, output: AnyPath, recipe: AnyPath = "fast") -> Path:
    """Train by a recipe on the corpora that it names inside `corpus`, and return the new model folder.

    Progress goes to standard error. After an interruption, the same call resumes.
    """
    chosen, folder, target = load_recipe(recipe), as_path(corpus), as_path(output).absolute()
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise InputError(f"{output}: exists already; remove it, or choose another output folder")
    if not chosen.sources:
        raise InputError(f"{recipe}: names no corpus; add a [[sources]] table with a name and a share")
    for source in chosen.sources:
        if not {"train", "dev"} <= split_files(folder / source.name).keys():
            raise InputError(
                f"{folder / source.name}: has no train.jsonl and dev.jsonl, which the recipe {chosen.name!r} needs; "
                "give the folder that holds its corpora, or a recipe that names yours"
            )
    if not all(map(find_spec, ("torch", "onnx"))):
        raise missing_extra("Training", "train")
    from segue.training.run import run

    run(folder, target, chosen)
    return target
