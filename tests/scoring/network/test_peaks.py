import numpy as np
import pytest

from segue.models.constants import RECURRENT_DECISION, DecisionConstants
from segue.scoring.network.decision import evidence_from
from segue.scoring.network.pace import paced
from segue.scoring.network.peaks import gains_from


@pytest.fixture(params=[RECURRENT_DECISION, DecisionConstants()])
def constants(request):
    return request.param


def cuts(p, constants):
    p = np.hstack([0, p[1:]])
    return np.flatnonzero(gains_from(p, p, constants) > 0).tolist()


def test_spread_probability_is_one_cut_at_its_peak(constants):
    p = np.full(200, 0.001)
    p[98:103] = 0.1, 0.2, 0.3, 0.2, 0.1
    assert cuts(p, constants) == [100]


def test_top_level_normal_and_weak_boundaries_fall_at_their_places_on_the_scale(constants):
    p, tops = np.full(100, 0.001), np.full(100, 0.05)
    p[[0, 20, 40, 60, 80]], tops[40] = (0, 0.95, 0.95, 0.25, 0.95), 0.95
    gains = gains_from(p, tops, constants)
    assert [np.flatnonzero(gains > least).tolist() for least in (2, 1, 0, -1)] == [
        [],
        [40],
        [20, 40, 80],
        [20, 40, 60, 80],
    ]


def test_confidence_gathers_the_probability_within_fifty_words(constants):
    logits = np.full((30, 2), -9.0)
    logits[14:17, 0] = -0.5
    short, long = (evidence_from(logits, ["So."] * 30, np.full(30, words), constants).confidences for words in (10, 60))
    assert short[15] > long[15] + 0.2
    assert short[15] == pytest.approx(short[12], abs=0.01)
    assert short[5] < 0.05


def test_sure_cuts_may_be_close_and_doubt_is_no_cut(constants):
    assert cuts(np.array([1, 0, 0.95, 0, 0.95, 0.95, 0, 0.1, 0, 0]), constants) == [2, 4, 5]
    assert cuts(np.full(50, 0.002), constants) == []


def test_too_few_changes_are_raised_most_at_a_question(constants):
    sentences, words, p = ["So."] * 400, np.full(400, 15), np.full(400, 0.005)
    sentences[200], p[0] = "Why?", 0
    raised = paced(p, sentences, words, constants)
    assert 2 < raised.sum() < 400 * 15 / constants.words_per_topic
    assert raised[200] > 1.2 * raised[201]
    assert (paced(20 * p, sentences, words, constants)[1:] == 20 * p[1:]).all()


def test_confidences_are_scaled_as_platt_does(constants):
    logits, words = np.array([[0.0, 0], [-800, 0], [0, 0], [2, 0]]), np.full(4, 200)
    scaled = constants._replace(confidence_slope=2.0, confidence_intercept=np.log(3))
    found = evidence_from(logits, ["So."] * 4, words, scaled).confidences
    np.testing.assert_allclose(found, [0, 0, 0.75, 1 / (1 + np.exp(-4) / 3)])


@pytest.mark.parametrize(
    ("others", "lift", "is_cut"),
    [(0.98, 1.2, True), (0.98, 0.0, False), (0.6, 1.2, False)],
    ids=["among abrupt changes", "in a model without the lift", "among gradual changes"],
)
def test_a_doubtful_change_is_cut_only_where_the_others_are_abrupt(others, lift, is_cut):
    p = np.full(60, 0.002)
    p[5::5], p[30] = others, 0.28
    logits = np.column_stack([np.log(p / (1 - p)), np.zeros(60)])
    gains = evidence_from(logits, ["So."] * 60, np.full(60, 20), DecisionConstants(abrupt_lift=lift)).gains
    assert np.flatnonzero(gains > 0).tolist() == [first for first in range(5, 60, 5) if is_cut or first != 30]
