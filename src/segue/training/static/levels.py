"""Which boundaries are top-level: from a corpus's `levels`, or guessed from its headings."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from segue.evaluation.labelled import LabelledDocument
from segue.scoring.neural.decision import sigmoid
from segue.support.arrays import Floats

UNKNOWN = -1.0


def known_tops(document: LabelledDocument) -> Floats:
    """For each boundary, 1 if it is top-level and 0 if not."""
    if not document.levels:
        return np.full(len(document.boundaries), UNKNOWN)
    return np.array([level == min(document.levels) for level in document.levels], np.float64)


def _headings(document: LabelledDocument) -> list[str]:
    return [title.lower() for title in (document.titles or [""] * (len(document.boundaries) + 1))[1:]]


def guessed_tops(documents: Sequence[LabelledDocument], like: Sequence[LabelledDocument]) -> list[Floats]:
    """The chance that each boundary is top-level, by a logistic regression on `like`, which has levels."""
    like = [document for document in like if document.levels]
    if not like:
        return [known_tops(document) for document in documents]
    uses = Counter(heading for document in documents for heading in _headings(document))
    seen = Counter(pair for d in like for pair in zip(_headings(d), known_tops(d).tolist(), strict=True))

    def describe(document: LabelledDocument, own: Floats) -> Floats:
        """`own` is left out of its heading's counts, or the regression would read the answer there."""
        headings = _headings(document)
        sizes = np.diff([0, *document.boundaries, len(document.sentences)])
        odds = [
            np.log((seen[heading, 1] - (top == 1) + 0.7) / (seen[heading, 0] - (top == 0) + 0.7))
            for heading, top in zip(headings, own, strict=True)
        ]
        common = np.log1p([uses[heading] for heading in headings]) / 4
        ones, places = np.ones(len(headings)), np.arange(len(headings))
        columns = [ones, odds, common, np.roll(common, 1), places == 0, places == len(headings) - 1]
        columns += [ones * np.log(len(sizes)), np.log(sizes[1:]), [any(map(str.isdigit, h)) for h in headings]]
        return np.array(columns, np.float64).T

    rows = np.vstack([describe(document, known_tops(document)) for document in like])
    truth, weights = np.concatenate([known_tops(document) for document in like]), np.zeros(rows.shape[1])
    for _ in range(12):  # Newton's method, with a slight ridge
        chance = sigmoid(rows @ weights)
        curvature = (rows.T * chance * (1 - chance)) @ rows + np.eye(len(weights))
        weights += np.linalg.solve(curvature, rows.T @ (truth - chance) - weights)
    return [sigmoid(describe(d, np.full(len(d.boundaries), UNKNOWN)) @ weights) for d in documents]
