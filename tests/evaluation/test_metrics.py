import random
from itertools import accumulate, pairwise, permutations

import numpy as np
import pytest
import segeval

from segue.evaluation.metrics import near_pairs, scores, tally


def tally_of(true, predicted):
    """From segment lengths, with ten words in a sentence."""
    edges = [list(accumulate(lengths))[:-1] for lengths in (true, predicted)]
    return tally(*edges, 10 * np.arange(sum(true) + 1))


@pytest.mark.parametrize(
    ("true", "predicted", "errors", "probes"),
    [([5, 5, 5], [4, 6, 5], 2, 13), ([7, 7], [5, 9], 4, 10), ([2, 2, 2, 2], [4, 4], 4, 6), ([3, 3, 4], [10], 4, 8)],
)
def test_worked_cases(true, predicted, errors, probes):
    counts = tally_of(true, predicted)
    assert (counts.pk_errors, counts.probes) == (errors, probes)


def test_agrees_with_segeval():
    rng = random.Random(0)
    for _ in range(200):
        size = rng.randint(13, 80)
        true, predicted = (
            [b - a for a, b in pairwise([0, *sorted(rng.sample(range(1, size), rng.randint(0, 8))), size])]
            for _ in "ab"
        )
        ours = scores(np.array(tally_of(true, predicted)))
        assert ours["pk"] == pytest.approx(100 * float(segeval.pk(predicted, true)))
        assert ours["window_diff"] == pytest.approx(100 * float(segeval.window_diff(predicted, true)))


def test_near_matches_are_one_to_one_and_as_many_as_can_be():
    rng, words = random.Random(0), 25 * np.arange(20)
    for _ in range(200):
        true, predicted = (sorted(rng.sample(range(1, 19), 4)) for _ in "ab")
        most = max(sum(abs(a - b) <= 2 for a, b in zip(true, order, strict=True)) for order in permutations(predicted))
        assert len(near_pairs(true, predicted, words)) == most


def test_f1_and_count_ratio():
    found = scores(np.array(tally_of([10, 10, 20], [10, 15, 6, 9])))
    assert (found["f1"], found["f1_50"], found["count_ratio"]) == (40, 80, 4 / 3)
