"""Changes to a training window that imitate the text people really bring."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from segue.models.embeddings import StaticEmbeddings, Tokens
from segue.scoring.network.features import Layout
from segue.support.arrays import Bools, running_total
from segue.text.unpunctuated import split_run_on
from segue.training.network.distil import is_wordlike
from segue.training.network.examples import Example, marks
from segue.training.network.levels import UNKNOWN

_PUNCTUATION = re.compile(r"[^\w\s'’]")


def without_layout(example: Example) -> Example:
    opens = example.layout.opens
    return replace(example, layout=Layout.of(len(example)), hidden_opens=opens if opens.any() else None)


def with_rough_layout(example: Example, rng: Generator) -> Example:
    """Run some paragraphs together, so that the network learns that a long one may hold a boundary."""
    opens, speakers = example.layout.opens, example.layout.speakers
    if rng.random() < 0.25:
        opens = opens & (rng.random(len(opens)) < rng.uniform(0.02, 0.5))
    elif rng.random() < 0.3:
        opens = opens & (rng.random(len(opens)) < 0.95)
    if not speakers.any() and not opens.any():
        return example
    return replace(example, layout=Layout(opens, speakers if rng.random() < 0.7 else np.zeros_like(speakers)))


def punctuation_ids(table: StaticEmbeddings) -> Bools:
    """Mark the ids of the table's punctuation tokens."""
    marked = np.zeros(len(table.weights), bool)
    for token, index in table.tokenizer.vocabulary().items():
        marked[index] = not is_wordlike(token) and token not in "'’▁"
    return marked


def without_punctuation(example: Example, punctuation: Bools) -> Example:
    """Remove the tokens whose ids `punctuation` marks."""
    tokens = example.tokens
    kept = ~punctuation[tokens.ids]
    lengths = np.bincount(tokens.owners()[kept], minlength=len(tokens))
    return replace(example, tokens=Tokens(tokens.ids[kept], lengths, tokens.context))


def thinned(example: Example, rng: Generator) -> Example:
    """Drop sentences at random, but keep the first two of each segment."""
    opening = example.labels | (example.minors > 0)
    opening[0] = True
    opening[1:] |= opening[:-1].copy()
    rows = np.flatnonzero(opening | (rng.random(len(example)) < rng.uniform(0.5, 0.95)))
    return example.take(rows)


def repeated(example: Example, times: int) -> Example:
    rows = np.tile(np.arange(len(example)), times)
    restarts, told = (rows == 0) & (np.arange(len(rows)) > 0), example.take(rows)
    layout = replace(told.layout, opens=told.layout.opens | restarts)
    return replace(told, labels=told.labels | restarts, layout=layout, edges=(True, True))


def run_on(example: Example, sentences: Sequence[str], table: StaticEmbeddings) -> Example:
    """Rewrite speech as an automatic captioner would, and move each boundary to the nearest piece."""
    bare = [_PUNCTUATION.sub("", sentence.replace("-", " ")).strip() + " " for sentence in sentences]
    text = "".join(bare)
    starts = np.array([0, *split_run_on(text, 0, len(text))])
    offsets = running_total(np.array([len(sentence) for sentence in bare]))
    nearest, nearest_minor = (
        np.abs(offsets[:-1][marked, None] - starts).argmin(axis=1) for marked in (example.labels, example.minors > 0)
    )
    tokens = table.tokenize([text[a:b] for a, b in pairwise([*starts, len(text)])])
    size = len(starts)
    if example.tokens.context is not None:  # each piece takes the vector of the sentence around its middle
        middles = (starts + np.hstack([starts[1:], len(text)])) / 2
        around = np.searchsorted(offsets[1:-1], middles, side="right")
        tokens = replace(tokens, context=example.tokens.context[around])
    tops, minors = np.full(size, UNKNOWN), np.full(size, min(0.0, example.minors.min()))
    tops[nearest], minors[nearest_minor] = example.tops[example.labels], 1.0
    return Example(tokens, marks(size, nearest), tops, minors, Layout.of(size), example.edges)
