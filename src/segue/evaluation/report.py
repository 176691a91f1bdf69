"""Scores systems on a corpus, beside the two reference rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from segue.errors import InputError
from segue.evaluation.corpora import checked_indices, json_records, read_corpus, read_unpacked
from segue.evaluation.labelled import LabelledDocument
from segue.evaluation.metrics import METRICS, evenly_spaced, scores, tally
from segue.evaluation.significance import interval, p_value, resampled
from segue.segmenter import Segmenter
from segue.support.arrays import Floats, Ints
from segue.support.files import AnyPath, shorten

REFERENCES = ("no boundaries", "evenly spaced")
_HEADINGS = ("Pk", "WindowDiff", "F1", "F1 ±50 words", "count ratio")


@dataclass(frozen=True)
class System:
    name: str
    boundaries: Sequence[Sequence[int]]  # for each document
    counts: Ints  # a `Tally` for each document

    @cached_property
    def scores(self) -> dict[str, float]:
        return _floats(self.counts.sum(axis=0))

    @cached_property
    def resamples(self) -> dict[str, Floats]:
        return scores(resampled(self.counts))


def _floats(counts: Ints) -> dict[str, float]:
    return {name: float(value) for name, value in scores(counts).items()}


class Report:
    """What `segue.evaluate` returns. Public: `scores`, `to_dict()`, and `str()` for the table."""

    def __init__(self, name: str, documents: Sequence[LabelledDocument], with_layout: bool = False) -> None:
        self.name, self.documents, self.with_layout = name, documents, with_layout
        self.inputs = [document.document(with_layout) for document in documents]
        self.systems: list[System] = []
        even = [evenly_spaced(len(d.sentences), len(d.boundaries) + 1) for d in documents]
        self.references = [
            self._system(REFERENCES[0], [[] for _ in documents]),
            self._system(REFERENCES[1], even),
        ]

    def _system(self, name: str, boundaries: Sequence[Sequence[int]]) -> System:
        rows = zip(self.documents, boundaries, self.inputs, strict=True)
        counts = [tally(truth.boundaries, found, document.word_totals) for truth, found, document in rows]
        return System(name, boundaries, np.array(counts))

    def add(self, name: str, boundaries: Sequence[Sequence[int]]) -> None:
        self.systems.append(self._system(name, boundaries))

    def add_model(
        self, name: str, segmenter: Segmenter, granularity: str | float | None = None, known_count: bool = False
    ) -> None:
        results = segmenter.pipe(self.inputs, granularity=granularity)
        if known_count:
            counts = (len(document.boundaries) + 1 for document in self.documents)
            results = (segmenter.split(text, count=count) for text, count in zip(self.inputs, counts, strict=True))
            name += ", told the count"
        self.add(name, [result.boundaries for result in results])

    @property
    def scores(self) -> dict[str, float]:
        """The first system's `pk`, `window_diff`, `f1`, `f1_50` (percentages) and `count_ratio`."""
        return dict(self.systems[0].scores)

    def _comparisons(self) -> list[dict[str, Any]]:
        first = self.systems[0]
        return [
            {
                "system": other.name,
                "against": first.name,
                "p_values": {name: p_value(first.resamples[name], other.resamples[name]) for name in METRICS},
            }
            for other in self.systems[1:]
        ]

    def to_dict(self) -> dict[str, Any]:
        def described(system: System) -> dict[str, Any]:
            rows = zip(self.documents, system.boundaries, system.counts, strict=True)
            return {
                "name": system.name,
                **system.scores,
                "intervals": {name: list(interval(system.resamples[name])) for name in METRICS},
                "documents": [{"id": d.id, **_floats(counts), "boundaries": list(b)} for d, b, counts in rows],
            }

        return {
            "version": 1,
            "corpus": self.name,
            "protocol": self.protocol,
            "systems": [described(system) for system in self.systems + self.references],
            "comparisons": self._comparisons(),
        }

    @property
    def protocol(self) -> str:
        return "with layout" if self.with_layout else "sentences only"

    def table(self) -> list[list[str]]:
        rows = [["", *_HEADINGS]]
        for system in self.systems + self.references:
            rows.append([system.name])
            for name in METRICS:
                digits = 2 if name == "count_ratio" else 1
                value, low, high = (
                    f"{number:.{digits}f}" for number in (system.scores[name], *interval(system.resamples[name]))
                )
                rows[-1].append(f"{value} ({low}–{high})")
        return rows

    def __str__(self) -> str:
        rows = self.table()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [f"{self.name}: {len(self.documents):,} documents, {self.protocol}", ""]
        lines += ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        lines += ["", "Lower Pk and WindowDiff are better. In brackets: 95% bootstrap intervals over documents."]
        lines.append("Even spacing is told each document's true count.")
        for comparison in self._comparisons():
            p = comparison["p_values"]
            lines.append(
                f"{comparison['system']} against {comparison['against']}, paired bootstrap: "
                f"p = {p['pk']:.3f} for Pk, p = {p['f1_50']:.3f} for F1 ±50 words."
            )
        return "\n".join(lines)


def evaluate(
    segmenter: Segmenter,
    corpus: AnyPath,
    *,
    split: str = "test",
    layout: bool = False,
    granularity: str | float | None = None,
    known_count: bool = False,
) -> Report:
    """Score a segmenter on a labelled corpus. It sees only the sentences unless `layout` is set."""
    if not isinstance(segmenter, Segmenter):
        raise InputError(f"expected a segmenter, got {shorten(segmenter)}: pass the result of segue.load()")
    report = Report(str(corpus), read_corpus(corpus, split), layout)
    report.add_model(segmenter.name, segmenter, granularity, known_count)
    return report


def read_predictions(path: AnyPath, documents: Sequence[LabelledDocument]) -> list[list[int]]:
    """Another tool's boundaries: matched by `id` where every record has one, otherwise by order."""
    records = list(json_records(read_unpacked(path), str(path)))
    if records and all(isinstance(record, dict) and "id" in record for _, record in records):
        by_id = {str(record["id"]): (place, record) for place, record in records}
        if len(by_id) < len(records):
            raise InputError(f"{path}: gives an id twice; keep one line for each document")
        if missing := [document.id for document in documents if document.id not in by_id]:
            raise InputError(
                f"{path}: has nothing for {len(missing)} of the documents, the first being {missing[0]!r}; "
                "add a line for each"
            )
        records = [by_id[document.id] for document in documents]
    elif len(records) != len(documents):
        raise InputError(
            f"{path}: has {len(records)} predictions for {len(documents)} documents; "
            'give one line for each, such as {"id": "a", "boundaries": [4, 9]}'
        )
    return [
        checked_indices(record.get("boundaries") if isinstance(record, dict) else record, len(d.sentences), place)
        for (place, record), d in zip(records, documents, strict=True)
    ]
