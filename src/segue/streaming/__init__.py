"""Segments text or captions that are still arriving.

A window over the end of the stream is split again every few sentences. A cut becomes final once enough sentences,
or enough time, have followed it.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from segue.document import Document
from segue.errors import InputError, LimitError, OptionName
from segue.readers.live import read_live
from segue.readers.transcripts.live_records import LiveCue
from segue.segmentation import Segmentation
from segue.streaming.limits import LOOKAHEAD, MAX_DELAY, StreamOptions, next_cut
from segue.streaming.segments import Opening, StreamedSegment
from segue.streaming.windows import CaptionWindow, TextWindow
from segue.support.arrays import Ints

__all__ = ["LOOKAHEAD", "MAX_DELAY", "Stream", "StreamOptions"]

# The window keeps this much before the look-ahead, or the whole open segment if that is longer.
_CONTEXT_SENTENCES, _CONTEXT_CHARACTERS = 96, 100_000
_DRIFT = 3  # sentences by which a cut may move from one reading of the window to the next
_ENOUGH_LAG = 9  # sentences; the network gains little from seeing further past a cut
_MAX_CHANNELS = 1000

Item = TypeVar("Item")
Split = Callable[[Document], Segmentation]


@dataclass(frozen=True)
class Stream:
    """Splits one input, which may carry several channels.

    Attributes:
        new_splitter: Makes the function that splits one channel's window, at the granularity that was asked for.
        options: The delays and the limits.
        lang: The language that the user named, if any.
        source: The name of the input.
    """

    new_splitter: Callable[[], Split]
    options: StreamOptions
    lang: str | None
    source: str | None

    def over(self, pieces: Iterable[str], format: str) -> Iterator[StreamedSegment]:
        """Read the pieces as prose or as captions, and give each segment once it is final.

        If the input fails or is interrupted, the open segments are given before the error is raised.
        """
        name, failures = self.source or "the stream", list[BaseException]()
        channels: dict[str | None, _Channel] = {}
        items = read_live(_until_failure(pieces, failures), name, format)
        for item in _until_failure(items, failures):
            channel = item.channel if isinstance(item, LiveCue) else None
            if channel not in channels:
                if len(channels) == _MAX_CHANNELS:
                    failures.append(InputError(f"{name}: has over {_MAX_CHANNELS:,} channels; check that field"))
                    break
                channels[channel] = _Channel(self, channel, isinstance(item, LiveCue))
            yield from channels[channel].add(item)
        for one in channels.values():
            yield from one.close()
        if failures:
            raise failures[0]


def _until_failure(items: Iterable[Item], failures: list[BaseException]) -> Iterator[Item]:
    """Give the items. An error or an interruption ends them, and is appended to `failures`."""
    try:
        yield from items
    except (Exception, KeyboardInterrupt) as failure:
        failures.append(failure)


class _Channel:
    """The state of one channel. Its window is read at points that depend only on the text, and not on its pieces."""

    def __init__(self, stream: Stream, name: str | None, is_timed: bool) -> None:
        self._name, self._split = name, stream.new_splitter()
        self._lookahead, max_delay, limits = stream.options
        self._limits = limits.changed(granularity=None)
        # The fewest sentences that follow a final cut, and the number that arrive between two readings.
        self._lag = max(self._lookahead // 4, min(_ENOUGH_LAG, self._lookahead * 5 // 8 - 1))
        step = self._lookahead - self._lag - max(2, self._lookahead // 16)
        self._window: TextWindow | CaptionWindow
        if is_timed:
            self._window = CaptionWindow(step, stream.lang, stream.source, max_delay)
        else:
            self._window = TextWindow(step, stream.lang, stream.source)
            for limit in self._limits:
                if limit.endswith("duration"):
                    remedy = "send captions, or limit words instead"
                    raise LimitError(OptionName(limit), f" needs times, and this stream has none; {remedy}")
        self._first = 0  # the sentence of the window at which the open segment starts
        self._settled = 0  # the sentence before which no new cut is accepted
        self._opening = Opening(index=0, start=0, confidence=1.0)

    def add(self, item: str | LiveCue) -> Iterator[StreamedSegment]:
        """Take in a piece of text or a cue, and give the segments that it makes final."""
        for is_final in self._window.add(item):  # type: ignore[arg-type]  # a stream has only one of the two kinds
            yield from self._final_segments(is_final)
            self._move()

    def close(self) -> Iterator[StreamedSegment]:
        """Give the segments that are left at the end of the input."""
        if self._window.close():
            yield from self._final_segments(is_final=True)

    def _final_segments(self, is_final: bool) -> Iterator[StreamedSegment]:
        """Give the segments that this reading of the window has made final."""
        window, result = self._window, self._split(self._window.document)
        document, size = result.document, len(result.document)
        # A captioner's story mark is certain, so nothing before it needs to wait.
        until = size if is_final else int(document.story_starts.max(initial=size - self._lag))
        if isinstance(window, CaptionWindow):
            until = max(until, window.sentences_older_than(0.5) - 1)
        cuts = self._candidate_cuts(result)
        while self._first < size and (end := next_cut(result, self._limits, self._first, cuts, until)) is not None:
            clock = None
            if isinstance(window, CaptionWindow) and document.time_edges is not None:
                clock = window.clock_at(float(document.time_edges[self._first]))
            segment = StreamedSegment(result, self._first, end, self._opening, self._name, clock)
            confidence = float(result._evidence.confidences[end]) if end < size else 0.0
            self._first, self._opening = end, Opening(segment.index + 1, segment.end, confidence)
            yield segment
        self._settled = max(0, until)

    def _candidate_cuts(self, result: Segmentation) -> Ints:
        """List the window's cuts, less those in text that is settled and the one that opened the current segment."""
        cuts, document = np.array(result.boundaries, np.int64), result.document
        distances = np.abs(cuts - self._first)
        if self._first and len(cuts) and 0 < distances.min() <= _DRIFT:
            nearest = distances.argmin()
            if cuts[nearest] not in document.story_starts:
                cuts = np.delete(cuts, nearest)  # this is the cut that was already made, slightly moved
        since = min(self._settled, len(document) - self._lookahead + 1)
        if isinstance(self._window, CaptionWindow):
            since = max(since, min(self._settled, self._window.sentences_older_than(1.0)))
        if any(name.startswith("min") for name in self._limits):  # a minimum may have held back an earlier cut
            since = min(since, self._first + 1)
        return cuts[cuts >= since]

    def _move(self) -> None:
        """Drop the start of the window, as far as neither the open segment nor its context needs it."""
        document = self._window.document
        keep = max(
            len(document) - self._lookahead - _CONTEXT_SENTENCES,
            int(document.starts.searchsorted(document.edges[self._first] - _CONTEXT_CHARACTERS)),
        )
        dropped = self._window.move(min(keep, self._first), self._first)
        self._first -= dropped
        self._settled -= dropped
