import wave
from types import SimpleNamespace

import numpy as np
import pytest

import segue


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    """Keep transcripts apart from the user's. The Whisper weights stay in Hugging Face's cache."""
    pytest.importorskip("faster_whisper", reason="needs the audio extra")
    pytest.importorskip("huggingface_hub.constants")  # it reads XDG_CACHE_HOME when it is first imported
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def sound_file(tmp_path):
    """Saves samples between -1 and 1, with a column for each channel if there are several, as a WAV file at 16 kHz."""

    def save(samples, name="episode.wav"):
        with wave.open(str(tmp_path / name), "wb") as file:
            file.setparams((samples[0].size, 2, 16_000, 0, "NONE", ""))
            file.writeframes((32_000 * samples).astype("<i2").tobytes())
        return tmp_path / name

    return save


@pytest.fixture
def whisper(monkeypatch, talk_path):
    """Stands in for the Whisper model, and for the voice detector, to which any sound is speech.

    In each piece of sound it hears the next of `answers`, and after them `words`. It notes the length of each piece
    in `heard`, and keeps the last one and its options.
    """
    document = segue.read(talk_path)
    words = [(" " + document.text[start:end], *times) for start, end, *times in document.words]
    model = SimpleNamespace(words=words, answers=[], heard=[], supported_languages=["en", "de", "no", "th"])
    model.hf_tokenizer = SimpleNamespace(encode=lambda text, **_: SimpleNamespace(ids=text.split()))

    def transcribe(sound, **options):
        model.heard.append(len(sound) / 16_000)
        model.sound, model.options = sound, options
        answer = model.answers.pop(0) if model.answers else model.words
        pieces = [SimpleNamespace(word=word, start=start, end=end) for word, start, end in answer]
        text = "".join(piece.word for piece in pieces)
        segment = SimpleNamespace(words=pieces, text=text, seek=0, avg_logprob=-0.2)
        return [segment], SimpleNamespace(language=options["language"] or "en")

    def detect(sound, options):
        edges = np.flatnonzero(np.diff(np.abs(sound) > 0.1, prepend=False, append=False))
        return [{"start": start, "end": end} for start, end in edges.reshape(-1, 2).tolist()]

    model.transcribe = transcribe
    monkeypatch.setattr("segue.readers.recordings.whisper._load", lambda choice: model)
    monkeypatch.setattr("faster_whisper.vad.get_speech_timestamps", detect)
    return model
