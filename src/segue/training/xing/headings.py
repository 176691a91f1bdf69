"""Derives the topic classes that Sector learns from a corpus's section headings."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from segue.errors import InputError
from segue.evaluation.labelled import LabelledDocument
from segue.scoring.terms import terms
from segue.support.arrays import Ints

_OPENING = "(opening)"  # the class of an untitled first segment


def _heading_stems(document: LabelledDocument) -> list[list[str]]:
    """List the stems of each segment's heading."""
    titles = document.titles or [""] * (len(document.boundaries) + 1)
    return [terms(title) if title or index else [_OPENING] for index, title in enumerate(titles)]


class Headings:
    """A class for each of the commonest stems in headings, and class 0 for the headings that have none of them.

    So "Early history" and "History of the town" are one class. The paper merges synonyms with BabelNet instead.
    """

    def __init__(self, documents: Sequence[LabelledDocument], classes: int) -> None:
        unclassified = [set(found) for document in documents for found in _heading_stems(document)]
        self._classes: dict[str, int] = {}
        while len(self._classes) < classes - 1 and (uses := Counter(term for found in unclassified for term in found)):
            commonest = min(uses, key=lambda term: (-uses[term], term))
            self._classes[commonest] = len(self._classes) + 1
            unclassified = [found for found in unclassified if commonest not in found]
        if not self._classes.keys() - {_OPENING}:
            raise InputError("Sector learns from headings, and this corpus has no titles; choose another recipe")

    def of(self, document: LabelledDocument) -> Ints:
        """Give the class of each sentence, which is that of its segment's heading."""
        known = self._classes
        classes = [
            min((known[term] for term in found if term in known), default=0) for found in _heading_stems(document)
        ]
        return np.repeat(classes, np.diff([0, *document.boundaries, len(document.sentences)]))
