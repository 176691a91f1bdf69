"""`segue.track` and `segue.rank`, which find the segments of many documents that tell one story."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from segue.cutting.limits import whole_number
from segue.document import Document
from segue.errors import InputError, LimitError, OptionName
from segue.results.segments import Match, Segment
from segue.segmentation import Segmentation
from segue.support.arrays import Floats
from segue.support.files import AnyPath, encode, shorten
from segue.text.languages import ENGLISH, guess
from segue.tracking.grouping import assign_threads
from segue.tracking.similarity import SimilarityIndex
from segue.tracking.state import MAX_SEGMENTS, StateFile, StoredSegment

# An example is expanded by its best matches, each weighted by this multiple of its similarity.
_FEEDBACK_MATCHES, _FEEDBACK_WEIGHT = 3, 2.0


class Thread(list[Match]):
    """The segments that tell one story: a list of the matches among the results that were given to `segue.track`.

    Attributes:
        number: The thread's number, counted from 0. With a state file, it stays the same from run to run.
        earlier: The segments that earlier runs put in this thread, oldest first. Each has `source`, `index`,
            `score`, `title`, `text`, `start`, `end`, `start_time` and `end_time`.

    Example:
        >>> results = [segue.load().split("The ferry Marigold ran aground.")]
        >>> [(thread.number, len(thread), thread.earlier) for thread in segue.track(results)]
        [(0, 1, [])]
    """

    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number
        self.earlier: list[StoredSegment] = []


class _Collection(NamedTuple):
    """The segments of all the results, in order."""

    matches: list[Match]
    keys: list[str]  # by which a state file knows each segment
    lang: str  # that of the first document that is not English, if there is one


def track(
    results: Iterable[Segmentation | Segment],
    *,
    threshold: float | None = None,
    state: AnyPath | None = None,
    top: int | None = None,
) -> list[Thread]:
    """Group the segments of many documents into threads, each of which tells one story.

    The segments are taken in the order given. Each joins the earlier thread that it is most similar to, if that
    score is over the threshold, and otherwise starts a thread with the score 1.

    Args:
        results: Segmentations, earliest first. Single segments, such as those of a stream, may be given too.
        threshold: The score, above 0 and up to 1, that is needed to join a thread. A higher one makes more and
            tighter threads. The default is from 0.06 to 0.3, and is higher for a segment that resembles many others.
        state: A file in which threads are kept between runs. It is read if it exists, and written at the end. A
            segment that it already holds keeps its thread, so it is safe to give the same document again.
        top: Return only this many threads: the biggest, counting their earlier segments, with the biggest first.

    Returns:
        The threads that the given segments belong to, in the order in which they began. If there is a state file
        and no segment is given, all of its threads.

    Raises:
        InputError: `results` holds something else, or the state file cannot be read or written.
        LimitError: `threshold` or `top` is not valid, or there are over 50,000 segments.

    Example:
        >>> texts = ["The ferry Marigold ran aground.", "Rye flour is scarce.", "Tugs freed the ferry Marigold."]
        >>> threads = segue.track(segue.load().pipe(texts))
        >>> [[match.document for match in thread] for thread in threads]
        [[0, 2], [1]]
    """
    check_threshold(threshold)
    limit = None if top is None else whole_number(top, "top")
    state_file = None if state is None else StateFile(state)
    collection = _collected(results, MAX_SEGMENTS)
    earlier = state_file.segments if state_file else []
    lang = state_file.lang if state_file and collection.lang == ENGLISH else collection.lang
    placed, added = _placed(collection, earlier, lang, threshold)
    if state_file and added:
        state_file.save([*earlier, *(stored_segment(*entry) for entry in added)], lang)

    numbers = {number for number, _ in placed} or {segment.thread for segment in earlier}
    threads = {number: Thread(number) for number in sorted(numbers)}
    for number, match in placed:
        threads[number].append(match)
    given = set(collection.keys)
    for segment in earlier:
        if segment.thread in threads and segment.key not in given:
            threads[segment.thread].earlier.append(segment)
    if limit is None:
        return list(threads.values())
    return sorted(threads.values(), key=lambda thread: -len(thread) - len(thread.earlier))[:limit]


def _placed(
    collection: _Collection, earlier: Sequence[StoredSegment], lang: str, threshold: float | None
) -> tuple[list[tuple[int, Match]], list[tuple[int, Match, str]]]:
    """Give each segment's thread and scored match, and list again, with their keys, those that are new."""
    known = {segment.key: (segment.thread, segment.score) for segment in earlier}
    given = list(zip(collection.matches, collection.keys, strict=True))
    texts = [segment.text for segment in earlier] + [match.segment.text for match, key in given if key not in known]
    has_new = len(texts) > len(earlier)
    index = SimilarityIndex(texts if has_new else [], lang)
    assignments = assign_threads(index, [segment.thread for segment in earlier], len(texts), threshold)
    placed, added = [], []
    for match, key in given:
        number, score = known.get(key) or next(assignments)
        placed.append((number, scored(match, score)))
        if key not in known:
            added.append((*placed[-1], key))
    return placed, added


