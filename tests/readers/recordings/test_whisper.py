"""The whole job on real speech: a synthetic voice, Whisper's smallest model, and ffprobe to read the copy."""

import json
import shutil
import subprocess

import pytest

import segue

SPEECH = """Welcome to the show. Today we talk about the garden. Plants need water and sun. Water them every morning.
Now we turn to money. The bank has raised the price of a loan. People have less money to spend this year.
Finally, some music. The band will play three new songs tonight. The music starts at eight. Thank you for listening."""


@pytest.mark.slow
@pytest.mark.skipif(not (shutil.which("espeak-ng") and shutil.which("ffprobe")), reason="needs espeak-ng and ffmpeg")
def test_from_a_recording_to_a_copy_with_chapters(cli, tmp_path, monkeypatch):
    pytest.importorskip("faster_whisper", reason="needs the audio extra")
    monkeypatch.chdir(tmp_path)
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "150", "-w", "speech.wav", SPEECH], check=True)
    subprocess.run("ffmpeg -v error -i speech.wav -af adelay=3s -metadata title=Show episode.mp3".split(), check=True)
    command = ["chapters", "episode.mp3", "--embed", "-o", "tagged.mp3", "--whisper-model", "tiny", "--count", 3]

    code, _, err = cli(*command)
    assert (code, "Transcribing episode.mp3" in err) == (0, True), err
    found = json.loads(
        subprocess.check_output("ffprobe -v error -of json -show_chapters -show_format tagged.mp3".split())
    )
    assert (len(found["chapters"]), found["format"]["tags"]["title"]) == (3, "Show")

    document = segue.read("episode.mp3", whisper_model="tiny")
    said, heard = (set(text.lower().replace(".", "").replace(",", "").split()) for text in (SPEECH, document.text))
    assert len(said & heard) > 0.75 * len(said)
    assert document.words[0].start_time == pytest.approx(3, abs=0.7)
    assert {float(chapter["start_time"]) for chapter in found["chapters"][1:]} < {start for start, _ in document.times}

    code, _, err = cli(*command)
    assert (code, "Transcribing" in err) == (0, False)
