import json

import pytest

pytest.importorskip("torch")

from segue.training.titles.examples import read_examples


def test_only_descriptive_and_grounded_titles_are_examples(tmp_path):
    chapters = {
        "2. Keeping Slugs Off The Lettuce": "keeping slugs off the lettuce in Leeds",
        "Rain In Leeds": "rain falls in Leeds",
        "Revenge of the hedgehogs": "hedgehogs sleep",
        "Compost is for suckers": "compost suckers",
        "Seeds from a sponsor": "seeds from a sponsor",
    }
    sentences = [f"So {subject}, and we like that a lot." * 12 for subject in chapters.values()]
    document = {"id": "a", "lang": "en", "sentences": sentences, "boundaries": [1, 2, 3, 4], "titles": list(chapters)}
    (tmp_path / "made").mkdir()
    (tmp_path / "made/train.jsonl").write_text(json.dumps(document))
    examples = {example.title: example.prompt for example in read_examples(tmp_path, "train", {"made": 10})}
    assert set(examples) == {"Keeping slugs off the lettuce", "Rain in Leeds"}
    assert examples["Keeping slugs off the lettuce"].startswith("First chapter:")
