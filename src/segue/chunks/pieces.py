"""The units that chunks are made of: sentences, or the parts of a sentence that does not fit."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from segue.chunks.measure import ChunkMeasurer
from segue.cutting import layout
from segue.document import Document
from segue.results.segments import Segment
from segue.support.arrays import Bools, Floats, Ints
from segue.text.characters import cluster_starts, starts_cluster

# Gains for a cut and costs for a short chunk. Their sizes set their precedence; those inside a topic are -25 to 0.
TINY_CHUNK_COST = 30.0
_TOPIC = 100.0
UNDER_MINIMUM_COST = 500.0
_INSIDE_BLOCK = -2000.0
_UNDER_HEADING = -1e6

# Where a sentence may be divided, from the best place to the worst, and the gain for a cut there.
_CLAUSES, _WORDS, _CHARACTERS = range(3)
_GAINS_INSIDE_SENTENCE = {_CLAUSES: -40.0, _WORDS: -80.0, _CHARACTERS: -160.0}
_SEPARATORS = {
    _CLAUSES: re.compile(r"[,;:.!?)|—–]\s+(?=\S)|[，、；：。！？](?=\S)"),
    _WORDS: re.compile(r"\s(?=\S)"),
}


class SegmentedText(NamedTuple):
    """What the chunker is given: a document, and where its topics change."""

    document: Document
    probabilities: Floats  # that a topic starts at each sentence
    edges: list[int]  # the first sentence of each segment, followed by the number of sentences
    continuations: Set[int]  # the edges that start a chunk but not a topic
    set_by_hand: Set[int]  # the edges that a person placed or titled
    segments: Sequence[Segment]


@dataclass
class Pieces:
    """The units of one document, in order."""

    edges: Ints  # each piece's start, then the text's end
    gains: Floats  # the gain for a cut before each piece
    shares: Floats  # what each piece adds to a chunk, as `ChunkMeasurer.shares` gives it


def _gains_inside_topics(probabilities: Floats) -> Floats:
    """Give the gain for a cut that only a cap calls for.

    The model's own gains would not do: they rank each peak against others far away, so one edit would move cuts all
    over the text. Squaring makes a cut at a likely change nearly free, so chunks are not packed so tightly that one
    more sentence shifts them all.
    """
    gains: Floats = -0.05 - np.log(np.maximum(probabilities, 5e-5)) ** 2 / 4
    return gains


def _gains_inside_blocks(depth: Floats) -> Floats:
    """Give the gain for a cut inside so many blocks. It triples with each, so cuts around a block beat one in it."""
    gains: Floats = np.where(depth > 0, _INSIDE_BLOCK * 3 ** np.minimum(depth - 1, 4), 0)
    return gains


def _block_depths(document: Document) -> Floats:
    """Count, for each sentence, the blocks that a cut before it would break."""
    depth = np.zeros(len(document))
    for block in document.blocks:
        depth[block.first + 1 : block.end] += 1
        if block.kind == "table":  # the header row and the rule under it stay with the first row
            depth[block.first + 1 : min(block.first + 3, block.end)] += 1
        elif block.kind == "code" and block.end - block.first > 2:  # a fence is not left alone
            depth[[block.first + 1, block.end - 1]] += 1
    return depth


def make_pieces(result: SegmentedText, measurer: ChunkMeasurer) -> Pieces:
    """List the sentences with their gains and sizes, and divide those that do not fit into a chunk."""
    document = result.document
    gains = _gains_inside_topics(result.probabilities)
    depth = _block_depths(document)
    if document.blocks:
        gains = np.where(depth > 0, _gains_inside_blocks(depth), gains)
    boundaries = result.edges[1:-1]
    # A change of topic is the best place to cut a block that is too large, but no reason to cut one that fits.
    gains[boundaries] = _TOPIC + _gains_inside_blocks(depth[boundaries])
    gains[[first for first in boundaries if first in result.continuations or first in result.set_by_hand]] = _TOPIC
    under_heading = layout.under_heading(document)
    gains[under_heading] = _UNDER_HEADING
    sentence_edges = np.hstack([document.starts, len(document.text)])
    shares = measurer.shares(np.column_stack([sentence_edges[:-1], sentence_edges[1:]]))

    edges, all_gains, all_shares, done = [], [], [], 0
    for row, lead in _oversized(sentence_edges, shares, under_heading, measurer):
        start, end = sentence_edges[row : row + 2].tolist()
        if lead < start and measurer.fullness([(lead, start + 1)])[0] > 1:  # the headings alone fill a chunk
            lead = start
            if measurer.fullness([(start, end)])[0] <= 1:
                continue
        starts, inner_gains, inner_shares = _divide(measurer, lead, start, end, shares[row], _CLAUSES)
        edges += [sentence_edges[done:row], starts]
        # Inside a block, a cut within a line is worse than one between lines.
        penalty = _gains_inside_blocks(depth[row : row + 2]).min()
        all_gains += [gains[done : row + 1], np.array(inner_gains) + penalty]
        all_shares += [shares[done:row], inner_shares]
        done = row + 1
    if not done:
        return Pieces(sentence_edges, gains, shares)
    return Pieces(
        np.concatenate([*edges, sentence_edges[done:]]),
        np.concatenate([*all_gains, gains[done:]]),
        np.concatenate([*all_shares, shares[done:]]),
    )


def _oversized(edges: Ints, shares: Floats, under_heading: Bools, measurer: ChunkMeasurer) -> list[tuple[int, int]]:
    """Find the sentences that do not fit, each with the offset at which its chunk would have to start.

    No chunk ends on a heading, so the first sentence of a section must fit together with the headings above it.
    """
    is_large = shares[:, 1:].max(axis=1) > 0.8
    if not (is_large.any() or under_heading.any()):
        return []
    rows = np.arange(len(shares))
    is_heading = np.hstack([under_heading[1:], False])
    opens_section = under_heading & ~is_heading
    tops = np.maximum.accumulate(np.where(under_heading, 0, rows))
    suspects = np.flatnonzero(is_large | opens_section)
    leads = edges[np.where(is_heading, rows, tops)[suspects]]
    over = measurer.fullness(np.column_stack([leads, edges[suspects + 1]])) > 1
    return list(zip(suspects[over].tolist(), leads[over].tolist(), strict=True))


def _divide(
    measurer: ChunkMeasurer, lead: int, start: int, end: int, whole: Floats, level: int
) -> tuple[list[int], list[float], Floats]:
    """Divide a span into parts that fit, at the places of `level` and, where that is not enough, at finer ones.

    The first part has to fit together with the text from `lead`. The result holds the parts' starts, the gains
    for cuts between them, and their shares, which divide the span's own shares `whole`.
    """
    text, gain = measurer.text, _GAINS_INSIDE_SENTENCE[level]
    if level == _CHARACTERS:  # these are too many to count one by one, and each chunk is counted later
        starts = [start + offset for offset in cluster_starts(text[start:end])]
        lengths = np.diff([*starts, end])
        return starts, [gain] * (len(starts) - 1), lengths[:, None] / (end - start) * whole
    first_visible = end - len(text[start:end].lstrip())
    found = (match.end() for match in _SEPARATORS[level].finditer(text, start, end))
    cuts = [cut for cut in found if first_visible < cut < end and starts_cluster(text, cut)]
    spans = list(pairwise([start, *cuts, end]))
    shares = measurer.shares(spans)
    shares *= np.minimum(1, whole / np.maximum(shares.sum(axis=0), 1e-9))
    over = measurer.fullness([(lead, spans[0][1]), *spans[1:]]) > 1
    starts, gains, parts = list[int](), list[float](), list[Floats]()
    for (first, last), share, too_large in zip(spans, shares, over, strict=True):
        if starts:
            gains.append(gain)
        if too_large:
            part_lead = lead if first == start else first
            inner_starts, inner_gains, inner_shares = _divide(measurer, part_lead, first, last, share, level + 1)
            starts += inner_starts
            gains += inner_gains
            parts.append(inner_shares)
        else:
            starts.append(first)
            parts.append(share[None])
    return starts, gains, np.concatenate(parts)
