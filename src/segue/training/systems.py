"""The trainers of every method but `fast`'s. Each learns from one corpus, and tunes its decoder on dev."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from segue.evaluation.labelled import LabelledDocument
from segue.models.folder import write_folder
from segue.scoring.baselines import graphseg
from segue.scoring.baselines.chance import Chance
from segue.scoring.decoding import DecodingMethod
from segue.scoring.loaders import SETTINGS, constants
from segue.scoring.methods import METHODS, ModelRequest, load_method
from segue.scoring.terms import content_words
from segue.training.data import TrainingRun, language_of, sampled
from segue.training.recipe import SystemRecipe
from segue.training.tuning import Dev
from segue.training.workspace import workspace
from segue.training.xing.vectors import read_vectors

_COMMONEST_WORDS = 100_000  # of a file of word vectors, which GraphSeg keeps beside the training words
# From the training documents, the dev set and a folder for checkpoints, to the model's files and its dev scores.
_Fit = Callable[[Sequence[LabelledDocument], Dev, Path], tuple[Mapping[str, Any], Mapping[str, Any]]]


def train_system(
    recipe: SystemRecipe,
    train: Sequence[LabelledDocument],
    held_out: Sequence[LabelledDocument],
    output: Path,
    device: str,
) -> None:
    # Corpora come sorted, so the sample is random. It is the same whatever the recipe's seed.
    sample = [train[row] for row in sampled(train, recipe.most_sentences, 0)]
    TrainingRun(recipe, [sample], [held_out], output, device).start()


def tune_decoder(run: TrainingRun) -> None:
    """Train a method that has only constants to tune."""
    method = load_method(ModelRequest(run.recipe.method, embedding=run.recipe.embedding))
    assert isinstance(method, DecodingMethod)

    def fit(train: Sequence[LabelledDocument], dev: Dev, work: Path) -> tuple[dict[str, Any], dict[str, Any]]:
        settings = {"decoder": constants(dev.tuned(method.decoder, dev.read(method.read)))}
        if METHODS[run.recipe.method].takes_embedding:
            settings["embedding"] = run.recipe.embedding
        return {SETTINGS: settings}, {}

    _fit_and_write(run, fit)


def tune_graphseg(run: TrainingRun) -> None:
    """Tune GraphSeg's constants. If the recipe names word vectors, they are used, and kept in the folder."""
    if not run.recipe.word_vectors:
        tune_decoder(run)
        return
    graphseg.require_libraries()

    def fit(train: Sequence[LabelledDocument], dev: Dev, work: Path) -> tuple[dict[str, Any], dict[str, Any]]:
        words = {word for document in train for sentence in document.sentences for word in content_words(sentence)}
        found = read_vectors(run.recipe.word_vectors, words, _COMMONEST_WORDS)
        files = {graphseg.VOCABULARY: list(found), graphseg.VECTORS: np.array(list(found.values()), np.float16)}
        vectors = graphseg.WordVectors(write_folder(work / "vectors", run.recipe.name, run.recipe.method, files))
        decoder = dev.tuned(graphseg.GraphSeg(), dev.read(partial(graphseg.relatedness, word_vectors=vectors)))
        return files | {SETTINGS: {"decoder": constants(decoder)}}, {}

    _fit_and_write(run, fit)


def count_boundaries(run: TrainingRun) -> None:
    """Train the random baseline, which cuts as often as the training documents do."""
    boundaries = sum(len(document.boundaries) for document in run.train[0])
    gaps = sum(len(document.sentences) - 1 for document in run.train[0])
    settings = {"decoder": constants(Chance(boundaries / max(1, gaps)))}
    _fit_and_write(run, lambda train, dev, work: ({SETTINGS: settings}, {}))


def train_hierarchical(run: TrainingRun) -> None:
    from segue.training.devices import torch_device
    from segue.training.xing import run as hierarchical
    from segue.training.xing.frozen import FAMILIES, member_for

    if run.recipe.encoder in FAMILIES:  # such as "bert", which has a member for each language
        run = replace(
            run, recipe=replace(run.recipe, encoder=member_for(run.recipe.encoder, language_of(run.train[0])))
        )
    device = torch_device(run.device)
    _fit_and_write(run, lambda train, dev, work: hierarchical.run(run.recipe, train, dev, work, device))


def train_topic_model(run: TrainingRun) -> None:
    from segue.training.yu import run as topics

    _fit_and_write(run, lambda train, dev, work: topics.run(run.recipe, train, dev, work, run.device))


def _fit_and_write(run: TrainingRun, fit: _Fit) -> None:
    train, dev = run.train[0], Dev(run.dev[0], run.recipe.measure)
    origin = {"recipe": asdict(run.recipe)}
    with workspace(run.output, origin, [*train, *dev.documents]) as work:
        files, best = fit(train, dev, work)
        write_folder(work / "model", run.recipe.name, run.recipe.method, files, training={**origin, **best})
