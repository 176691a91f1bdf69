import re

import pytest

from segue.text.stop_words import CONNECTORS, FILLERS
from segue.titles.casing import capitalise, title_case
from segue.titles.extracted import fill_titles, repeats
from segue.titles.noun_phrases import INCOMPLETE, UNGRAMMATICAL
from segue.titles.phrases import Phrases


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
    titles = [segment.title.lower() for segment in talk._with_boundaries(cuts)]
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


def title_of(text, lang="en"):
    titles = [None]
    fill_titles(titles, [text], 0, lang)
    return titles[0]


@pytest.mark.parametrize(
    ("lang", "text", "whole", "broken"),
    [
        ("en", "you can do amazing work with a search engine", "search engine", "do amazing"),
        ("en", "net sales grew to three billion", "net sales", "three billion"),
        ("en", "we like the supply chain crisis", "supply chain crisis", "supply chain"),
        ("en", "it is about building a team", "building a team", "building"),
        ("de", "Wir wollen eine eigene Software bauen.", "eigene Software", "Software bauen"),
        ("es", "Vamos a pintar la casa de campo.", "casa de campo", "pintar la casa"),
    ],
)
def test_only_whole_noun_phrases_are_free_of_flaws(lang, text, whole, broken):
    phrases = Phrases([text], lang)
    costs = {phrases.text(row): cost for row, cost in enumerate(phrases.flaws)}
    assert costs[whole] < INCOMPLETE
    assert costs.get(broken, UNGRAMMATICAL) > costs[whole]


@pytest.mark.parametrize(
    ("lang", "filler", "sentence", "title"),
    [
        ("de", "Das ist halt irgendwie eigentlich so, genau.", "Die Datenbank ist es.", "Datenbank"),
        ("es", "Bueno, pues, o sea, entonces digamos, vale.", "Es la inflación.", "Inflación"),
        ("fr", "Euh, du coup, en fait, voilà, j'ai genre un truc.", "C'est l'agriculture.", "Agriculture"),
        ("pt", "Então, tipo assim, né, a gente tá aí, cara.", "É a inflação.", "Inflação"),
    ],
)
def test_spoken_filler_is_no_title(lang, filler, sentence, title):
    assert title_of("\n".join([filler] * 5), lang) == "Part 1"
    assert title_of("\n".join([*[filler] * 5, sentence]), lang) == title


def test_two_subjects_are_joined_only_if_they_are_spoken_of_together():
    padding = "so it is what it is.\n" * 25
    apart = padding + f"it is the compost heap.\n{padding}it is the garden soil.\n{padding}" * 3
    together = padding + f"it is the compost heap.\nit is the garden soil.\n{padding}" * 3
    assert " and " not in title_of(apart)
    assert set(title_of(together).lower().split(" and ")) == {"compost heap", "garden soil"}


def test_a_title_that_adds_nothing_to_its_neighbour_repeats_it():
    assert repeats("Gemischte Tüten", [None, "Gemischte Tüten im Laden"])
    assert repeats("Slug", ["Slugs and snails"])
    assert not repeats("Slug pellets", ["Slugs and snails"])


def test_the_subject_is_preferred_to_an_example_of_it():
    subject = "Address formats are hard to get right.\nSo we changed the address formats.\n"
    example = "Take QR codes.\nWith QR codes it is short.\nI like QR codes.\n"
    padding = "So it is what it is.\n" * 8
    assert title_of(subject + padding + example + padding + subject) == "Address formats"


@pytest.mark.parametrize("title", ["iPhone cases", "np.zeros in use", "read_csv options"])
def test_a_name_keeps_its_spelling_at_the_start_of_a_title(title):
    assert capitalise(title) == title


def test_captions_in_capitals_get_ordinary_case():
    assert title_of("THE GULF COAST IS IT.\nIT IS THE GULF COAST.") == "Gulf Coast"
    assert title_case("THE FBI'S VISIT TO MR SMITH AND CNN", "en") == "The FBI's Visit to Mr Smith and CNN"
