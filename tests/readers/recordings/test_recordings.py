"""Everything around the Whisper model, with a stand-in for the model itself."""

import json
import shutil
import sys

import numpy as np
import pytest

import segue
from segue.readers.recordings import sound


@pytest.fixture
def episode(sound_file):
    return sound_file(np.zeros(16_000))


def test_every_command_reads_a_recording_and_whisper_runs_once(cli, whisper, episode, talk, talk_path):
    code, out, _ = cli("split", episode, "-f", "json")
    assert (code, "".join(row["text"] for row in json.loads(out)["segments"]).split()) == (0, talk.text.split())
    assert cli("chapters", episode)[1].startswith("0:00 ")
    chunk = json.loads(cli("chunk", episode)[1].splitlines()[0])
    assert chunk["start_time"] == talk[0].start_time
    code, out, _ = cli("track", episode, "--like", talk_path)
    assert (code, "episode.wav" in out) == (0, True)
    assert whisper.heard == [1]


def test_the_cache_goes_by_content_model_and_language(whisper, episode, sound_file, tmp_path):
    text = segue.read(episode).text
    assert segue.read(shutil.copy(episode, tmp_path / "RENAMED")).text == text
    assert len(whisper.heard) == 1
    segue.read(episode, whisper_model="small")
    segue.read(episode, lang="de")
    segue.read(sound_file(np.zeros(8000)))
    assert len(whisper.heard) == 4


@pytest.mark.parametrize("damage", ['{"version": 1, "segm', '{"version": 2, "segments": []}', "[]"])
def test_a_damaged_transcript_is_made_again(whisper, episode, tmp_path, damage):
    document = segue.read(episode)
    (stored,) = (tmp_path / "cache/segue/transcripts").iterdir()
    assert segue.read(stored).words == document.words  # it is Whisper's JSON, which is a transcript too
    stored.write_text(damage)
    assert (segue.read(episode).text, len(whisper.heard)) == (document.text, 2)


def test_a_cache_that_cannot_be_written_does_not_stop_the_job(cli, whisper, episode, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(episode))
    code, out, err = cli("chapters", episode)
    assert (code, out[:5], "set XDG_CACHE_HOME" in err) == (0, "0:00 ", True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_only_its_owner_can_read_a_kept_transcript(whisper, episode, tmp_path):
    folder = tmp_path / "cache/segue/transcripts"
    folder.mkdir(0o755, parents=True)
    segue.read(episode)
    assert [path.stat().st_mode & 0o777 for path in (folder, *folder.iterdir())] == [0o700, 0o600]


def test_tags_that_are_not_utf8_do_not_matter(whisper, episode):
    tags = b"LIST" + (16).to_bytes(4, "little") + b"INFOINAM" + (4).to_bytes(4, "little") + b"caf\xe9"
    content = episode.read_bytes()
    episode.write_bytes(content[:36] + tags + content[36:])
    assert segue.read(episode).words


def test_a_long_recording_is_heard_in_blocks_that_end_in_a_pause(whisper, sound_file, monkeypatch):
    monkeypatch.setattr(sound, "BLOCK_SECONDS", 30)
    samples = np.sin(np.arange(40 * 16_000))
    samples[22 * 16_000 : 23 * 16_000] = 0
    whisper.words = [(" Peer", 1, 2), ("-to", 2, 3), ("-peer.", 3, 4)]
    document = segue.read(sound_file(samples))
    first, second = whisper.heard
    assert 22 < first < 23
    assert first + second == pytest.approx(40)
    assert document.text == "Peer-to-peer. Peer-to-peer."
    assert [word.start_time for word in document.words] == pytest.approx([1, first + 1], abs=0.01)


def test_refusals(cli, whisper, episode, tmp_path):
    (tmp_path / "broken.mp3").write_bytes(b"ID3\3\0\0" + bytes(500))
    whisper.words = []
    for arguments, message in [
        ([tmp_path / "broken.mp3"], "cannot be read as audio or video"),
        ([episode], "heard no speech"),
        ([episode, "--lang", "fr"], "--lang fr is not a language of Whisper"),
        ([episode, "--whisper-model", "huge"], "--whisper-model 'huge' is not known"),
        ([episode, "--whisper-model", tmp_path], "is not a whole Whisper model"),
    ]:
        code, out, err = cli("chapters", *arguments)
        assert (code > 0, out) == (True, "")
        assert message in err.splitlines()[-1]


def test_without_the_extra_the_error_says_how_to_install_it(episode, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(segue.SegueError, match=r"audio. extra: run .*faster-whisper"):
        segue.read(episode)
