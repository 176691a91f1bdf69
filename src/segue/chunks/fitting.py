"""Chooses the chunks' spans from estimates of size, then counts each whole, because counts do not add up."""

import re
from bisect import bisect_left, bisect_right
from itertools import count, pairwise

import numpy as np

from segue.chunks.measure import ChunkMeasurer, Span
from segue.chunks.pieces import TINY_CHUNK_COST, UNDER_MINIMUM, Pieces, make_pieces
from segue.cutting.layout import heading_tops
from segue.cutting.solver import Length, Rule, SoftMinimum, choose
from segue.errors import LimitError, OptionName
from segue.results.segments import SegmentationData
from segue.support.arrays import Floats
from segue.support.files import shorten
from segue.text.characters import CJK, starts_cluster

_TINY_CHUNK_SIZE = 0.3  # of the cap
_WORD_START = re.compile(rf"(?<=\s)\S|[{CJK}]")


def _totals(values: Floats) -> Floats:
    return np.append(0, np.cumsum(values))


def fit(result: SegmentationData, measurer: ChunkMeasurer) -> list[Span]:
    """Spans that tile the text, each within the caps."""
    pieces, caps = make_pieces(result, measurer), measurer.caps
    _keep_whole(result, pieces, measurer)
    tokens, sizes = pieces.shares[:, 0], np.minimum(pieces.shares[:, 1:], 1)
    for attempt in count():
        rules: list[Rule] = [Length("cap", _totals(column), 1, most=True) for column in sizes.T]
        rules.append(SoftMinimum("tiny chunk", _totals(sizes.max(axis=1)), _TINY_CHUNK_SIZE, TINY_CHUNK_COST))
        if caps.least:
            rules.append(SoftMinimum("least", _totals(tokens), caps.least - caps.special, UNDER_MINIMUM))
        rows = list(pairwise([0, *choose(pieces.gains, rules), len(pieces.gains)]))
        spans = [(int(pieces.edges[first]), int(pieces.edges[end])) for first, end in rows]
        fullness, settled = measurer.fullness(spans), True
        # Where an estimate was wrong, correct it and choose again; more boldly each time, so that this ends.
        for index in np.flatnonzero(fullness > 1):
            (first, end), settled = rows[index], False
            if end - first == 1:
                raise _too_small(measurer, spans[index])
            part = sizes[first:end]
            missing = fullness[index] * (1 + 1e-4 * 3.0**attempt) - part.sum(axis=0)
            part[:, missing.argmin()] += missing.min() / len(part)
            np.minimum(part, 1, out=part)
        if caps.least and attempt < 8:
            for (first, end), counted in zip(rows, measurer.tokens(spans), strict=True):
                estimate = tokens[first:end].sum() + caps.special
                if counted < caps.least <= estimate + 1e-6:
                    tokens[first:end] *= max(0, counted - caps.special) / (estimate - caps.special)
                    settled = False
        if settled:
            break
    return spans


def _too_small(measurer: ChunkMeasurer, span: Span) -> LimitError:
    caps, text = measurer.caps, measurer.text[span[0] : span[1]]
    over_characters = len(measurer.prefix(span[0]) + text) > caps.characters
    limit = OptionName("max_chars", caps.characters) if over_characters else OptionName("max_tokens", caps.tokens)
    return LimitError(limit, f" cannot be met: {shorten(text, 30)} at offset {span[0]} cannot be cut; raise it")


def _keep_whole(result: SegmentationData, pieces: Pieces, measurer: ChunkMeasurer) -> None:
    """Shrink the estimates of each block and topic that fits when counted whole, so that it is not cut."""
    document, edges = result.document, result.document.edges
    tops = heading_tops(document).tolist()
    top_of = {heading.sentence + 1: top for heading, top in zip(document.headings, tops, strict=True)}
    blocks = [(first, block.end) for block in document.blocks for first in (block.first, top_of.get(block.first))]
    spans = [(edges[first], edges[end]) for first, end in [*blocks, *pairwise(result.edges)] if first is not None]
    rows = np.searchsorted(pieces.edges, spans).reshape(-1, 2)
    totals = np.column_stack([_totals(column) for column in pieces.shares[:, 1:].T])
    estimates = (totals[rows[:, 1]] - totals[rows[:, 0]]).max(axis=1)
    room = 1 - measurer.caps.overlap / min(measurer.caps.tokens, measurer.caps.characters + measurer.caps.overlap)
    doubtful = np.flatnonzero((estimates > 1) & (estimates * room < 2))
    for index in doubtful[measurer.fullness([spans[index] for index in doubtful]) <= 1]:
        part = pieces.shares[slice(*rows[index]), 1:]
        part /= np.maximum(part.sum(axis=0), 1)


def with_overlap(spans: list[Span], result: SegmentationData, measurer: ChunkMeasurer) -> list[Span]:
    """Start each chunk inside the one before, in the same topic: by whole sentences, or else by words."""
    caps, text, edges = measurer.caps, measurer.text, result.document.edges
    topics = {edges[first] for first in result.edges}

    def too_much(start: int, own: int, end: int) -> bool:
        size = own - start if caps.tokens == np.inf else measurer.tokens([(start, own)])[0] - caps.special
        return size > caps.overlap or measurer.fullness([(start, end)])[0] > 1

    def earliest(starts: list[int], own: int, end: int) -> int | None:
        index = bisect_left(starts, True, key=lambda start: not too_much(start, own, end))
        return starts[index] if index < len(starts) and not too_much(starts[index], own, end) else None

    widened = spans[:1]
    for (before, _), (own, end) in pairwise(spans):
        start = None
        if own not in topics:
            sentences = edges[bisect_right(edges, before) : bisect_left(edges, own)]
            start = earliest(sentences, own, end)
            if start is None:
                words = (m.start() for m in _WORD_START.finditer(text, max([before, *sentences]) + 1, own))
                start = earliest([word for word in words if starts_cluster(text, word)], own, end)
        widened.append((own if start is None else start, end))
    return widened
