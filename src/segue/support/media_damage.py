"""Finds out how long a recording really is, and whether any of it is missing.

FFmpeg reads past damage and stops at an early end without an error, as a player should. So its log and the file's own
statement of its length have to be consulted.
"""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, NamedTuple

from segue.support.durations import format_time
from segue.support.media import duration_of, open_recording

_TOLERANCE_SECONDS = 1.0
# An MP3 file may give its number of frames, in a silent frame before the first that has sound.
_MP3_FRAME_COUNT = re.compile(rb"(?:(?:Xing|Info)\0\0\0[\1\3\5\7\x09\x0b\x0d\x0f]|VBRI\0.{9})(.{4})", re.S)
_LONGEST_MP3_FRAME = 2881
_OGG_HEADER, _LONGEST_OGG_PAGE = 27, 65_307  # bytes


class Condition(NamedTuple):
    """What reading a whole recording showed.

    Attributes:
        format: The name of FFmpeg's demuxer, such as "mp3" or "matroska".
        duration: Its length in seconds.
        fault: What is wrong with it, as in "is cut short at 1:20", or None.
    """

    format: str
    duration: float
    fault: str | None


def examine(file: BinaryIO, name: str) -> Condition:
    """Read all of a recording's packets, without decoding them."""
    reached, first_position, packets, fault = 0.0, 0, 0, None
    with open_recording(file, name) as container, _logged_errors() as errors:
        demuxer, stated = container.format.name, duration_of(container)
        for packet in container.demux():
            if packet.pts is not None and packet.time_base:
                first_position, packets = first_position or packet.pos or 0, packets + 1
                reached = max(reached, float((packet.pts + (packet.duration or 0)) * packet.time_base))
            if errors and any(source == demuxer for _, source, _ in errors):  # a codec's complaint loses no packet
                fault = fault or f"is damaged or cut short at {format_time(reached)}"
            errors.clear()
    format = demuxer.split(",")[0]
    if format == "mp3":  # the length that FFmpeg gives may be a guess from the bit rate of the first frames
        stated = reached * _stated_frames(file, first_position) / max(1, packets)
    if format in ("mp3", "flac") and stated and reached < stated - _TOLERANCE_SECONDS:
        fault = f"is damaged or cut short, and holds only {format_time(reached)} of its {format_time(stated)}"
    elif format == "ogg" and _ends_within_a_page(file):
        fault = fault or f"is cut short at {format_time(reached)}"
    return Condition(format, reached if format == "mp3" else stated or reached, fault)


@contextmanager
def _logged_errors() -> Iterator[list[tuple[int, str, str]]]:
    """Collect the errors that FFmpeg logs in this thread, each with its level and its source."""
    from av import logging

    level, skips_repeats = logging.get_level(), logging.get_skip_repeated()
    logging.set_level(logging.ERROR)
    logging.set_skip_repeated(False)
    try:
        with logging.Capture() as errors:
            yield errors
    finally:
        logging.set_level(level)
        logging.set_skip_repeated(skips_repeats)


def _stated_frames(mp3: BinaryIO, first_position: int) -> int:
    """Give the number of frames that an MP3 file says it has, or 0 if it does not say."""
    start = mp3.seek(max(0, first_position - _LONGEST_MP3_FRAME))
    match = _MP3_FRAME_COUNT.search(mp3.read(first_position - start))
    return int.from_bytes(match[1]) if match else 0


def _ends_within_a_page(ogg: BinaryIO) -> bool:
    """An Ogg file does not state its length, but each page does: a count of segments, and then the size of each."""
    ogg.seek(max(0, ogg.seek(0, io.SEEK_END) - _LONGEST_OGG_PAGE))
    tail = ogg.read()
    page = tail[max(0, tail.rfind(b"OggS\0")) :]
    segments = int.from_bytes(page[_OGG_HEADER - 1 : _OGG_HEADER])
    return len(page) < _OGG_HEADER + segments + sum(page[_OGG_HEADER : _OGG_HEADER + segments])
