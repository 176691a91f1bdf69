import wave
from types import SimpleNamespace

import numpy as np
import pytest

import segue


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    """Keep transcripts apart from the user's. The Whisper weights stay in Hugging Face's cache."""
    pytest.importorskip("av", reason="needs the audio extra")
    pytest.importorskip("huggingface_hub.constants")  # it reads XDG_CACHE_HOME when it is first imported
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def sound_file(tmp_path):
    """Saves samples between -1 and 1 as a WAV file at 16 kHz."""

    def save(samples, name="episode.wav"):
        with wave.open(str(tmp_path / name), "wb") as file:
            file.setparams((1, 2, 16_000, 0, "NONE", ""))
            file.writeframes((32_000 * np.asarray(samples)).astype("<i2").tobytes())
        return tmp_path / name

    return save


@pytest.fixture
def whisper(monkeypatch, talk_path):
    """Stands in for the Whisper model. It hears `words` in any sound, and notes the length of each in `heard`."""
    document = segue.read(talk_path)
    words = [(" " + document.text[start:end], *times) for start, end, *times in document.words]
    model = SimpleNamespace(words=words, heard=[], supported_languages=["en", "de"])

    def transcribe(sound, **options):
        model.heard.append(len(sound) / 16_000)
        pieces = [SimpleNamespace(word=word, start=start, end=end) for word, start, end in model.words]
        text = "".join(piece.word for piece in pieces)
        return [SimpleNamespace(words=pieces, text=text, end=1)], SimpleNamespace(language="en")

    model.transcribe = transcribe
    monkeypatch.setattr("segue.readers.recordings.whisper._load", lambda choice: model)
    return model
