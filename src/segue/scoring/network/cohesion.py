"""Signals of lexical cohesion: how alike the two sides of each gap are, in meaning and in their very words.

Each function gives a row for each signal and a column for each sentence, about the gap just before that sentence.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from segue.models.embeddings import Tokens
from segue.support.arrays import Floats, Ints, running_total

_WIDTHS = np.array([1, 2, 3, 5, 8, 13, 24, 48, 96], np.int32)
_UNEVEN_WIDTHS = [(1, 4), (4, 1), (1, 16), (16, 1), (3, 12), (12, 3)]
# The numbers of sentences that are compared before and after each gap.
_BEFORE, _AFTER = np.array([*zip(_WIDTHS, _WIDTHS, strict=True), *_UNEVEN_WIDTHS], np.int32).T[:, :, None]
_REACHES = np.array([1, 2, 4, 8, 24, 96])  # how far a word's other uses are looked for, in sentences
_TOO_FAR = int(_REACHES[-1]) + 1
_REACH_OF_DISTANCE = np.searchsorted(_REACHES, np.arange(_TOO_FAR + 1))
_CONTENT_WEIGHT = 0.25  # a token with a lower weight is too common to say anything of the topic
# Weights are rounded to multiples of this, which makes their running totals exact. So the sums for one window
# carry no rounding error from the windows before it.
_WEIGHT_STEP = 2.0**-32


class WindowRows(NamedTuple):
    """Where each window lies among the rows of a batch."""

    sizes: Ints  # for each window, its number of sentences
    edges: Ints  # each window's first row, and then the number of rows
    window: Ints  # for each row, its window's number
    first: Ints  # for each row, its window's first row
    end: Ints  # for each row, the row after its window

    @staticmethod
    def of(sizes: Ints) -> "WindowRows":
        edges, window = running_total(sizes), np.repeat(np.arange(len(sizes)), sizes)
        return WindowRows(sizes, edges, window, edges[window], edges[window + 1])


def similarities(vectors: Floats, rows: WindowRows, precision: type[np.floating[Any]]) -> Floats:
    """Measure the cosines across each gap, with and without the window's mean, and each side's own cohesion."""
    gap = (np.arange(len(vectors)) - rows.first).astype(np.int32)
    size = rows.sizes[rows.window].astype(np.int32)
    low, high = np.maximum(gap - _BEFORE, 0), np.minimum(gap + _AFTER, size)

    # The products of a window's running totals give the product of any two spans' sums in four look-ups.
    line = gap * (size + 1)
    cells = np.vstack([line + low, line + high, low * (size + 1) + high])
    products = np.empty(cells.shape, precision)
    # For the running total at each gap and at each window's end: its square, and its product with the window's mean.
    own, along = np.empty((2, len(vectors) + len(rows.sizes)), precision)
    mean_squares = np.empty(len(rows.sizes), precision)
    for number, (first, end) in enumerate(pairwise(rows.edges.tolist())):
        mean = vectors[first:end].sum(axis=0, dtype=precision) / (end - first + 2)
        totals = np.zeros((end - first + 1, vectors.shape[1]), precision)
        np.cumsum(vectors[first:end] - mean, axis=0, out=totals[1:])
        matrix = totals @ totals.T
        products[:, first:end] = matrix.take(cells[:, first:end])
        own[first + number : end + number + 1] = matrix.diagonal()
        along[first + number : end + number + 1] = totals @ mean
        mean_squares[number] = mean @ mean
    low_gap, gap_high, low_high = np.split(products, 3)
    before, after = (gap - low).astype(precision), (high - gap).astype(precision)
    start = rows.first + rows.window
    at_low, at_gap, at_high = start + low, start + gap, start + high

    left = np.maximum(own[at_gap] - 2 * low_gap + own.take(at_low), 0)
    right = np.maximum(own.take(at_high) - 2 * gap_high + own[at_gap], 0)
    across = gap_high - own[at_gap] - low_high + low_gap
    centred = across / np.sqrt((left + 0.02) * (right + 0.02))

    square = mean_squares[rows.window]
    left_along, right_along = along[at_gap] - along.take(at_low), along.take(at_high) - along[at_gap]
    plain_left = np.maximum(left + before * (2 * left_along + before * square), 0)
    plain_right = np.maximum(right + after * (2 * right_along + after * square), 0)
    plain_across = across + after * left_along + before * (right_along + after * square)
    plain = plain_across / np.sqrt((plain_left + 0.02) * (plain_right + 0.02))

    # What a cut here adds to the cohesion, |sum|² / (sentences + 3), of the span around it.
    scale = (np.bincount(rows.window, right[0]) / rows.sizes + 0.01).astype(precision)[rows.window]
    left, right, across, before, after = (part[2 : len(_WIDTHS)] for part in (left, right, across, before, after))
    gain = (left / (before + 3) + right / (after + 3) - (left + right + 2 * across) / (before + after + 3)) / scale
    uniformity = square / (square + scale)
    return np.vstack([4 * centred, 4 * plain - 2, np.arcsinh(2 * gain - 1), 4 * uniformity - 1])


class _Uses(NamedTuple):
    """Each use of a content word by a sentence, in order of word and then of sentence."""

    row: Ints
    weight: Floats  # lower for a word that is common in the language, or in the window
    since: Ints  # sentences since the word's last use in the window; 0 for its first use

    @staticmethod
    def of(tokens: Tokens, weights: Floats, rows: WindowRows) -> "_Uses":
        bits = len(tokens).bit_length()
        # The narrower type sorts twice as quickly.
        kind: type[np.signedinteger[Any]] = np.int32 if len(weights) << bits < 2**31 else np.int64
        keys = (tokens.ids.astype(kind) << bits) | np.repeat(np.arange(len(tokens), dtype=kind), tokens.lengths)
        keys = np.sort(keys.compress(weights.take(tokens.ids) > _CONTENT_WEIGHT))
        keys = keys.compress(np.diff(keys, prepend=kind(-1)) > 0)
        word, row = keys >> bits, (keys & ((1 << bits) - 1)).astype(np.int64)
        window = rows.window.take(row)
        is_first = np.ones(len(keys), bool)
        is_first[1:] = (word[1:] != word[:-1]) | (window[1:] != window[:-1])
        firsts = np.flatnonzero(is_first)
        counts, size = np.diff(firsts, append=len(keys)), (rows.sizes + 8.0).take(window.take(firsts))
        weight = weights.take(word.take(firsts)) * np.log(size / counts) / np.log(size)
        rounded = np.rint(weight / _WEIGHT_STEP) * _WEIGHT_STEP
        return _Uses(row, np.repeat(rounded, counts), np.diff(row, prepend=0) * ~is_first)


def repetitions(tokens: Tokens, weights: Floats, rows: WindowRows) -> Floats:
    """Measure the share of words that the two sides of each gap have in common, and that each sentence repeats."""
    size, uses = len(tokens), _Uses.of(tokens, weights, rows)
    mass = np.bincount(uses.row, uses.weight, size).astype(np.float64)
    since = np.where(uses.since > 0, np.minimum(uses.since, _TOO_FAR), _TOO_FAR)
    until = np.hstack([since[1:], _TOO_FAR])[: len(since)]
    shares = []
    for distance in (since, until):
        cells = (_REACH_OF_DISTANCE * size).take(distance) + uses.row
        within = np.bincount(cells, uses.weight, (len(_REACHES) + 1) * size).reshape(-1, size)[:-1]
        for reach in range(1, len(within)):
            within[reach] += within[reach - 1]
        shares.append(within)
    for far, near in ((since, until), (until, since)):  # words that come to stay, and words that leave for good
        for absent, soon in ((8, 4), (48, 24)):
            shares.append(np.bincount(uses.row, uses.weight * ((far > absent) & (near <= soon)), size)[None])
    overlap = _overlap(uses, mass, rows)
    return np.vstack([6 * np.sqrt(overlap + 0.01) - 1.5, 3 * np.vstack(shares) / (mass + 1) - 0.5])


def _overlap(uses: _Uses, mass: Floats, rows: WindowRows) -> Floats:
    """For each width, weigh the words that occur within that many sentences on both sides of each gap."""
    size, repeats = len(mass), np.flatnonzero(uses.since)
    row, weight, since = (column.take(repeats) for column in uses)
    # A word is on both sides of a gap when the link between two of its neighbouring uses spans the gap, and both
    # ends of the link are within the width. So each link adds its weight to a run of gaps.
    steps = np.empty((len(_WIDTHS), size + 1))
    for index, width in enumerate(_WIDTHS.tolist()):
        reach = np.minimum(since, width)
        opens = row - reach + 1
        closes = np.maximum(row - since + reach + 1, opens)
        steps[index] = np.bincount(opens, weight, size + 1) - np.bincount(closes, weight, size + 1)
    shared = np.cumsum(steps[:, :size], axis=1)
    totals, gap, widths = np.hstack([0, np.cumsum(mass)]), np.arange(size), _WIDTHS[:, None]
    before = totals[:-1] - totals.take(np.maximum(gap - widths, rows.first))
    after = totals.take(np.minimum(gap + widths, rows.end)) - totals[:-1]
    overlap: Floats = shared / np.sqrt((before + 1) * (after + 1))
    return overlap
