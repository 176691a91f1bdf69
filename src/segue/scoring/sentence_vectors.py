"""Featurizers that give each sentence a vector, for TextTiling, DP and plots."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from segue.errors import InputError
from segue.evidence import Passage
from segue.models.neural import fast_for
from segue.scoring.terms import passage_terms
from segue.support.arrays import Floats
from segue.support.files import shorten

Embed = Callable[[list[str]], Any]
_COLUMNS = 2048


def word_counts(passage: Passage) -> Floats:
    """Count the stems of each sentence.

    There are at most 2,048 columns. Rarer stems share them, with alternating signs so that collisions cancel out.
    """
    tokens = passage_terms(passage)
    ranks = np.argsort(np.argsort(-np.bincount(tokens.ids), kind="stable"))[tokens.ids]
    counts = np.zeros((len(tokens), min(_COLUMNS, int(ranks.max(initial=0)) + 1)), np.float32)
    np.add.at(counts, (tokens.owners(), ranks % _COLUMNS), 1 - 2 * (ranks // _COLUMNS % 2))
    return counts


def static_vectors(passage: Passage) -> Floats:
    """Sum each sentence's static embeddings from `fast`.

    The document's mean is subtracted, since what all its sentences share says nothing about where topics change.
    """
    table = fast_for(passage.lang).table
    sums = table.sums(table.tokenize(passage.sentences))
    vectors: Floats = sums / np.sqrt(np.einsum("ij,ij->i", sums, sums) + 1)[:, None]
    centred: Floats = vectors - vectors.sum(axis=0) / (len(vectors) + 2)
    return centred


@dataclass(frozen=True)
class UserEmbedding:
    """Calls a user's function from a list of sentences to their vectors, and checks what it returns."""

    embed: Embed

    def __call__(self, passage: Passage) -> Floats:
        size, found = len(passage.sentences), self.embed(list(passage.sentences))
        try:
            vectors = np.asarray(found, np.float64)
        except (TypeError, ValueError):
            vectors = np.zeros(0)
        if vectors.ndim != 2 or len(vectors) != size or not vectors.size or not np.isfinite(vectors).all():
            raise InputError(
                f"the embedding gave {shorten(found)} for {size} sentences; it must give a row of finite numbers for "
                "each, all of one length"
            )
        return vectors
