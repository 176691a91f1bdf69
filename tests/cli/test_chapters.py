import json
import re
import shlex
import shutil
import sys
from itertools import pairwise

import pytest

import segue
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


@pytest.mark.parametrize("hour", ["01", "10"])
def test_a_time_code_is_counted_from_its_hour(cli, talk_path, segmenter, tmp_path, hour):
    path = tmp_path / "broadcast.vtt"
    path.write_text(re.sub(r"00:(\d\d:\d\d\.)", rf"{hour}:\1", talk_path.read_text()))
    plain = cli("chapters", talk_path)[1]
    code, out, err = cli("chapters", path)
    assert (code, out, f"clock starts at {int(hour)}:00:00" in err) == (0, plain, True)
    assert cli("chapters", path, "--offset", f"-{hour}:00:00")[1] == plain
    assert cli("chapters", path, "--offset", "5s")[1] == cli("chapters", talk_path, "--offset", "5s")[1]
    assert 100 in starts(cli("chapters", path, "--at", f"{hour}:01:40")[1])
    kept = json.loads(cli("chapters", path, "--offset", f"{hour}:00:00", "-f", "podcast")[1])
    assert kept["chapters"][0]["startTime"] == 3600 * int(hour)
    split = [segmenter.split(segue.read(source), count=4).format("youtube") for source in (path, talk_path)]
    assert split[0] == split[1]


def test_a_file_that_segue_named_is_replaced_only_while_it_is_unedited(cli, talk_path, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    season = tmp_path / "season"
    season.mkdir()
    for name in ("one", "two"):
        shutil.copy(talk_path, season / f"{name}.vtt")
    command = ["chapters", season, "-o", season, "-m", "fast"]
    assert cli(*command, "--count", 3)[0] == 0
    corrected = (season / "one.chapters.txt").read_text() + "4:00 Goodbye\n"
    (season / "one.chapters.txt").write_text(corrected)
    code, _, err = cli(*command, "--count", 5)
    assert (code, "one.chapters.txt: has been edited" in err) == (1, True)
    assert (season / "one.chapters.txt").read_text() == corrected
    assert (season / "two.chapters.txt").read_text().count("\n") == 5

    shutil.rmtree(tmp_path / "cache")
    (season / "one.chapters.txt").unlink()
    assert cli(*command, "--count", 5)[0] == 0  # the same content needs no record

    for _ in range(2):
        assert cli(*command, "-f", "srt")[0] == 0
    assert sorted(path.name for path in season.glob("*.srt")) == ["one.srt", "two.srt"]


@pytest.mark.parametrize(
    ("command", "name", "opening"),
    [
        ("chapters", "x.srt", "1\n00:00:01,200 --> "),
        ("chapters", "x.VTT", "WEBVTT\n\n1\n00:00:00.000 --> "),
        ("chapters", "x.psc", "<?xml"),
        ("chapters", "x.txt", "0:00 "),
        ("split", "x.vtt", "WEBVTT\n\nNOTE "),
        ("split", "x.2024", "── 1."),
        ("chapters", "x.csv", None),
        ("split", "x.docx", None),
        ("split", "x.psc", None),
        ("chunk", "x.md", None),
    ],
)
def test_an_output_is_what_its_extension_names_or_is_refused(cli, talk_path, tmp_path, command, name, opening):
    code, _, err = cli(command, talk_path, "-m", "fast", "-o", tmp_path / name)
    if opening is None:
        assert (code, "does not write" in err, list(tmp_path.iterdir())) == (2, True, [])
    else:
        assert (tmp_path / name).read_text("utf-8").startswith(opening)
