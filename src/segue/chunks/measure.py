"""Measures spans of a document against the caps, together with the prefix that each would get."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from segue.chunks.context import ChunkContext
from segue.chunks.options import ChunkLimits
from segue.document import Document
from segue.support.arrays import Bools, Floats, Ints, running_total
from segue.text.characters import code_points

_COUNT_AT_ONCE = 2048  # texts
Span = tuple[int, int]
Spans = Sequence[Span] | Ints  # pairs of start and end offsets


def _as_array(spans: Spans) -> Ints:
    return np.asarray(spans, np.int64).reshape(-1, 2)


class ChunkMeasurer:
    """Counts the tokens and characters of spans of one document, and remembers the counts."""

    def __init__(self, document: Document, caps: ChunkLimits) -> None:
        self.text, self.caps = document.text, caps
        self._document = document
        self._counts: dict[Span, int] = {}
        self.use_segment_titles({})

    def use_segment_titles(self, titles: Mapping[int, str]) -> None:
        """Work out the prefixes anew. `titles` maps each segment's start offset to its title."""
        self.context = ChunkContext(self._document, self.caps, titles)
        self._embedded_counts: dict[Span, int] = {}
        self._prefix_starts = np.array(self.context.prefix_starts)
        # These three have an entry for each prefix.
        self._prefix_tokens = np.array(self._count(self.context.prefixes))
        self._prefix_characters = np.array([len(prefix) for prefix in self.context.prefixes])
        self._room = self._room_for_text()

    def _room_for_text(self) -> Floats:
        """Work out how many tokens (first row) and characters (second row) each prefix and the overlap leave."""
        caps = self.caps
        tokens, characters = caps.tokens - self._prefix_tokens, caps.characters - self._prefix_characters
        if caps.tokens == np.inf:
            characters = characters - caps.overlap
        else:
            tokens = tokens - caps.overlap
        return np.maximum(np.array([tokens, characters], np.float64), 1)

    def _count(self, texts: Sequence[str]) -> list[int]:
        counts = []
        for first in range(0, len(texts), _COUNT_AT_ONCE):
            counts += self.caps.count(texts[first : first + _COUNT_AT_ONCE])
        return counts

    def _prefix_rows(self, starts: Ints) -> Ints:
        return np.searchsorted(self._prefix_starts, starts, side="right") - 1

    @cached_property
    def _token_totals(self) -> tuple[Ints, Ints]:
        """List the sentence edges that follow white space, and the number of tokens before each.

        With an additive tokenizer, the count of a span between two such edges is the difference of their totals.
        """
        document, edges = self._document, np.array(self._document.edges)
        before = code_points("".join([self.text[edge - 1] for edge in document.edges[1:-1]]))
        follows_space = (before == ord(" ")) | (before == ord("\n"))
        edges = edges[np.concatenate([[True], follows_space, [True]])]
        offsets = edges.tolist()
        counts = self._count([self.text[start:end] for start, end in pairwise(offsets)])
        return edges, running_total(np.array(counts) - self.caps.special)

    def _summed(self, spans: Ints) -> tuple[Ints, Bools]:
        """Count spans from the totals of their sentences, and say for which of them that count is valid."""
        if not self.caps.additive:
            return np.zeros(len(spans), np.int64), np.zeros(len(spans), bool)
        edges, totals = self._token_totals
        rows = np.searchsorted(edges, spans)
        return totals[rows[:, 1]] - totals[rows[:, 0]] + self.caps.special, (edges[rows] == spans).all(axis=1)

    def _count_whole(self, spans: Ints, embedded: bool) -> list[int]:
        known = self._embedded_counts if embedded else self._counts
        keys = [(start, end) for start, end in spans.tolist()]
        new = [span for span in keys if span not in known]
        texts = [self.context.embed_text(start, end) if embedded else self.text[start:end] for start, end in new]
        known.update(zip(new, self._count(texts), strict=True))
        return [known[span] for span in keys]

    def tokens(self, spans: Spans) -> Ints:
        """Count each span's tokens, special tokens included."""
        spans = _as_array(spans)
        counts, valid = self._summed(spans)
        if not valid.all():
            counts[~valid] = self._count_whole(spans[~valid], embedded=False)
        return counts

    def embedded_tokens(self, spans: Spans) -> Ints:
        """Count the tokens of the text that would be embedded for each span, which includes its prefix."""
        if not self.context.changes_text:
            return self.tokens(spans)
        spans = _as_array(spans)
        counts, valid = self._summed(spans)
        counts += self._prefix_tokens[self._prefix_rows(spans[:, 0])] - self.caps.special
        valid &= spans[:, 0] >= self.context.hidden_end
        if not valid.all():
            counts[~valid] = self._count_whole(spans[~valid], embedded=True)
        return counts

    def fullness(self, spans: Spans) -> Floats:
        """Measure each span as a chunk, as a fraction of the tighter cap. A span fits at 1 or less."""
        spans = _as_array(spans)
        starts, ends = spans.T
        full: Floats = (self._prefix_characters[self._prefix_rows(starts)] + ends - starts) / self.caps.characters
        if self.caps.tokens < np.inf:
            tokens = self.tokens(spans)
            if self.context.changes_text:
                tokens = np.maximum(tokens, self.embedded_tokens(spans))
            full = np.maximum(full, tokens / self.caps.tokens)
        return full

    def shares(self, spans: Spans) -> Floats:
        """Estimate what each span adds to a chunk.

        The three columns are its tokens, its share of the room for tokens, and its share of the room for characters.
        """
        spans = _as_array(spans)
        starts, ends = spans.T
        if self.caps.tokens < np.inf or self.caps.least:
            tokens = np.maximum(self.tokens(spans) - self.caps.special, 0)
        else:
            tokens = np.zeros_like(starts)
        room = self._room[:, self._prefix_rows(starts)]
        return np.column_stack([tokens, tokens / room[0], (ends - starts) / room[1]])
