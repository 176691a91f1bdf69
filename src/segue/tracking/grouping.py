"""Decides which earlier thread a segment joins, at a cost that does not depend on how many segments there are."""

from collections.abc import Mapping, Sequence

import numpy as np

from segue.support.arrays import Floats
from segue.tracking.index import TermIndex
from segue.tracking.state import StoredSegment

# These were tuned on the dev splits of wiki-en and news-reuters, and on the tuning tapes of benchmarks/joins.py.
_NEIGHBOURS = 40  # on each side, with which a segment is compared
_TRIED_THREADS = 6  # those of its most similar earlier neighbours
_COMPARED = 12  # the latest segments of a thread, which stand for it
_DAMPING = 0.75  # the summed similarity to those segments is divided by their number to this power
_MARGIN = 3.2  # the default threshold is this many times a segment's background similarity
_MIN_RANK, _MAX_RANK = 8, 20
_MIN_THRESHOLD, _MIN_SPOKEN_THRESHOLD, _MAX_THRESHOLD = 0.06, 0.12, 0.3
# A segment must reach the first share of the threshold with the second share of a thread's segments.
_AGREEMENT, _AGREEING = 0.25, 0.85
_WITHOUT_BEST_TERM = 0.5  # the share of the threshold that two segments must reach without their best shared term
_RETELLING = 0.5  # the similarity at which that is not asked
# Speech must also reach this similarity without its best few shared terms, unless it is nearly a repeat.
_FEW_TERMS, _WITHOUT_FEW_TERMS, _REPEAT = 4, 0.05, 0.8
_MIN_BALANCE, _SHORTEST_MIXTURE = 0.22, 150  # the second is in characters


def best_thread(
    index: TermIndex,
    earlier: Sequence[StoredSegment],
    members: Mapping[int, Sequence[int]],
    segment: StoredSegment,
    threshold: float | None,
) -> tuple[int, float] | None:
    """Give the number of the thread that a segment joins, with its score, or None if it starts a thread.

    Args:
        index: The texts of the earlier segments, then that of this one, and perhaps those of later ones.
        earlier: The segments that have their threads.
        members: The rows of each thread's segments.
        segment: The segment.
        threshold: The score that is needed to join a thread, or None for the default.
    """
    row = len(earlier)
    neighbours = index.neighbours(row, _NEIGHBOURS)
    cosines = index.vectors([row, *neighbours]).cosines(0)[1:]
    needed = threshold or _default_threshold(cosines, len(index) - 1, _is_spoken(segment))
    ranked = (neighbours[place] for place in np.argsort(-cosines, kind="stable") if cosines[place] > needed / 2)
    threads = list(dict.fromkeys(earlier[other].thread for other in ranked if other < row))
    best = None
    for thread in threads[:_TRIED_THREADS]:
        rows = members[thread][-_COMPARED:]
        vectors = index.vectors([row, *rows])
        similarities = vectors.cosines(0)[1:]
        score, nearest = float(similarities.sum() / len(rows) ** _DAMPING), int(similarities.argmax())
        if score <= (best[1] if best else needed):
            continue
        # A summary of the headlines resembles each of its stories, but they do not resemble one another.
        if (similarities >= _AGREEMENT * needed).mean() < _AGREEING:
            continue
        if _rests_on_few_terms(vectors.products(0)[vectors.owners == nearest + 1], needed, _is_spoken(segment)):
            continue
        other = rows[nearest]
        if not (_is_mixture(index, segment, other) or _is_mixture(index, earlier[other], row)):
            best = thread, score
    return best


def _is_spoken(segment: StoredSegment) -> bool:
    return segment.start_time is not None


def _rests_on_few_terms(products: Floats, needed: float, is_spoken: bool) -> bool:
    """Tell whether two texts owe their similarity to one rare word or, in speech, to a presenter's name or a slogan."""
    similarity, ascending = products.sum(), np.sort(products)
    if similarity < _RETELLING and ascending[:-1].sum() < _WITHOUT_BEST_TERM * needed:
        return True
    least = min(_WITHOUT_FEW_TERMS, _WITHOUT_BEST_TERM * needed)
    return bool(is_spoken and similarity < _REPEAT and ascending[:-_FEW_TERMS].sum() < least)


def _is_mixture(index: TermIndex, segment: StoredSegment, other: int) -> bool:
    """Tell whether speech resembles another text in only one of its halves, as when a story runs into the next."""
    if not _is_spoken(segment) or len(segment.text) < _SHORTEST_MIXTURE:
        return False
    return index.balance(segment.text, other) < _MIN_BALANCE


def _default_threshold(to_neighbours: Floats, others: int, is_spoken: bool) -> float:
    """Ask more of a segment that resembles many of the others, and of speech, which shares more words by chance.

    In news, stories on one theme share much of their vocabulary, and so do long segments from one programme. A
    segment's similarity to a neighbour some way down its ranking measures that background, and a match must stand
    out from it. The maximum lets a story that is told very many times stay together.
    """
    rank = min(max(others // 10, _MIN_RANK), _MAX_RANK)
    background = -np.partition(-to_neighbours, rank)[rank] if rank < len(to_neighbours) else 0.0
    lowest = _MIN_SPOKEN_THRESHOLD if is_spoken else _MIN_THRESHOLD
    return min(max(_MARGIN * float(background), lowest), _MAX_THRESHOLD)
