"""Makes streams like news bulletins, by joining segments of unrelated documents."""

import random
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise
from pathlib import Path

from segue.evaluation.labelled import LabelledDocument
from segue.training.data import read_sources, sampled
from segue.training.recipe import TopicRecipe
from segue.training.tuning import DEV_SENTENCES

_SHORTEST, _LONGEST = 3, 16  # sentences in a story. A longer segment gives only its start.
_STORIES = 20  # in a stream


def joined_streams(corpora: Path, recipe: TopicRecipe) -> tuple[list[LabelledDocument], list[LabelledDocument]]:
    """Give the training streams and the held-out ones, in which each source has its share of the sentences."""
    shares = [source.share / sum(other.share for other in recipe.sources) for source in recipe.sources]

    def streams(split: str, sentences: int) -> list[LabelledDocument]:
        rng, chosen = random.Random(recipe.seed), list[LabelledDocument]()
        for share, documents in zip(shares, read_sources(corpora, recipe.name, recipe.sources, split), strict=True):
            stories = [story for document in documents for story in _stories_of(document)]
            chosen += [stories[index] for index in sampled(stories, round(share * sentences), recipe.seed)]
        rng.shuffle(chosen)
        return [_joined(chosen[first : first + _STORIES]) for first in range(0, len(chosen), _STORIES)]

    real = list(chain.from_iterable(read_sources(corpora, recipe.name, recipe.dev_sources, "dev")))
    return streams("train", recipe.most_sentences), real or streams("dev", DEV_SENTENCES)


def _stories_of(document: LabelledDocument) -> Iterator[LabelledDocument]:
    for start, end in pairwise([0, *document.boundaries, len(document.sentences)]):
        if end - start >= _SHORTEST:
            yield LabelledDocument(document.id, document.sentences[start : min(end, start + _LONGEST)], [])


def _joined(stories: Sequence[LabelledDocument]) -> LabelledDocument:
    ends = list(accumulate(len(story.sentences) for story in stories))
    return LabelledDocument(stories[0].id, list(chain.from_iterable(story.sentences for story in stories)), ends[:-1])
