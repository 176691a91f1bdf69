"""Extends each chunk backwards, so that it repeats the end of the chunk before."""

import re
from bisect import bisect_left, bisect_right
from itertools import pairwise

import numpy as np

from segue.chunks.measure import ChunkMeasurer, Span
from segue.chunks.pieces import SegmentedText
from segue.text.characters import CJK, starts_cluster

_WORD_START = re.compile(rf"(?<=\s)\S|[{CJK}]")


def with_overlap(spans: list[Span], result: SegmentedText, measurer: ChunkMeasurer) -> list[Span]:
    """Start each chunk inside the one before, if both have the same topic: at a sentence, or else at a word."""
    if not measurer.caps.overlap:
        return spans
    text, edges = measurer.text, result.document.edges
    topic_starts = {edges[first] for first in result.edges if first not in result.continuations}
    widened = spans[:1]
    for (previous_start, _), (own_start, end) in pairwise(spans):
        start = None
        if own_start not in topic_starts:
            sentences = edges[bisect_right(edges, previous_start) : bisect_left(edges, own_start)]
            start = _earliest_start(sentences, own_start, end, measurer)
            if start is None:
                last_sentence = sentences[-1] if sentences else previous_start
                found = _WORD_START.finditer(text, last_sentence + 1, own_start)
                words = [word.start() for word in found if starts_cluster(text, word.start())]
                start = _earliest_start(words, own_start, end, measurer)
        widened.append((own_start if start is None else start, end))
    return widened


def _earliest_start(starts: list[int], own_start: int, end: int, measurer: ChunkMeasurer) -> int | None:
    """Find, by bisection, the first of `starts` at which both the overlap and the whole chunk fit."""
    caps = measurer.caps

    def fits(start: int) -> bool:
        if caps.tokens == np.inf:
            overlap = own_start - start
        else:
            overlap = measurer.tokens([(start, own_start)])[0] - caps.special
        return bool(overlap <= caps.overlap and measurer.fullness([(start, end)])[0] <= 1)

    index = bisect_left(starts, True, key=fits)
    return starts[index] if index < len(starts) and fits(starts[index]) else None
