"""Each search and each sum against brute force."""

from itertools import combinations, pairwise, product
from math import lgamma

import numpy as np
import pytest

from segue.models.embeddings import Tokens
from segue.scoring.baselines import partition
from segue.scoring.baselines.bayesseg import estimate_prior, likelihood_band
from segue.scoring.baselines.dp import similarity_band
from segue.scoring.yu.hmm import OpeningHMM, TopicHMM, forward_backward, viterbi

SEEDS = range(5)


def all_cuts(size):
    return [cuts for count in range(size) for cuts in combinations(range(1, size), count)]


def worth(band, cuts, penalty):
    return sum(band[b - 1, b - a - 1] - penalty for a, b in pairwise([0, *cuts, len(band)]))


@pytest.mark.parametrize("seed", SEEDS)
def test_viterbi_and_forward_backward(seed):
    rng = np.random.default_rng(seed)
    start, moves, emissions = rng.normal(size=3), rng.normal(size=(3, 3)), 2 * rng.normal(size=(6, 3))
    paths = np.array(list(product(range(3), repeat=6)))
    logs = start[paths[:, 0]] + moves[paths[:, :-1], paths[:, 1:]].sum(1) + emissions[range(6), paths].sum(1)
    chances = np.exp(logs) / np.exp(logs).sum()
    states, changes = forward_backward(start, moves, emissions)
    assert viterbi(start, moves, emissions).tolist() == paths[logs.argmax()].tolist()
    np.testing.assert_allclose(changes[1:], chances @ (np.diff(paths) != 0))
    np.testing.assert_allclose(states, np.tensordot(chances, np.eye(3)[paths], 1))


def test_only_opening_states_part_two_stories_on_one_topic():
    transitions, posteriors = np.array([[50.0, 10], [10, 50]]), np.array([[0.99, 0.01]] * 8 + [[0.01, 0.99]] * 4)
    opens = np.where(np.isin(np.arange(12), [0, 4, 8]), 0.99, 0.02)[:, None]
    assert TopicHMM(transitions).decide(posteriors, None).cuts.tolist() == [8]
    decision = OpeningHMM(transitions).decide(np.hstack([posteriors, opens]), None)
    assert decision.cuts.tolist() == np.flatnonzero(decision.strengths > 0.5)[1:].tolist() == [4, 8]
    np.testing.assert_allclose(decision.topics.sum(axis=1), 1)


@pytest.mark.parametrize("seed", SEEDS)
def test_partitions(seed):
    band, options = np.random.default_rng(seed).normal(size=(7, 7)), all_cuts(7)
    values = np.array([worth(band, cuts, 0.3) for cuts in options])
    assert tuple(partition.best_partition(band, 0.3)) == options[values.argmax()]
    for count in range(1, 8):
        best = max((cuts for cuts in options if len(cuts) == count - 1), key=lambda cuts: worth(band, cuts, 0))
        assert tuple(partition.best_partition(band, 0.3, count)) == best
    expected = np.exp(values) @ [[row in cuts for row in range(1, 7)] for cuts in options] / np.exp(values).sum()
    np.testing.assert_allclose(partition.cut_probabilities(band, 0.3)[1:], expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_dirichlet_multinomial(seed):
    rng = np.random.default_rng(seed)
    rows = [[5], *(rng.integers(6, size=rng.integers(5)).tolist() for _ in range(7))]
    band = likelihood_band(Tokens.from_rows(rows), 0.4, 8)
    for first, end in combinations(range(9), 2):
        counts = np.bincount(np.array([word for row in rows[first:end] for word in row], int), minlength=6)
        expected = lgamma(2.4) - lgamma(2.4 + counts.sum()) + sum(lgamma(0.4 + n) - lgamma(0.4) for n in counts)
        assert band[end - 1, end - first - 1] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("prior", [0.05, 1.0])
def test_the_prior_is_estimated(prior):
    rng = np.random.default_rng(0)
    rows = [rng.choice(40, 100, p=rng.dirichlet([prior] * 40)).tolist() for _ in range(60)]
    assert estimate_prior(Tokens.from_rows(rows), np.arange(1, 60)) == pytest.approx(prior, rel=0.3)


def test_summed_similarities():
    rows = np.random.default_rng(0).normal(size=(600, 3))
    band = similarity_band(lambda a, b: rows[a] @ rows[b].T, 600, 20, 0.7)
    for first, end in [(0, 1), (0, 20), (500, 519), (511, 513), (590, 600)]:
        expected = (rows[first:end] @ rows[first:end].T).sum() / (end - first) ** 0.7
        assert band[end - 1, end - first - 1] == pytest.approx(expected)
