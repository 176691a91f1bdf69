"""Transcribes a recording with faster-whisper, which runs Whisper on CTranslate2 and needs no torch."""

import logging
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, BinaryIO

from segue.errors import InputError, ModelError, OptionName
from segue.readers.recordings.listening import Listener, TimedWord, moved
from segue.readers.recordings.sound import blocks
from segue.readers.recordings.speech import Span, import_faster_whisper, tracks_with_speech
from segue.readers.recordings.whisper_models import WhisperChoice
from segue.support.durations import format_time
from segue.support.media import open_recording
from segue.support.media_damage import examine
from segue.support.progress import progress_bar
from segue.text.sentences import ends_sentence

# The languages that Whisper knows by another code than the usual one, or that have an older code too.
_WHISPER_CODES = {"nb": "no", "nob": "no", "jv": "jw", "fil": "tl", "cmn": "zh", "iw": "he", "in": "id", "ji": "yi"}
_MOST_NAME_TOKENS = 223  # faster-whisper would silently drop the rest
_SEGMENT_PAUSE = 1.0  # seconds
_LEAST_REPORTED = 3.0  # seconds of speech without words; less is usually a laugh or a hesitation
_REPORTED_PLACES = 5

logger = logging.getLogger(__name__)


def transcribe(file: BinaryIO, name: str, choice: WhisperChoice, lang: str | None, names: str | None) -> dict[str, Any]:
    """Give a recording's language and timed words in the shape of Whisper's JSON, and `faults` to warn of."""
    tracks = tracks_with_speech(file, name)  # first, so that a file without sound is refused before any download
    _, duration, fault = examine(file, name)
    listener = _listener(choice, lang, names)
    logger.info("Transcribing %s (%s) with Whisper %s.", name, format_time(duration), choice.name)
    segments, unheard, damaged = [], [], list[float]()
    for track in tracks:
        with progress_bar("Transcribing", "s", round(duration)) as advance:
            words, missed = _hear_track(file, name, track, listener, advance, damaged)
        segments += [_segment(group, track) for group in _sentences(words)]
        unheard += [(start, end) for start, end in missed if end - start >= _LEAST_REPORTED]
    if len(damaged) > 1:  # a single bad packet is usually a tag at the end of the file
        fault = fault or f"is damaged at {format_time(min(damaged))}"
    faults = [f"{fault}, so words may be missing; get a whole copy of it"] if fault else []
    if unheard:
        places = [f"{format_time(start)}–{format_time(end)}" for start, end in sorted(unheard)[:_REPORTED_PLACES]]
        more = f" and in {len(unheard) - len(places):,} more places" if len(unheard) > len(places) else ""
        faults.append(
            f"has a voice at {', '.join(places)}{more}, in which Whisper heard no words; if that is speech, try a "
            "larger model"
        )
    return {"language": listener.lang, "segments": sorted(segments, key=lambda row: row["start"]), "faults": faults}


def _hear_track(
    file: BinaryIO, name: str, track: int, listener: Listener, advance: Callable[[float], object], damaged: list[float]
) -> tuple[list[TimedWord], list[Span]]:
    """Give a sound track's words, and the stretches of speech that have none."""
    words, unheard, shown = [], [], 0
    with open_recording(file, name) as container:
        for offset, sound in blocks(container, track, damaged):
            heard = []
            for word in listener.words(sound):
                heard.append(word)
                advance(int(offset + word.end) - shown)
                shown = int(offset + word.end)
            heard, missed = listener.completed(heard, sound)
            words += [moved(word, offset) for word in heard]
            unheard += [(offset + start, offset + end) for start, end in missed]
    return words, unheard


def _sentences(words: list[TimedWord]) -> Iterator[list[TimedWord]]:
    """Group words up to the end of a sentence or a pause. Another track's speech may come between two groups."""
    first = 0
    for end, word in enumerate(words, 1):
        if end == len(words) or ends_sentence(word.word) or words[end].start - word.end >= _SEGMENT_PAUSE:
            yield words[first:end]
            first = end


def _segment(words: list[TimedWord], track: int) -> dict[str, Any]:
    return {
        "start": words[0].start,
        "end": words[-1].end,
        "text": "".join(word.word for word in words),
        "track": track,
        "words": [word._asdict() for word in words],
    }


def _listener(choice: WhisperChoice, lang: str | None, names: str | None) -> Listener:
    """Load the model, and refuse a language or a list of names that it cannot take."""
    model, code = _load(choice), lang and _WHISPER_CODES.get(lang, lang)
    if code is not None and code not in model.supported_languages:
        raise InputError(
            OptionName("lang", lang), f" is not a language of Whisper {choice.name}; choose another model or language"
        )
    tokens = len(model.hf_tokenizer.encode(" " + names, add_special_tokens=False).ids) if names else 0
    if tokens > _MOST_NAME_TOKENS:
        raise InputError(
            OptionName("whisper_names"),
            f" takes {tokens:,} tokens, and Whisper has room for {_MOST_NAME_TOKENS}; list only the names that it "
            "mishears",
        )
    return Listener(model, code, names)


@lru_cache(maxsize=1)
def _load(choice: WhisperChoice) -> Any:
    faster_whisper = import_faster_whisper()
    folder = choice.runnable_folder()
    try:
        return faster_whisper.WhisperModel(str(folder), device="cpu", compute_type="int8")
    except Exception as error:  # CTranslate2 and tokenizers raise no class of their own
        raise ModelError(
            f"{folder}: cannot be loaded as a Whisper model ({error}); delete it and get it again"
        ) from None
