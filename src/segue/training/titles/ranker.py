"""Trains the title ranker on the corpora's own titles: `python -m segue.training.titles CORPORA OUTPUT`."""

import logging
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from segue.evaluation.corpora import read_corpus
from segue.evaluation.labelled import LabelledDocument
from segue.models.embeddings import StaticEmbeddings, unit
from segue.models.neural import bundled
from segue.support.arrays import Bools, Floats
from segue.titles.measures import MEASURES, measure
from segue.titles.phrases import Phrases
from segue.titles.ranker import PLACES, context
from segue.titles.words import Words
from segue.training.titles.grammar import Grammar

logger = logging.getLogger(__name__)
# Corpora that may be shipped, the most documents taken from each, and how often each of its segments is drawn.
_SOURCES = {f"chaptered-{name}": (400, 4) for name in ("talks", "conversations", "proceedings", "de", "es", "fr")}
_SOURCES |= {"talks-bitcoin": (250, 1), "podcast-syntax": (100, 1), "meetings": (162, 1), "textbooks": (360, 2)}
_SOURCES |= {"peps": (150, 1), "wiki-en-nested": (150, 1), "wiki-en": (1200, 1), "wiki-de": (150, 1)}
_WIDTH, _HIDDEN, _EPOCHS, _BATCH = 8, 48, 2, 32
_KEPT = 160  # phrases of a long segment: the best fits, and a sample of the rest
_LEAST_FIT = 0.3  # a title that nothing in its segment resembles teaches nothing
_FLAW_COST = 0.02  # in fit, for each point of `Phrases.flaws`
_MINOR = 3  # the strength of a change of topic that is within an ordinary chapter, in the model-labelled corpora


class _Case(NamedTuple):
    """One segment's candidate phrases, and how well each fits the segment's real title."""

    tokens: Tensor  # phrases × PLACES × (first token, last token)
    measures: Tensor
    fit: Tensor


def _fits(phrases: Phrases, rows: slice, titles: Words, title: int) -> Floats:
    """Give each of some phrases the mean of its cosine with a title and their overlap in words."""
    words, first, last = phrases.words, phrases.first[rows], phrases.last[rows]
    span = slice(first[0], last.max() + 1)
    wanted = titles.content & (titles.segment == title)

    def total(values: Floats | Bools) -> Floats:
        totals = np.cumsum(values.T * words.content[span], axis=-1, dtype=np.float32).T
        totals = np.concatenate([0 * totals[:1], totals])
        summed: Floats = totals[last + 1 - first[0]] - totals[first - first[0]]
        return summed

    meaning = unit((titles.weights[wanted] @ titles.directions[wanted])[None])[0]
    cosines = unit(total(words.directions[span] * words.weights[span, None])) @ meaning
    shared = total(np.isin(words.stems[span], titles.stems[wanted]))
    fits: Floats = cosines / 2 + shared / (total(words.content[span]) + wanted.sum())
    return fits


