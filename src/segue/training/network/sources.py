"""Turns a run's corpora into the sources that its batches are drawn from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from segue.evaluation.labelled import LabelledDocument
from segue.models.embeddings import ContextEncoder, StaticEmbeddings
from segue.training.data import TrainingRun, sampled
from segue.training.network.batches import TrainingSource
from segue.training.network.examples import Example, marks
from segue.training.network.levels import guessed_tops, known_tops, major_changes, without_minor_changes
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
        return [
            tokenized_source(source, corpus, named.get(source.levels_like), table, encoder, part, recipe.seed)
            for source, corpus in zip(sources, corpora, strict=True)
        ]

    dev_sources = [replace(source, levels_like="") for source in recipe.dev_sources or recipe.sources]
    return tokenized(recipe.sources, run.train, 1), tokenized(dev_sources, run.dev, _DEV_PART)


def tokenized_source(
    source: Source,
    corpus: Sequence[LabelledDocument],
    like: Sequence[LabelledDocument] | None,
    table: StaticEmbeddings,
    encoder: ContextEncoder | None,
    part: float,
    seed: int,
) -> TrainingSource:
    """Tokenize a sample of one corpus. `like` is the corpus that its `levels_like` names."""
    guessed = guessed_tops(corpus, like) if like else None
    documents, examples = [], []
    for index in sampled(corpus, round(part * source.most_sentences), seed):
        document, minor_changes = without_minor_changes(corpus[index]) if source.strengths else (corpus[index], [])
        tops = guessed[index] if guessed else major_changes(document) if source.strengths else known_tops(document)
        example = Example.of(document, tops, table, encoder)
        # Every heading of written text is a boundary already, but the makers of a show leave minor changes unmarked.
        if source.strengths or not source.speech:
            example = replace(example, minors=marks(len(example), minor_changes).astype(float))
        documents.append(document)
        examples.append(example)
    return TrainingSource(source, documents, examples)


def token_frequencies(sources: Sequence[TrainingSource], table: StaticEmbeddings) -> torch.Tensor:
    """Tell how often training sees each token, given the sources' shares."""
    frequencies = np.zeros(len(table.weights))
    for source in sources:
        counts = np.bincount(np.concatenate([e.tokens.ids for e in source.examples]), minlength=len(frequencies))
        frequencies += source.recipe.share * counts / max(1, counts.sum())
    return torch.from_numpy(frequencies)
