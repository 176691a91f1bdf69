"""Turns a run's corpora into the sources that its batches are drawn from."""

from collections.abc import Sequence
from dataclasses import replace

from segue.evaluation.labelled import LabelledDocument
from segue.models.embeddings import ContextEncoder, StaticEmbeddings
from segue.training.data import TrainingRun, sampled
from segue.training.network.batches import TrainingSource
from segue.training.network.examples import Example
from segue.training.network.levels import guessed_tops, known_tops
from segue.training.recipe import Source

_DEV_PART = 1 / 5  # of a source's `most_sentences`


def tokenized_sources(
    run: TrainingRun, table: StaticEmbeddings, encoder: ContextEncoder | None = None
) -> tuple[list[TrainingSource], list[TrainingSource]]:
    """Tokenize a sample of each corpus, and give the sources for training and those for the checks on dev."""
    recipe = run.recipe

    def tokenized(
        sources: Sequence[Source], corpora: Sequence[Sequence[LabelledDocument]], part: float
    ) -> list[TrainingSource]:
        named = {source.name: corpus for source, corpus in zip(sources, corpora, strict=True)}
        made = []
        for source, corpus in zip(sources, corpora, strict=True):
            tops = guessed_tops(corpus, named[source.levels_like]) if source.levels_like else [*map(known_tops, corpus)]
            chosen = sampled(corpus, round(part * source.most_sentences), recipe.seed)
            examples = [Example.of(corpus[index], tops[index], table, encoder) for index in chosen]
            made.append(TrainingSource(source, [corpus[index] for index in chosen], examples))
        return made

    dev_sources = [replace(source, levels_like="") for source in recipe.dev_sources or recipe.sources]
    return tokenized(recipe.sources, run.train, 1), tokenized(dev_sources, run.dev, _DEV_PART)
