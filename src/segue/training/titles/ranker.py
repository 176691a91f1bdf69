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
from segue.text.stop_words import CONNECTORS, FILLERS
from segue.titles.phrases import MEASURES, Phrases, stem
from segue.titles.ranker import PLACES, context
from segue.training.titles.grammar import Grammar

logger = logging.getLogger(__name__)
# Corpora that may be shipped, and the most documents taken from each.
_SOURCES = {"talks-bitcoin": 604, "podcast-syntax": 237, "meetings": 162, "textbooks": 360, "peps": 553}
_SOURCES |= {"wiki-en-nested": 500, "wiki-en": 3000}
_WIDTH, _HIDDEN, _EPOCHS, _BATCH = 8, 48, 4, 32
_KEPT = 400  # phrases of a long segment: the best fits, and a sample of the rest
_LEAST_FIT = 0.35  # a title that nothing in its segment resembles teaches nothing


class _Case(NamedTuple):
    """One segment's candidate phrases, and how well each fits the segment's real title."""

    tokens: Tensor  # phrases × PLACES × (first token, last token)
    measures: Tensor
    fit: Tensor


def _stems(text: str) -> set[str]:
    return {stem(word) for word in re.findall(r"\w+", text.lower()) if word not in CONNECTORS | FILLERS}


def _cases(
    document: LabelledDocument, table: StaticEmbeddings, grammar: Grammar, rng: np.random.Generator
) -> Iterator[_Case]:
    """A phrase's fit is its cosine with the real title, plus their overlap in words, plus its merit as grammar."""
    spans = list(pairwise([0, *document.boundaries, len(document.sentences)]))
    texts = ["\n".join(document.sentences[first:end]) for first, end in spans]
    if rng.random() < 0.2:  # imitate automatic captions, which have no case or punctuation
        texts = [re.sub(r"[^\w\s']", "", text.lower()) for text in texts]
    phrases = Phrases(texts)
    tokens, merits = phrases.type_tokens[context(phrases)], grammar.merits(phrases)
    totals = np.cumsum(np.vstack([phrases.type_vectors[:1] * 0, phrases.type_vectors[phrases.types]]), axis=0)
    for title, (low, high) in zip(document.titles or (), pairwise(phrases.segment_edges), strict=False):
        if not (wanted := _stems(title)) or high - low < 5:
            continue
        vectors = unit(totals[phrases.last[low:high] + 1] - totals[phrases.first[low:high]])
        fit = 0.5 * vectors @ unit(table.sums(table.tokenize([title])))[0]
        for row in np.flatnonzero(fit > 0.1):
            found = _stems(phrases.text(low + row))
            fit[row] += len(found & wanted) / (len(found) + len(wanted))
        if fit.max() >= _LEAST_FIT:
            fit += merits[low:high]
            order = np.argsort(-fit, kind="stable")
            rows = np.append(order[:100], rng.permutation(order[100:])[: _KEPT - 100])
            arrays = (
                tokens[low + rows],
                np.ascontiguousarray(phrases.measures[low + rows]),
                fit[rows].astype(np.float32),
            )
            yield _Case(*map(torch.from_numpy, arrays))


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
    documents = [d for name, most in _SOURCES.items() for d in read_corpus(corpora / name, "train")[:most]]
    grammar = Grammar(sentence for document in documents for sentence in document.sentences)
    cases = [case for document in documents for case in _cases(document, table, grammar, rng)]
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
