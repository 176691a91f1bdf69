import json
import shlex
import sys
from itertools import pairwise

import pytest

from segue.support.durations import seconds


def starts(out):
    return [seconds(line.split()[0], "") for line in out.splitlines()]


def program(code):
    return shlex.join([sys.executable, "-c", code])


def test_chapters_start_at_the_questions(cli, talk_path):
    segments = json.loads(cli("chapters", talk_path, "-f", "json")[1])["segments"]
    assert 3 <= len(segments) <= 6
    assert all(segment["speakers"][0] == "Nadia" for segment in segments)
    assert any("slugs" in segment["text"][:120] and "slug" in segment["title"].lower() for segment in segments)


@pytest.mark.parametrize(
    "options", [[], ["--count", 15], ["--min-duration", 1, "--max-duration", "25s"], ["--min-duration", "1:10"]]
)
def test_youtubes_rules_always_hold(cli, talk_path, talk, options):
    code, out, err = cli("chapters", talk_path, *options)
    assert (code, err, out[:5]) == (0, "", "0:00 ")
    assert len(starts(out)) >= 3
    assert all(b - a >= 10 for a, b in pairwise([*starts(out), talk[-1].end_time]))


def test_pins_and_offsets(cli, talk_path):
    assert 100 in starts(cli("chapters", talk_path, "--at", "1:40")[1])
    plain = starts(cli("chapters", talk_path)[1])
    assert starts(cli("chapters", talk_path, "--offset", "1m")[1]) == [0, *(time + 60 for time in plain[1:])]
    assert starts(cli("chapters", talk_path, "--offset", "-5")[1]) == [0, *(time - 5 for time in plain[1:])]
    assert json.loads(cli("chapters", talk_path, "--offset", 60, "-f", "podcast")[1])["chapters"][0]["startTime"] == 60


def test_refusals(cli, root, talk_path, tmp_path):
    (tmp_path / "short.srt").write_text("1\n00:00:01,000 --> 00:00:20,000\nOne. Two. Three. Four.\n")
    for arguments, message in [
        ([root / "examples/lighthouse.txt"], "chapters need times"),
        ([tmp_path / "short.srt"], "too short for YouTube"),
        ([talk_path, "--count", 2], "--count 2 is too few"),
        ([talk_path, "--min-duration", "3m"], "YouTube needs 3 or more"),
        ([talk_path, "--offset", "-10m"], "before 0:00"),
    ]:
        code, out, err = cli("chapters", *arguments)
        assert (code, out, err.count("\n")) == (1, "", 1)
        assert message in err
    assert cli("chapters", tmp_path / "short.srt", "-f", "vtt")[0] == 0


def test_edits_are_exported_unchanged(cli, talk, tmp_path):
    edited = talk._with_boundaries([1]).retitle(lambda text: f"Mine {len(text)}")
    edited.save(tmp_path / "edited.json")
    code, out, err = cli("chapters", tmp_path / "edited.json")
    assert (code, [line.split(" ", 1)[1] for line in out.splitlines()]) == (0, [s.title for s in edited])
    assert "YouTube needs at least 3" in err
    assert cli("chapters", tmp_path / "edited.json", "-f", "ffmetadata")[1] == edited.format("ffmetadata")


def test_a_title_command_reads_the_segment_and_has_no_shell(cli, talk_path):
    command = program("import sys; print(sys.stdin.read().split()[0], sys.argv[1])") + " $HOME;x"
    assert cli("chapters", talk_path, "--title-command", command)[1].startswith("0:00 Hello $HOME;x\n")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (program("raise SystemExit(3)"), "status 3"),
        (program("import time; time.sleep(60)"), "took over 1 seconds"),
        (program("pass"), "answered ''"),
        ("no-such-program", "no program"),
    ],
)
def test_a_failing_title_command_leaves_our_titles(cli, talk_path, command, message):
    code, out, err = cli(
        "chapters", talk_path, "--title-command", command, "--title-timeout", 1 if "over" in message else 30
    )
    assert (code, out) == (0, cli("chapters", talk_path)[1])
    assert message in err
