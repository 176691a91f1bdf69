"""Turns a recording into a document, and keeps its transcript so that Whisper runs only once.

A transcript is stored under a hash of the recording's content, the model, and the language and names that were given.
It has the shape of Whisper's own JSON, so other programs can read it too.
"""

import hashlib
import io
import json
import logging
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO

from segue.document import Document
from segue.errors import InputError, OptionName, warn
from segue.readers.inputs import Input
from segue.readers.recordings.whisper import transcribe
from segue.readers.recordings.whisper_models import WhisperChoice
from segue.readers.transcripts.assembly import assemble
from segue.readers.transcripts.cues import Cue, SkippedCues
from segue.support.cache import cache_folder, keep
from segue.support.files import as_path, encode, opened, shorten
from segue.support.media import content_hash
from segue.text.characters import without_surrogates

VERSION = 2
logger = logging.getLogger(__name__)


def read_recording(source: Input) -> Document:
    """Read audio or video as a transcript in which every word has its times."""
    if source.is_string:
        raise InputError("a recording cannot be given as a str: pass its path to segue.read")
    if source.path is not None and os.path.isfile(as_path(source.path)):
        with opened(source.path) as file:
            cues, faults = _transcript(file, source)
    else:
        cues, faults = _transcript(io.BytesIO(source.data), source)
    for fault in faults:
        warn(f"{source.name}: {fault}")
    if not any(character.isalnum() for cue in cues for character in cue.text):
        raise InputError(f"{source.name}: Whisper heard no speech in it; check that it is the right recording")
    return assemble(cues, SkippedCues(source.name), "a recording", source.lang)


def _transcript(file: BinaryIO, source: Input) -> tuple[list[Cue], list[str]]:
    """Give the words and the faults of a recording. A transcript that is missing, damaged or old is made again."""
    model, names = WhisperChoice.named(source.whisper_model), _as_prompt(source.whisper_names)
    key = hashlib.sha256(json.dumps([content_hash(file), model.identity, source.lang, names]).encode()).hexdigest()
    path = cache_folder("transcripts") / f"{key[:32]}.json"
    with suppress(OSError, ValueError, KeyError, TypeError):
        if (transcript := json.loads(path.read_bytes()))["version"] == VERSION:
            return list(_cues(transcript)), list(transcript["faults"])
    heard = transcribe(file, source.name, model, source.lang, names)
    transcript = {"version": VERSION, "whisper_model": model.name, **heard}
    if keep(path, encode(json.dumps(transcript, ensure_ascii=False))):
        logger.info("The transcript is kept in %s.", path)
    return list(_cues(transcript)), heard["faults"]


def _as_prompt(names: object) -> str | None:
    """Write the user's names as a sentence. Whisper copies the style of its prompt, punctuation included."""
    given: list[Any] = [] if names is None else list(names) if isinstance(names, list | tuple) else [names]
    if not all(isinstance(name, str) for name in given):
        raise InputError(OptionName("whisper_names", shorten(names)), " is not valid; give a list of strings")
    listed = [" ".join(name.split()) for name in re.split(r"[,\r\n]", ",".join(given)) if name.strip()]
    return without_surrogates(", ".join(listed).rstrip(".")) + "." if listed else None


def _cues(transcript: dict[str, Any]) -> Iterator[Cue]:
    """Give a cue for each word. A change of sound track is a change of speaker."""
    track = None
    for segment in transcript["segments"]:
        for index, word in enumerate(segment["words"]):
            text, start, end = str(word["word"]), float(word["start"]), float(word["end"])
            turn = track not in (None, segment["track"])
            yield Cue(text, start, end, turn=turn, continues=index > 0, attached=not text.startswith(" "))
            track = segment["track"]
