"""Turns the training stories into stem ids, and gives each story a topic by clustering."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from segue.errors import InputError
from segue.evaluation.labelled import LabelledDocument
from segue.models.embeddings import Tokens
from segue.scoring.terms import content_words, numbered, stems, terms
from segue.support.arrays import Floats, Ints
from segue.training.clusters import cluster, membership, nearest
from segue.training.network.examples import marks
from segue.training.recipe import TopicRecipe

_NAME_WORDS = 4


def _labels(topics: Ints, story: Ints) -> Ints:
    """Give each sentence its training label: twice its topic, plus 1 if it opens its story."""
    labels: Ints = 2 * topics + np.diff(story, prepend=-1)
    return labels


class Stories:
    """Learns the vocabulary and the topics from `train`."""

    def __init__(self, train: Sequence[LabelledDocument], recipe: TopicRecipe) -> None:
        word_counts = Counter(word for d in train for sentence in d.sentences for word in content_words(sentence))
        uses, self._spelling = Counter[str](), dict[str, str]()
        commonest = [word for word, _ in word_counts.most_common()]
        for word, stem in zip(commonest, stems(commonest), strict=True):
            uses[stem] += word_counts[word]
            self._spelling.setdefault(stem, word)
        self.vocabulary = [stem for stem, count in uses.most_common(recipe.vocabulary) if count > 2]
        self.tokens, story, self.counts = self._counted(train)
        usable = int((np.diff(self.counts.indptr) > 0).sum())
        if usable < 2 * recipe.topics:
            raise InputError(
                f"{usable:,} stories are too few for {recipe.topics} topics; give at least twice as many stories as "
                f"topics, or fewer topics, as in  --set topics={max(2, usable // 10)}"
            )
        self._idf = np.log((usable + 1) / np.bincount(self.counts.indices, minlength=len(self.vocabulary)))
        self.clusters = cluster(self._tf_idf(self.counts), recipe.topics, recipe.seed)
        topics = self.clusters.labels[story]  # of each sentence
        self.labels = _labels(topics, story)
        self.topic_counts: Floats = (membership(self.clusters.labels, recipe.topics) @ self.counts).toarray()
        within = np.concatenate([np.arange(len(document.sentences)) > 0 for document in train])
        self.transitions = np.zeros((recipe.topics, recipe.topics))
        np.add.at(self.transitions, (topics[:-1][within[1:]], topics[within]), 1)

    def _counted(self, documents: Sequence[LabelledDocument]) -> tuple[Tokens, Ints, Any]:
        """Give the sentences' stem ids, the story of each sentence, and a sparse count of the stems of each story."""
        numbers = {stem: index for index, stem in enumerate(self.vocabulary)}
        tokens = numbered([terms(sentence) for document in documents for sentence in document.sentences], numbers)
        story = np.cumsum(np.concatenate([marks(len(d.sentences), [0, *d.boundaries]) for d in documents])) - 1
        cells = np.ones(len(tokens.ids)), (story[tokens.owners()], tokens.ids)
        return tokens, story, csr_array(cells, (story[-1] + 1, len(numbers)))

    def _tf_idf(self, counts: Any) -> Any:
        return csr_array(counts.log1p() * self._idf)

    def label(self, documents: Sequence[LabelledDocument]) -> tuple[Tokens, Ints]:
        """Give the stem ids and labels of other documents' sentences. Each story takes the nearest topic."""
        tokens, story, counts = self._counted(documents)
        return tokens, _labels(nearest(self._tf_idf(counts), self.clusters.centres)[story], story)

    def names(self, topic_counts: Floats) -> list[str]:
        """Name each topic by the words that add most to its divergence from the whole corpus."""
        own = topic_counts / (topic_counts.sum(axis=1, keepdims=True) + 1e-9)
        weights = own * np.log((own + 1e-12) * topic_counts.sum() / (topic_counts.sum(axis=0) + 1e-9))
        best = np.argsort(-weights, axis=1, kind="stable")[:, :_NAME_WORDS]
        return [", ".join(self._spelling[self.vocabulary[index]] for index in row) for row in best]
