import pytest

import segue
from segue.titles.written import writer
from segue.titles.written.prompts import compare_chapters
from segue.titles.written.search import Candidate

CHAPTER = "Ada's three slugs were eating lettuces in Zürich, on the internal path, and we could not stop them at all."


def written(monkeypatch, segmenter, sentences, candidates):
    monkeypatch.setattr(writer, "bundled_writer", lambda: None)
    monkeypatch.setattr(writer, "search", lambda *_: [Candidate(text, -9.0 * n) for n, text in enumerate(candidates)])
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
    assert writer.rank(candidates, compare_chapters([CHAPTER])[0])[0] == "Slugs in the lettuce"


def test_the_subject_is_preferred_to_a_slightly_likelier_title_that_suits_any_chapter():
    candidates = [Candidate("Introduction", -2.0), Candidate("Slugs", -3.5)]
    assert writer.rank(candidates, compare_chapters([CHAPTER])[0]) == ["Slugs", "Introduction"]


def test_another_language_keeps_its_phrases(monkeypatch, segmenter):
    german = ["Wir sprechen über den Garten, und das ist nicht leicht, weil die Schnecken auch da sind. " * 3]
    with pytest.warns(segue.SegueWarning, match="only in English"):
        assert written(monkeypatch, segmenter, german, ["Slugs"]) == segmenter.split_sentences(german).titles
