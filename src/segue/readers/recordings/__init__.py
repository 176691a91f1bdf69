"""Reads audio and video by transcribing them with Whisper. This module holds their row of the table of formats."""

from segue.readers.inputs import Input, InputFormat, lazy
from segue.support import media


def _is_recording(source: Input) -> bool:
    return media.is_recording(source.head, source.suffix)


RECORDING_FORMAT = InputFormat(
    "recording",
    media.SUFFIXES,
    _is_recording,
    lazy("recordings.cache", "read_recording"),
    kind="recording",
    binary=True,
)
