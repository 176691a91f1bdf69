"""The network's inputs for one window of sentences. Training and inference both come here.

Row i describes sentence i and the gap just before it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from segue.models.embeddings import StaticEmbeddings, Tokens, unit
from segue.support.arrays import Bools, Floats, Ints

CUES_FIRST, CUES_LAST = 28, 4  # tokens kept from either end of a sentence
PADDING = 0  # the id that fills a short sentence's cues
SIGNALS = 75
CONTEXT_SIGNALS = 38  # more of them, from an encoder's vectors

_WIDTHS = np.array([1, 2, 3, 5, 8, 13, 24, 48, 96])
_LOPSIDED = [(1, 4), (4, 1), (1, 16), (16, 1), (3, 12), (12, 3)]
# Sentences compared before and after each gap.
_BEFORE, _AFTER = np.array([*zip(_WIDTHS, _WIDTHS, strict=True), *_LOPSIDED]).T[:, :, None]
_REACHES = np.array([1, 2, 4, 8, 24, 96])  # how far a word is looked for, in sentences
_NEVER = 1 << 20


@dataclass(frozen=True)
class Layout:
    """For each sentence, whether it opens a paragraph or turn, and its speaker's number (0 if unknown)."""

    opens: Bools
    speakers: Ints

    @staticmethod
    def of(size: int, paragraphs: Sequence[int] | Ints = (), speakers: Sequence[str | None] | None = None) -> "Layout":
        opens, numbers = np.zeros(size, bool), np.zeros(size, np.int64)
        opens[np.asarray(paragraphs, np.int64)] = True
        if speakers:
            known: dict[str | None, int] = {None: 0, "": 0}
            numbers[:] = [known.setdefault(speaker, len(known)) for speaker in speakers]
        return Layout(opens, numbers)

    def take(self, sentences: Ints | slice) -> "Layout":
        return Layout(self.opens[sentences], self.speakers[sentences])


class Inputs(NamedTuple):
    vectors: Floats  # sentences × the table's width, and then an encoder's
    cues: Ints  # sentences × (CUES_FIRST + CUES_LAST)
    signals: Floats  # sentences × SIGNALS, and then CONTEXT_SIGNALS


def window_inputs(table: StaticEmbeddings, tokens: Tokens, layout: Layout, edges: tuple[bool, bool]) -> Inputs:
    """`edges` says whether the window holds the start, and the end, of its document."""
    sums = table.sums(tokens)
    norms = np.sqrt(np.einsum("ij,ij->i", sums, sums))
    # "Yeah." says little about the topic, so its vector stays short.
    vectors = sums / np.sqrt(norms**2 + 1.0)[:, None]
    place = np.zeros((2, len(tokens)))
    place[0, 0], place[1, -1] = edges
    signals = np.vstack(
        [
            _similarities(vectors),
            _repetitions(tokens, table.weights),
            _layout(layout, tokens.lengths),
            np.log1p(tokens.lengths) - 3.0,
            np.log1p(norms) - 1.0,
            place,
        ]
    )
    meaning = unit(sums)
    if tokens.context is not None:
        meaning = np.hstack([meaning, tokens.context])
        signals = np.vstack([signals, _similarities(tokens.context * (norms / np.sqrt(norms**2 + 1.0))[:, None])])
    return Inputs(meaning, _cues(tokens), np.ascontiguousarray(signals.T, np.float32))


def _cues(tokens: Tokens) -> Ints:
    lengths = tokens.lengths[:, None]
    first = np.broadcast_to(np.arange(CUES_FIRST), (len(tokens), CUES_FIRST))
    steps = np.hstack([first, lengths + np.arange(-CUES_LAST, 0)])
    inside = (steps >= 0) & (steps < lengths)
    padded = np.append(tokens.ids, PADDING).astype(np.int64)
    return padded[np.where(inside, tokens.offsets[:-1, None] + steps, -1)]


def _spans(size: int, before: Ints, after: Ints) -> tuple[Ints, Ints, Ints]:
    gaps = np.arange(size)
    return np.maximum(gaps - before, 0), gaps, np.minimum(gaps + after, size)


