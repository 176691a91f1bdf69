import json
import os
import shutil
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import segue
from segue.tracking import state as state_module
from segue.tracking.index import TermIndex


@pytest.fixture
def state(tmp_path):
    return tmp_path / "threads.json"


def stored(state, field="text"):
    return [record[field] for record in json.loads(state.read_text("utf-8"))["segments"]]


def test_a_state_file_carries_threads_to_the_next_run(results, state):
    segue.track(results[:2], state=state)
    today = segue.track(results[2:], state=state)
    assert [(thread.number, len(thread.earlier), len(thread)) for thread in today] == [(0, 2, 1), (1, 1, 1)]
    assert today[1].earlier[0].text == results[0][1].text
    saved = state.read_bytes()
    assert segue.track(results[2:], state=state) == today
    assert state.read_bytes() == saved
    assert [len(thread.earlier) for thread in segue.track([], state=state)] == [3, 2, 1]


def test_a_file_of_the_first_release_opens_whole_and_becomes_private(root, results, state):
    shutil.copy(root / "tests/data/threads-v1.json", state)
    before = json.loads(state.read_text("utf-8"))["segments"]
    earlier = [old._asdict() for thread in segue.track([], state=state) for old in thread.earlier]
    assert sorted(({name: old[name] for name in before[0]} for old in earlier), key=before.index) == before
    assert [(thread.number, len(thread.earlier)) for thread in segue.track(results[2:], state=state)] == [
        (0, 2),
        (1, 1),
    ]
    assert json.loads(state.read_text("utf-8"))["segments"][:3] == before
    assert os.name != "posix" or stat.S_IMODE(state.stat().st_mode) == 0o600


def test_a_file_that_was_reformatted_is_read_and_extended(results, state):
    segue.track(results[:2], state=state)
    state.write_text(json.dumps(json.loads(state.read_text("utf-8")), indent=2), "utf-8-sig", newline="\r\n")
    segue.track(results[2:], state=state)
    assert stored(state, "thread") == [0, 1, 2, 0, 1, 0]


def test_runs_at_the_same_time_lose_nothing(segmenter, state):
    texts = [f"Report {number} is here." for number in range(40)]
    results = list(segmenter.pipe(texts))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda result: segue.track([result], state=state), results))
    assert sorted(stored(state)) == sorted(texts)


def test_a_run_takes_in_what_another_process_added(results, files, state):
    segue.track(results[:1], state=state)
    subprocess.run(
        [sys.executable, "-m", "segue", "track", files[1], "--state", state], check=True, capture_output=True
    )
    assert [len(thread.earlier) for thread in segue.track(results[2:], state=state)] == [2, 1]
    assert len(stored(state)) == 6


def test_a_further_segment_neither_rewrites_nor_indexes_the_earlier_ones(segmenter, results, state, monkeypatch):
    segue.track(results[:2], state=state)
    indexed, add = [], TermIndex.add
    monkeypatch.setattr(TermIndex, "add", lambda self, text: indexed.append(text) or add(self, text))
    monkeypatch.delattr(state_module, "write_private")
    monkeypatch.delattr(state_module, "parse_json")
    segue.track([results[2][0]], state=state)
    assert indexed == stored(state)[4:] == [results[2][0].text]


@pytest.mark.parametrize("stream", [False, True])
def test_a_file_that_has_grown_is_stored_once(cli, article, tmp_path, state, stream):
    path, text = tmp_path / "live.txt", article
    last_threads = set()
    for line in ("", "The bus does not run in winter.\n", "Dogs are welcome at the cottages.\n"):
        path.write_text(text := text + line, "utf-8", newline="")
        assert cli("track", path, "--state", state, *["--stream"] * stream)[0] == 0
        assert "".join(stored(state)) == text
        last_threads.add(stored(state, "thread")[-1])
    assert len(last_threads) == 1


def test_a_file_that_has_grown_at_the_top_is_stored_once(cli, files, state):
    cli("track", files[0], "--state", state)
    files[0].write_text("# C\nZebras graze.\n" + files[0].read_text())
    cli("track", files[0], "--state", state)
    assert stored(state, "title") == ["A", "B", "C"]


def test_a_file_that_is_replaced_every_day_keeps_its_history(cli, files, tmp_path, state):
    for file in files:
        (tmp_path / "today.md").write_text("# Hello\nGood evening.\n" + file.read_text())
        cli("track", tmp_path / "today.md", "--state", state)
    assert len(stored(state)) == 9


def test_a_full_state_file_forgets_its_oldest_segments(results, state, monkeypatch):
    monkeypatch.setattr(state_module, "MAX_SEGMENTS", 4)
    segue.track(results[:2], state=state)
    with pytest.warns(segue.SegueWarning, match="its 2 oldest segments were forgotten"):
        assert [len(thread) for thread in segue.track(results[2:], state=state)] == [1, 1]
    assert stored(state) == [segment.text for result in results[1:] for segment in result]


@pytest.mark.parametrize(("lost_bytes", "kept"), [(2, 4), (4, 4), (30, 3)])
def test_a_file_that_was_cut_short_keeps_its_whole_segments(results, state, lost_bytes, kept):
    segue.track(results[:2], state=state)
    state.write_bytes(state.read_bytes()[:-lost_bytes])
    with pytest.warns(segue.SegueWarning, match="cut short"):
        segue.track(results[2:], state=state)
    assert len(stored(state)) == kept + 2


def test_a_failed_write_leaves_the_file_as_it_was(results, state, monkeypatch):
    segue.track(results[:2], state=state)
    before = state.read_bytes()

    def full(descriptor):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(segue.InputError, match="No space"):
            segue.track(results[2:], state=state)
    assert state.read_bytes() == before
    segue.track(results[2:], state=state)
    assert len(stored(state)) == 6


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "format version 2"),
        ("segue-threads", "notes", "not a state file"),
        ('"thread": 1', '"thread": "1"', "is damaged"),
        ('"thread": 1', '"thread" 1', "JSON"),
    ],
)
def test_a_bad_state_file_is_refused_and_kept(results, state, tmp_path, old, new, message):
    segue.track(results[:1], state=tmp_path / "good.json")
    state.write_text(damaged := (tmp_path / "good.json").read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(segue.InputError, match=message):
        segue.track(results, state=state)
    assert state.read_text("utf-8") == damaged


@pytest.mark.skipif(os.name != "posix", reason="Windows cannot send these signals to a process")
@pytest.mark.parametrize(("name", "has_reader"), [("SIGTERM", True), ("SIGINT", True), ("SIGINT", False)])
def test_a_signal_closes_and_saves_the_open_stories(article, state, name, has_reader):
    number = getattr(signal, name)
    command = [sys.executable, "-m", "segue", "track", "-", "--stream", "--state", state, "-f", "jsonl"]

    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, preexec_fn=as_in_a_terminal) as process:
        process.stdin.write(article.encode() * 2)
        process.stdin.flush()
        lines = [process.stdout.readline()]
        if not has_reader:
            process.stdout.close()
        process.send_signal(number)
        process.wait(60)
        if has_reader:
            assert "".join(json.loads(line)["text"] for line in [*lines, *process.stdout]) == article * 2
            assert process.returncode == 128 + number
    assert "".join(stored(state)) == article * 2
