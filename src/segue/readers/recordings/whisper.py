"""Transcribes a recording with faster-whisper, which runs Whisper on CTranslate2 and needs no torch."""

import logging
import os
from functools import lru_cache
from typing import Any, BinaryIO

from segue.errors import InputError, ModelError, OptionName, missing_extra
from segue.readers.recordings.sound import SAMPLE_RATE, blocks
from segue.readers.recordings.whisper_models import WhisperChoice
from segue.support.durations import format_time
from segue.support.media import duration_of, open_recording
from segue.support.progress import progress_bar
from segue.text.characters import is_cjk

logger = logging.getLogger(__name__)


def transcribe(file: BinaryIO, name: str, choice: WhisperChoice, lang: str | None) -> dict[str, Any]:
    """Give the language and the timed segments and words of a recording, in the shape of Whisper's JSON."""
    segments = []
    with open_recording(file, name) as container:
        duration = duration_of(container)
        with progress_bar("Transcribing", "s", duration and round(duration)) as advance:
            shown = 0
            for block_start, sound in blocks(container, name):
                model = _load(choice)  # only now, so that a file without sound is refused before any download
                if not block_start:
                    _check_language(model, choice, lang)
                    length = f" ({format_time(duration)})" if duration else ""
                    logger.info("Transcribing %s%s with Whisper %s.", name, length, choice.name)
                # Without sampling, the same recording always gives the same words. Without the previous text as a
                # prompt, one misheard passage cannot repeat itself through the rest.
                heard, details = model.transcribe(
                    sound,
                    language=lang,
                    temperature=0.0,
                    condition_on_previous_text=False,
                    word_timestamps=True,
                    vad_filter=True,
                )
                for segment in heard:
                    lang = details.language  # the first speech decides for the whole recording
                    if words := _whole_words(segment.words, block_start):
                        times = {"start": words[0]["start"], "end": words[-1]["end"]}
                        segments.append({**times, "text": segment.text.strip(), "words": words})
                    reached = int(block_start + min(segment.end, len(sound) / SAMPLE_RATE))
                    advance(reached - shown)
                    shown = reached
    return {"language": lang, "segments": segments}


@lru_cache(maxsize=1)
def _load(choice: WhisperChoice) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # the voice detector imports ONNX Runtime, which reads this once
    try:
        from faster_whisper import WhisperModel
    except ImportError:
        raise missing_extra("transcribing a recording", "audio") from None
    folder = choice.runnable_folder()
    try:
        return WhisperModel(str(folder), device="cpu", compute_type="int8")
    except Exception as error:  # CTranslate2 and tokenizers raise no class of their own
        raise ModelError(
            f"{folder}: cannot be loaded as a Whisper model ({error}); delete it and get it again"
        ) from None


def _check_language(model: Any, choice: WhisperChoice, lang: str | None) -> None:
    if lang is not None and lang not in model.supported_languages:
        raise InputError(
            OptionName("lang", lang), f" is not a language of Whisper {choice.name}; choose another model or language"
        )


def _whole_words(pieces: list[Any], offset: float) -> list[dict[str, Any]]:
    """Join the pieces in which Whisper times some words, such as "peer", "-to" and "-peer"."""
    words: list[dict[str, Any]] = []
    for piece in pieces:
        text, start, end = piece.word.strip(), round(offset + piece.start, 2), round(offset + piece.end, 2)
        if not text:
            continue
        # Chinese and Japanese have no spaces to go by, so their pieces stay apart and keep their own times.
        both_cjk = bool(words) and is_cjk(words[-1]["word"][-1]) and is_cjk(text[0])
        if words and not piece.word[0].isspace() and not both_cjk:
            words[-1].update(word=words[-1]["word"] + text, end=end)
        else:
            words.append({"word": text, "start": start, "end": end})
    return words