def _similarities(vectors: Floats) -> Floats:
    """Cosines across each gap, with and without the window's mean, and how alike each side is within."""
    size = len(vectors)
    mean = vectors.mean(axis=0, dtype=np.float64) * (size / (size + 2))
    totals = np.zeros((size + 1, vectors.shape[1]))
    np.cumsum(vectors - mean, axis=0, out=totals[1:])
    # Products of running totals give the product of any two spans' sums in four look-ups.
    products, along = totals @ totals.T, totals @ mean
    low, gap, high = _spans(size, _BEFORE, _AFTER)
    own = products.diagonal()
    low_gap, gap_high = products[low, gap], products[gap, high]
    left = np.maximum(own[gap] - 2 * low_gap + own[low], 0)
    right = np.maximum(own[high] - 2 * gap_high + own[gap], 0)
    across = gap_high - own[gap] - products[low, high] + low_gap
    centred = across / np.sqrt((left + 0.02) * (right + 0.02))

    a, b, square = gap - low, high - gap, mean @ mean
    left_along, right_along = along[gap] - along[low], along[high] - along[gap]
    plain = (across + b * left_along + a * right_along + a * b * square) / np.sqrt(
        (left + 2 * a * left_along + a * a * square + 0.02) * (right + 2 * b * right_along + b * b * square + 0.02)
    )

    # What a cut here adds to the cohesion, |sum|² / (sentences + 3), of the span around it.
    scale = right[0].mean() + 0.01
    wide = slice(2, len(_WIDTHS))
    gain = (left / (a + 3) + right / (b + 3) - (left + right + 2 * across) / (a + b + 3))[wide] / scale
    typical = np.full(size, square / (square + scale))
    return np.vstack([4 * centred, 4 * plain - 2, np.arcsinh(2 * gain - 1), 4 * typical - 1])


def _repetitions(tokens: Tokens, weights: Floats) -> Floats:
    """The share of words that the two sides of each gap have in common, and that each sentence repeats."""
    size = len(tokens)
    telling = weights[tokens.ids] > 0.25
    keys = np.sort(tokens.ids[telling].astype(np.int64) * size + tokens.owners()[telling])
    word, place = np.divmod(keys[np.diff(keys, prepend=-1) > 0], size)
    first = np.diff(word, prepend=-1) > 0
    group = np.cumsum(first) - 1
    weight = weights[word] * np.log((size + 8) / np.bincount(group)[group]) / np.log(size + 8)
    since = np.where(first, _NEVER, np.diff(place, prepend=0))
    until = np.append(since[1:], _NEVER)[: len(since)]
    mass = np.bincount(place, weight, size)

    # A word is on both sides of a gap when one link between its neighbouring uses spans the gap
    # and ends within reach on either side.
    to, link_weight = place[~first], weight[~first]
    since_link = since[~first]
    widths = _WIDTHS[:, None]
    opens = np.maximum(to - since_link + 1, to - widths + 1)
    closes = np.maximum(np.minimum(to, to - since_link + widths) + 1, opens)
    rows, cells = np.arange(len(_WIDTHS))[:, None] * (size + 1), len(_WIDTHS) * (size + 1)
    tiled = np.tile(link_weight, len(_WIDTHS))
    steps = np.bincount((rows + opens).ravel(), tiled, cells) - np.bincount((rows + closes).ravel(), tiled, cells)
    shared = np.maximum(np.cumsum(steps.reshape(len(_WIDTHS), -1), axis=1)[:, :size], 0)
    totals = np.append(0, np.cumsum(mass))
    low, gap, high = _spans(size, widths, widths)
    overlap = shared / np.sqrt((totals[gap] - totals[low] + 1) * (totals[high] - totals[gap] + 1))

    bins = len(_REACHES) + 1
    shares = []
    for distance in (since, until):
        counts = np.bincount(np.searchsorted(_REACHES, distance) * size + place, weight, bins * size)
        shares.append(np.cumsum(counts.reshape(bins, size)[:-1], axis=0))
    for far, near in ((since, until), (until, since)):  # words that come to stay, and that leave for good
        for absent, soon in ((8, 4), (48, 24)):
            shares.append(np.bincount(place, weight * ((far > absent) & (near <= soon)), size)[None])
    return np.vstack([6 * np.sqrt(overlap + 0.01) - 1.5, 3 * np.vstack(shares) / (mass + 1) - 0.5])


def _layout(layout: Layout, lengths: Ints) -> Floats:
    """Paragraph starts and sizes, and changes of speaker. All zero where the text has no layout."""
    rows = np.zeros((8, len(lengths)))
    opens = layout.opens.copy()
    opens[0] = False
    # A break after every sentence is a way of saving the file and says nothing of topics.
    if opens.any() and (layout.speakers.any() or opens[1:].mean() < 0.95):
        paragraph = np.cumsum(opens)
        sizes = np.log1p(np.bincount(paragraph, lengths)) / 2 - 2
        rows[0] = 1
        rows[1] = 2 * opens
        rows[2] = sizes[paragraph]
        rows[3] = opens * sizes[paragraph - 1]
        rows[4] = opens * np.log(opens.mean()) / 2
    if layout.speakers.any():
        spoken = np.bincount(layout.speakers, lengths)
        rows[5] = 1
        rows[6, 1:] = 2 * (np.diff(layout.speakers) != 0)
        rows[7] = 2 * spoken[layout.speakers] / (spoken.max() + 1) - 1
    return rows
