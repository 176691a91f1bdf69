import json
import random

import pytest

pytest.importorskip("torch")

from segue.titles.phrases import Phrases
from segue.titles.ranker import Ranker
from segue.training.titles import ranker

NOUNS = "apple bridge candle dragon engine forest guitar harbour island jacket kitten ladder mirror needle".split()


def made_up_segment(rng):
    """Return sentences and their title, which is the noun that comes after "regarding" and is otherwise ordinary."""
    nouns = rng.sample(NOUNS, 6)
    sentences = [f"It is regarding that {nouns[0]}.", *(f"It is not that {noun}." for noun in nouns[1:])]
    return rng.sample(sentences, 6), nouns[0]


def test_the_ranker_learns_which_phrase_is_the_title(tmp_path, monkeypatch):
    rng, lines = random.Random(0), []
    for number in range(50):
        segments, titles = zip(*(made_up_segment(rng) for _ in range(4)), strict=True)
        sentences = [sentence for segment in segments for sentence in segment]
        document = {"id": str(number), "sentences": sentences, "boundaries": [6, 12, 18], "titles": titles}
        lines.append(json.dumps(document))
    (tmp_path / "made").mkdir()
    (tmp_path / "made/train.jsonl").write_text("\n".join(lines))
    monkeypatch.setattr(ranker, "_SOURCES", {"made": (50, 2)})
    ranker.train_titles(tmp_path, tmp_path / "titles.npz")

    trained, right = Ranker.load(tmp_path / "titles.npz"), 0
    for _ in range(20):
        sentences, title = made_up_segment(rng)
        phrases = Phrases(["\n".join(sentences)])
        right += phrases.text(trained.scores(phrases).argmax()) == title
    assert right >= 18  # chance would give 3
