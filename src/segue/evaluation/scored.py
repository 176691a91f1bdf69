"""The data of an evaluation: a corpus, its settings, and each system's scores. The tables and the page read this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from segue.cutting.limits import Limits, whole_number
from segue.errors import LimitError, OptionName
from segue.evaluation.labelled import LabelledDocument
from segue.evaluation.labels import THRESHOLD, check_threshold
from segue.evaluation.metrics import METRICS, WINDOW_METRICS, default_window, evenly_spaced, scores, tally
from segue.evaluation.significance import p_value, resampled
from segue.evidence import ModelId
from segue.support.arrays import Floats, Ints
from segue.support.files import shorten

Average = Literal["pooled", "documents"]
Window = int | Literal["document", "corpus"]


@dataclass(frozen=True)
class Settings:
    """The choices, besides the corpus and the systems, that the figures depend on."""

    split: str | None = None  # None for a corpus that has no splits
    granularity: str | float | None = None
    known_count: bool = False
    average: Average = "pooled"
    k: Window = "document"
    threshold: float = THRESHOLD  # for predictions that are probabilities

    def __post_init__(self) -> None:
        Limits({"granularity": self.granularity})
        check_threshold(self.threshold)
        object.__setattr__(self, "threshold", float(self.threshold))
        if self.average not in ("pooled", "documents"):
            raise LimitError(OptionName("average", shorten(self.average)), " is not valid; use pooled or documents")
        if not isinstance(self.k, str):
            object.__setattr__(self, "k", whole_number(self.k, "k"))
        elif self.k not in ("document", "corpus"):
            raise LimitError(OptionName("k", shorten(self.k)), " is not valid; give a whole number, document or corpus")


@dataclass(frozen=True)
class System:
    """One row of a report."""

    name: str
    boundaries: Sequence[Sequence[int]]  # the predicted boundaries of each document
    counts: Ints  # a row for each document, with the fields of `ErrorCounts`
    average: Average = "pooled"
    model: ModelId | None = None  # the weights that made the predictions, if one of Segue's models did

    @cached_property
    def _terms(self) -> Ints | Floats:
        """Give a row for each document, such that the corpus's scores follow from the sum of the rows."""
        if self.average == "pooled":
            return self.counts
        # A document of k sentences or fewer has no probes, and so has no Pk or WindowDiff to average.
        has_probes, by_document = self.counts[:, 0] > 0, scores(self.counts)
        weights = [has_probes if name in WINDOW_METRICS else np.ones(len(has_probes)) for name in METRICS]
        return np.column_stack([*(by_document[name] for name in METRICS), *weights]).astype(np.float64)

    def _scores_of(self, sums: Ints | Floats) -> dict[str, Floats]:
        if self.average == "pooled":
            return scores(sums)
        totals, documents = np.split(sums, 2, axis=-1)
        return dict(zip(METRICS, (totals / np.maximum(documents, 1)).T, strict=True))

    @cached_property
    def scores(self) -> dict[str, float]:
        """The value of each metric on the whole corpus."""
        return {name: float(value) for name, value in self._scores_of(self._terms.sum(axis=0)).items()}

    @cached_property
    def resamples(self) -> dict[str, Floats]:
        """The value of each metric on each bootstrap resample of the documents."""
        return self._scores_of(resampled(self._terms))


class Comparison(NamedTuple):
    """A paired test of one system against another."""

    system: System
    against: System
    p_values: dict[str, float]


class ScoredCorpus:
    """A labelled corpus, with the scores of the systems that have been added and of two reference systems."""

    def __init__(
        self,
        name: str,
        documents: Sequence[LabelledDocument],
        with_layout: bool = False,
        settings: Settings | None = None,
    ) -> None:
        self.name = name
        self.documents = documents
        self.with_layout = with_layout
        self.settings = settings or Settings()
        stated = {document.granularity for document in documents}
        if self.settings.granularity is None and len(stated) == 1:
            self.settings = replace(self.settings, granularity=stated.pop())
        self.inputs = [document.document(with_layout) for document in documents]
        self.window = self._shared_window()
        self.systems: list[System] = []
        even = [evenly_spaced(len(document.sentences), len(document.boundaries) + 1) for document in documents]
        self.references = [self._system("no boundaries", [[] for _ in documents]), self._system("evenly spaced", even)]

    def _shared_window(self) -> int | None:
        """Give the k that all the documents share, or None if each has its own."""
        k, sizes = self.settings.k, [len(document.sentences) for document in self.documents]
        if k == "document":
            return None
        if k == "corpus":
            return default_window(sum(sizes), sum(len(document.boundaries) + 1 for document in self.documents))
        if k >= max(sizes):
            raise LimitError(
                OptionName("k", k),
                f" is too large for {self.name}, whose longest document has {max(sizes):,} sentences",
            )
        return k

    def _system(self, name: str, boundaries: Sequence[Sequence[int]], model: ModelId | None = None) -> System:
        rows = zip(self.documents, boundaries, self.inputs, strict=True)
        counts = [tally(truth.boundaries, found, document.word_totals, self.window) for truth, found, document in rows]
        return System(name, boundaries, np.array(counts), self.settings.average, model)

    def add(self, name: str, boundaries: Sequence[Sequence[int]], model: ModelId | None = None) -> None:
        """Score a system from its boundaries for each document."""
        self.systems.append(self._system(name, boundaries, model))

    @property
    def protocol(self) -> str:
        """What the models were shown: "sentences only" or "with layout"."""
        return "with layout" if self.with_layout else "sentences only"

    def comparisons(self) -> list[Comparison]:
        """Test each later system against the first, by a paired bootstrap."""
        first, *others = self.systems
        return [
            Comparison(other, first, {name: p_value(first.resamples[name], other.resamples[name]) for name in METRICS})
            for other in others
        ]
