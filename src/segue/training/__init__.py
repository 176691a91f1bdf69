"""Training: the only part of the package that imports torch, and then only once a run begins."""

import shutil
from importlib.util import find_spec
from pathlib import Path

from segue.errors import InputError, missing_extra
from segue.files import AnyPath, as_path
from segue.models.folder import fast_for, find_model
from segue.training.data import load_data
from segue.training.recipe import load_recipe


def train(
    corpus: AnyPath, *, output: AnyPath, recipe: AnyPath | None = None, from_model: AnyPath | None = None
) -> Path:
    """Train a model, and return its folder. Progress goes to standard error; the same call resumes.

    With no recipe, this adapts `from_model` ("fast" by default) to the labelled documents in `corpus`,
    unless `corpus` holds the bundled model's own corpora, in which case it rebuilds that model.
    """
    folder, target = as_path(corpus), as_path(output).absolute()
    if recipe is None:
        rebuilding = from_model is None and any((folder / s.name).is_dir() for s in load_recipe("fast").sources)
        recipe = "fast" if rebuilding else "tune"
    chosen = load_recipe(recipe)
    from_model = from_model or chosen.start or None
    base = None if from_model is None else find_model(from_model)
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise InputError(f"{output}: exists already; remove it, or choose another output folder")
    data = load_data(folder, chosen)
    if from_model == "fast":
        base = fast_for(max(data.recipe.sources, key=lambda source: source.share).language)
    first = target.with_name(f"{target.name}.first") if chosen.after and base is None else None
    if not all(map(find_spec, ("torch", "onnx"))):
        raise missing_extra("Training", "train")
    from segue.training.run import run

    if first is None:
        run(data, target, base)
    else:
        if not first.exists():
            run(load_data(folder, load_recipe(chosen.after)), first, None)
        run(data, target, find_model(first))
        shutil.rmtree(first)
    return target
