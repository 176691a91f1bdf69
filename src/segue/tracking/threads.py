"""`segue.track` and `segue.rank`, which find the segments of many documents that tell one story."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from segue.cutting.limits import whole_number
from segue.document import Document
from segue.errors import InputError, LimitError, OptionName
from segue.results.segments import Match, Segment
from segue.segmentation import Segmentation
from segue.support.files import AnyPath, encode, shorten
from segue.text.languages import ENGLISH, guess
from segue.tracking.similarity import Similarities, expanded_similarities
from segue.tracking.state import MAX_SEGMENTS, StoredSegment, check_state
from segue.tracking.titles import shared_title
from segue.tracking.tracker import Arrival, tracker_for
from segue.tracking.versions import Version


class Thread(list[Match]):
    """The segments that tell one story: a list of the matches among the results that were given to `segue.track`.

    Attributes:
        number: The thread's number, counted from 0. With a state file, it stays the same from run to run.
        earlier: The segments that earlier runs put in this thread, oldest first. Each has `source`, `index`,
            `score`, `title`, `text`, `start`, `end`, `start_time`, `end_time`, `channel` and `clock_time`.

    Example:
        >>> results = [segue.load().split("The ferry Marigold ran aground.")]
        >>> [(thread.number, len(thread), thread.earlier) for thread in segue.track(results)]
        [(0, 1, [])]
    """

    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number
        self.earlier: list[StoredSegment] = []

    @property
    def title(self) -> str:
        """A title for the whole story, drawn from all its segments, the earlier ones included."""
        return shared_title([*self.earlier, *(match.segment for match in self)])


class _Given(NamedTuple):
    """A segmentation, or a single segment."""

    matches: list[Match]
    document: Document
    version: Version


def track(
    results: Iterable[Segmentation | Segment],
    *,
    threshold: float | None = None,
    state: AnyPath | None = None,
    top: int | None = None,
) -> list[Thread]:
    """Group the segments of many documents into threads, each of which tells one story.

    The segments are taken in the order given. Each joins the earlier thread that it is most similar to, if that
    score is over the threshold and it resembles nearly all that thread's segments. Otherwise it starts a thread, with
    the score 1.

    Args:
        results: Segmentations, earliest first. Single segments, such as those of a stream, may be given too.
        threshold: The score, above 0 and up to 1, that is needed to join a thread. A higher one makes more and
            tighter threads. The default is from 0.06 to 0.3, and is higher for a segment that resembles many others.
        state: A file in which threads are kept between runs. Several runs may use it at once. A segment that it
            already holds keeps its thread, so it is safe to give the same document again, even after it has grown.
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
    if state is not None:
        check_state(state)
    given, size = list[_Given](), 0
    for one in _given(results):
        given.append(one)
        if (size := size + len(one.matches)) > MAX_SEGMENTS:
            raise LimitError(
                f"there are over {MAX_SEGMENTS:,} segments to thread; give fewer files, or rank by an example"
            )
    arrivals = [_arrival(one, is_saved=state is not None) for one in given]
    with tracker_for(state) as tracker:
        placed = tracker.add(arrivals, threshold, _language(given))
        threads = {number: Thread(number) for number in sorted({one.thread for one in placed} or tracker.members)}
        keys = {one.key for one in placed}
        for number, thread in threads.items():
            members = (tracker.segments[row] for row in tracker.members.get(number, ()))
            thread.earlier = [segment for segment in members if segment.key not in keys]
    for match, stored in zip((match for one in given for match in one.matches), placed, strict=True):
        threads[stored.thread].append(scored(match, stored.score))
    if limit is None:
        return list(threads.values())
    return sorted(threads.values(), key=lambda thread: -len(thread) - len(thread.earlier))[:limit]


def _arrival(given: _Given, is_saved: bool) -> Arrival:
    """Copy what the tracker keeps of each segment. Titles take time, so they are made only to be saved."""
    segments, digest = [], ""
    for match in given.matches:
        segment = match.segment
        place = segment.start, segment.end, segment.start_time, segment.end_time
        on_air = segment.channel, segment.clock_time
        digest = digest or hashlib.sha256(encode("".join(filter(None, on_air)) + given.version.text)).hexdigest()[:24]
        title, key = segment.title if is_saved else "", f"{digest}:{segment.start}:{segment.end}"
        segments.append(StoredSegment(0, 1.0, match.source, match.index, *place, title, segment.text, key, *on_air))
    return Arrival(segments, given.version)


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
    given = list(_given(results))
    matches, lang = [match for one in given for match in one.matches], _language(given)
    texts = [*(match.segment.text for match in matches), like]
    scores = expanded_similarities(Similarities(texts, guess(like) if lang == ENGLISH else lang).to_all, len(matches))
    return [scored(matches[row], scores[row]) for row in np.argsort(-scores[:-1], kind="stable")]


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


def _given(results: Iterable[Segmentation | Segment]) -> Iterator[_Given]:
    if isinstance(results, Segmentation | str) or not isinstance(results, Iterable):
        raise InputError(f"expected segmentations, got one {type(results).__name__}: pass segmenter.pipe(texts)")
    for number, result in enumerate(results):
        if isinstance(result, Segment):
            document, index = origin_of(result)
            segments, version = [(index, result)], Version(result.text, result.start, [0], can_move=False)
        elif isinstance(result, Segmentation):
            document, segments = result.document, list(enumerate(result))
            version = Version(result.text, 0, document.edges[:-1], can_move=document.source is not None)
        else:
            raise InputError(f"expected segmentations, got {type(result).__name__}: pass segmenter.pipe(texts)")
        yield _Given([Match(document.source, number, *segment, 1.0) for segment in segments], document, version)


def _language(given: list[_Given]) -> str:
    """Give the language of the first document that is not English, if there is one."""
    return next((one.document.lang for one in given if one.document.lang != ENGLISH), ENGLISH)


def origin_of(segment: Segment) -> tuple[Document, int]:
    """Give the document that a single segment was cut from, and its position among that document's segments."""
    return segment._labels.document, getattr(segment, "index", segment._index)  # a stream numbers its own segments
