"""Turns a recording into a document, and keeps its transcript so that Whisper runs only once.

A transcript is stored under a hash of the recording's content, the model and the language that was asked for. It has
the shape of Whisper's own JSON, so other programs can read it too.
"""

import hashlib
import io
import json
import logging
import os
from pathlib import Path
from typing import Any, BinaryIO

from segue.document import Document
from segue.errors import InputError
from segue.readers.inputs import Input
from segue.readers.recordings.whisper import transcribe
from segue.readers.recordings.whisper_models import WhisperChoice
from segue.readers.transcripts.cues import Cue, SkippedCues, assemble
from segue.support.cache import cache_folder, keep
from segue.support.files import as_path, encode, opened
from segue.support.media import content_hash

VERSION = 1
logger = logging.getLogger(__name__)


def read_recording(source: Input) -> Document:
    """Read audio or video as a transcript in which every word has its times."""
    if source.is_string:
        raise InputError("a recording cannot be given as a str: pass its path to segue.read")
    model = WhisperChoice.named(source.whisper_model)
    if source.path is not None and os.path.isfile(as_path(source.path)):
        with opened(source.path) as file:
            cues = _spoken_words(file, source, model)
    else:
        cues = _spoken_words(io.BytesIO(source.data), source, model)
    if not any(character.isalnum() for cue in cues for character in cue.text):
        raise InputError(f"{source.name}: Whisper heard no speech in it; check that it is the right recording")
    return assemble(cues, SkippedCues(source.name), "a recording", source.lang)


def _spoken_words(file: BinaryIO, source: Input, model: WhisperChoice) -> list[Cue]:
    key = hashlib.sha256(json.dumps([content_hash(file), model.identity, source.lang]).encode()).hexdigest()
    path = cache_folder("transcripts") / f"{key[:32]}.json"
    if (cues := _load(path)) is not None:
        return cues
    transcript = {"version": VERSION, "whisper_model": model.name, **transcribe(file, source.name, model, source.lang)}
    if keep(path, encode(json.dumps(transcript, ensure_ascii=False))):
        logger.info("The transcript is kept in %s.", path)
    return _cues(transcript)


def _load(path: Path) -> list[Cue] | None:
    """Load a stored transcript. One that is missing, damaged or of another version is simply made again."""
    try:
        transcript = json.loads(path.read_bytes())
        return _cues(transcript) if transcript["version"] == VERSION else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _cues(transcript: dict[str, Any]) -> list[Cue]:
    words = (word for segment in transcript["segments"] for word in segment["words"])
    return [Cue(str(word["word"]), float(word["start"]), float(word["end"])) for word in words]
