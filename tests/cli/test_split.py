import json
import os
import subprocess
import sys

import pytest


@pytest.fixture
def path(root):
    return root / "examples/lighthouse.txt"


def test_text_shows_position_and_confidence(cli, path, segmenter, article):
    code, out, err = cli("split", path)
    second = segmenter.split(article)[1]
    assert (code, err) == (0, "")
    assert f"characters {second.start}–{second.end} · confidence {second.confidence:.2f}\n\n{second.text}" in out


def test_good_files_are_done_despite_bad_ones(cli, path, tmp_path):
    (tmp_path / "photo.png").write_bytes(b"\x89PNG")
    code, out, err = cli("split", tmp_path / "gone.txt", path, tmp_path / "photo.png", path, "--format", "json")
    assert code == 1
    records = [json.loads(line) for line in out.splitlines()]
    assert [record["source"] for record in records[1::2]] == [str(path)] * 2
    assert [record.keys() for record in records[::2]] == [{"source", "error"}] * 2
    first, second = err.splitlines()
    assert "gone.txt: no such file" in first
    assert "photo.png: is an image" in second


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        (["--count", "0"], 2, "--count 0 is not valid"),
        (["--format", "pdf"], 2, "pdf"),
        (["--min-duration", "soon"], 2, "--min-duration 'soon'"),
        (["--count", "9", "--min-words", "100"], 1, "lighthouse.txt: --count 9 and --min-words 100 conflict"),
        (["--model", "nope"], 1, "no model 'nope'"),
    ],
)
def test_errors_leave_no_file(cli, path, tmp_path, options, code, message):
    found, out, err = cli("split", path, "-o", tmp_path / "out.json", *options)
    assert (found, out, list(tmp_path.iterdir())) == (code, "", [])
    assert message in err


def test_the_output_name_gives_the_format_and_is_never_the_input(cli, path, tmp_path):
    saved = tmp_path / "OUT.JSON"
    assert cli("split", path, "--count", 2, "-o", saved) == (0, "", "")
    assert len(json.loads(saved.read_text())["segments"]) == 2
    assert len(cli("split", saved, "-f", "jsonl")[1].splitlines()) == 2
    assert len(cli("split", saved, "-f", "jsonl", "--count", 4)[1].splitlines()) == 4
    assert cli("split", saved, "-o", saved)[0] == 2
    assert "cannot be written" in cli("split", path, "-o", tmp_path / "no/such.txt")[2]


def test_standard_input_and_output_are_exact_in_any_locale():
    text, command = "Café 你好.\r\nNext.\r\n", [sys.executable, "-m", "segue", "split", "-", "-f", "json"]
    done = subprocess.run(
        command, input=text.encode(), capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert json.loads(done.stdout)["segments"][0]["text"] == text


def test_a_closed_pipe_ends_quietly(path):
    with subprocess.Popen([sys.executable, "-m", "segue", "split", path], stdout=-1, stderr=-1) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_terminal_codes_are_not_passed_on(cli, tmp_path):
    (tmp_path / "a.txt").write_text("Here is \x1b[2Ja code in the middle of the text.")
    assert "is \ufffd[2Ja code" in cli("split", tmp_path / "a.txt")[1]


def test_a_file_named_like_an_option_keeps_its_name(cli):
    assert cli("split", "max_words.txt") == (1, "", "segue: error: max_words.txt: no such file; check the path\n")


def test_a_warning_among_many_documents_names_its_own(cli, path, tmp_path):
    (tmp_path / "runes.txt").write_text("ᚠᚢᚦᚨᚱᚲ ᚷᚹᚺᚾᛁᛃ ᛇᛈᛉᛊᛏᛒ ᛖᛗᛚᛜᛞᛟ.\n\n" * 40, "utf-8")
    assert f"segue: warning: {tmp_path / 'runes.txt'}: " in cli("split", path, tmp_path / "runes.txt")[2]
