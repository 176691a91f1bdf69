"""Finds when somebody speaks, with the voice detector that comes with faster-whisper."""

import os
from collections.abc import Iterable
from typing import Any, BinaryIO

from segue.errors import InputError, missing_extra
from segue.readers.recordings.sound import SAMPLE_RATE, Samples, blocks
from segue.support.media import open_recording

Span = tuple[float, float]  # a start and an end, in seconds

_SHORTEST_PAUSE_MS = 200
_MOST_OVERLAP = 1 / 3  # of a track's speech; people take turns, but a translation runs alongside the original


def import_faster_whisper() -> Any:
    """Import faster-whisper, or raise the error for a missing extra."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # the voice detector imports ONNX Runtime, which reads this once
    try:
        import faster_whisper
    except ImportError:
        raise missing_extra("transcribing a recording", "audio") from None
    return faster_whisper


def speech_in(sound: Samples) -> list[Span]:
    """List the stretches of speech in some sound."""
    detector = import_faster_whisper().vad
    options = detector.VadOptions(min_silence_duration_ms=_SHORTEST_PAUSE_MS, speech_pad_ms=0)
    found = detector.get_speech_timestamps(sound, options)
    return [(stretch["start"] / SAMPLE_RATE, stretch["end"] / SAMPLE_RATE) for stretch in found]


def without(spans: Iterable[Span], removed: Iterable[Span]) -> list[Span]:
    """Give the parts of `spans` that lie in none of `removed`. The spans must be in order, and must not overlap."""
    holes, left = sorted(removed, reverse=True), []
    for start, end in spans:
        while holes and holes[-1][0] < end:
            hole_start, hole_end = holes[-1]
            if start < hole_start:
                left.append((start, hole_start))
            start = max(start, hole_end)
            if hole_end > end:  # it reaches into the next span too
                break
            holes.pop()
        if start < end:
            left.append((start, end))
    return left


def seconds_in(spans: Iterable[Span]) -> float:
    """Add up the lengths of some spans."""
    return sum(end - start for start, end in spans)


def tracks_with_speech(file: BinaryIO, name: str) -> list[int]:
    """Choose the sound tracks to transcribe, by their numbers from 0.

    The track that a player would choose comes first. Another is added if it speaks when the chosen ones are silent,
    as a guest's microphone does, and as neither a translation nor a second mix does.
    """
    with open_recording(file, name) as container:
        is_default = [bool(track.disposition & type(track.disposition).default) for track in container.streams.audio]
    if not is_default:
        raise InputError(f"{name}: has no sound track; check that it is the right recording")
    if len(is_default) == 1:
        return [0]
    chosen, covered = [], list[Span]()
    for track in sorted(range(len(is_default)), key=lambda track: not is_default[track]):
        with open_recording(file, name) as container:
            speech = [
                (offset + start, offset + end)
                for offset, sound in blocks(container, track, damaged=[])
                for start, end in speech_in(sound)
            ]
        if seconds_in(without(speech, covered)) > (1 - _MOST_OVERLAP) * seconds_in(speech):
            chosen.append(track)
            covered += speech
    return chosen
