"""Chooses the chunks' spans from estimates of size, then counts each whole, because token counts do not add up."""

from itertools import count, pairwise

import numpy as np

from segue.chunks.measure import ChunkMeasurer, Span
from segue.chunks.options import ChunkLimits
from segue.chunks.pieces import TINY_CHUNK_COST, UNDER_MINIMUM_COST, Pieces, SegmentedText, make_pieces
from segue.cutting.layout import heading_tops
from segue.cutting.solver import Length, Rule, SoftMinimum, choose
from segue.errors import LimitError, OptionName
from segue.support.arrays import Floats
from segue.support.files import shorten

_TINY_CHUNK_SIZE = 0.3  # a chunk that fills less than this share of the cap is avoided
_ATTEMPTS_AT_MINIMUM = 8  # `min_tokens` may be missed, so its estimates are corrected only this often


def _totals(values: Floats) -> Floats:
    totals = np.zeros(len(values) + 1)
    np.cumsum(values, out=totals[1:])
    return totals


def fit(result: SegmentedText, measurer: ChunkMeasurer) -> list[Span]:
    """Choose spans that tile the text, each within the caps."""
    pieces, caps = make_pieces(result, measurer), measurer.caps
    _keep_whole(result, pieces, measurer)
    tokens, sizes = pieces.shares[:, 0], np.minimum(pieces.shares[:, 1:], 1)
    for attempt in count():
        cuts = [0, *choose(pieces.gains, _rules(tokens, sizes, caps)), len(pieces.gains)]
        rows, spans = list(pairwise(cuts)), list(pairwise(pieces.edges[cuts].tolist()))
        fullness, settled = measurer.fullness(spans), True
        for index in np.flatnonzero(fullness > 1):
            first, end = rows[index]
            if end - first == 1:
                raise _too_small(measurer, spans[index])
            # The estimate was too low. It is raised by a margin that grows with each attempt, so that the loop ends.
            _raise_estimates(sizes[first:end], fullness[index] * (1 + 1e-4 * 3.0**attempt))
            settled = False
        if caps.least and attempt < _ATTEMPTS_AT_MINIMUM:
            for (first, end), counted in zip(rows, measurer.tokens(spans).tolist(), strict=True):
                estimate = tokens[first:end].sum() + caps.special
                if counted < caps.least <= estimate + 1e-6:
                    tokens[first:end] *= max(0, counted - caps.special) / (estimate - caps.special)
                    settled = False
        if settled:
            break
    return spans


def _rules(tokens: Floats, sizes: Floats, caps: ChunkLimits) -> list[Rule]:
    """State the caps and the minimum sizes for the chooser. `sizes` has a column for each cap."""
    rules: list[Rule] = [Length("cap", _totals(column), 1, most=True) for column in sizes.T if column.any()]
    rules.append(SoftMinimum("tiny chunk", _totals(sizes.max(axis=1)), _TINY_CHUNK_SIZE, TINY_CHUNK_COST))
    if caps.least:
        rules.append(SoftMinimum("min_tokens", _totals(tokens), caps.least - caps.special, UNDER_MINIMUM_COST))
    return rules


def _raise_estimates(sizes: Floats, total: float) -> None:
    """Raise the sizes of a chunk's pieces evenly, in place, so that they add up to `total` for the tighter cap."""
    missing = total - sizes.sum(axis=0)
    sizes[:, missing.argmin()] += missing.min() / len(sizes)
    np.minimum(sizes, 1, out=sizes)


def _too_small(measurer: ChunkMeasurer, span: Span) -> LimitError:
    caps, text = measurer.caps, measurer.text[span[0] : span[1]]
    over_characters = len(measurer.context.prefix(span[0]) + text) > caps.characters
    limit = OptionName("max_chars", caps.characters) if over_characters else OptionName("max_tokens", caps.tokens)
    return LimitError(limit, f" cannot be met: {shorten(text, 30)} at offset {span[0]} cannot be cut; raise it")


def _keep_whole(result: SegmentedText, pieces: Pieces, measurer: ChunkMeasurer) -> None:
    """Lower the estimates of each block and topic that fits when it is counted whole, so that it is not cut."""
    document, caps = result.document, measurer.caps
    if pieces.shares[:, 1:].sum(axis=0).max() <= 1:  # the whole text is estimated to fit
        return
    tops = heading_tops(document).tolist()
    heading_above = {heading.sentence + 1: top for heading, top in zip(document.headings, tops, strict=True)}
    units = []
    for block in document.blocks:
        units.append((block.first, block.end))
        if block.kind == "table":  # a row's estimate allows for a repeated header, which the first row does not get
            units.append((block.first, min(block.first + 3, block.end)))
        if block.first in heading_above:
            units.append((heading_above[block.first], block.end))
    units += pairwise(result.edges)
    spans = np.hstack([document.starts, len(document.text)])[np.array(units)]
    rows = np.searchsorted(pieces.edges, spans)
    totals = np.column_stack([_totals(column) for column in pieces.shares[:, 1:].T])
    estimates = (totals[rows[:, 1]] - totals[rows[:, 0]]).max(axis=1)
    # Estimates allow for an overlap, which a whole topic does not have. Only those near the cap are worth a count.
    without_overlap = 1 - caps.overlap / min(caps.tokens, caps.characters + caps.overlap)
    doubtful = np.flatnonzero((estimates > 1) & (estimates * without_overlap < 2))
    if not len(doubtful):
        return
    for first, end in rows[doubtful[measurer.fullness(spans[doubtful]) <= 1]].tolist():
        shares = pieces.shares[first:end, 1:]
        shares /= np.maximum(shares.sum(axis=0), 1)
