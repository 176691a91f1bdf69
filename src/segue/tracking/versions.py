"""Recognises the stored segments of a file that has since grown or been edited, so that it is not stored twice."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from segue.tracking.state import StoredSegment

_OPENING_LENGTHS = (128, 64, 32, 16, 8, 4, 2, 1)


class Version(NamedTuple):
    """The text of a document as it is now, or of one segment of a stream."""

    text: str
    start: int  # its offset in the document
    sentence_starts: Iterable[int]  # in `text`; a stored segment is looked for at each
    can_move: bool  # whether a stored segment may be found at another offset than its own


class Found(NamedTuple):
    """A stored segment, and the offset in the document at which its text now stands."""

    segment: StoredSegment
    start: int


class Versions:
    """Finds stored segments by the name of their file and their opening words."""

    def __init__(self) -> None:
        self._by_opening: dict[tuple[object, ...], dict[str, list[StoredSegment]]] = {}
        self._lengths = Counter[str]()  # of each stored document

    def add(self, segment: StoredSegment) -> None:
        """Remember a stored segment."""
        if text := segment.text.rstrip():
            length = next(length for length in _OPENING_LENGTHS if length <= len(text))
            self._by_opening.setdefault(_origin(segment), {}).setdefault(text[:length], []).append(segment)
            self._lengths[_document(segment)] += len(text)

    def find(self, like: StoredSegment, version: Version) -> list[Found]:
        """Find the segments of earlier versions of the document that `like` is from.

        An earlier version has the same file name, and most of its text is still there. A file that is replaced
        every day therefore keeps its history, even though each day has the same greeting.
        """
        by_opening = self._by_opening.get(_origin(like), {})
        by_document = defaultdict[str, dict[str, Found]](dict)
        for offset in version.sentence_starts if by_opening else ():
            for opening in dict.fromkeys(version.text[offset : offset + length] for length in _OPENING_LENGTHS):
                for old in by_opening.get(opening, ()):
                    in_place = old.start == version.start + offset
                    if (in_place or version.can_move) and version.text.startswith(old.text.rstrip(), offset):
                        found = by_document[_document(old)]
                        if in_place or old.key not in found:
                            found[old.key] = Found(old, version.start + offset)
        return [
            one
            for document, found in by_document.items()
            if 2 * sum(len(one.segment.text.rstrip()) for one in found.values()) > self._lengths[document]
            for one in found.values()
        ]


def _origin(segment: StoredSegment) -> tuple[object, ...]:
    """Tell files apart by name alone, since the same one may be given by another path."""
    return os.path.basename(segment.source or ""), segment.channel


def _document(segment: StoredSegment) -> str:
    return segment.key.partition(":")[0]
