"""Finds the segments, across many documents, that tell of one story."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from segue.errors import InputError, LimitError, OptionName
from segue.results.segments import Match, SegmentationData
from segue.support.arrays import Floats
from segue.support.files import shorten
from segue.text.languages import ENGLISH, guess
from segue.tracking.similarity import SimilarityIndex

# Tuned on wiki-en's dev split, with benchmarks/tracking.py.
_LEAST, _RISE = 0.06, 0.016  # the threshold rises with the logarithm of the segments, as chance matches do
_DAMPING = 0.75  # a thread's summed similarity is divided by its size to this power
_NEIGHBOURS, _FEEDBACK = 3, 2.0  # an example is widened by its best matches, with this weight times their similarity

MOST_SEGMENTS = 50_000  # to thread, since each is compared with all before it


def track(results: Iterable[SegmentationData], *, threshold: float | None = None) -> list[list[Match]]:
    """Groups the segments into threads, each about one story. Threads, and their segments, are in the order given.

    A segment joins the earlier thread that it is most like, if that score is over `threshold`; a higher one makes
    more and tighter threads, and the default is about 0.1. A thread's first segment has the score 1.
    """
    check_threshold(threshold)
    found, lang = _listed(results, MOST_SEGMENTS)
    threshold = threshold or max(_LEAST, _RISE * np.log(len(found) + 1))
    likeness = SimilarityIndex([match.segment.text for match in found], lang)
    threads: list[list[Match]] = []
    labels, sizes = np.zeros(len(found), np.int64), np.zeros(len(found))
    for row, (match, similar) in enumerate(zip(found, likeness.to_earlier(), strict=True)):
        scores = np.bincount(labels[:row], similar, len(threads)) / sizes[: len(threads)] ** _DAMPING
        joins = scores.max(initial=0) > threshold
        labels[row] = label = int(scores.argmax()) if joins else len(threads)
        sizes[label] += 1
        if joins:
            threads[label].append(_scored(match, scores[label]))
        else:
            threads.append([match])
    return threads


def check_threshold(threshold: object) -> None:
    if threshold is not None and not (isinstance(threshold, int | float) and 0 < threshold <= 1):
        raise LimitError(
            OptionName("threshold", shorten(threshold)), " is not valid; give a number above 0 and up to 1"
        )


def rank(results: Iterable[SegmentationData], *, like: str) -> list[Match]:
    """All the segments, by how well they match the text `like`; the best first."""
    if not isinstance(like, str) or not any(map(str.isalnum, like)):
        raise InputError(f"the example {shorten(like)} has no words; give a passage about the story to look for")
    found, lang = _listed(results)
    likeness = SimilarityIndex(
        [*(match.segment.text for match in found), like], guess(like) if lang == ENGLISH else lang
    )
    scores = widened(likeness, len(found))
    return [_scored(found[row], scores[row]) for row in np.argsort(-scores[:-1], kind="stable")]


def widened(likeness: SimilarityIndex, row: int) -> Floats:
    """Each text's similarity to this one and to its best matches, which bring words that it lacks."""
    direct = likeness.to_all(row)
    others = np.argsort(-direct, kind="stable")
    weights = {other: _FEEDBACK * max(0, direct[other]) for other in others[others != row][:_NEIGHBOURS].tolist()}
    total = sum((weight * likeness.to_all(other) for other, weight in weights.items()), direct)
    scores: Floats = total / (1 + sum(weights.values()))
    return scores


def _scored(match: Match, score: float) -> Match:
    return replace(match, score=round(min(1.0, max(0.0, float(score))), 4))


def _listed(results: Iterable[SegmentationData], most: float = np.inf) -> tuple[list[Match], str]:
    """With a language that is not English, if any document has one."""
    found, lang = list[Match](), ENGLISH
    for number, result in enumerate(results if isinstance(results, Iterable) else [results]):
        if not isinstance(result, SegmentationData):
            raise InputError(f"expected segmentations, got {type(result).__name__}: pass segmenter.pipe(texts)")
        found += [Match(result.document.source, number, index, segment, 1.0) for index, segment in enumerate(result)]
        lang = result.document.lang if lang == ENGLISH else lang
        if len(found) > most:
            raise LimitError(f"there are over {most:,} segments to thread; give fewer files, or rank by an example")
    return found, lang
