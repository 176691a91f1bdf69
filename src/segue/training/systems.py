"""Trains any method but `fast`'s on one corpus: its reader if it has one to train, and its decoder's constants."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from segue.evaluation.labelled import LabelledDocument
from segue.models.folder import write_folder
from segue.scoring.baselines.chance import Chance
from segue.scoring.methods import OVER_VECTORS, SETTINGS, by_name, constants
from segue.training.data import language_of, sampled
from segue.training.recipe import HierarchyRecipe, SystemRecipe, TopicRecipe, TuningRecipe
from segue.training.tuning import Dev
from segue.training.workspace import workspace


def _settled(recipe: SystemRecipe, train: Sequence[LabelledDocument]) -> SystemRecipe:
    """With a family of encoders, such as "bert", replaced by its member for the corpus's language."""
    if not isinstance(recipe, HierarchyRecipe):
        return recipe
    from segue.training.hierarchical.frozen import FAMILIES, member_for

    if recipe.encoder not in FAMILIES:
        return recipe
    return replace(recipe, encoder=member_for(recipe.encoder, language_of(train)))


def train_system(
    recipe: SystemRecipe,
    train: Sequence[LabelledDocument],
    held_out: Sequence[LabelledDocument],
    output: Path,
    device: str,
) -> None:
    # Not the first documents, since corpora come sorted; and the same ones whatever the recipe's seed.
    train, dev = [train[row] for row in sampled(train, recipe.most_sentences, 0)], Dev(held_out, recipe.measure)
    recipe = _settled(recipe, train)
    origin = {"recipe": asdict(recipe)}
    with workspace(output, origin, [*train, *dev.documents]) as work:
        if isinstance(recipe, HierarchyRecipe):
            from segue.training.devices import torch_device
            from segue.training.hierarchical import run as xing

            files, best = xing.run(recipe, train, dev, work, torch_device(device))
        elif isinstance(recipe, TopicRecipe):
            from segue.training.topics import run as yu

            files, best = yu.run(recipe, train, dev, work, device)
        else:
            files, best = {SETTINGS: _tuned(recipe, train, dev)}, {}
        write_folder(work / "model", recipe.name, recipe.method, files, training=origin | best)


def _tuned(recipe: TuningRecipe, train: Sequence[LabelledDocument], dev: Dev) -> dict[str, Any]:
    if recipe.method == "random":
        rate = sum(len(d.boundaries) for d in train) / max(1, sum(len(d.sentences) - 1 for d in train))
        return {"decoder": constants(Chance(rate))}
    method = by_name(recipe.method, recipe.embedding)
    embedding = {"embedding": recipe.embedding} if recipe.method in OVER_VECTORS else {}
    return {"decoder": constants(dev.tuned(method.decoder, dev.read(method.read))), **embedding}
