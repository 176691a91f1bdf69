import re

import pytest

import segue
from segue.text.stop_words import CONNECTORS, FILLERS


@pytest.mark.parametrize("bare", [False, True])
def test_titles_are_distinct_phrases_of_their_segments(segmenter, talk, bare):
    result = segmenter.split(re.sub(r"[^\w\s']", "", talk.text.lower()) if bare else talk.document, count=9)
    assert len({segment.title for segment in result}) == 9
    for segment in result:
        words = segment.title.lower().split()
        assert segment.title[0].isupper()
        spoken = " ".join(segment.text.lower().split())
        assert words == ["introduction"] or all(part in spoken for part in " ".join(words).split(" and "))
        assert not FILLERS & set(words)
        assert not CONNECTORS & {words[0], words[-1]}


def test_titles_name_the_subject(talk):
    sentences = talk.document.sentences
    cuts = [i for i, s in enumerate(sentences) if s.startswith(("Let's start", "That's great", "Right.", "Very good"))]
    titles = [segment.title.lower() for segment in talk.with_boundaries(cuts)]
    assert titles[0] == "introduction"
    assert "compost" in titles[1]
    assert "slug" in titles[2]


def test_filler_alone_is_no_title(segmenter):
    assert [s.title for s in segmenter.split("Yeah so, um. Okay yeah.", count=2)] == ["Part 1", "Part 2"]


def test_chinese(segmenter):
    text = "灯塔建于海边。灯塔的灯光很亮。人们喜欢灯塔。"
    title = segmenter.split(text)[0].title
    assert title in text
    assert 2 <= len(title) <= 14


def test_a_function_gives_titles_and_a_failure_keeps_ours(talk):
    def title(text):
        if text == talk[1].text:
            raise RuntimeError("quota")
        return f" {len(text)} "

    with pytest.warns(segue.SegueWarning, match=r"segment 2 \(quota\)"):
        titled = talk.retitle(title)
    assert [segment.title for segment in titled[:2]] == [str(len(talk[0].text)), talk[1].title]
