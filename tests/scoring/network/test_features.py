import numpy as np
import pytest

import segue
from segue.models.embeddings import unit
from segue.models.neural import bundled
from segue.scoring.network import cohesion, features
from segue.scoring.network.scorer import windows


def one_window(size):
    return cohesion.WindowRows.of(np.array([size]))


@pytest.fixture(scope="module")
def tokens(article):
    return bundled().table.tokenize([*segue.parse(article).sentences, "", "?"])


def test_sentence_sums(tokens):
    table = bundled().table
    expected = [table.token_vectors(tokens.span(i, i + 1).ids).sum(axis=0) for i in range(len(tokens))]
    np.testing.assert_allclose(table.sums(tokens), expected, atol=1e-5)


def test_cosines_across_each_gap(tokens):
    vectors = bundled().table.sums(tokens)
    found = cohesion.similarities(vectors, one_window(len(vectors)), np.float64)
    for row, (before, after) in enumerate(zip(cohesion._BEFORE[:, 0], cohesion._AFTER[:, 0], strict=True)):
        for gap in range(len(tokens)):
            a, b = vectors[max(0, gap - before) : gap].sum(axis=0), vectors[gap : gap + after].sum(axis=0)
            cosine = a @ b / np.sqrt((a @ a + 0.02) * (b @ b + 0.02))
            assert found[len(cohesion._BEFORE) + row, gap] == pytest.approx(4 * cosine - 2, abs=1e-3)


def test_word_overlap_is_found_only_within_reach():
    table = bundled().table
    found = cohesion.repetitions(
        table.tokenize(["puffin", "granite", "mercury", "puffin"]), table.weights, one_window(4)
    )
    shared = found[:3] > found[0, 0] + 0.01  # windows of one, two and three sentences
    assert shared.tolist() == [[False] * 4, [False, False, True, False], [False, True, True, True]]


def test_rounded_sums_are_near_the_exact_ones_and_cannot_overflow(tokens):
    table = bundled().table
    exact, rounded = table.sums(tokens)[:-2], table.rounded_sums(tokens)[:-2]
    assert (np.einsum("ij,ij->i", unit(exact), unit(rounded)) > 0.99).all()
    repeated = table.tokenize(["puffin " * 140])
    assert unit(table.rounded_sums(repeated)) @ unit(table.sums(repeated)).T > 0.99


def test_a_window_has_the_same_inputs_whatever_lies_beside_it(tokens):
    rng, batch = np.random.default_rng(0), []
    for number in range(12):
        first, end = sorted(rng.choice(len(tokens), 2, replace=False))
        size = end - first
        layout = features.Layout(rng.random(size) < number % 3 / 2, rng.integers(0, 1 + number % 4, size))
        batch.append(features.Window(tokens.span(first, end), layout, (number % 2 == 0, number % 5 == 0)))
    together = features.network_inputs(bundled().table, batch, precise=False)
    apart = [features.network_inputs(bundled().table, [window], precise=False) for window in batch]
    for name in ("vectors", "cues", "signals"):
        np.testing.assert_array_equal(getattr(together, name), np.concatenate([getattr(one, name) for one in apart]))


@pytest.mark.parametrize("precise", [False, True])
def test_inputs_are_finite_for_empty_sentences(precise):
    table = bundled().table
    inputs = features.network_inputs(
        table, [features.Window(table.tokenize(["", ""]), features.Layout.of(2), (True, True))], precise
    )
    assert inputs.signals.shape == (2, features.SIGNALS)
    assert np.isfinite(inputs.signals).all()


@pytest.mark.parametrize("size", [1, 63, 64, 65, 113, 1000])
def test_windows_keep_each_sentence_once_and_with_context(size):
    kept = [(rows, i) for rows, part in windows(size, 64) for i in range(size)[rows][part]]
    assert [i for _, i in kept] == list(range(size))
    assert all(rows.start <= max(0, i - 8) and rows.stop > min(size - 1, i + 8) for rows, i in kept)
