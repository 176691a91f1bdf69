"""Which documents a run trains on, and which it holds out."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from segue.errors import InputError
from segue.evaluation.corpora import read_corpus, split_files
from segue.evaluation.labelled import LabelledDocument
from segue.models.neural import NeuralFolder
from segue.scoring.methods import METHODS
from segue.training.recipe import Recipe, Source

_FEWEST_DOCUMENTS, _FEWEST_BOUNDARIES = 3, 10
_FEWEST_STEPS = 20


class Data(NamedTuple):
    """`train` has a list of documents for each of the recipe's sources, and `dev` for each of its dev sources."""

    recipe: Recipe
    train: Sequence[Sequence[LabelledDocument]]
    dev: Sequence[Sequence[LabelledDocument]]


@dataclass(frozen=True)
class TrainingRun:
    """What a method's trainer is given. It writes a model folder at `output`."""

    recipe: Any  # of the class that the method's row names
    train: Sequence[Sequence[LabelledDocument]]  # a list of documents for each corpus
    dev: Sequence[Sequence[LabelledDocument]]
    output: Path
    device: str = "cpu"
    base: NeuralFolder | None = None  # the model to start from

    def start(self) -> None:
        """Call the trainer of the recipe's method."""
        resolve_name(METHODS[self.recipe.method].trainer)(self)


def _has_splits(folder: Path) -> bool:
    return {"train", "dev"} <= split_files(folder).keys()


def read_sources(corpora: Path, recipe: str, sources: Sequence[Source], split: str) -> list[list[LabelledDocument]]:
    """Read one split of each of the corpora that a recipe names."""
    for source in sources:
        if split not in split_files(corpora / source.name):
            raise InputError(
                f"{corpora / source.name}: has no {split}.jsonl, which the recipe {recipe!r} needs; "
                "give the folder that holds its corpora, or use the recipe 'tune' for your own"
            )
    return [read_corpus(corpora / source.name, split) for source in sources]


def load_data(corpus: Path, recipe: Recipe) -> Data:
    """Read a recipe's corpora. The recipe comes back with its sources, and with fewer steps if the data is small."""
    if recipe.sources:
        # The dev splits are small, so a missing one is noticed before the long read.
        dev = read_sources(corpus, recipe.name, recipe.dev_sources or recipe.sources, "dev")
        train = read_sources(corpus, recipe.name, recipe.sources, "train")
    else:
        own, held_out = own_splits(corpus, recipe.seed)
        speech = 2 * sum(bool(document.times or document.speakers) for document in own) > len(own)
        recipe = replace(recipe, sources=(Source(corpus.name, 1.0, language_of(own), speech),))
        train, dev = [own], [held_out]
    schedule, sentences = recipe.schedule, sum(len(document.sentences) for part in train for document in part)
    steps = min(schedule.steps, max(_FEWEST_STEPS, schedule.most_epochs * sentences // schedule.batch))
    return Data(replace(recipe, schedule=replace(schedule, steps=steps)), train, dev)


def language_of(documents: Sequence[LabelledDocument]) -> str:
    return Counter(document.document().lang for document in documents[:200]).most_common(1)[0][0]


def sampled(documents: Sequence[LabelledDocument], most_sentences: int, seed: int) -> list[int]:
    """Draw documents at random until they hold so many sentences, and give their indices."""
    order, chosen, size = list(range(len(documents))), [], 0
    random.Random(seed).shuffle(order)
    for index in order:
        chosen.append(index)
        if (size := size + len(documents[index].sentences)) >= most_sentences:
            break
    return sorted(chosen)


def own_splits(corpus: Path, seed: int) -> tuple[list[LabelledDocument], list[LabelledDocument]]:
    """Read the corpus's own train and dev splits, or else hold out a fifth of it. The test split is never read."""
    if _has_splits(corpus):
        train, dev = read_corpus(corpus, "train"), read_corpus(corpus, "dev")
    else:
        documents = read_corpus(corpus, "train")
        random.Random(seed).shuffle(documents)
        held = max(1, len(documents) // 5)
        train, dev = documents[held:], documents[:held]
    boundaries = sum(len(document.boundaries) for document in train + dev)
    if len(train + dev) < _FEWEST_DOCUMENTS or boundaries < _FEWEST_BOUNDARIES:
        raise InputError(
            f"{corpus}: is too little to train on (documents: {len(train + dev)}, boundaries: {boundaries}); give a "
            f"folder with at least {_FEWEST_DOCUMENTS} and {_FEWEST_BOUNDARIES}, and ten times that to see a gain"
        )
    if all(len(document.sentences) < 2 for document in dev):
        raise InputError(f"{corpus}: its held-out documents have one sentence each; give longer ones")
    return train, dev
