"""Reads audio and video by transcribing them with Whisper. This module holds their row of the table of formats."""

from segue.readers.inputs import Input, InputFormat, lazy
from segue.support.file_kinds import RECORDING_SUFFIXES, file_kind


def _is_recording(source: Input) -> bool:
    return file_kind(source.head, source.suffix) == "recording"


RECORDING_FORMAT = InputFormat(
    "recording",
    RECORDING_SUFFIXES,
    _is_recording,
    lazy("recordings.cache", "read_recording"),
    kind="recording",
    binary=True,
)
