"""Holds the threads in memory, adds segments to them, and keeps a state file in step."""

import os
import threading
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from segue.support.files import AnyPath, as_path
from segue.text.languages import ENGLISH
from segue.tracking.grouping import best_thread
from segue.tracking.index import TermIndex
from segue.tracking.state import StateFile, StoredSegment
from segue.tracking.versions import Version, Versions


class Arrival(NamedTuple):
    """A document, or one segment of a stream. The threads and scores of its segments are yet to be decided."""

    segments: list[StoredSegment]
    version: Version


class Tracker:
    """The segments that have been put in threads, oldest first.

    Attributes:
        segments: The segments. Each one's position here is its row.
        members: The rows of each thread's segments, by the thread's number.
    """

    def __init__(self, state: AnyPath | None = None) -> None:
        self._file = None if state is None else StateFile(state)
        self._next_thread = 0
        self._start_again([])

    def _start_again(self, segments: Iterable[StoredSegment]) -> None:
        self.segments: list[StoredSegment] = []
        self.members: dict[int, list[int]] = {}
        self._by_key: dict[str, StoredSegment] = {}
        self._versions = Versions()
        self._index = TermIndex()  # it is filled only when there is a new segment to compare
        for segment in segments:
            self._record(segment)

    def _record(self, segment: StoredSegment) -> None:
        self.members.setdefault(segment.thread, []).append(len(self.segments))
        self.segments.append(segment)
        self._by_key[segment.key] = segment
        self._versions.add(segment)
        self._next_thread = max(self._next_thread, segment.thread + 1)

    @contextmanager
    def up_to_date(self) -> Iterator[None]:
        """Lock the state file, and take in what other runs have written to it."""
        assert self._file is not None
        with self._file.locked():
            segments, is_whole = self._file.read()
            if is_whole:
                self._next_thread = 0
                self._start_again([])
            for segment in segments:
                self._record(segment)
            yield

    def add(self, arrivals: Sequence[Arrival], threshold: float | None, lang: str) -> list[StoredSegment]:
        """Put the segments in threads and save them. Give, for each one, the stored segment that stands for it.

        A segment that is already here is not added again. One that replaces part of an earlier version of its
        file takes over that part's thread.
        """
        known, heirs, outdated = self._recognise(arrivals)
        if outdated:
            self._start_again([segment for segment in self.segments if segment.key not in outdated])
        given = [segment for arrival in arrivals for segment in arrival.segments]
        new = [segment for segment in given if segment.key not in known]
        if self._file is not None:
            new = list({segment.key: segment for segment in reversed(new)}.values())[::-1]
        if new:
            for segment in [*self.segments[len(self._index) :], *new]:
                self._index.add(segment.text)
        for segment in new:
            if segment.key in heirs:
                place = heirs[segment.key].thread, heirs[segment.key].score
            else:
                joined = best_thread(self._index, self.segments, self.members, segment, threshold)
                place = joined or (self._next_thread, 1.0)
            self._record(segment._replace(thread=place[0], score=round(min(1.0, place[1]), 4)))
        if self._file is None:
            return self.segments[len(self.segments) - len(new) :]
        placed = [known.get(segment.key) or self._by_key[segment.key] for segment in given]
        if new or outdated:
            self._file.lang = lang if self._file.lang == ENGLISH else self._file.lang
            if forgotten := self._file.save(self.segments, None if outdated else len(new)):
                self._start_again(self.segments[forgotten:])
        return placed

    def _recognise(
        self, arrivals: Sequence[Arrival]
    ) -> tuple[dict[str, StoredSegment], dict[str, StoredSegment], set[str]]:
        """Compare the arrivals with what is stored.

        Returns:
            By the key of a given segment, the stored one that is the same; then likewise the stored one that it
            replaces; and the keys of all the stored segments that are replaced.
        """
        known, heirs, found_keys = dict[str, StoredSegment](), dict[str, StoredSegment](), set[str]()
        for segments, version in arrivals:
            known |= {segment.key: self._by_key[segment.key] for segment in segments if segment.key in self._by_key}
            if all(segment.key in known for segment in segments):
                continue
            starts = [segment.start for segment in segments]
            for old, start in self._versions.find(segments[0], version):
                segment = segments[bisect_right(starts, start + len(old.text.rstrip()) // 2) - 1]
                is_same = segment.text.rstrip() == old.text.rstrip()
                (known if is_same else heirs).setdefault(segment.key, old)
                found_keys.add(old.key)
        return known, heirs, found_keys - {old.key for old in known.values()}


_latest: dict[str, Tracker] = {}  # that of the state file that was used last, by its path
_latest_lock = threading.Lock()


@contextmanager
def tracker_for(state: AnyPath | None) -> Iterator[Tracker]:
    """Give a tracker that holds what the state file does, and keep other runs from the file meanwhile.

    The last file's tracker stays in memory, so that a stream, which comes back with every segment, indexes it once.
    """
    if state is None:
        yield Tracker()
        return
    path = os.path.realpath(as_path(state))
    with _latest_lock:
        tracker = _latest.pop(path, None) or Tracker(state)
    with tracker.up_to_date():
        yield tracker
    with _latest_lock:  # after an error it may differ from the file, and is not kept
        _latest.clear()
        _latest[path] = tracker
