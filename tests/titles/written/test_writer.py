import os

import pytest

import segue
from segue.titles.written import writer
from segue.titles.written.search import Candidate, Vocabulary

CHAPTER = "Ada's three slugs were eating lettuces in Zürich, on the internal path, and we could not stop them at all."


@pytest.mark.parametrize(
    ("title", "finished", "allowed"),
    [
        (" Why a slug eats lettuce", True, True),
        (" Introduction to Ada", True, True),
        (" Slugs in Berlin", True, False),
        (" Two slugs", True, False),
        (" 3 slugs", True, False),
        (" The internet", True, False),
        (" Slugs\n", True, False),
        (" Lett", False, True),
        (" Lett", True, False),
        (" Lett and", False, False),
        (" Slugs in Z\ufffd", False, True),
    ],
)
def test_a_title_names_only_what_its_chapter_does(title, finished, allowed):
    assert Vocabulary(CHAPTER).allows(title, finished) == allowed


def written(monkeypatch, segmenter, sentences, candidates):
    monkeypatch.setattr(writer, "bundled_writer", lambda: None)
    monkeypatch.setattr(writer, "search", lambda *_: [Candidate(text, -3.0 * n) for n, text in enumerate(candidates)])
    result = segmenter.split_sentences(sentences)._with_boundaries(range(1, len(sentences)))
    return writer.write_titles(result.document, result._edges, result.titles, set())


def test_malformed_and_repeated_candidates_are_passed_over(monkeypatch, segmenter):
    candidates = ["Slugs and", "Slugs and slugs", "slugs in Zürich", "Zürich slugs", "Eating lettuces"]
    first, second, third = written(monkeypatch, segmenter, [CHAPTER] * 3, candidates)
    assert (first, second) == ("Slugs in Zürich", "Eating lettuces")
    assert third.lower() in CHAPTER.lower()  # no candidate is left, so it has a phrase
    assert "lettuces" not in third.lower()


def test_a_heading_is_preferred_to_a_slightly_likelier_spoken_sentence():
    candidates = [Candidate("We could not stop them", -2.0), Candidate("Slugs in the lettuce", -3.5)]
    assert writer.rank(candidates) == ["Slugs in the lettuce", "We could not stop them"]


def test_another_language_keeps_its_phrases(monkeypatch, segmenter):
    german = ["Wir sprechen über den Garten, und das ist nicht leicht, weil die Schnecken auch da sind. " * 3]
    with pytest.warns(segue.SegueWarning, match="only in English"):
        assert written(monkeypatch, segmenter, german, ["Slugs"]) == segmenter.split_sentences(german).titles


@pytest.mark.skipif("SEGUE_TEST_WRITER" not in os.environ, reason="downloads 724 MB; set SEGUE_TEST_WRITER to run it")
def test_the_real_writer(talk):
    sentences = talk.document.sentences
    cuts = [i for i, s in enumerate(sentences) if s.startswith(("Let's start", "That's great", "Right."))]
    phrases = talk._with_boundaries(cuts)
    titles = segue.Titler(titles="written").apply(phrases).titles
    assert titles != phrases.titles
    assert "compost" in titles[1].lower()
    assert "slug" in titles[2].lower()
