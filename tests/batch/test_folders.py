import json
import os

import pytest

from segue.batch import folders


@pytest.fixture
def docs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs/sub").mkdir(parents=True)
    (tmp_path / "docs/a_1.txt").write_text("The ferry leaves at six.")
    (tmp_path / "docs/sub/b.md").write_text("# Bread\n\nThe dough rests overnight.")
    return tmp_path / "docs"


def test_a_run_says_what_it_skipped_and_why(cli, docs):
    for name in ("logo.png", "sub/photo.PNG", "Makefile", ".env", "~$open.docx"):
        (docs / name).write_text("x")
    (docs / ".git").mkdir()
    (docs / "again").symlink_to(docs)
    code, out, err = cli("chunk", "docs")
    assert (code, len(out.splitlines())) == (0, 2)
    assert err.splitlines() == [
        "segue: warning: docs: skipped 5 files: 2 hidden (.env, ~$open.docx); "
        "3 of an unknown type (.png, no extension)",
        "segue: warning: docs: skipped 2 folders: 1 hidden (.git); 1 behind a link (again)",
    ]


def test_other_json_is_skipped_in_a_folder_and_an_error_when_named(cli, docs):
    expected = cli("split", "docs")[1]
    (docs / "other").mkdir()
    for name in ("0.json", "other/package.json", "other/settings.json"):
        (docs / name).write_text('{"name": "ferry", "private": true}')
    code, _, err = cli("split", "docs", "-o", "out.txt")
    assert (code, (docs.parent / "out.txt").read_text()) == (0, expected)
    assert "skipped 3 files: 3 whose content is not a document or a transcript (0.json, " in err
    assert cli("split", "docs/0.json", "docs/a_1.txt")[0] == 1
    assert cli("split", "docs/other", "-o", "none.txt")[0] == 1
    assert sorted(os.listdir()) == ["docs", "out.txt"]


def test_the_table_of_input_formats_decides_which_files_count(cli, docs):
    (docs / "talk.CSV").write_text("start,end,text\n0,2,Good morning to you all.\n2,4,The ferry is late today.\n")
    assert json.loads(cli("chunk", "docs")[1].splitlines()[-1])["end_time"] == 4


def test_a_recording_gives_way_to_its_subtitles(docs, monkeypatch, caplog):
    monkeypatch.setattr(folders, "_RECORDING_SUFFIXES", {".mp3"})
    for name in ("one.mp3", "one.srt", "two.mp3"):
        (docs / name).touch()
    listed = folders.list_folder("docs", suffixes={".mp3", ".srt"})
    assert [os.path.basename(name) for name, _ in listed] == ["one.srt", "two.mp3"]
    assert "1 with subtitles of the same name" in caplog.text


def test_an_unreadable_subfolder_or_a_broken_link_is_an_error(cli, docs, monkeypatch):
    scandir = os.scandir

    def refuse(path):
        if str(path).endswith("sub"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    (docs / "link.txt").symlink_to("gone.txt")
    monkeypatch.setattr(os, "scandir", refuse)  # file modes do not stop a superuser
    code, out, err = cli("chunk", "docs")
    assert (code, ["error" in json.loads(line) for line in out.splitlines()]) == (1, [False, True, True])
    assert "sub: the folder cannot be read (Permission denied)" in err
    assert "link.txt: no such file" in err


@pytest.mark.parametrize("name", ["out.txt", "out.md", "out.json", "out.jsonl"])
def test_a_run_can_be_repeated_with_its_output_in_the_folder(cli, docs, name):
    assert cli("split", "docs", "-o", f"docs/{name}") == (0, "", "")
    first = (docs / name).read_text()
    assert cli("split", docs, "-o", docs / name)[0] == 0
    assert cli("split", "docs", "-o", f"docs/{name}") == (0, "", "")
    assert (docs / name).read_text() == first


def test_a_source_that_only_resembles_an_output_is_kept(cli, docs):
    (docs / "in.jsonl").write_text(record := '{"source": "the web", "segment": 1, "text": "The tide."}')
    assert cli("chunk", "docs", "-o", "docs/in.jsonl")[0] == 2
    assert (docs / "in.jsonl").read_text() == record
