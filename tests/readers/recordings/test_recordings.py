"""Everything around the Whisper model, with a stand-in for the model itself."""

import json
import shutil
import subprocess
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


@pytest.mark.parametrize("damage", ['{"version": 2, "segm', '{"version": 1, "segments": []}', "[]"])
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
    samples = 0.05 * np.sin(np.arange(40 * 16_000))
    samples[22 * 16_000 : 23 * 16_000] = 0
    whisper.words = [(" Peer", 1, 2), ("-to", 2, 3), ("-peer.", 3, 4)]
    document = segue.read(sound_file(samples))
    first, second = whisper.heard
    assert 22 < first < 23
    assert first + second == pytest.approx(40)
    assert document.text == "Peer-to-peer. Peer-to-peer."
    assert [word.start_time for word in document.words] == pytest.approx([1, first + 1], abs=0.01)


def voice(seconds, *spans):
    """Make the sound that the stand-in for the voice detector takes for speech in these spans."""
    samples = np.zeros(seconds * 16_000)
    for start, end in spans:
        samples[round(start * 16_000) : round(end * 16_000)] = 0.5
    return samples


def spoken(text, start):
    return [(" " + word, start + index / 2, start + (index + 1) / 2) for index, word in enumerate(text.split())]


@pytest.mark.parametrize("first_end", [2, 5], ids=["skipped", "under a stretched word"])
def test_speech_that_whisper_left_out_is_heard_again(whisper, sound_file, first_end):
    first = [(" It", 1, 1.5), (" rained.", 1.5, first_end)]
    whisper.answers = [first + spoken("Plums first.", 6), spoken("rained. Now we turn to making jam.", 0)]
    document = segue.read(sound_file(voice(8, (1, 2), (2.5, 5.5), (6, 7))))
    assert document.text == "It rained. Now we turn to making jam. Plums first."
    assert len(whisper.heard) == 2
    assert document.times[1][0] == pytest.approx(2.9, abs=0.1)


def test_a_loop_is_heard_again_in_shorter_clips(whisper, sound_file):
    loop = [(" What", 0, 1), (" " + "ko" * 200, 1, 19)]
    whisper.answers = [loop, spoken("a b c d " * 4 + "e f g h", 0), spoken("i j k l " * 3 + "m n o p q r", 0)]
    assert segue.read(sound_file(voice(20, (0, 10), (10.5, 19.5)))).text.replace(" ", "") == (
        "abcd" * 4 + "efgh" + "ijkl" * 3 + "mnopqr"
    )


def test_speech_that_stays_unheard_is_reported_every_time(cli, whisper, sound_file):
    whisper.answers, whisper.words = [spoken("Good morning.", 0)], []
    episode = sound_file(voice(20, (0, 1), (5, 12)))
    for _ in range(2):
        assert "has a voice at 0:05–0:12, in which Whisper heard no words" in cli("split", episode)[2]
    assert len(whisper.heard) == 2


def test_channels_in_opposite_phase_do_not_cancel(whisper, sound_file):
    tone = 0.05 * np.sin(np.arange(2 * 16_000))
    segue.read(sound_file(np.column_stack([tone, tone * np.repeat([1, -1], 16_000)])))
    assert whisper.sound == pytest.approx(tone, abs=0.002)


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ([], [(0, 1), (2, 3)], "Good morning. Sit down."),
        ([(0, 1), (2, 3)], [(0, 1), (2, 3)], "Good morning. Sit down."),
        ([(0, 1), (2, 3)], [(1, 2)], "Good morning.\n\nHello there.\n\nSit down."),
    ],
    ids=["a silent track", "a translation", "two microphones"],
)
def test_every_track_with_speech_of_its_own_is_heard(whisper, sound_file, tmp_path, first, second, expected):
    sound_file(voice(4, *first), "a.wav"), sound_file(voice(4, *second), "b.wav")
    subprocess.run("ffmpeg -v error -i a.wav -i b.wav -map 0 -map 1 -c copy c.mka".split(), cwd=tmp_path, check=True)
    whisper.answers = [spoken("Good morning.", 0) + spoken("Sit down.", 2), spoken("Hello there.", 1)]
    assert segue.read(tmp_path / "c.mka").text == expected
    assert whisper.sound.max() > 0.1


def test_thai_words_keep_their_own_times_and_get_no_new_spaces(whisper, episode):
    whisper.words = [("สวัสด", 0, 1), ("ี", 1, 1.2), ("ครับ", 1.2, 2), (" ", 2, 2), ("วันนี้", 2, 3), ("ฝนตก", 9, 10)]
    document = segue.read(episode, lang="th")
    assert document.text == "สวัสดีครับ วันนี้ฝนตก"
    assert document.stamps[:, 2:].tolist() == [[0, 1.2], [1.2, 2], [2, 3], [9, 10]]


def test_names_are_given_to_whisper_and_are_part_of_the_caches_key(cli, whisper, episode):
    segue.read(episode)
    assert cli("chapters", episode, "-m", "fast", "--whisper-names", "Nadia,  Owen Pryce\nKew")[0] == 0
    segue.read(episode, whisper_names=["Nadia", "Owen Pryce", "Kew"])
    assert (whisper.options["hotwords"], len(whisper.heard)) == ("Nadia, Owen Pryce, Kew.", 2)
    with pytest.raises(segue.InputError, match="whisper_names takes 300 tokens, and Whisper has room for 223"):
        segue.read(episode, whisper_names=["Nadia"] * 300)


def test_bokmal_is_whispers_norwegian(whisper, episode):
    assert (segue.read(episode, lang="nb").lang, whisper.options["language"]) == ("nb", "no")


def test_a_large_recording_may_be_named_from_home(whisper, episode, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(episode.parent))
    monkeypatch.setattr("segue.support.files.MAX_BYTES", 1000)
    assert segue.read("~/episode.wav").words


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
