import numpy as np
import pytest

from segue.methods.pace import paced
from segue.methods.peaks import evidence_from


def cuts(p):
    return np.flatnonzero(evidence_from(p).gains > 0).tolist()


def test_spread_probability_is_one_cut_at_its_peak():
    p = np.full(200, 0.001)
    p[98:103] = 0.1, 0.2, 0.3, 0.2, 0.1
    assert cuts(p) == [100]
    assert evidence_from(p).confidences[100] == pytest.approx(0.92, abs=0.02)


def test_sure_cuts_may_be_close_and_doubt_is_no_cut():
    assert cuts(np.array([1, 0, 0.95, 0, 0.95, 0.95, 0, 0.1, 0, 0])) == [2, 4, 5]
    assert cuts(np.full(50, 0.002)) == []


def test_too_few_changes_are_raised_most_at_a_question():
    sentences, words, p = ["So."] * 400, np.full(400, 15), np.full(400, 0.005)
    sentences[200] = "Why?"
    raised = paced(p, sentences, words)
    assert 2 < raised.sum() < 400 * 15 / 450
    assert raised[200] > 1.5 * raised[201]
    assert (paced(20 * p, sentences, words)[1:] == 20 * p[1:]).all()
