"""Runs the topic models, each of which gives every sentence a distribution over topics."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from segue.evidence import Passage
from segue.models.embeddings import Tokens
from segue.models.folder import ModelFolder
from segue.scoring.terms import numbered, terms
from segue.scoring.yu.hmm import opening_prior, topic_prior
from segue.support.arrays import Floats, Ints

NETWORKS = ("slstm", "wlstm", "dnn")
KINDS = (*NETWORKS, "unigram", "plsa")
VOCABULARY, NETWORK, WORDS, TRANSITIONS = "vocabulary.json", "network.onnx", "topic_words.npy", "transitions.npy"
_STRETCH, _BEFORE, _AFTER = 256, 96, 32  # words of running text in a row, and of context round them
_BATCH_SENTENCES, _BATCH_STRETCHES = 256, 16
_FOLDING_ROUNDS = 25  # of EM, to fit one sentence's mixture

Network = Callable[[Ints], Floats]  # from rows × words to rows × words × topics


def by_sentence(network: Network, tokens: Tokens, posteriors: Floats) -> None:
    """Fill in SLSTM's posteriors: its output at each sentence's last word.

    The network reads forwards, so padding after that word changes nothing.
    """
    order = np.argsort(tokens.lengths, kind="stable")
    order = order[tokens.lengths[order] > 0]
    step = max(16, min(_BATCH_SENTENCES, len(order) // 8))
    for first in range(0, len(order), step):
        rows = order[first : first + step]
        posteriors[rows] = network(tokens.take(rows).padded())[np.arange(len(rows)), tokens.lengths[rows] - 1]


def by_word(network: Network, tokens: Tokens, posteriors: Floats) -> None:
    """Fill in the posteriors of WLSTM or DNN, which read running text: the mean over each sentence's words."""
    owners, size = tokens.owners(), len(tokens.ids)
    posteriors[tokens.lengths > 0] = 0
    width = min(size, _BEFORE + _STRETCH + _AFTER)
    for first in range(0, size, _STRETCH * _BATCH_STRETCHES):
        words = np.arange(first, min(size, first + _STRETCH * _BATCH_STRETCHES))
        lows, row = np.clip(words[::_STRETCH] - _BEFORE, 0, size - width), (words - first) // _STRETCH
        found = network(tokens.ids[lows[:, None] + np.arange(width)])[row, words - lows[row]]
        rows, starts = np.unique(owners[words], return_index=True)
        posteriors[rows] += np.add.reduceat(found, starts) / tokens.lengths[rows, None]


def by_unigrams(words: Floats, tokens: Tokens, posteriors: Floats) -> None:
    """Update the priors in `posteriors` by Bayes' rule over each topic's language model. `words[w, t]` is P(w | t)."""
    for row in np.flatnonzero(tokens.lengths).tolist():
        logs = np.log(posteriors[row]) + np.log(words[tokens.span(row, row + 1).ids]).sum(axis=0, dtype=np.float64)
        posteriors[row] = np.exp(logs - np.logaddexp.reduce(logs))


def by_folding_in(words: Floats, tokens: Tokens, posteriors: Floats) -> None:
    """Fit each sentence's PLSA mixture by EM, in place, with the topics held fixed."""
    for row in np.flatnonzero(tokens.lengths).tolist():
        chances, mixture = words[tokens.span(row, row + 1).ids].astype(np.float64), posteriors[row]
        for _ in range(_FOLDING_ROUNDS):
            mixture *= (1 / (chances @ mixture)) @ chances / len(chances)


@dataclass(frozen=True)
class TopicFeaturizer:
    """Runs the topic model of a model folder over a passage."""

    folder: ModelFolder
    kind: str
    openings: bool = False  # whether to give the network's last column, the chance of opening a story

    def __reduce__(self) -> tuple[Any, ...]:
        return TopicFeaturizer, (self.folder, self.kind, self.openings)

    @cached_property
    def _loaded(self) -> tuple[dict[str, int], Floats, Any]:
        """Load the vocabulary, the prior over topics, and the network or the table of word probabilities."""
        folder = self.folder
        vocabulary = {term: index for index, term in enumerate(folder.json(VOCABULARY))}
        model = folder.session(NETWORK) if self.kind in NETWORKS else folder.array(WORDS)
        transitions = folder.array(TRANSITIONS)
        prior = topic_prior(transitions)
        if self.openings:
            prior = np.hstack([prior, opening_prior(transitions)])
        return vocabulary, prior, model

    def __call__(self, passage: Passage) -> Floats:
        """Give each sentence's distribution over topics. A sentence with no known word gets the prior."""
        vocabulary, prior, model = self._loaded
        tokens = numbered([terms(sentence) for sentence in passage.sentences], vocabulary)
        posteriors = np.tile(prior, (len(tokens), 1))
        if self.kind in NETWORKS:
            fill = by_sentence if self.kind == "slstm" else by_word
            fill(lambda ids: model.run(None, {"words": ids})[0][..., : len(prior)], tokens, posteriors)
        elif self.kind == "plsa":
            by_folding_in(model, tokens, posteriors)
        else:
            by_unigrams(model, tokens, posteriors)
        return posteriors
