"""The papers' corpora, in their authors' layouts."""

import json

import pytest

from segue.evaluation.corpora import read_corpus


def test_wikisection(tmp_path):
    sections = [
        {"begin": 0, "length": 22, "sectionHeading": "Early days", "sectionLabel": "city.history"},
        {"begin": 22, "length": 9, "sectionHeading": "Weather", "sectionLabel": "city.climate"},
    ]
    for kind, split in (("city", "validation"), ("disease", "validation"), ("city", "test")):
        article = {"id": kind, "text": "It was built. It grew\nIt rains.", "annotations": sections}
        (tmp_path / f"wikisection_en_{kind}_{split}.json").write_text(json.dumps([article], indent=1))
    city, disease = read_corpus(tmp_path, "dev")
    assert (city.sentences, city.boundaries) == (["It was built.", "It grew", "It rains."], [2])
    assert (city.titles, disease.id) == (["history", "climate"], "disease")


@pytest.mark.parametrize("name", ["wikicities", "wikielements"])
def test_cities_and_elements_keep_their_headings_out_of_the_text(tmp_path, name):
    """Both have a file of headings. Cities repeats them in its text file, before a control character."""
    rows = [
        (1, 1, "TOP-LEVEL SEGMENT", "a town by the sea"),
        (1, 2, "history, early", "it was built"),
        (1, 3, "history, early", "it grew"),
        (2, 1, "TOP-LEVEL SEGMENT", "a town on a hill"),
    ]
    headings = [f"{document},{line},{heading}" for document, line, heading, _ in rows]
    texts = [text for *_, text in rows]
    if name == "wikicities":
        texts = [f"{heading}\x01{text}" for heading, text in zip(headings, texts, strict=True)]
    (tmp_path / f"{name}.segmenttitles").write_text("\n".join(headings) + "\n")
    (tmp_path / f"{name}.text").write_text("\n".join(texts) + "\n")
    for corpus in (tmp_path, tmp_path / f"{name}.text"):
        assert [(document.sentences, document.boundaries, document.titles) for document in read_corpus(corpus)] == [
            (["a town by the sea", "it was built", "it grew"], [1], ["", "history, early"]),
            (["a town on a hill"], [], [""]),
        ]
