import json

import pytest

pytest.importorskip("torch")

from segue.training.titles import examples
from segue.training.titles.ordinary_words import ordinary_words


def test_only_titles_that_their_prompts_support_are_examples(tmp_path, monkeypatch):
    chapters = {
        "Keeping slugs off the lettuce": "keeping slugs off the lettuce in Leeds",
        "Heavy rain in Leeds": "rain falls in Leeds",
        "Hedgehogs in Hull": "hedgehogs sleep",
        "Watering tomatoes": "compost rots",
        "Closing remarks": "goodbye then",
    }
    sentences = [f"So {subject}, and we like that a lot. " * 12 for subject in chapters.values()]
    document = {"id": "a", "lang": "en", "sentences": sentences, "boundaries": [1, 2, 3, 4], "titles": list(chapters)}
    (tmp_path / "made").mkdir()
    (tmp_path / "made/train.jsonl").write_text(json.dumps(document))
    monkeypatch.setattr(examples, "_MOVED", 0)
    found = {example.titles[0]: example.prompt for example in examples.read_examples(tmp_path, "train", {"made": 10})}
    assert set(found) == {"Keeping slugs off the lettuce", "Heavy rain in Leeds", "Closing remarks"}
    assert found["Keeping slugs off the lettuce"].startswith("First chapter:")


def test_a_chapter_that_segue_cut_keeps_each_of_its_supported_titles(tmp_path):
    sentences = [f"So {subject}, and we like that a lot. " * 12 for subject in ("hello", "slugs creep", "snails hide")]
    (tmp_path / "made").mkdir()
    (tmp_path / "made/train.jsonl").write_text(json.dumps({"id": "a", "sentences": sentences, "boundaries": [2]}))
    titles = {1: ["Slugs and snails", "Snails in Hull", "Where snails hide"]}
    (tmp_path / "own.jsonl").write_text(json.dumps({"corpus": "made", "id": "a", "starts": [0, 1], "titles": titles}))
    (example,) = examples.read_own_chapters(tmp_path, tmp_path / "own.jsonl")
    assert example.titles == ["Slugs and snails", "Where snails hide"]
    assert example.prompt.startswith("Last chapter:\nSo slugs creep")


def test_names_numbers_and_rare_words_are_not_ordinary():
    documents = [["Then sixty slugs left Leeds in their hundreds."]] * 20 + [["In rare leeds"]] * 8 + [["An oddity"]]
    assert ordinary_words(documents) == ["in", "left", "rare", "slugs", "their"]
