import textwrap

import pytest

import segue
from segue.text.characters import starts_cluster


def sentences(text):
    found = segue.parse(text, format="text").sentences
    assert "".join(found) == text
    return [" ".join(sentence.split()) for sentence in found]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Smith paid $3.50 at 5 p.m. on Monday.", "Was it e.g. a pen?", "Yes!"],
        ["See https://example.org/a.b?c=1.5 or write to a.b@example.org today.", "Then stop."],
        ["it is all in lower case.", "it still has stops."],
    ],
)
def test_prose(expected):
    assert sentences(" ".join(expected)) == expected


def test_chinese_and_japanese():
    assert sentences("今天下雨。你去吗？今日は晴れです。行こう！") == [
        "今天下雨。",
        "你去吗？",
        "今日は晴れです。",
        "行こう！",
    ]


def test_white_space_goes_with_the_sentence_before():
    assert segue.parse("  One.  Two.\r\n\r\n  Three.\n").sentences == ["  One.  ", "Two.\r\n\r\n  ", "Three.\n"]


@pytest.mark.parametrize("width", [30, 45, 72, 120])
def test_hard_wrapping_changes_no_sentence(article, width):
    wrapped = "\r\n\r\n".join("\r\n".join(textwrap.wrap(part, width)) for part in article.split("\n\n"))
    assert sentences(wrapped) == sentences(article)


def test_list_items_are_sentences():
    items = ["Bring these:", "- a warm coat", "- boots. Not new ones", "1. Pack the bag", "2. Lock the door"]
    assert sentences("\n".join(items)) == [*items[:2], "- boots.", "Not new ones", *items[3:]]


def test_speech_without_punctuation_is_cut_where_a_clause_opens():
    clauses = [
        "well we went down to the harbour early in the morning to look at the boats",
        "so the next thing that happened was a storm rolling in from the west",
        "but nobody on the quay seemed to be worried about the weather at all",
        "okay let me tell you about the fish market on the other side of town",
    ]
    pieces = sentences(" ".join(clauses * 3))
    assert len(pieces) >= 8
    assert all(piece.startswith(tuple(clauses)) for piece in pieces)


@pytest.mark.parametrize("unit", ["x", "ภาษาไทยน้ำ", "中文", "👨‍👩‍👧", "“", "word "])
def test_no_sentence_is_endless(unit):
    text = unit * 5000
    spans = segue.parse(text).spans
    assert max(end - start for start, end in spans) <= 1000
    assert all(starts_cluster(text, start) for start, _ in spans)


def test_one_very_long_line_keeps_its_sentences():
    assert len(sentences('He said "no" (twice) and left. ' * 2000)) == 2000


def test_a_line_that_looks_like_a_heading_opens_a_segment(segmenter, article):
    result = segmenter.split(article.replace("The nearest village", "Getting there\n\nThe nearest village"))
    assert (result[1].title, result[1].text[:26]) == ("Getting there", "Getting there\n\nThe nearest")


@pytest.mark.parametrize("space", "\xa0\u2003\u3000")
def test_an_initial_after_an_unusual_space(space):
    assert segue.parse(f"A. By{space}B. Smith, who wrote it. Then it sold.").sentences[-1] == "Then it sold."


@pytest.mark.parametrize("name", ["Walter H. Jones", "Dr. Jones"])
def test_a_very_long_sentence_is_not_cut_inside_a_name(name):
    found = sentences("The board thanked " + f"{name} for many years of work on harbour lights, " * 20 + "and rose.")
    assert len(found) > 1
    assert sum(sentence.count(name) for sentence in found) == 20


@pytest.mark.parametrize("title", ["# Field notes\n\n", "Field notes\n\n", "---\ntitle: Field notes\n---\n\n"])
def test_a_title_above_changes_no_cut(segmenter, article, title):
    paragraphs = [" ".join(part.split()[:45]) + "." for part in article.split("\n\n")[::2][:5]]
    text = "\n\n".join(paragraphs)
    alone = [segment.start for segment in segmenter.split(text, granularity="fine")][1:]
    assert alone
    assert [segment.start - len(title) for segment in segmenter.split(title + text, granularity="fine")][1:] == alone
