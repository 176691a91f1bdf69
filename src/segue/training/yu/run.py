"""Trains a topic model, and gives the files of its folder."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from segue.evaluation.labelled import LabelledDocument
from segue.models.folder import write_folder
from segue.scoring.loaders import OVER_VECTORS, SETTINGS, constants, topic_decoder
from segue.scoring.yu import topics
from segue.training.recipe import TopicRecipe
from segue.training.tuning import Dev
from segue.training.yu.counted import language_models, plsa
from segue.training.yu.stories import Stories

logger = logging.getLogger(__name__)


def run(
    recipe: TopicRecipe, train: Sequence[LabelledDocument], dev: Dev, work: Path, device: str
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Train the model and tune its decoders, and give its files and a record of its best step."""
    logger.info(f"Clustering the stories into {recipe.topics} topics.")
    stories, best = Stories(train, recipe), dict[str, Any]()
    files: dict[str, Any] = {topics.VOCABULARY: stories.vocabulary, topics.TRANSITIONS: stories.transitions}
    counts = stories.topic_counts
    if recipe.method in topics.NETWORKS:
        from segue.training.yu.networks import train_network

        labelled = (stories.tokens, stories.labels), stories.label(dev.documents)
        files[topics.NETWORK], best = train_network(recipe, len(stories.vocabulary), *labelled, work, device)
    else:
        counts = plsa(stories.counts, counts, recipe.epochs) if recipe.method == "plsa" else counts
        files[topics.WORDS] = language_models(counts)
    logger.info("Tuning the decoders on dev.")
    folder = write_folder(work / "model", recipe.name, recipe.method, files)
    featurizer = topics.TopicFeaturizer(folder, recipe.method, recipe.openings)
    posteriors = dev.read(featurizer)
    tuned = {"decoder": constants(dev.tuned(topic_decoder(featurizer, stories.transitions), posteriors))}
    for name, decoder in OVER_VECTORS.items():
        tuned[name] = constants(dev.tuned(decoder, [rows[:, : recipe.topics] for rows in posteriors]))
    return files | {SETTINGS: {"topics": stories.names(counts), **tuned}}, best
