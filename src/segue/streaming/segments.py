"""A segment of a stream."""

from datetime import datetime
from typing import NamedTuple

from segue.results.labels import Labels
from segue.results.segments import Segment
from segue.segmentation import Segmentation

_TITLE_CONTEXT = 12  # sentences on each side, from which a title should set its segment apart


class Opening(NamedTuple):
    """What is known of a segment as soon as the one before it has ended."""

    index: int  # type: ignore[assignment]  # its position in the stream; this hides tuple.index
    start: int
    confidence: float


class StreamedSegment(Segment):
    """A segment whose offsets count from the start of the stream. It is a view on the window it was cut from."""

    __slots__ = ("_channel", "_clock", "_opening")

    def __init__(
        self, window: Segmentation, first: int, end: int, opening: Opening, channel: str | None, clock: datetime | None
    ) -> None:
        around = max(0, first - _TITLE_CONTEXT), min(len(window.document), end + _TITLE_CONTEXT)
        edges = sorted({first, end, *around})
        untitled = {edge: "" for edge in edges[:-1] if edge != first}
        super().__init__(Labels(window.document, window._evidence, edges, untitled, {}), edges.index(first))
        self._opening, self._channel, self._clock = opening, channel, clock

    @property
    def index(self) -> int:
        """The segment's position in the stream, or in its channel, counted from 0."""
        return self._opening.index

    @property
    def start(self) -> int:
        return self._opening.start

    @property
    def end(self) -> int:
        return self._opening.start + super().end - super().start

    @property
    def text(self) -> str:
        return self._labels.document.text[super().start : super().end]

    @property
    def confidence(self) -> float:
        return self._opening.confidence

    @property
    def channel(self) -> str | None:
        return self._channel

    @property
    def clock_time(self) -> str | None:
        return None if self._clock is None else self._clock.isoformat(timespec="seconds")
