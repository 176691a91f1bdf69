from itertools import pairwise

import pytest

from segue import LimitError
from segue.support.durations import format_time, seconds


def test_every_limit_holds_for_every_segment(segmenter, article):
    result = segmenter.split(article, count=5, min_sentences=4, max_sentences=8, min_words=70, max_words=115)
    assert len(result) == 5
    assert all(4 <= b - a <= 8 for a, b in pairwise([0, *result.boundaries, len(result.document)]))
    assert all(70 <= len(segment.text.split()) <= 115 for segment in result)


def test_recut_equals_split_and_forgets_earlier_limits(segmenter, article):
    plain, three = segmenter.split(article), segmenter.split(article, count=3)
    assert plain.recut(count=3) == three != plain
    assert three.recut() == plain


def test_a_segment_for_every_sentence(segmenter):
    assert segmenter.split("Yes. Yes. Yes. Yes. Yes. End.", count=6).boundaries == [1, 2, 3, 4, 5]


def test_text_under_a_minimum_is_one_segment(segmenter, article):
    assert len(segmenter.split(article, min_words=10_000)) == 1


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        ({"count": 5, "min_words": 200, "max_sentences": 30}, "^count=5 and min_words=200 conflict in a text of 32"),
        ({"count": 2, "max_words": 100}, "count=2 and max_words=100 conflict"),
        ({"min_words": 10_000, "max_sentences": 3}, "min_words=10000.* conflict"),
        ({"count": 33}, "count=33 cannot be met in a text of 32 sentences"),
        ({"max_words": 5}, r"max_words=5 cannot be met: sentence \d+ alone"),
        ({"min_words": 9, "max_words": 8}, "min_words=9 and max_words=8 conflict"),
        ({"count": 0}, "count=0 is not valid"),
        ({"count": 2.5}, "whole number"),
        ({"count": True}, "whole number"),
        ({"cuont": 2}, "no limit named 'cuont'"),
        ({"min_duration": 60}, "needs times"),
    ],
)
def test_impossible_limits_say_why(segmenter, article, limits, message):
    with pytest.raises(LimitError, match=message):
        segmenter.split(article, **limits)


def test_durations(talk):
    result = talk.recut(min_duration="40s", max_duration="1:10")
    assert all(40 <= segment.end_time - segment.start_time <= 70 for segment in result)
    assert result[0].end_time <= 70


def test_a_pin_starts_a_segment_at_exactly_its_time(talk):
    result = talk.recut(at=["1:40", 200], count=3)
    assert [segment.start_time for segment in result[1:]] == [100, 200]
    with pytest.raises(LimitError, match="past the end"):
        talk.recut(at=["1:00:00"])
    with pytest.raises(LimitError, match=r"count=2 and at=1:40,3:20 conflict"):
        talk.recut(at=["1:40", 200], count=2)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("90", 90), ("90s", 90), ("5m", 300), ("1:30", 90), ("1h5m", 3900), ("1:02:03", 3723), ("1.5 min", 90)],
)
def test_times_as_typed(text, expected):
    assert seconds(text, "at") == expected


@pytest.mark.parametrize("value", ["", "soon", "1:75", "-5", -5, float("nan"), float("inf"), True, None])
def test_what_is_not_a_time(value):
    with pytest.raises(LimitError, match="not a length of time"):
        seconds(value, "at")


def test_clock_rounds_down():
    assert [format_time(time) for time in (0, 59.99, 3599.5, 3605)] == ["0:00", "0:59", "59:59", "1:00:05"]
