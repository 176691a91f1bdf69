"""Runs a network over a text that is still arriving, without working on its earlier sentences again."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from segue.evidence import Passage
from segue.models.embeddings import Tokens
from segue.scoring.network.decision import sigmoid
from segue.scoring.network.features import Layout
from segue.scoring.network.scorer import NeuralScorer, logits, run_windows
from segue.support.arrays import Bools, Floats

# Before the sentences that it scores, the network reads this many segments' worth, within these numbers of sentences.
_CONTEXT_SEGMENTS, _MIN_CONTEXT, _MAX_CONTEXT = 5, 36, 160
_ENCODER_OVERLAP = 2  # an encoder describes this many of the last sentences again, and reads as many before them
_MOST_CHANGED = 8  # sentences at the end of a passage that may be divided otherwise in the next


class _Read(NamedTuple):
    """Consecutive sentences, and the logits that the network gave them."""

    tokens: Tokens
    opens: Bools
    speakers: list[str | None]
    logits: Floats

    def span(self, first: int, end: int) -> "_Read":
        rows = slice(first, end)
        return _Read(self.tokens.span(first, end), self.opens[rows], self.speakers[rows], self.logits[rows])


class LiveScorer(NeuralScorer):
    """Scores one passage after another, each of which is the last with its start dropped and more text at its end.

    A sentence is tokenized once, and its logits are kept once `lookahead` sentences have followed it. The network
    judges a change against the others that it sees, so it is shown more of a text whose segments are long.
    """

    def __init__(self, scorer: NeuralScorer, lookahead: int) -> None:
        super().__init__(scorer.folder, scorer._encoder)
        self._scorer, self._lookahead = scorer, lookahead
        self._sentences: list[str] = []  # of the last passage
        self._read: _Read | None = None  # those, and some before them

    def logits(self, passages: Sequence[Passage]) -> list[Floats]:
        return [self._next_logits(passage) for passage in passages]

    def _next_logits(self, passage: Passage) -> Floats:
        sentences = list(passage.sentences)
        dropped, known = self._overlap(sentences)
        overlap = 0 if self._encoder is None else _ENCODER_OVERLAP
        first, known = max(0, known - 2 * overlap), max(0, known - overlap)
        new = replace(passage, sentences=sentences[first:], paragraphs=passage.paragraphs[:0], speakers=None)
        tokens = next(self._tokenized([new]))[0].span(known - first, len(sentences) - first)
        opens = Layout.of(len(sentences), passage.paragraphs).opens[known:]
        speakers = list((passage.speakers or [None] * len(sentences))[known:])
        read = _Read(tokens, opens, speakers, np.zeros((0, 0)))
        if self._read is not None and known:
            end = len(self._read.tokens) - len(self._sentences) + dropped + known
            old = self._read.span(max(0, min(end - known, end - _MAX_CONTEXT - self._lookahead)), end)
            opens = np.hstack([old.opens, opens])
            read = _Read(Tokens.join([old.tokens, tokens]), opens, old.speakers + speakers, old.logits)

        size = len(read.tokens)
        kept = max(0, min(len(read.logits), size - self._lookahead))
        segment_length = kept / (sigmoid(read.logits[:kept, :1]).sum() + 1)
        first = max(0, kept - int(max(_MIN_CONTEXT, min(_CONTEXT_SEGMENTS * segment_length, _MAX_CONTEXT))))
        found = self._run(read.span(first, size))[kept - first :]
        read = read._replace(logits=np.concatenate([read.logits[:kept], found]) if kept else found)
        self._sentences, self._read = sentences, read
        return read.logits[-len(sentences) :].copy()

    def _run(self, read: _Read) -> Floats:
        layout = Layout.of(len(read.tokens), np.flatnonzero(read.opens), read.speakers)
        run = partial(run_windows, self._scorer.run_network, self.folder.table, self.folder.method)
        return logits(run, [(read.tokens, layout)], self.folder.window)[0]

    def _overlap(self, sentences: list[str]) -> tuple[int, int]:
        """Give the number of the last passage's sentences that were dropped, and of those that start this one."""
        earlier = self._sentences
        for dropped in range(len(earlier) - _MOST_CHANGED):
            known = len(earlier) - _MOST_CHANGED - dropped
            if earlier[dropped] == sentences[0] and earlier[dropped : dropped + known] == sentences[:known]:
                most = min(len(earlier) - dropped, len(sentences) - 1)
                while known < most and earlier[dropped + known] == sentences[known]:
                    known += 1
                return dropped, min(known, most)
        return 0, 0