def stored_segment(thread: int, match: Match, key: str) -> StoredSegment:
    """Copy what a state file keeps of a match."""
    segment = match.segment
    place = segment.start, segment.end, segment.start_time, segment.end_time
    return StoredSegment(thread, match.score, match.source, match.index, *place, segment.title, segment.text, key)


def rank(results: Iterable[Segmentation | Segment], *, like: str) -> list[Match]:
    """Order all the segments of many documents by how well they match an example.

    The example is first expanded by its three best matches, which bring related words that it lacks.

    Args:
        results: Segmentations, or single segments.
        like: The example: a few words, or a passage about the story. It is never taken for a path.

    Returns:
        A match for every segment, the best first, with a score from 0 to 1.

    Raises:
        InputError: The example has no words, or `results` holds something else.

    Example:
        >>> results = segue.load().pipe(["The ferry Marigold ran aground.", "Rye flour is scarce."])
        >>> segue.rank(results, like="flour")[0].segment.text
        'Rye flour is scarce.'
    """
    check_example(like)
    matches, _, lang = _collected(results)
    index = SimilarityIndex(
        [*(match.segment.text for match in matches), like], guess(like) if lang == ENGLISH else lang
    )
    scores = expanded_similarities(index, len(matches))[:-1]
    return [scored(matches[row], scores[row]) for row in np.argsort(-scores, kind="stable")]


def expanded_similarities(index: SimilarityIndex, row: int) -> Floats:
    """Give each text's similarity to the text at `row`, averaged with its similarity to that text's best matches."""
    direct = index.to_all(row)
    order = np.argsort(-direct, kind="stable")
    total, total_weight = direct.copy(), 1.0
    for other in order[order != row][:_FEEDBACK_MATCHES].tolist():
        weight = _FEEDBACK_WEIGHT * max(0.0, float(direct[other]))
        total += weight * index.to_all(other)
        total_weight += weight
    return total / total_weight


def check_threshold(threshold: object) -> None:
    """Refuse a threshold that is not a score."""
    if threshold is not None and not (isinstance(threshold, int | float) and 0 < threshold <= 1):
        raise LimitError(
            OptionName("threshold", shorten(threshold)), " is not valid; give a number above 0 and up to 1"
        )


def check_example(like: object) -> None:
    """Refuse an example that has no words."""
    if not isinstance(like, str) or not any(map(str.isalnum, like)):
        raise InputError(f"the example {shorten(like)} has no words; give some words or a passage to look for")


def scored(match: Match, score: float) -> Match:
    """Copy a match with this score, rounded and kept within 0 and 1."""
    return replace(match, score=round(min(1.0, max(0.0, float(score))), 4))


def _collected(results: Iterable[Segmentation | Segment], limit: float = np.inf) -> _Collection:
    if isinstance(results, Segmentation | str) or not isinstance(results, Iterable):
        raise InputError(f"expected segmentations, got one {type(results).__name__}: pass segmenter.pipe(texts)")
    matches, keys, lang = list[Match](), list[str](), ENGLISH
    for number, result in enumerate(results):
        if isinstance(result, Segment):
            document, index = origin_of(result)
            segments, text = [(index, result)], result.text
        elif isinstance(result, Segmentation):
            document, segments, text = result.document, list(enumerate(result)), result.text
        else:
            raise InputError(f"expected segmentations, got {type(result).__name__}: pass segmenter.pipe(texts)")
        digest = hashlib.sha256(encode(text)).hexdigest()[:24]
        for index, segment in segments:
            matches.append(Match(document.source, number, index, segment, 1.0))
            keys.append(f"{digest}:{segment.start}:{segment.end}")
        lang = document.lang if lang == ENGLISH else lang
        if len(matches) > limit:
            raise LimitError(f"there are over {limit:,} segments to thread; give fewer files, or rank by an example")
    return _Collection(matches, keys, lang)


def origin_of(segment: Segment) -> tuple[Document, int]:
    """Give the document that a single segment was cut from, and its position among that document's segments."""
    return segment._labels.document, getattr(segment, "index", segment._index)  # a stream numbers its own segments
