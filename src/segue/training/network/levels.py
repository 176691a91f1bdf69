"""Which boundaries are top-level: from a corpus's `levels`, or guessed from its headings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from segue.evaluation.labelled import LabelledDocument
from segue.support.arrays import Floats

UNKNOWN = -1.0
_MINOR = 3  # the strength of a change that is too slight to start a chapter


def without_minor_changes(document: LabelledDocument) -> tuple[LabelledDocument, list[int]]:
    """Part a document whose `levels` are strengths into one with the ordinary boundaries, and the minor changes."""
    strengths = document.levels or [1] * len(document.boundaries)
    kept = [number for number, strength in enumerate(strengths) if strength < _MINOR]
    titles = document.titles and [document.titles[0], *(document.titles[number + 1] for number in kept)]
    boundaries, levels = ([values[number] for number in kept] for values in (document.boundaries, strengths))
    ordinary = replace(document, boundaries=boundaries, levels=levels, titles=titles)
    return ordinary, sorted(set(document.boundaries) - set(boundaries))


def major_changes(document: LabelledDocument) -> Floats:
    """Give 1 for each boundary of strength 1, and 0 for the others."""
    return np.array([strength == 1 for strength in document.levels or ()], np.float64)


def known_tops(document: LabelledDocument) -> Floats:
    """Give 1 for each boundary that is top-level and 0 for each that is not, if the document has levels."""
    if not document.levels:
        return np.full(len(document.boundaries), UNKNOWN)
    return np.array([level == min(document.levels) for level in document.levels], np.float64)


def _headings(document: LabelledDocument) -> list[str]:
    return [title.lower() for title in (document.titles or [""] * (len(document.boundaries) + 1))[1:]]


def guessed_tops(documents: Sequence[LabelledDocument], like: Sequence[LabelledDocument]) -> list[Floats]:
    """Estimate the chance that each boundary is top-level, by a logistic regression on `like`, which has levels."""
    like = [document for document in like if document.levels]
    if not like:
        return [known_tops(document) for document in documents]
    uses = Counter(heading for document in documents for heading in _headings(document))
    seen = Counter(pair for d in like for pair in zip(_headings(d), known_tops(d).tolist(), strict=True))

    def describe(document: LabelledDocument, own: Floats) -> Floats:
        """Give each boundary's features. Its `own` label is left out of the counts, or it would be read there."""
        headings = _headings(document)
        sizes = np.diff([0, *document.boundaries, len(document.sentences)])
        odds = [
            np.log((seen[heading, 1] - (top == 1) + 0.7) / (seen[heading, 0] - (top == 0) + 0.7))
            for heading, top in zip(headings, own, strict=True)
        ]
        common = np.log1p([uses[heading] for heading in headings]) / 4
        ones, places = np.ones(len(headings)), np.arange(len(headings))
        columns = [odds, common, np.roll(common, 1), places == 0, places == len(headings) - 1]
        columns += [ones * np.log(len(sizes)), np.log(sizes[1:]), [any(map(str.isdigit, h)) for h in headings]]
        return np.array(columns, np.float64).T

    rows = np.vstack([describe(document, known_tops(document)) for document in like])
    truth = np.concatenate([known_tops(document) for document in like])
    if truth.all():  # there is nothing to tell apart
        return [np.ones(len(document.boundaries)) for document in documents]
    described = np.vstack([describe(d, np.full(len(d.boundaries), UNKNOWN)) for d in documents])
    chances = LogisticRegression(solver="newton-cholesky").fit(rows, truth).predict_proba(described)[:, 1]
    return np.split(chances, np.cumsum([len(document.boundaries) for document in documents[:-1]]))
