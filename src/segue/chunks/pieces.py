"""The units that chunks are made of: sentences, or the parts of one that does not fit."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from segue.chunks.measure import ChunkMeasurer
from segue.cutting import layout
from segue.results.segments import SegmentationData
from segue.support.arrays import Floats, Ints
from segue.text.characters import starts_cluster

# Gains for a cut, and costs for a short chunk, in order of precedence. The model's own are -20 to 0.
TOPIC = 100.0
TINY_CHUNK_COST = 30.0
UNDER_MINIMUM = 500.0
_INSIDE_BLOCK = -2000.0
_UNDER_HEADING = -1e6
_JOINS = (  # inside a sentence, from the best: clauses, words, character clusters
    (-40.0, re.compile(r"[,;:.!?)|—–]\s+(?=\S)|[，、；：。！？](?=\S)")),
    (-80.0, re.compile(r"\s(?=\S)")),
    (-160.0, re.compile(r".", re.S)),
)


@dataclass
class Pieces:
    edges: Ints  # each piece's start, then the text's end
    gains: Floats  # for a cut before each
    shares: Floats  # as `Ruler.shares`


def _inside(depth: Floats) -> Floats:
    """The gain inside so many blocks. It triples with each, so two cuts around a block beat one through it."""
    gains: Floats = np.where(depth > 0, _INSIDE_BLOCK * 3 ** np.minimum(depth - 1, 4), 0)
    return gains


def make_pieces(result: SegmentationData, measurer: ChunkMeasurer) -> Pieces:
    document = result.document
    gains = np.clip(result.evidence.gains, -25.0, -0.05)
    depth = np.zeros(len(document))
    for block in document.blocks:
        depth[block.first + 1 : block.end] += 1
        if block.kind == "table":  # the header row and the rule under it stay with the first row
            depth[block.first + 1 : min(block.first + 3, block.end)] += 1
        elif block.kind == "code":  # and a fence is not left alone
            depth[[min(block.first + 1, block.end - 1), block.end - 1]] += block.end - block.first > 2
    gains = np.where(depth > 0, _inside(depth), gains)
    gains[result.boundaries] = TOPIC
    under = layout.under_heading(document)
    gains[under] = _UNDER_HEADING

    spans = document.spans
    shares = measurer.shares(spans)
    sizes = shares[:, 1:].max(axis=1)
    # A sentence under a heading must fit beside it, since no chunk ends on a heading.
    tops = np.maximum.accumulate(np.where(under, 0, np.arange(len(spans))))
    opening = np.append(under[1:], False)
    suspects = np.flatnonzero((sizes > 0.8) | (under & ~opening)).tolist()
    leads = [spans[row if opening[row] else tops[row]][0] for row in suspects]
    over = measurer.fullness([(lead, spans[row][1]) for lead, row in zip(leads, suspects, strict=True)]) > 1

    edges, all_gains, all_shares, done = [], [], [], 0
    for row, lead in ((row, lead) for row, lead, big in zip(suspects, leads, over, strict=True) if big):
        start, end = spans[row]
        if lead < start and measurer.fullness([(lead, start + 1)])[0] > 1:
            lead = start
            if measurer.fullness([(start, end)])[0] <= 1:
                continue
        starts, joins, parts = _divide(measurer, lead, start, end, shares[row], 0)
        edges += [document.starts[done:row], starts]
        # Inside a block, a cut within a line is worse than one between lines.
        penalty = _inside(depth[row : row + 2]).min()
        all_gains += [gains[done : row + 1], np.array(joins) + penalty]
        all_shares += [shares[done:row], parts]
        done = row + 1
    return Pieces(
        np.concatenate([*edges, document.starts[done:], [len(document.text)]]),
        np.concatenate([*all_gains, gains[done:]]),
        np.concatenate([*all_shares, shares[done:]]),
    )


def _divide(
    measurer: ChunkMeasurer, lead: int, start: int, end: int, whole: Floats, level: int
) -> tuple[list[int], list[float], Floats]:
    """The parts' starts, the gains of the joins between them, and their shares of `whole`.

    The first part has to fit together with the text from `lead`.
    """
    text, (gain, pattern) = measurer.text, _JOINS[level]
    found = (match.end() for match in pattern.finditer(text, start, end))
    first_visible = end - len(text[start:end].lstrip()) if level < 2 else start
    cuts = [cut for cut in found if first_visible < cut < end and starts_cluster(text, cut)]
    spans = list(pairwise([start, *cuts, end]))
    if level == len(_JOINS) - 1:  # too many to count one by one; each chunk is counted later
        return [start, *cuts], [gain] * len(cuts), np.diff(spans) / (end - start) * whole
    shares = measurer.shares(spans)
    shares *= np.minimum(1, whole / np.maximum(shares.sum(axis=0), 1e-9))
    over = measurer.fullness([(lead, spans[0][1]), *spans[1:]]) > 1
    starts, joins, parts = list[int](), list[float](), list[Floats]()
    for (first, last), share, big in zip(spans, shares, over, strict=True):
        top = lead if first == start else first
        inner = _divide(measurer, top, first, last, share, level + 1) if big else ([first], [], share[None])
        joins += [gain] * bool(starts) + inner[1]
        starts += inner[0]
        parts.append(inner[2])
    return starts, joins, np.concatenate(parts)
