import json
from dataclasses import replace

import numpy as np
import pytest

import segue
from segue.results.edits import ChunkCuts, Edits


def test_a_saved_result_does_all_that_the_live_one_does(talk, tmp_path):
    talk.save(tmp_path / "talk.json")
    loaded = segue.Segmentation.load(tmp_path / "talk.json")
    assert loaded.model == talk.model
    assert loaded.document.words == talk.document.words
    assert loaded.chunks(max_tokens=40) == talk.chunks(max_tokens=40)
    assert loaded.recut(count=7, min_duration=15) == talk.recut(count=7, min_duration=15)
    for name in ("json", "jsonl", "text", "markdown", "youtube", "vtt"):
        assert loaded.format(name) == talk.format(name)


def test_version_1_still_opens(root):
    result = segue.Segmentation.load(root / "tests/data/segmentation-v1.json")
    assert [(s.title, s.start_time, s.speakers) for s in result] == [("Tea", 1.0, ["Ann"]), ("Trains", 20.0, ["Bo"])]
    assert result.text == "Tea is ready. It is hot.\n\nThe train is late."
    assert result.recut(count=3).boundaries == [1, 2]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data.update(version=2), "format version 2.*upgrade"),
        (lambda data: data.pop("sentences"), "'sentences' is missing"),
        (lambda data: data.pop("model"), "not a segmentation"),
        (lambda data: data["segments"][0].update(end=3), "segment 1 do not match its text"),
        (lambda data: data["segments"][1].update(title=7), "title of segment 2"),
        (lambda data: data["sentences"]["gains"].pop(), "gains do not match"),
        (lambda data: data["sentences"]["starts"].reverse(), "not rising"),
        (lambda data: data["sentences"]["times"].reverse(), "run backwards"),
        (lambda data: data.update(headings=[[9999, 1, "x"]]), "headings"),
        (lambda data: data["segments"][0].update(summary=[]), "summary of segment 1"),
        (lambda data: data.update(page_starts=[0, 10**6]), "pages' starts"),
        (lambda data: data.update(edits={"added": [9999], "removed": [], "renamed": []}), "edited sentences"),
        (lambda data: data.update(chunks={"continuations": [], "overlap": "some"}), "overlap"),
        (lambda data: data.update(segments=5), "wrong type"),
    ],
)
def test_damage_is_named(talk, tmp_path, damage, message):
    data = json.loads(talk.format("json"))
    damage(data)
    (tmp_path / "bad.json").write_text(json.dumps(data))
    with pytest.raises(segue.InputError, match=message):
        segue.Segmentation.load(tmp_path / "bad.json")


def test_a_truncated_file(talk, tmp_path):
    (tmp_path / "cut.json").write_text(talk.format("json")[:500])
    with pytest.raises(segue.InputError, match=r"not valid JSON.*line 1"):
        segue.Segmentation.load(tmp_path / "cut.json")


def test_version_1_with_topics_opens_whole(root):
    path = root / "tests/data/segmentation-v1-topics.json"
    saved, again = json.loads(path.read_text("utf-8")), json.loads(segue.Segmentation.load(path).format("json"))
    assert saved["segments"][0]["topic"]
    assert (again["segments"], again["topics"]) == (saved["segments"], saved["topics"])


def test_an_edited_download_of_version_1_opens_whole(root):
    path = root / "tests/data/segmentation-v1-edited.json"
    saved, again = json.loads(path.read_text("utf-8")), json.loads(segue.Segmentation.load(path).format("json"))
    for section in saved["sections"] + again["sections"]:
        del section["title"]  # a section's title is worked out on loading
    assert again == saved


def test_optional_fields_are_saved_and_restored(talk, tmp_path):
    document = replace(talk.document, page_starts=(0, 900), title="The Plot", story_starts=np.array([7]))
    result = talk._with_boundaries([5, 20])._with_document(document)._with_summaries(["Hello.", None, "Bye."])
    result = result._copy(edits=Edits(frozenset([5]), frozenset([9])), chunk_cuts=ChunkCuts(frozenset([20]), 8))
    result.save(tmp_path / "talk.json")
    loaded = segue.Segmentation.load(tmp_path / "talk.json")
    assert [(s.pages, s.summary) for s in loaded] == [([1], "Hello."), ([1, 2], None), ([2], "Bye.")]
    assert (loaded.document.title, loaded.document.story_starts.tolist()) == ("The Plot", [7])
    assert (loaded._edits, loaded._chunk_cuts) == (result._edits, result._chunk_cuts)
    assert "summary" not in json.loads(loaded.format("json"))["segments"][1]
