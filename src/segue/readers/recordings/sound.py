"""Decodes a recording's sound a block at a time, so that memory does not grow with its length."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from segue.errors import InputError, warn

if TYPE_CHECKING:
    from av.container import InputContainer

SAMPLE_RATE = 16_000  # Whisper's
BLOCK_SECONDS = 600
_SEARCH_SECONDS = 20  # a block ends at the quietest moment of its last seconds, so that no word is cut in two
_QUIET_SAMPLES = SAMPLE_RATE // 4
_GAP_SECONDS, _LONGEST_GAP_SECONDS = 0.25, 600  # a longer jump in the time stamps is a new clock, and not a gap

Samples = NDArray[np.float32]


def blocks(container: "InputContainer", name: str) -> Iterator[tuple[float, Samples]]:
    """Give the sound as consecutive blocks of mono samples, each with its start in seconds."""
    pieces: list[Samples] = []
    held = done = 0
    for piece in _samples(container, name):
        pieces.append(piece)
        held += len(piece)
        if held >= BLOCK_SECONDS * SAMPLE_RATE:
            sound = np.concatenate(pieces)
            end = _quietest(sound)
            pieces, held = [sound[end:].copy()], held - end
            yield done / SAMPLE_RATE, sound[:end]
            done += end
    if held:
        yield done / SAMPLE_RATE, np.concatenate(pieces)


def _quietest(sound: Samples) -> int:
    """Find the middle of the quietest quarter of a second near the end."""
    searched = _SEARCH_SECONDS * SAMPLE_RATE
    loudness = np.abs(sound[-searched:]).reshape(-1, _QUIET_SAMPLES).sum(axis=1)
    return len(sound) - searched + int(loudness.argmin()) * _QUIET_SAMPLES + _QUIET_SAMPLES // 2


def _samples(container: "InputContainer", name: str) -> Iterator[Samples]:
    """Decode the main sound track. Silence fills any gap in it, so that the times stay those of a player."""
    import av

    if not container.streams.audio:
        raise InputError(f"{name}: has no sound track; check that it is the right recording")
    tracks = container.streams.audio
    track = next((track for track in tracks if track.disposition & av.stream.Disposition.default), tracks[0])
    clock = (container.start_time or 0) / av.time_base  # the time stamp that the next frame should have
    resampler, shape, damaged = None, None, 0
    for packet in container.demux(track):
        try:
            frames = packet.decode()
        except av.FFmpegError:
            damaged += 1
            continue
        for frame in frames:
            start = clock if frame.time is None else frame.time
            if _GAP_SECONDS < start - clock < _LONGEST_GAP_SECONDS:
                yield np.zeros(round((start - clock) * SAMPLE_RATE), np.float32)
                clock = start
            elif abs(start - clock) > _GAP_SECONDS:
                clock = start
            clock += frame.samples / frame.sample_rate
            # Files that were joined end to end can change their sample rate or channels half-way.
            if resampler is None or shape != (frame.format.name, frame.layout.name, frame.sample_rate):
                shape = frame.format.name, frame.layout.name, frame.sample_rate
                resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)
            for resampled in resampler.resample(frame):
                yield np.asarray(resampled.to_ndarray()[0], np.float32)
    if damaged > 1:  # a single bad packet is usually a tag at the end of the file
        warn(f"{name}: skipped {damaged:,} damaged pieces of its sound; words may be missing there")
