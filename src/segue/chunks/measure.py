"""Measures stretches of a document against the caps, with the heading prefix that each would get."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from segue.chunks.options import ChunkLimits
from segue.cutting import layout
from segue.document import GUESSED, Document
from segue.support.arrays import Floats

_COUNT_AT_ONCE = 2048
Span = tuple[int, int]


class ChunkMeasurer:
    def __init__(self, document: Document, caps: ChunkLimits) -> None:
        self.text, self.caps = document.text, caps
        self._counts: dict[Span, int] = {}
        self._emitted: dict[Span, int] = {}
        # A section runs from the top of one run of headings to the next.
        sections: dict[int, tuple[str, ...]] = {0: ()}
        stack: list[tuple[int, str]] = []
        latest = None
        for top, (_, level, title) in zip(layout.heading_tops(document).tolist(), document.headings, strict=True):
            if level != GUESSED or top != latest:  # a byline under a title is no heading
                stack = [*(entry for entry in stack if entry[0] < level), (level, title)]
            sections[document.edges[top]] = tuple(title for _, title in stack if title)
            latest = top
        self._section_starts, self._paths = list(sections), list(sections.values())
        self._prefixes = [self._prefix(path) if caps.prefix else "" for path in self._paths]
        taken = np.array([self.count(self._prefixes), list(map(len, self._prefixes))], np.float64)
        taken[int(caps.tokens == np.inf)] += caps.overlap
        self._room = np.maximum(np.array([[caps.tokens], [caps.characters]]) - taken, 1)

    def _prefix(self, path: tuple[str, ...]) -> str:
        """The heading path, less its outer headings if it would take over half of a cap."""
        for depth in range(len(path)):
            prefix = " > ".join(path[depth:]) + "\n\n"
            if len(prefix) <= self.caps.characters / 2 and self.count([prefix])[0] <= self.caps.tokens / 2:
                return prefix
        return ""

    def path(self, offset: int) -> tuple[str, ...]:
        return self._paths[bisect_right(self._section_starts, offset) - 1]

    def prefix(self, offset: int) -> str:
        return self._prefixes[bisect_right(self._section_starts, offset) - 1]

    def count(self, texts: Sequence[str]) -> list[int]:
        steps = range(0, len(texts), _COUNT_AT_ONCE)
        return [count for step in steps for count in self.caps.count(texts[step : step + _COUNT_AT_ONCE])]

    def _remembered(self, known: dict[Span, int], spans: Sequence[Span], prefixed: bool) -> list[int]:
        new = [span for span in spans if span not in known]
        texts = [(self.prefix(start) if prefixed else "") + self.text[start:end] for start, end in new]
        known.update(zip(new, self.count(texts), strict=True))
        return [known[span] for span in spans]

    def tokens(self, spans: Sequence[Span]) -> list[int]:
        """Of each span alone, with special tokens."""
        return self._remembered(self._counts, spans, False)

    def emitted(self, spans: Sequence[Span]) -> list[int]:
        """Of each span as it would be embedded."""
        return self._remembered(self._emitted, spans, True) if self.caps.prefix else self.tokens(spans)

    def fullness(self, spans: Sequence[Span]) -> Floats:
        """How full each span is as a chunk, counted whole. It fits at 1 or less."""
        full: Floats = np.array([len(self.prefix(start)) + end - start for start, end in spans]) / self.caps.characters
        if self.caps.tokens < np.inf:
            full = np.maximum(full, np.maximum(self.tokens(spans), self.emitted(spans)) / self.caps.tokens)
        return full

    def shares(self, spans: Sequence[Span]) -> Floats:
        """What each span adds to a chunk: its tokens, its share of the room for tokens, and for characters."""
        starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
        counted = self.caps.tokens < np.inf or self.caps.least
        tokens = np.maximum(np.array(self.tokens(spans)) - self.caps.special, 0) if counted else 0 * starts
        room = self._room[:, np.searchsorted(self._section_starts, starts, side="right") - 1]
        return np.column_stack([tokens, tokens / room[0], (ends - starts) / room[1]])
