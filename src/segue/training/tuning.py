"""Tunes a decoder's constants on held-out documents."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

import numpy as np

from segue.evaluation.labelled import LabelledDocument
from segue.evaluation.metrics import scores, tally
from segue.scoring.decoding import Decoder, Featurizer
from segue.support.arrays import running_total

_Decoder = TypeVar("_Decoder", bound=Decoder)
_PASSES = 3
DEV_SENTENCES = 10_000  # tuning reads no more than about this many


def first_of(documents: Sequence[LabelledDocument], sentences: int) -> Sequence[LabelledDocument]:
    """Take documents from the start until they hold at least this many sentences."""
    totals = np.cumsum([len(document.sentences) for document in documents])
    return documents[: int(totals.searchsorted(sentences)) + 1]


class Dev:
    """Held-out documents, and the measure (`pk` or `f1_50`) that constants are chosen by."""

    def __init__(self, documents: Sequence[LabelledDocument], measure: str) -> None:
        self.documents = first_of([document for document in documents if len(document.sentences) > 1], DEV_SENTENCES)
        self.passages = [document.passage() for document in self.documents]
        self._measure = measure

    def read(self, reader: Featurizer) -> list[Any]:
        """Run a featurizer over every document."""
        return [reader(passage) for passage in self.passages]

    def error(self, decoder: Decoder, data: Sequence[Any]) -> float:
        """Score a decoder on the output of `read`, so that lower is better: Pk, or 100 minus F1."""
        tallies = [
            tally(document.boundaries, decoder.decide(own, None).cuts.tolist(), running_total(passage.words))
            for document, passage, own in zip(self.documents, self.passages, data, strict=True)
        ]
        score = float(scores(np.sum(tallies, axis=0))[self._measure])
        return score if self._measure == "pk" else 100 - score

    def tuned(self, decoder: _Decoder, data: Sequence[Any]) -> _Decoder:
        """Tune a decoder on the output of `read`, by giving each constant in turn the best value of its grid."""
        start: Any = decoder

        @cache
        def error(*values: float) -> float:
            return self.error(replace(start, **dict(zip(decoder.GRID, values, strict=True))), data)

        best = {name: getattr(decoder, name) for name in decoder.GRID}
        for _ in range(_PASSES):
            for name, grid in decoder.GRID.items():
                best[name] = min([best[name], *grid], key=lambda value: error(*(best | {name: value}).values()))
        chosen: _Decoder = replace(start, **best)
        return chosen
