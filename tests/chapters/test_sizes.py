import numpy as np
import pytest

import segue
from segue.chapters.sizes import chapter_gains
from segue.evidence import Evidence
from segue.models.neural import bundled


def chapter_starts(probabilities, question=None):
    marks = ["?" if row == question else "." for row in range(len(probabilities))]
    document = segue.Document.from_sentences([f"One two three four five six seven eight nine ten{m}" for m in marks])
    evidence = Evidence(probabilities, probabilities, np.full(len(probabilities), -3.0))
    return np.flatnonzero(chapter_gains(document, evidence, bundled("accurate").chapters) > 0)


def peaks(size, spacing):
    probabilities = np.full(size, 0.001)
    probabilities[spacing::spacing] = np.random.default_rng(0).uniform(0.2, 0.7, (size - 1) // spacing)
    probabilities[0] = 0
    return probabilities


def test_the_count_grows_far_more_slowly_than_the_length():
    short, long = (len(chapter_starts(peaks(size, 20))) + 1 for size in (400, 3200))
    assert 6 <= short < long < 4 * short


def test_level_evidence_gives_even_lengths():
    probabilities = np.where(peaks(1000, 20) > 0.1, 0.3, 0.001)
    lengths = np.diff([0, *chapter_starts(probabilities), 1000])
    assert lengths.max() <= 3 * lengths.min()


@pytest.mark.parametrize("place", [137, 861])
def test_a_sure_change_is_always_cut(place):
    probabilities = peaks(1000, 50)
    probabilities[place] = 0.99
    assert place in chapter_starts(probabilities)


def test_no_chapter_takes_over_a_third_of_a_meeting_that_drifts():
    probabilities = peaks(600, 20)
    probabilities[250:] /= 100
    assert np.diff([0, *chapter_starts(probabilities), 600]).max() <= 200


def test_a_clip_of_two_minutes_gets_few_chapters():
    assert len(chapter_starts(peaks(35, 6))) + 1 <= 3


def test_a_chapter_starts_at_a_question_and_not_at_its_answer():
    probabilities = peaks(1000, 50)
    probabilities[[124, 125]] = 0.4, 0.6
    assert 125 in chapter_starts(probabilities)
    assert {124, 125} & set(chapter_starts(probabilities, question=124)) == {124}
