"""`segue chapters --embed`, from a transcript or a list. tests/readers/recordings starts from the sound."""

import shutil

import pytest

from segue.support.durations import format_time

LIST = "0:00 Welcome\n0:12 Slugs\n0:25 Jam\n"


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "list.txt").write_text(LIST)
    return tmp_path


@pytest.fixture
def embedded(probe):
    return lambda path: "".join(f"{format_time(start)} {title}\n" for start, title in probe(path)["chapters"])


def test_a_transcripts_copy_has_the_chapters_that_the_command_prints(cli, recording, embedded, talk_path, here):
    episode, printed = recording("mp3", 300), cli("chapters", talk_path)[1]
    assert cli("chapters", talk_path, "--embed", episode, "-o", "a.mp3")[:2] == (0, "")
    assert cli("chapters", talk_path, "--embed", episode, "-o", "b.mp3", "-f", "youtube")[:2] == (0, printed)
    assert cli("chapters", talk_path, "--embed", episode, "-o", "out/")[0] == 0
    assert embedded("a.mp3") == embedded("b.mp3") == embedded(here / "out" / episode.name) == printed


def test_a_list_is_embedded_with_an_offset(cli, recording, embedded, here):
    assert cli("chapters", "list.txt", "--embed", recording("m4a"), "-o", "a.m4a", "--offset", "3s")[0] == 0
    assert embedded("a.m4a") == "0:00 Welcome\n0:15 Slugs\n0:28 Jam\n"


def test_each_recording_of_a_folder_takes_the_best_source_beside_it(cli, recording, embedded, talk_path, here):
    (here / "show/old").mkdir(parents=True)
    shutil.copy(recording("mp3", 300), "show/one.mp3")
    shutil.copy(talk_path, "show/one.vtt")
    shutil.copy(recording("opus"), "show/old/two.opus")
    shutil.copy(talk_path, "show/old/two.vtt")
    shutil.copy("list.txt", "show/old/two.chapters.txt")
    assert cli("chapters", "show/old", "-o", "show/old", "-f", "podcast")[0] == 0  # newer, but not edited
    shutil.copy(talk_path, "show/lonely.vtt")
    code, _, err = cli("chapters", "show", "--embed", "-o", "tagged/")
    assert code == 1
    assert "lonely.vtt: has no recording" in err
    assert embedded("tagged/one.mp3") == cli("chapters", talk_path)[1]
    assert embedded("tagged/old/two.opus") == LIST
    assert len([path for path in (here / "tagged").rglob("*") if path.is_file()]) == 2


def test_no_command_line_replaces_the_recording(cli, recording, talk_path, here):
    shutil.copy(recording("mp3"), "episode.mp3")
    shutil.copy("list.txt", "episode.txt")
    for arguments, message in [
        ([talk_path, "-o", "episode.mp3"], "episode.mp3"),
        (["list.txt", "-o", "episode.mp3"], "episode.mp3"),
        (["list.txt", "--embed", "episode.mp3", "-o", "episode.mp3"], "episode.mp3"),
        (["episode.txt", "--embed", "episode.mp3", "-o", "."], "episode.mp3"),
        (["list.txt", "--embed", "episode.mp3"], "name the copy with -o"),
        (["list.txt", "--embed", "-o", "copy.mp3"], "is not a recording"),
        (["list.txt", "--embed", "episode.mp3", "-o", "-"], "only be written to a file"),
    ]:
        code, out, err = cli("chapters", *arguments)
        assert (code > 0, out, err.count("\n")) == (True, "", 1), arguments
        assert message in err
    assert (here / "episode.mp3").read_bytes() == recording("mp3").read_bytes()
