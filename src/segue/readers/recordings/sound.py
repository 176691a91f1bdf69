"""Decodes a recording's sound a block at a time, so that memory does not grow with its length."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from av.container import InputContainer

SAMPLE_RATE = 16_000  # Whisper's
BLOCK_SECONDS = 600
_SEARCH_SECONDS = 20  # a block ends at the quietest moment of its last seconds, so that no word is cut in two
_QUIET_SAMPLES = SAMPLE_RATE // 4
_GAP_SECONDS, _LONGEST_GAP_SECONDS = 0.25, 600  # a longer jump in the time stamps is a new clock, and not a gap

Samples = NDArray[np.float32]


def blocks(container: "InputContainer", track: int, damaged: list[float]) -> Iterator[tuple[float, Samples]]:
    """Give a sound track as consecutive blocks of mono samples, each with its start in seconds.

    The time of each packet that cannot be decoded is added to `damaged`.
    """
    pieces: list[Samples] = []
    held = done = 0
    for piece in _samples(container, track, damaged):
        pieces.append(piece)
        held += len(piece)
        if held >= BLOCK_SECONDS * SAMPLE_RATE:
            sound = np.concatenate(pieces)
            end = _quietest(sound)
            pieces, held = [sound[end:].copy()], held - end
            yield done / SAMPLE_RATE, _mono(sound[:end])
            done += end
    if held:
        yield done / SAMPLE_RATE, _mono(np.concatenate(pieces))


def _quietest(sound: Samples) -> int:
    """Find the middle of the quietest quarter of a second near the end."""
    searched = _SEARCH_SECONDS * SAMPLE_RATE
    loudness = np.abs(sound[-searched:]).reshape(-1, 2 * _QUIET_SAMPLES).sum(axis=1)
    return len(sound) - searched + int(loudness.argmin()) * _QUIET_SAMPLES + _QUIET_SAMPLES // 2


def _mono(stereo: Samples) -> Samples:
    """Mix two channels. In any second in which they are in opposite phase, and so would cancel, one is inverted."""
    left, right = stereo.T
    total, difference = (left + right) / 2, (left - right) / 2
    seconds = np.arange(0, len(stereo), SAMPLE_RATE)
    is_opposed = np.add.reduceat(np.abs(difference), seconds) > 2 * np.add.reduceat(np.abs(total), seconds)
    mono: Samples = np.where(is_opposed.repeat(SAMPLE_RATE)[: len(stereo)], difference, total)
    return mono


def _samples(container: "InputContainer", track: int, damaged: list[float]) -> Iterator[Samples]:
    """Decode a track, with a column for each of two channels. Silence fills any gap, so the times stay a player's."""
    import av

    clock = (container.start_time or 0) / av.time_base  # the time stamp that the next frame should have
    resampler, shape, first = None, None, clock
    for packet in container.demux(container.streams.audio[track]):
        try:
            frames = packet.decode()
        except av.FFmpegError:
            damaged.append(max(0.0, clock - first))
            continue
        for frame in frames:
            start = clock if frame.time is None else frame.time
            if _GAP_SECONDS < start - clock < _LONGEST_GAP_SECONDS:
                yield np.zeros((round((start - clock) * SAMPLE_RATE), 2), np.float32)
                clock = start
            elif abs(start - clock) > _GAP_SECONDS:
                clock = start
            clock += frame.samples / frame.sample_rate
            # Files that were joined end to end can change their sample rate or channels half-way.
            if resampler is None or shape != (frame.format.name, frame.layout.name, frame.sample_rate):
                shape = frame.format.name, frame.layout.name, frame.sample_rate
                resampler = av.AudioResampler("flt", "stereo", SAMPLE_RATE)
            for resampled in resampler.resample(frame):
                yield np.asarray(resampled.to_ndarray(), np.float32).reshape(-1, 2)
