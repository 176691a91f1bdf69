"""Finds topics by clustering stories by their cosine similarity."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from segue.support.arrays import Floats, Ints

_ROUNDS, _SVD_DIMENSIONS = 30, 100


class Clusters(NamedTuple):
    """Each story's cluster, and each cluster's centre."""

    labels: Ints
    centres: Floats  # each has length one


def cluster(stories: Any, count: int, seed: int) -> Clusters:
    """Run spherical k-means over the rows of a dense or sparse matrix.

    Sparse rows hardly move from a random start, so it starts from ordinary k-means on their truncated SVD.
    """
    rows = start = normalize(stories)
    if issparse(rows):
        left, strengths, _ = randomized_svd(rows, min(_SVD_DIMENSIONS, *rows.shape), random_state=seed)
        start = normalize(left * strengths)
    labels = KMeans(count, n_init=1, max_iter=_ROUNDS, random_state=seed).fit_predict(start)
    for _ in range(_ROUNDS):
        sums = membership(labels, count) @ rows
        centres = normalize(sums.toarray() if issparse(sums) else sums)
        labels, before = nearest(rows, centres), labels
        if np.array_equal(labels, before):
            break
    return Clusters(labels, centres)


def nearest(stories: Any, centres: Floats) -> Ints:
    """Give the index of the centre that is most similar to each story."""
    labels: Ints = (stories @ centres.T).argmax(axis=1)
    return labels


def membership(labels: Ints, count: int) -> Any:
    """Make a sparse matrix that, multiplied by a matrix, sums its rows by their labels."""
    return csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))), (count, len(labels)))
