"""No command replaces what it should not, and exit code 0 means that everything was written."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices and shell")
RECORDING = b"ID3\x03\x00" + bytes(2000)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, root):
    (tmp_path / "docs").mkdir()
    for name, copy in {"lighthouse.txt": "a.txt", "allotment.vtt": "t.vtt", "guide.md": "docs/guide.md"}.items():
        shutil.copy(root / "examples" / name, tmp_path / copy)
    (tmp_path / "episode.mp3").write_bytes(RECORDING)
    (tmp_path / "renamed.dat").write_bytes(RECORDING)
    (tmp_path / "link.txt").symlink_to("a.txt")
    (tmp_path / "loop").symlink_to("loop")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def shell(command):
    """Run a line of bash in which `segue` is this checkout's command."""
    script = f'segue() {{ "{sys.executable}" -m segue "$@"; }}; {command}'
    return subprocess.run(["bash", "-c", script], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("chapters t.vtt -o episode.mp3", "is a recording"),
        ("chapters t.vtt -o new.mp3", "the name of a recording"),
        ("split a.txt -o renamed.dat", "is a recording"),
        ("split a.txt -o link.txt", "both an input and the output"),
        ("track a.txt -o a.txt", "both an input and the output"),
        ("split docs -o docs/guide.md", "docs"),
        ("chunk docs -o docs/guide.md", "docs"),
        ("split a.txt -o newdir/", "names a folder"),
        ("split a.txt -o loop", "loop"),
        ("chunk a.txt -o missing/out.jsonl", "missing"),
        (f"split a.txt -o {'n' * 300}", "too long"),
    ],
)
def test_a_bad_output_is_refused_and_nothing_changes(cli, folder, arguments, cause):
    before = contents(folder)
    code, printed, message = cli(*arguments.split())
    assert code != 0
    assert (printed, message.count("\n")) == ("", 1)
    assert cause in message
    assert contents(folder) == before


def test_ordinary_outputs(cli, folder):
    expected = cli("split", "a.txt")[1]
    assert cli("split", "a.txt", "-o", "-")[1] == expected
    for name in ("out.txt", "out.txt", "n" * 255):
        assert cli("split", "a.txt", "-o", name)[0] == 0
        assert (folder / name).read_text("utf-8") == expected


def test_standard_input_is_not_replaced(folder, article):
    assert "both an input and the output" in shell("segue split - -o a.txt < a.txt").stderr
    assert (folder / "a.txt").read_text("utf-8") == article


def test_a_log_is_appended_to(folder):
    assert shell("echo first > log; segue chapters t.vtt -o /dev/stdout >> log").returncode == 0
    assert (folder / "log").read_text("utf-8").startswith("first\n0:00 ")


@pytest.mark.parametrize(
    "command",
    [
        "ulimit -f 1; PYTHONUNBUFFERED=1 segue chunk a.txt > out",
        "segue split a.txt > /dev/full",
        "segue eval docs/guide.md > /dev/full",
        "segue inspect a.txt > /dev/full",
        "segue --help > /dev/full",
        "segue split a.txt >&-",
        "segue split - <&-",
    ],
)
def test_a_failed_write_is_one_line_of_error(command):
    done = shell(command)
    assert done.returncode == 1
    assert done.stderr.startswith("segue: error: ")
    assert done.stderr.count("\n") == 1


def test_closed_standard_error_leaves_the_output_whole(folder, article):
    assert shell("segue split a.txt -o out.json 2>&-").returncode == 0
    segments = json.loads((folder / "out.json").read_bytes())["segments"]
    assert "".join(segment["text"] for segment in segments) == article


def test_terminating_a_run_leaves_no_partial_file(folder):
    before = set(os.listdir(folder))
    script = "import time; from segue.cli.messages import reporting; from segue.support.outputs import open_output\n"
    script += "with reporting(), open_output('out.txt'): time.sleep(60)"
    with subprocess.Popen([sys.executable, "-c", script]) as process:
        while set(os.listdir(folder)) == before and process.poll() is None:
            time.sleep(0.05)
        time.sleep(0.2)
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM
    assert set(os.listdir(folder)) == before


def test_json_output_never_holds_nan(cli, folder):
    (folder / "r.jsonl").write_text('{"text": "The tide came in.", "score": NaN}\n')
    assert json.loads(cli("chunk", "r.jsonl")[1], parse_constant=pytest.fail)["score"] is None
