import json

import numpy as np
import pytest

import segue
from segue.tracking import threads as tracking
from segue.tracking.similarity import SimilarityIndex

DAYS = [
    "# A\nThe ferry Marigold ran aground on Skerry reef.\n# B\nMayor Okonkwo opened the vote on the library budget.\n",
    "# A\nBakers report a shortage of rye flour.\n# B\nTugs pulled the Marigold off Skerry reef at high tide.\n",
    "# A\nThe library budget passed, and Okonkwo thanked the council.\n# B\nThe ferry Marigold sails again.\n",
]


@pytest.fixture
def files(tmp_path):
    for day, text in enumerate(DAYS):
        (tmp_path / f"{day}.md").write_text(text)
    return sorted(tmp_path.iterdir())


@pytest.fixture
def results(segmenter, files):
    return list(segmenter.pipe(map(segue.read, files)))


def test_threads(results):
    threads = segue.track(results)
    places = [[(match.document, match.index) for match in thread] for thread in threads]
    assert places == [[(0, 0), (1, 1), (2, 1)], [(0, 1), (2, 0)], [(1, 0)]]
    assert threads[0][1].segment == results[1][1]
    assert len(segue.track(results, threshold=0.9)) == 6


def test_ranking_by_words_or_by_meaning_alone(results):
    ranked = segue.rank(results, like="What happened to the Marigold?")
    assert ["Marigold" in match.segment.text for match in ranked] == [True] * 3 + [False] * 3
    assert "flour" in segue.rank(results, like="bread and wheat")[0].segment.text


def test_similarity_to_earlier_texts_is_that_to_all(article):
    likeness = SimilarityIndex(segue.parse(article).sentences * 3, "en")
    for row, similar in enumerate(likeness.to_earlier()):
        np.testing.assert_allclose(similar, likeness.to_all(row)[:row], atol=1e-6)


def test_nothing_to_go_on(segmenter):
    assert segue.track([]) == segue.rank([], like="tide") == []
    assert sum(map(len, segue.track(segmenter.pipe(["", " ", "...", "灯亮了。"])))) == 3


def test_refusals(results, monkeypatch):
    with pytest.raises(segue.InputError, match="has no words"):
        segue.rank(results, like=" ")
    with pytest.raises(segue.InputError, match="expected segmentations"):
        segue.track(results[0])
    with pytest.raises(segue.LimitError, match="above 0"):
        segue.track(results, threshold=float("nan"))
    monkeypatch.setattr(tracking, "MOST_SEGMENTS", 5)
    with pytest.raises(segue.LimitError, match="over 5 segments"):
        segue.track(results)


def test_the_command(cli, files, tmp_path):
    code, out, err = cli("track", *files, tmp_path / "lost.txt", "-f", "jsonl")
    assert (code, "no such file" in err) == (1, True)
    assert [json.loads(line)["thread"] for line in out.splitlines()] == [0, 0, 0, 1, 1, 2]
    (tmp_path / "example").write_text("rye flour")
    assert "1.md #1" in cli("track", *files, "--like", tmp_path / "example", "--top", "1")[1]
    assert cli("track", *files, "-o", files[0])[0] == 2
