import json

import pytest

import segue
from segue.evaluation.chapter_labels import read_chaptered

TALK = "WEBVTT\n\n" + "".join(f"0{n}:00.000 --> 0{n}:05.000\nThis is remark number {n} of ten.\n\n" for n in range(10))
CHAPTERS = "0:00 Welcome\n2:55 Middle\n7:10 End\n"


@pytest.fixture
def talk(tmp_path):
    (tmp_path / "talk.vtt").write_text(TALK)
    return tmp_path / "talk.vtt"


def test_a_chapter_starts_at_the_nearest_sentence(talk, tmp_path):
    (tmp_path / "list.txt").write_text(CHAPTERS)
    (document,) = read_chaptered(talk, tmp_path / "list.txt")
    assert (document.boundaries, document.titles) == ([3, 7], ["Welcome", "Middle", "End"])
    assert segue.evaluate([[3, 7]], talk, chapters=tmp_path / "list.txt").scores["f1"] == 100


def test_a_folder_pairs_transcripts_and_lists_by_name(talk, tmp_path):
    (tmp_path / "talk.chapters.txt").write_text(CHAPTERS)
    (tmp_path / "b.VTT").write_text(TALK)
    (tmp_path / "b.chapters.json").write_text(json.dumps({"chapters": [{"startTime": 300, "title": "Late"}]}))
    (tmp_path / "alone.vtt").write_text(TALK)
    with pytest.warns(segue.SegueWarning, match=r"alone\.vtt: has no chapter list"):
        documents = read_chaptered(tmp_path, tmp_path)
    assert [(document.id, document.boundaries) for document in documents] == [("b.VTT", [5]), ("talk.vtt", [3, 7])]


def test_a_list_that_does_not_fit_is_reported(talk, tmp_path):
    chapters = tmp_path / "list.txt"
    chapters.write_text(CHAPTERS + "20:00 Credits\n")
    with pytest.warns(segue.SegueWarning, match="left out 1 of its 4 chapters"):
        read_chaptered(talk, chapters)
    chapters.write_text("0:00 One\n20:00 Two\n40:00 Three\n")
    with pytest.raises(segue.InputError, match="only 1 of its 3 chapters"):
        read_chaptered(talk, chapters)
    (tmp_path / "plain.txt").write_text("No times here. None at all.")
    with pytest.raises(segue.InputError, match="has no times"):
        read_chaptered(tmp_path / "plain.txt", chapters)
