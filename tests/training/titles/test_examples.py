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
    found = {example.title: example.prompt for example in examples.read_examples(tmp_path, "train", {"made": 10})}
    assert set(found) == {"Keeping slugs off the lettuce", "Heavy rain in Leeds", "Closing remarks"}
    assert found["Keeping slugs off the lettuce"].startswith("First chapter:")


def test_names_numbers_and_rare_words_are_not_ordinary():
    documents = [["Then sixty slugs left Leeds in their hundreds."]] * 20 + [["In rare leeds"]] * 8 + [["An oddity"]]
    assert ordinary_words(documents) == ["in", "left", "rare", "slugs", "their"]
