"""Runs a network over a text that is still arriving, without working on its earlier sentences again."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from segue.evidence import Passage
from segue.models.embeddings import Tokens
from segue.scoring.network.features import Layout
from segue.scoring.network.scorer import NeuralScorer, logits, run_windows
from segue.support.arrays import Floats

_CONTEXT = 40  # sentences that the network reads before those that it scores
_ENCODER_OVERLAP = 2  # an encoder describes this many of the last sentences again, and reads as many before them
_MOST_CHANGED = 8  # sentences at the end of a passage that may be divided otherwise in the next


class LiveScorer(NeuralScorer):
    """Scores one passage after another, each of which is the last with its start dropped and more text at its end.

    A sentence is tokenized once, and its logits are kept once `lookahead` sentences have followed it.
    """

    def __init__(self, scorer: NeuralScorer, lookahead: int) -> None:
        super().__init__(scorer.folder, scorer._encoder)
        self._scorer, self._lookahead = scorer, lookahead
        self._sentences: list[str] = []
        self._tokens = Tokens.from_rows([])
        self._logits: Floats = np.zeros((0, 0))

    def logits(self, passages: Sequence[Passage]) -> list[Floats]:
        return [self._next_logits(passage) for passage in passages]

    def _next_logits(self, passage: Passage) -> Floats:
        sentences = list(passage.sentences)
        dropped, known = self._overlap(sentences)
        tokens = self._tokens_of(passage, sentences, dropped, known)
        kept = max(0, min(known, len(sentences) - self._lookahead))
        first = max(0, kept - _CONTEXT)
        layout = Layout.of(len(sentences), passage.paragraphs, passage.speakers).take(slice(first, None))
        run = partial(run_windows, self._scorer.run_network, self.folder.table, self.folder.method)
        found = logits(run, [(tokens.span(first, len(tokens)), layout)], self.folder.window)[0]
        if kept:
            found = np.concatenate([self._logits[dropped : dropped + kept], found[kept - first :]])
        self._sentences, self._tokens, self._logits = sentences, tokens, found
        return found.copy()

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

    def _tokens_of(self, passage: Passage, sentences: list[str], dropped: int, known: int) -> Tokens:
        overlap = 0 if self._encoder is None else _ENCODER_OVERLAP
        kept, first = max(0, known - overlap), max(0, known - 2 * overlap)
        new = replace(passage, sentences=sentences[first:], paragraphs=passage.paragraphs[:0], speakers=None)
        tokens, _ = next(self._tokenized([new]))
        if not kept:
            return tokens
        return Tokens.join([self._tokens.span(dropped, dropped + kept), tokens.span(kept - first, len(tokens))])
