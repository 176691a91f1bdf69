"""Segments of text that is still arriving: a moving window is split again and again, and its settled cuts are kept."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypedDict

import numpy as np

from segue.cutting.limits import CheckedLimits, check, totals_for, whole_number
from segue.errors import InputError, LimitError, OptionName
from segue.readers.documents.text import read_text
from segue.results.segments import Segment, SegmentationData
from segue.support.arrays import Ints
from segue.text.languages import ENGLISH

LOOKAHEAD = 32
_LEAST_LOOKAHEAD, _MOST_LOOKAHEAD = 8, 256
_CONTEXT, _CONTEXT_CHARACTERS = 128, 100_000  # kept behind the look-ahead, if the open segment is not longer
MOST_SENTENCES, MOST_CHARACTERS = 480, 1_000_000  # of a segment, so that memory is bounded
_DRIFT = 3  # sentences by which a cut may move from one reading to the next


class StreamLimits(TypedDict, total=False):
    """The limits that can be met without seeing the end."""

    granularity: str | float | None
    min_sentences: int | None
    max_sentences: int | None
    min_words: int | None
    max_words: int | None


def check_stream(lookahead: int, limits: Mapping[str, Any]) -> CheckedLimits:
    checked = check(limits)
    if not _LEAST_LOOKAHEAD <= whole_number(lookahead, "lookahead") <= _MOST_LOOKAHEAD:
        raise LimitError(
            OptionName("lookahead", lookahead), f" is not valid; give {_LEAST_LOOKAHEAD} to {_MOST_LOOKAHEAD} sentences"
        )
    for name in checked.keys() - StreamLimits.__annotations__.keys():
        lacking = "the end of the text" if name == "count" else "times"
        raise LimitError(OptionName(name), f" needs {lacking}, which a stream lacks; limit words or sentences instead")
    if checked.get("min_sentences", 0) > checked.setdefault("max_sentences", MOST_SENTENCES):
        raise LimitError(f"a stream's segments end at {MOST_SENTENCES} sentences; lower ", OptionName("min_sentences"))
    return checked


class _Emitted(Segment):
    """Its offsets are in the whole stream. Its title and topic come from the window that it was cut from."""

    __slots__ = ("_confidence", "_start", "_text")

    def __init__(
        self, window: SegmentationData, first: int, end: int, start: int, text: str, confidence: float
    ) -> None:
        cuts = [row for row in (first, end) if 0 < row < len(window.document)]
        super().__init__(window.with_boundaries(cuts), int(first > 0))
        self._start, self._text, self._confidence = start, text, confidence

    @property
    def start(self) -> int:
        return self._start

    @property
    def end(self) -> int:
        return self._start + len(self._text)

    @property
    def text(self) -> str:
        return self._text

    @property
    def confidence(self) -> float:
        return self._confidence


class Stream:
    """When it reads depends on the text alone, so the segments are the same however the text is broken into pieces."""

    def __init__(self, split: Callable[[str], SegmentationData], lookahead: int, limits: CheckedLimits) -> None:
        self._split, self._lookahead = split, lookahead
        self._limits = {name: bound for name, bound in limits.items() if name != "granularity"}
        self._step = lookahead // 4  # new sentences between two readings
        self._lag = lookahead - self._step - max(2, lookahead // 8)  # the fewest that follow a settled cut
        self._text, self._origin, self._lang = "", 0, ENGLISH  # the window, and where it lies in the stream
        # In the window: the open segment's start, the end of what is settled, and the last sentence that was read.
        self._open = self._settled = self._tail = 0
        self._confidence = 1.0

    def over(self, pieces: Iterable[str]) -> Iterator[Segment]:
        waiting, wanted = list[str](), 1
        for piece in pieces:
            if not isinstance(piece, str):
                raise InputError(f"a piece of the stream is {type(piece).__name__}: every piece must be a str")
            taken = 0
            while taken < len(piece):
                waiting.append(part := piece[taken : taken + wanted])
                taken, wanted = taken + len(part), wanted - len(part)
                if not wanted:
                    self._text += "".join(waiting)
                    yield from self._advance()
                    room = MOST_CHARACTERS - len(self._text) + self._open
                    waiting, wanted = [], min(room, 4 + (len(self._text) - self._tail) // 8)
        self._text += "".join(waiting)
        yield from self._read(final=True)

    def _advance(self) -> Iterator[Segment]:
        if len(self._text) - self._open >= MOST_CHARACTERS:
            yield from self._read(final=True)
        elif len(read_text(self._text[self._tail :], self._lang)) > self._step:
            yield from self._read(final=False)

    def _read(self, final: bool) -> Iterator[Segment]:
        if self._open == len(self._text):
            return
        window = self._split(self._text)
        document = window.document
        size, starts, self._lang = len(document), document.starts, document.lang
        first, until = int(starts.searchsorted(self._open, "right")) - 1, size if final else size - self._lag
        since = min(int(starts.searchsorted(self._settled)), size - self._lookahead + 1)
        cuts = np.array(window.boundaries, np.int64)
        if first and first not in cuts and (near := np.flatnonzero(abs(cuts - first) <= _DRIFT)).size:
            cuts = np.delete(cuts, near[abs(cuts[near] - first).argmin()])  # the cut already made, slightly moved
        since = min(since, first + 1) if any(name.startswith("min") for name in self._limits) else since
        while first < size and (end := self._next_cut(window, first, cuts[cuts >= since], until)) is not None:
            offset = document.edges[end]
            text = self._text[self._open : offset]
            yield _Emitted(window, first, end, self._origin + self._open, text, self._confidence)
            first, self._open = end, offset
            self._confidence = float(window.evidence.confidences[end]) if end < size else 0.0

        keep = max(size - self._lookahead - _CONTEXT, int(starts.searchsorted(self._open - _CONTEXT_CHARACTERS)))
        keep = next((block.end for block in document.blocks if block.first < keep < block.end), keep)
        dropped = min(self._open, document.edges[keep])
        self._text, self._origin, self._open = self._text[dropped:], self._origin + dropped, self._open - dropped
        self._settled = document.edges[max(0, until)] - dropped
        self._tail = max(self._open, int(starts[-1]) - dropped)

    def _next_cut(self, window: SegmentationData, first: int, cuts: Ints, until: int) -> int | None:
        """The end of the segment that opens at `first`, if it is settled. A minimum yields to a maximum."""
        size = len(window.document)
        earliest, latest, furthest = first + 1, size, size  # by the minimums on either side, and by the maximums
        for name, bound in self._limits.items():
            totals = totals_for(window.document, name, bound)
            if name.startswith("min"):
                earliest = max(earliest, int(totals.searchsorted(totals[first] + bound)))
                latest = min(latest, int(totals.searchsorted(totals[-1] - bound, "right")) - 1)
            else:
                furthest = min(furthest, int(totals.searchsorted(totals[first] + bound, "right")) - 1)
        furthest = max(furthest, first + 1)  # a sentence is never cut
        if (fitting := cuts[(cuts >= earliest) & (cuts <= min(until, latest, furthest))]).size:
            return int(fitting[0])
        if furthest == size:
            return size if until == size else None
        if until < size and furthest > min(until, latest):
            return None
        high = min(furthest, latest) if latest >= earliest else furthest
        low = min(high, max(earliest, (first + furthest + 1) // 2))
        return low + int(window.evidence.gains[low : high + 1].argmax())
