"""Assigns each segment of a collection, in order, to the earlier thread that it is most similar to."""

from collections.abc import Iterator, Sequence

import numpy as np

from segue.support.arrays import Floats
from segue.tracking.similarity import SimilarityIndex

# These were tuned on the dev splits of wiki-en, news-reuters, changelog-news and press-conferences.
_DAMPING = 0.75  # a segment's summed similarity to a thread is divided by the thread's size to this power
_MARGIN = 2.6  # the default threshold is this many times a segment's background similarity
_MIN_THRESHOLD, _MAX_THRESHOLD = 0.06, 0.3
_MIN_RANK, _MAX_RANK = 8, 20


def assign_threads(
    index: SimilarityIndex, earlier: Sequence[int], size: int, threshold: float | None
) -> Iterator[tuple[int, float]]:
    """Give a thread number and a score for each text of the index that has no thread yet.

    Args:
        index: The texts.
        earlier: The thread numbers of the first texts, which stay as they are. New threads get higher numbers.
        size: The number of texts in the index.
        threshold: The score that is needed to join a thread, or None for the default.
    """
    numbers = list(dict.fromkeys(earlier))
    position = {number: place for place, number in enumerate(numbers)}
    labels = np.zeros(size, np.int64)  # each text's thread, as a position in `numbers`
    labels[: len(earlier)] = [position[number] for number in earlier]
    sizes = np.bincount(labels[: len(earlier)], minlength=size).astype(np.float64)
    next_number = max(numbers, default=-1) + 1
    for row, similarities in enumerate(index.rows_from(len(earlier)), len(earlier)):
        scores = np.bincount(labels[:row], similarities[:row], len(numbers)) / sizes[: len(numbers)] ** _DAMPING
        if scores.max(initial=0) > (threshold or _default_threshold(np.delete(similarities, row))):
            label, score = int(scores.argmax()), float(scores.max())
        else:
            label, score = len(numbers), 1.0
            numbers.append(next_number)
            next_number += 1
        labels[row] = label
        sizes[label] += 1
        yield numbers[label], score


def _default_threshold(to_others: Floats) -> float:
    """Ask more of a segment that resembles many others.

    In news, stories on one theme share much of their vocabulary, and so do long segments from one programme. A
    segment's similarity to a neighbour some way down its ranking measures that background, and a match must stand
    out from it. The maximum lets a story that is told very many times stay together.
    """
    rank = int(np.clip(len(to_others) // 10, _MIN_RANK, _MAX_RANK))
    background = -np.partition(-to_others, rank)[rank] if rank < len(to_others) else 0.0
    return float(np.clip(_MARGIN * background, _MIN_THRESHOLD, _MAX_THRESHOLD))
