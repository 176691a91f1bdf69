"""Training: the only part of the package that imports torch, and then only once a run begins."""

import logging
import shutil
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from segue.document import Document
from segue.errors import InputError, ModelError, missing_extra
from segue.evaluation.report import Report
from segue.models.neural import NeuralFolder, find_model
from segue.scoring.network.scorer import NeuralScorer
from segue.segmenter import Segmenter, as_segmenter, load
from segue.support.files import AnyPath, as_path
from segue.training.data import TrainingRun, load_data, own_splits
from segue.training.recipe import Recipe, SystemRecipe, TopicRecipe, TuningRecipe
from segue.training.settings import load_recipe

logger = logging.getLogger(__name__)


def train(
    corpus: AnyPath,
    *,
    output: AnyPath,
    recipe: AnyPath | None = None,
    from_model: AnyPath | Segmenter | None = None,
    settings: Mapping[str, Any] | None = None,
    device: str = "cpu",
) -> Path:
    """Train a model, or adapt one to your documents. It needs the `train` extra.

    Progress is logged to the logger `segue` at the level INFO. After an interruption, the same call resumes.

    Args:
        corpus: A labelled corpus, or the folder that holds the corpora which a recipe names.
        output: The model folder to write. It appears only when training is done.
        recipe: The name of a bundled recipe, or the path of a TOML file. The default, "tune", adapts `from_model` to
            `corpus`.
        from_model: The model to start from: "fast" (the default when adapting), "accurate", a model folder, or one of
            these that `segue.load` has loaded.
        settings: Values that overrule the recipe's, such as `{"schedule.steps": 100}`.
        device: The torch device to train on: "cpu", "cuda" or "mps".

    Returns:
        The absolute path of the model folder, for `segue.load`.

    Raises:
        InputError: The corpus is too small or cannot be read, the recipe is not valid, or `output` exists.
        ModelError: `from_model` cannot be loaded.
        SegueError: The `train` extra is not installed.

    Example:
        >>> folder = segue.train("notes/", output="my-model")  # doctest: +SKIP
        >>> segmenter = segue.load(folder)  # doctest: +SKIP
    """
    folder, target = as_path(corpus), as_path(output).absolute()
    chosen = load_recipe("tune" if recipe is None else recipe, settings)
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise InputError(f"{output}: exists already; remove it, or choose another output folder")
    if isinstance(chosen, Recipe):
        _train_neural(folder, target, chosen, from_model or chosen.start or None, device)
    elif from_model is not None:
        raise InputError(f"the recipe {chosen.name!r} starts from nothing; drop --from, or use the recipe 'tune'")
    else:
        _train_system(folder, target, chosen, device)
    return target


def require_training(device: str) -> None:
    if not all(map(find_spec, ("torch", "onnx", "sklearn"))):
        raise missing_extra("Training", "train")
    from segue.training.devices import torch_device

    torch_device(device)


def _neural(name: str) -> Recipe:
    if not isinstance(recipe := load_recipe(name), Recipe):
        raise InputError(f"after is {name!r}, which does not train a model like 'fast'; name a recipe that does")
    return recipe


def _train_neural(folder: Path, target: Path, recipe: Recipe, start: AnyPath | Segmenter | None, device: str) -> None:
    segmenter = None if start is None else as_segmenter(start)
    data = load_data(folder, recipe)
    language = max(data.recipe.sources, key=lambda source: source.share).language
    base = None if segmenter is None else _folder_of(segmenter, language)
    require_training(device)
    if base is not None or not recipe.after:
        TrainingRun(*data, target, device, base).start()
        return
    first = target.with_name(f"{target.name}.first")
    if not first.exists():
        earlier = _neural(recipe.after)
        _train_neural(folder, first, earlier, earlier.start or None, device)
    TrainingRun(*data, target, device, find_model(first)).start()
    shutil.rmtree(first)


def _folder_of(segmenter: Segmenter, language: str) -> NeuralFolder:
    """Find the weights with which a loaded model reads this language."""
    method = segmenter._method_for(Document.from_sentences([], language))
    if not isinstance(method, NeuralScorer):
        raise ModelError(f"{segmenter.name}: cannot be trained further; start from a model like 'fast' or 'accurate'")
    return method.folder


def _train_system(folder: Path, target: Path, recipe: SystemRecipe, device: str) -> None:
    from segue.training.systems import train_system
    from segue.training.tuning import first_of
    from segue.training.yu.streams import joined_streams

    if isinstance(recipe, TopicRecipe) and recipe.sources:
        own, held_out = joined_streams(folder, recipe)
    else:
        own, held_out = own_splits(folder, recipe.seed)
    if not isinstance(recipe, TuningRecipe):
        require_training(device)
    train_system(recipe, own, held_out, target, device)
    # The report takes few documents, since an encoder may read only some tens of sentences a second.
    report = Report("Held-out documents, which also chose the constants", first_of(held_out, 2000))
    report.add_model("fast", load())
    report.add_model(recipe.name, load(target))
    logger.info(f"\n{report}\n\nWrote {target}.")