def _cases(document: LabelledDocument, is_joined: bool, grammar: Grammar, rng: np.random.Generator) -> Iterator[_Case]:
    """Make a case of each segment or, if `is_joined`, of each chapter with its minor changes left in.

    A phrase of such a chapter is held against the titles of all its parts, so the subject that they share fits best.
    """
    edges = [0, *document.boundaries, len(document.sentences)]
    levels = document.levels if is_joined and document.levels else [1] * len(document.boundaries)
    parts = [0, *(part for part, level in enumerate(levels, 1) if level < _MINOR), len(edges) - 1]
    texts = ["\n".join(document.sentences[edges[low] : edges[high]]) for low, high in pairwise(parts)]
    if rng.random() < 0.15:  # imitate automatic captions, which have no case or punctuation
        texts = [re.sub(r"[^\w\s']", "", text.lower()) for text in texts]
    lang = document.document().lang
    phrases, titles = Phrases(texts, lang), Words(document.titles or [""], lang)
    if not document.titles or not len(phrases.first):
        return
    tokens, measures = phrases.words.tokens[context(phrases)].astype(np.int64), measure(phrases).T
    merits = grammar.merits(phrases) - _FLAW_COST * phrases.flaws
    for own, (low, high) in zip(pairwise(parts), pairwise(phrases.segment_edges), strict=True):
        if high - low < 5:
            continue
        each = [_fits(phrases, slice(low, high), titles, title) for title in range(*own)]
        fit = np.average(each, axis=0, weights=np.diff(edges[own[0] : own[1] + 1]))
        if fit.max() >= _LEAST_FIT:
            fit += merits[low:high]
            order = np.argsort(-fit, kind="stable")
            rows = np.hstack([order[: _KEPT // 3], rng.permutation(order[_KEPT // 3 :])])[:_KEPT]
            arrays = tokens[low + rows], np.ascontiguousarray(measures[low + rows]), fit[rows].astype(np.float32)
            yield _Case(*map(torch.from_numpy, arrays))


def _read_cases(corpora: Path, rng: np.random.Generator) -> list[_Case]:
    sources = {name: read_corpus(corpora / name, "train")[:most] for name, (most, _) in _SOURCES.items()}
    grammar = Grammar(text for documents in sources.values() for document in documents for text in document.sentences)
    cases = []
    for name, documents in sources.items():
        for document in documents:
            is_joined = name.startswith("chaptered") and rng.random() < 0.7
            cases += list(_cases(document, is_joined, grammar, rng)) * _SOURCES[name][1]
    return cases


class _Network(nn.Module):
    def __init__(self, table: StaticEmbeddings) -> None:
        super().__init__()
        self.directions = torch.from_numpy(unit(table.codes.astype(np.float32)))
        # A token's row is its own part plus a map of its vector, which covers the tokens never seen here.
        self.own = nn.Parameter(torch.zeros(len(table.codes), 2 * _WIDTH))
        self.mapped = nn.Linear(table.codes.shape[1], 2 * _WIDTH)
        self.hidden = nn.Linear(PLACES * _WIDTH + MEASURES, _HIDDEN)
        self.output = nn.Linear(_HIDDEN, 1, bias=False)

    def rows(self, ids: Tensor) -> Tensor:
        rows: Tensor = self.own[ids] + self.mapped(3 * self.directions[ids])
        return rows

    def forward(self, tokens: Tensor, measures: Tensor) -> Tensor:
        ids, places = torch.unique(tokens, return_inverse=True)
        opening, closing = self.rows(ids).chunk(2, dim=1)
        look_up = nn.functional.embedding
        words = torch.tanh(look_up(places[..., 0], opening) + look_up(places[..., 1], closing)).flatten(1)
        words = nn.functional.dropout(words, 0.2, self.training)
        scores: Tensor = self.output(torch.relu(self.hidden(torch.cat([words, measures], dim=1))))
        return scores[:, 0]


def train_titles(corpora: Path, output: Path) -> None:
    """Train the ranker on the train splits under `corpora`, and write its weights to the file `output`."""
    table, rng = bundled().table, np.random.default_rng(0)
    torch.manual_seed(0)
    cases = _read_cases(corpora, rng)
    network = _Network(table)
    optimizer = torch.optim.AdamW(network.parameters(), 0.004, weight_decay=0.1, fused=True)
    steps = _EPOCHS * (len(cases) // _BATCH)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.02, steps)
    for step in range(steps):
        batch = [cases[index] for index in rng.integers(len(cases), size=_BATCH)]
        scores = network(torch.cat([c.tokens for c in batch]), torch.cat([c.measures for c in batch]))
        pairs = zip(scores.split([len(case.fit) for case in batch]), batch, strict=True)
        # Maximise the expected fit of the phrase picked. A cross-entropy with the best-fitting ones steadies this.
        losses = [-4 * s.softmax(0) @ c.fit - 0.5 * s.log_softmax(0) @ (12 * c.fit).softmax(0) for s, c in pairs]
        optimizer.zero_grad()
        torch.autograd.backward(loss := torch.stack(losses).mean())
        optimizer.step()
        schedule.step()
        if step % 500 == 0:
            logger.info(f"step {step} of {steps}: loss {loss.item():.3f}")
    with torch.no_grad():
        opening, closing = network.rows(torch.arange(len(table.codes))).half().chunk(2, dim=1)
        arrays = {"opening": opening, "closing": closing, "hidden": network.hidden.weight.T}
        arrays |= {"bias": network.hidden.bias, "output": network.output.weight[0]}
        np.savez(output, allow_pickle=False, **{name: values.detach().numpy() for name, values in arrays.items()})
