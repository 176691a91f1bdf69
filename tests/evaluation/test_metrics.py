import random
from itertools import accumulate, pairwise, permutations

import numpy as np
import pytest
import segeval

import segue
from segue import boundary_f1, boundary_similarity, pk, window_diff
from segue.evaluation.metrics import near_pairs, scores, tally


def tally_of(true, predicted):
    """Count the errors between two lists of segment lengths, with ten words in each sentence."""
    boundaries = [list(accumulate(lengths))[:-1] for lengths in (true, predicted)]
    return tally(*boundaries, 10 * np.arange(sum(true) + 1))


def random_pairs(count):
    """Give pairs of true and predicted segment lengths, dense enough to have many near misses."""
    generator = random.Random(0)

    def lengths(size, fewest):
        cuts = sorted(generator.sample(range(1, size), generator.randint(fewest, 10)))
        return [end - start for start, end in pairwise([0, *cuts, size])]

    sizes = [generator.randint(13, 60) for _ in range(count)]
    return [(lengths(size, 1), lengths(size, 0)) for size in sizes]


@pytest.mark.parametrize(
    ("true", "predicted", "errors", "probes"),
    [([5, 5, 5], [4, 6, 5], 2, 13), ([7, 7], [5, 9], 4, 10), ([2, 2, 2, 2], [4, 4], 4, 6), ([3, 3, 4], [10], 4, 8)],
)
def test_worked_cases(true, predicted, errors, probes):
    counts = tally_of(true, predicted)
    assert (counts.pk_errors, counts.probes) == (errors, probes)


@pytest.mark.parametrize("k", [None, 1, 3, 10])
def test_pk_and_window_diff_agree_with_segeval(k):
    for true, predicted in random_pairs(150):
        for ours, theirs in ((pk, segeval.pk), (window_diff, segeval.window_diff)):
            expected = 100 * float(theirs(predicted, true, window_size=k))
            assert ours(true, predicted, labels="lengths", k=k) == pytest.approx(expected)


def test_boundary_similarity_agrees_with_segeval():
    for true, predicted in random_pairs(400):
        expected = 100 * float(segeval.boundary_similarity(predicted, true))
        assert boundary_similarity(true, predicted, labels="lengths") == pytest.approx(expected)
    assert boundary_similarity([], [], size=5) == 100


@pytest.mark.parametrize("k", ["document", "corpus", 4])
def test_both_averages_of_a_corpus_agree_with_segeval(k):
    pairs = random_pairs(40)
    corpus = [(["A sentence."] * sum(true), true) for true, _ in pairs]
    of_corpus = segeval.compute_window_size({str(index): true for index, (true, _) in enumerate(pairs)})
    window = {"document": None, "corpus": of_corpus}.get(k, k)
    parts = {
        "pk": [segeval.pk(b, a, window_size=window, return_parts=True) for a, b in pairs],
        "window_diff": [segeval.window_diff(b, a, window_size=window, return_parts=True)[:2] for a, b in pairs],
        "boundary_similarity": [segeval.boundary_similarity(b, a, return_parts=True)[:2] for a, b in pairs],
    }
    pooled, averaged = (
        segue.evaluate([predicted for _, predicted in pairs], corpus, labels="lengths", k=k, average=average).scores
        for average in ("pooled", "documents")
    )
    for metric, fractions in parts.items():
        numerators, denominators = np.array(fractions, float).T
        assert pooled[metric] == pytest.approx(100 * numerators.sum() / denominators.sum())
        assert averaged[metric] == pytest.approx(100 * (numerators / denominators).mean())


def test_a_document_too_short_for_a_probe_does_not_improve_the_average():
    corpus = [(["A."] * 14, [7]), (["A."] * 2, [1])]
    assert segue.evaluate([[5], []], corpus, average="documents").scores["pk"] == 40


def test_near_matches_are_one_to_one_and_as_many_as_can_be():
    generator, words = random.Random(0), 25 * np.arange(20)
    for _ in range(200):
        true, predicted = (sorted(generator.sample(range(1, 19), 4)) for _ in range(2))
        most = max(sum(abs(a - b) <= 2 for a, b in zip(true, order, strict=True)) for order in permutations(predicted))
        assert len(near_pairs(true, predicted, words)) == most


def test_f1_and_count_ratio():
    found = scores(np.array(tally_of([10, 10, 20], [10, 15, 6, 9])))
    assert (found["f1"], found["f1_50"], found["count_ratio"]) == (40, 80, 4 / 3)
    assert [boundary_f1([10, 20], [10, 25, 31], size=40, tolerance=sentences) for sentences in (0, 5)] == [40, 80]


@pytest.mark.parametrize(
    ("true", "predicted", "options"),
    [
        ([3], (2,), {"size": 6}),
        (np.array([3, 3]), [2, 4], {"labels": "lengths"}),
        ([1, 0, 0, 1, 0, 0], [0, 0, 1, 0, 0, 0], {"labels": "starts"}),
        ([0.0, 0.0, 1.0, 0.0, 0.0, 1.0], np.arange(6) == 1, {"labels": "ends"}),
        ("00100", "01000", {"labels": "starts", "size": 6}),
        ("00100", "01000", {"labels": "ends", "size": 6}),
    ],
)
def test_every_form_of_labels_gives_the_same_score(true, predicted, options):
    assert pk(true, predicted, **options) == 50


def test_segmentations_are_labels(talk):
    coarse = talk.recut(count=2)
    assert pk(talk, coarse) == pk(talk.boundaries, coarse.boundaries, size=len(talk.document)) > 0


@pytest.mark.parametrize(
    ("true", "predicted", "options", "message"),
    [
        ([3], [2], {}, "size="),
        ([0, 0, 1, 0], [2], {"size": 4}, "labels=starts or labels=ends"),
        ([3, 3], [2], {"size": 6}, "labels=lengths"),
        ([3, 3], [2, 3], {"labels": "lengths"}, "add up to the document's 6"),
        ("0010", "001", {"labels": "ends"}, "true has 4 values and predicted has 3"),
        ([0, 1.7, 0], [0, 1, 0], {"labels": "ends"}, "a probability for each"),
        ([3], [2], {"size": 6, "k": 6}, "k=6 needs more than 6"),
        ([3], [2], {"size": 6, "labels": "masses"}, "use one of"),
        ([10**12], [10**12], {"labels": "lengths"}, "over the limit"),
    ],
)
def test_labels_that_do_not_fit_are_refused(true, predicted, options, message):
    with pytest.raises(segue.SegueError, match=message):
        pk(true, predicted, **options)
