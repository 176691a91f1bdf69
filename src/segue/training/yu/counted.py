"""Fits the topic models that need no network, from a matrix of counts with a row for each topic."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from segue.support.arrays import Floats

_SMOOTHING = 0.25  # the share of a topic's language model that is the whole corpus's
_BATCH_CELLS = 50_000  # nonzero counts that are processed at once


def language_models(topic_counts: Floats, smoothing: float = _SMOOTHING) -> Floats:
    """Estimate the smoothed P(stem | topic), with a row for each stem and a column for each topic."""
    own = topic_counts / (topic_counts.sum(axis=1, keepdims=True) + 1e-9)
    whole = (topic_counts.sum(axis=0) + 1e-3) / topic_counts.sum()
    return np.ascontiguousarray(((1 - smoothing) * own + smoothing * whole).T, np.float32)


def plsa(counts: Any, start: Floats, rounds: int) -> Floats:
    """Fit P(stem | story) = Σ P(stem | topic) P(topic | story) by EM, and give each topic's expected counts.

    `counts` is a sparse matrix of stories by stems, and `start` holds the counts of the initial topics.
    """
    rows, columns = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr)), counts.indices
    words, expected = language_models(start, 0.5), start.T
    mixtures = np.full((counts.shape[0], len(start)), 1 / len(start), np.float32)
    parts = [slice(first, first + _BATCH_CELLS) for first in range(0, len(rows), _BATCH_CELLS)]
    for _ in range(rounds):
        fitted = np.concatenate([np.einsum("ij,ij->i", mixtures[rows[part]], words[columns[part]]) for part in parts])
        ratios = csr_array(((counts.data / fitted).astype(np.float32), columns, counts.indptr), counts.shape)
        expected, mixtures = words * (ratios.T @ mixtures) + 1e-9, mixtures * (ratios @ words) + 1e-9
        words, mixtures = expected / expected.sum(axis=0), mixtures / mixtures.sum(axis=1, keepdims=True)
    return np.asarray(expected.T, np.float64)
