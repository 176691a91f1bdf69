"""Joins a list of chapters to its transcript, for the formats that need both."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from segue.cutting.limits import Limits, cut
from segue.document import Document, end_of_speech
from segue.errors import InputError, LimitError, OptionName
from segue.evidence import Evidence, ModelId
from segue.results.edits import Edits
from segue.segmentation import Segmentation
from segue.support.durations import format_time
from segue.support.files import shorten
from segue.writers.chapter_list import Chapter, chapters_of

_NO_MODEL = ModelId("chapter list", "")
_LISTED_GAIN, _UNLISTED_GAIN = 1.5, -3.0  # so that a result that is cut again keeps to the list where it can


def refuse_limits(limits: Limits) -> None:
    """Refuse any limit that is given along with a list of chapters."""
    for name in limits:
        raise LimitError(
            OptionName("chapters"), " settles the cuts, and ", OptionName(name), " would change them; give only one"
        )


def paired(document: Document, listed: Sequence[Chapter]) -> Segmentation:
    """Start a segment at the sentence nearest to each chapter's time. The times and titles stay as they are listed."""
    chapters, end = chapters_of(listed), end_of_speech(document)
    assert document.time_edges is not None
    if chapters[-1].start >= end:
        raise InputError(
            f"the chapter {format_time(chapters[-1].start)} {chapters[-1].title} starts after the speech has ended, at "
            f"{format_time(end)}; check that the list belongs to this transcript"
        )
    firsts = [int(np.abs(document.time_edges[:-1] - chapter.start).argmin()) for chapter in chapters]
    for chapter, (first, following) in zip(chapters, pairwise(firsts), strict=False):
        if first == following:
            raise InputError(
                f"the chapter {shorten(chapter.title)} has no sentence of the transcript; move it, or take it out"
            )
    evidence = Evidence.none(len(document), _UNLISTED_GAIN)
    cuts = [first for first in firsts if first]
    evidence.gains[cuts] = _LISTED_GAIN
    evidence.probabilities[cuts] = evidence.confidences[cuts] = 1.0
    pins = Limits({"at": [chapter.start for chapter, first in zip(chapters, firsts, strict=True) if first]})
    pinned, _ = cut(document, evidence.gains, pins)
    titles = {first: chapter.title for chapter, first in zip(chapters, firsts, strict=True)}
    edits = Edits(added=frozenset(cuts), renamed=frozenset(firsts))
    return Segmentation(pinned, evidence, cuts, _NO_MODEL, Limits(), titles, edits=edits)
