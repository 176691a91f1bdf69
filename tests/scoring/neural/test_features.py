import numpy as np
import pytest

import segue
from segue.models.neural import bundled
from segue.scoring.neural import features
from segue.scoring.neural.scorer import windows


@pytest.fixture(scope="module")
def tokens(article):
    return bundled().table.tokenize([*segue.parse(article).sentences, "", "?"])


def test_sentence_sums(tokens):
    table = bundled().table
    expected = [table.token_vectors(tokens.span(i, i + 1).ids).sum(axis=0) for i in range(len(tokens))]
    np.testing.assert_allclose(table.sums(tokens), expected, atol=1e-5)


def test_cosines_across_each_gap(tokens):
    vectors = bundled().table.sums(tokens)
    found = features._similarities(vectors)
    for row, (before, after) in enumerate(zip(features._BEFORE[:, 0], features._AFTER[:, 0], strict=True)):
        for gap in range(len(tokens)):
            a, b = vectors[max(0, gap - before) : gap].sum(axis=0), vectors[gap : gap + after].sum(axis=0)
            cosine = a @ b / np.sqrt((a @ a + 0.02) * (b @ b + 0.02))
            assert found[len(features._BEFORE) + row, gap] == pytest.approx(4 * cosine - 2, abs=1e-3)


def test_word_overlap_is_found_only_within_reach():
    table = bundled().table
    found = features._repetitions(table.tokenize(["puffin", "granite", "mercury", "puffin"]), table.weights)
    shared = found[:3] > found[0, 0] + 0.01  # windows of one, two and three sentences
    assert shared.tolist() == [[False] * 4, [False, False, True, False], [False, True, True, True]]


def test_inputs_are_finite_for_empty_sentences():
    table = bundled().table
    inputs = features.window_inputs(table, table.tokenize(["", ""]), features.Layout.of(2), (True, True))
    assert inputs.signals.shape == (2, features.SIGNALS)
    assert np.isfinite(inputs.signals).all()


@pytest.mark.parametrize("size", [1, 63, 64, 65, 113, 1000])
def test_windows_keep_each_sentence_once_and_with_context(size):
    kept = [(rows, i) for rows, part in windows(size, 64) for i in range(size)[rows][part]]
    assert [i for _, i in kept] == list(range(size))
    assert all(rows.start <= max(0, i - 8) and rows.stop > min(size - 1, i + 8) for rows, i in kept)
