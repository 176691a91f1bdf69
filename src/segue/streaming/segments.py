"""A segment of a stream."""

from typing import NamedTuple

from segue.results.segments import Segment
from segue.segmentation import Segmentation


class Opening(NamedTuple):
    """What is known of a segment as soon as the one before it has ended."""

    index: int  # type: ignore[assignment]  # its position in the stream; this hides tuple.index
    start: int
    start_time: float | None  # None for the first segment, and in a stream without times
    confidence: float


class StreamedSegment(Segment):
    """A segment whose offsets count from the start of the stream. Its title comes from the window it was cut from."""

    __slots__ = ("_opening", "_text")

    def __init__(self, window: Segmentation, first: int, end: int, opening: Opening, text: str) -> None:
        cuts = [row for row in (first, end) if 0 < row < len(window.document)]
        super().__init__(window._with_boundaries(cuts)._labels, 1 if first else 0)
        self._opening, self._text = opening, text

    @property
    def index(self) -> int:
        """The segment's position in the stream, counted from 0."""
        return self._opening.index

    @property
    def start(self) -> int:
        return self._opening.start

    @property
    def end(self) -> int:
        return self._opening.start + len(self._text)

    @property
    def text(self) -> str:
        return self._text

    @property
    def confidence(self) -> float:
        return self._opening.confidence

    @property
    def start_time(self) -> float | None:
        """The time at which the segment before it ended, even if a later reading has placed the sentence otherwise."""
        return super().start_time if self._opening.start_time is None else self._opening.start_time

    @property
    def end_time(self) -> float | None:
        start, end = self.start_time, super().end_time
        return None if start is None or end is None else max(start, end)
