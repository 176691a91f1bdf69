import json
from dataclasses import replace

import pytest

import segue
from segue.document import Omission
from segue.readers.inspection import describe

TALK = (
    "Mira Holt  0:02\nWe moved the hives.\n\nOwen Pike  0:07\nDid the queen settle in?\n\nMira Holt  1:04\nShe did.\n"
)


def test_the_report_on_a_transcript(cli, tmp_path):
    (tmp_path / "talk.txt").write_text(TALK, "utf-16")
    assert cli("inspect", tmp_path / "talk.txt") == (
        0,
        "format    turns\n"
        "encoding  utf-16\n"
        "language  en\n"
        "words     11 in 3 sentences\n"
        "duration  1:04, with speech from 0:02 at 11 words a minute\n"
        "speakers  2: Mira Holt; Owen Pike\n"
        "headings  none\n"
        "\n"
        "[0:02] Mira Holt: We moved the hives.\n"
        "[0:07] Owen Pike: Did the queen settle in?\n"
        "[1:04] Mira Holt: She did.\n",
        "",
    )


def test_the_command_prints_what_the_call_returns(cli, root):
    path = root / "examples/guide.md"
    inspection = segue.inspect(path)
    assert (inspection.format, inspection.duration, inspection.headings[0]) == ("markdown", None, "Tidewatch")
    assert cli("inspect", path)[1] == f"{inspection}\n"
    assert json.loads(cli("inspect", path, "-f", "json")[1]) == inspection.to_dict()


def test_the_options_for_reading_apply(cli, tmp_path):
    (tmp_path / "talk.txt").write_text(TALK)
    options = ("--input-format", "text", "--lang", "de", "--encoding", "latin-1", "-f", "json")
    found = json.loads(cli("inspect", tmp_path / "talk.txt", *options)[1])
    assert (found["format"], found["lang"], found["encoding"], found["speakers"]) == ("text", "de", "iso8859-1", [])


def test_a_folder_with_records_an_empty_file_and_a_bad_one(cli, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id": 7, "text": "The tide came in."}\n')
    (tmp_path / "b.txt").touch()
    (tmp_path / "c.vtt").write_text("WEBVTT\n")
    code, out, _ = cli("inspect", tmp_path, "-f", "json")
    record, empty, bad = map(json.loads, out.splitlines())
    assert (code, record["source"], record["words"], empty["words"]) == (1, f"{tmp_path}/a.jsonl#7", 4, 0)
    assert "holds no speech" in bad["error"]


def test_terminal_codes_are_not_passed_on(cli, tmp_path):
    (tmp_path / "a.md").write_text("# A \x1b[2J title\n\nHere is \x1b[2Ja code in the middle of the text.")
    assert "\x1b" not in cli("inspect", tmp_path / "a.md")[1]


def test_what_was_left_out_is_shown_by_its_reason():
    omissions = (Omission("running header", "Tide tables", 1), Omission("scanned page", "", 2))
    omissions += (Omission("running header", "Tide tables", 3), Omission("struck-out text", "500"))
    inspection = describe(replace(segue.parse("The tide came in."), omissions=omissions), "a.pdf", "pdf", None)
    assert (
        "left out  running header on 2 pages (1, 3), 4 words: Tide tables\n"
        "          scanned page on page 2\n"
        "          struck-out text, 1 word: 500\n"
    ) in str(inspection)
    assert inspection.to_dict()["omissions"][1] == {"reason": "scanned page", "text": "", "page": 2}


def test_a_missing_file():
    with pytest.raises(segue.InputError, match="no such file"):
        segue.inspect("missing.txt")
