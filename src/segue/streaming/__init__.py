"""Segments text or captions that are still arriving.

A window over the end of the stream is split again every few sentences. A cut becomes final once enough sentences
have followed it.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import cast

import numpy as np

from segue.cutting.limits import Limits
from segue.document import Document
from segue.errors import LimitError, OptionName
from segue.readers.live import read_live
from segue.readers.transcripts.cues import Cue
from segue.segmentation import Segmentation
from segue.streaming.limits import LOOKAHEAD, check_stream, next_cut
from segue.streaming.segments import Opening, StreamedSegment
from segue.streaming.windows import CaptionWindow, TextWindow
from segue.support.arrays import Ints

__all__ = ["LOOKAHEAD", "Stream", "check_stream"]

# The window keeps this much before the look-ahead, or the whole open segment if that is longer.
_CONTEXT_SENTENCES, _CONTEXT_CHARACTERS = 128, 100_000
_DRIFT = 3  # sentences by which a cut may move from one reading of the window to the next


class Stream:
    """The state of one stream. The window is read at points that depend only on the text, and not on its pieces.

    Args:
        split: Splits the window, at the granularity that was asked for.
        lookahead: The most sentences that may follow a cut before it is final.
        limits: The limits on length, from `check_stream`.
        lang: The language that the user named, if any.
    """

    def __init__(
        self,
        split: Callable[[str | Document], Segmentation],
        lookahead: int,
        limits: Limits,
        lang: str | None = None,
    ) -> None:
        self._split = split
        self._lookahead = lookahead
        self._limits = limits.changed(granularity=None)
        self._lang = lang
        self._step = lookahead // 4  # new sentences between two readings
        self._lag = lookahead - self._step - max(2, lookahead // 8)  # the fewest sentences that follow a final cut
        self._origin = 0  # the window's offset in the whole stream
        self._settled = 0  # the offset in the window before which no new cut is accepted
        self._opening = Opening(index=0, start=0, start_time=None, confidence=1.0)

    def over(self, pieces: Iterable[str], format: str = "auto", source: str | None = None) -> Iterator[StreamedSegment]:
        """Read the pieces as prose or as captions, and give each segment once it is final."""
        items = read_live(pieces, source or "the stream", format)
        first = next(items, None)
        if first is None:
            return
        window: TextWindow | CaptionWindow
        if isinstance(first, Cue):
            window = CaptionWindow(self._step, self._lang)
            readings = window.fill(chain([first], cast(Iterator[Cue], items)))
        else:
            self._refuse_durations()
            window = TextWindow(self._step)
            readings = window.fill(chain([first], cast(Iterator[str], items)))
        for is_final in readings:
            result = self._split(window.content())
            result = result._with_document(replace(result.document, source=source))
            yield from self._final_segments(result, is_final)
            self._move(window, result.document)

    def _refuse_durations(self) -> None:
        for name in self._limits:
            if name.endswith("duration"):
                raise LimitError(
                    OptionName(name), " needs times, and this stream has none; send captions, or limit words instead"
                )

    def _final_segments(self, result: Segmentation, is_final: bool) -> Iterator[StreamedSegment]:
        """Give the segments that this reading of the window has made final."""
        document = result.document
        size, open_offset = len(document), self._opening.start - self._origin
        if open_offset == len(document.text):
            return
        first = int(document.starts.searchsorted(open_offset, "right")) - 1
        # A captioner's story mark is certain, so nothing before it needs to wait.
        until = size if is_final else int(document.story_starts.max(initial=size - self._lag))
        cuts = self._candidate_cuts(result, first)
        while first < size:
            end = next_cut(result, self._limits, first, self._opening.start_time, cuts, until)
            if end is None:
                break
            text = document.text[self._opening.start - self._origin : document.edges[end]]
            segment = StreamedSegment(result, first, end, self._opening, text)
            yield segment
            confidence = float(result._evidence.confidences[end]) if end < size else 0.0
            first, self._opening = end, Opening(segment.index + 1, segment.end, segment.end_time, confidence)
        self._settled = document.edges[max(0, until)]

    def _candidate_cuts(self, result: Segmentation, first: int) -> Ints:
        """List the window's cuts, less those in text that is settled and the one that opened the current segment."""
        cuts = np.array(result.boundaries, np.int64)
        distances = np.abs(cuts - first)
        if first and len(cuts) and 0 < distances.min() <= _DRIFT:
            cuts = np.delete(cuts, distances.argmin())  # this is the cut that was already made, slightly moved
        document = result.document
        since = min(int(document.starts.searchsorted(self._settled)), len(document) - self._lookahead + 1)
        if any(name.startswith("min") for name in self._limits):  # a minimum may have held back an earlier cut
            since = min(since, first + 1)
        return cuts[cuts >= since]

    def _move(self, window: TextWindow | CaptionWindow, document: Document) -> None:
        """Drop the start of the window, as far as neither the open segment nor its context needs it."""
        open_offset = self._opening.start - self._origin
        keep = max(
            len(document) - self._lookahead - _CONTEXT_SENTENCES,
            int(document.starts.searchsorted(open_offset - _CONTEXT_CHARACTERS)),
        )
        for block in document.blocks:  # a window that started inside a code block would read it as prose
            if block.first < keep < block.end:
                keep = block.end
        dropped = window.move(document, min(open_offset, document.edges[keep]), open_offset)
        self._origin += dropped
        self._settled -= dropped
