"""Chapters as they are published: times and titles, without the text."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from segue.document import end_of_speech
from segue.errors import InputError, OptionName
from segue.segmentation import Segmentation
from segue.support.files import shorten

LATEST_SECONDS = 1e7


class Chapter(NamedTuple):
    """One entry of a chapter list.

    Attributes:
        start: When the chapter starts, in seconds.
        end: When it ends, or None for the last chapter of a list that does not say.
        title: Its title.
        url: The address of a page about it. Only Podcasting 2.0 JSON stores this.
        image: The address of a picture for it. Only Podcasting 2.0 JSON stores this.

    Example:
        >>> chapters = [segue.Chapter(0, 90, "Welcome"), segue.Chapter(90, 200, "Slugs")]
        >>> "00:01:30.000 --> 00:03:20.000" in segue.format_chapters(chapters, "vtt")
        True
    """

    start: float
    end: float | None
    title: str
    url: str | None = None
    image: str | None = None


Chaptered = Segmentation | Sequence[Chapter]  # what the chapter formats are written from


def chapters_of(source: Chaptered) -> list[Chapter]:
    """List a result's chapters, or check a given list. A result's first chapter starts with the recording."""
    if not isinstance(source, Segmentation):
        return _completed(_checked(source))
    end_of_speech(source.document)
    starts = [source.document.origin, *(segment.start_time or 0.0 for segment in source[1:])]
    chapters = zip(starts, source, strict=False)
    return _completed([Chapter(start, segment.end_time, segment.title) for start, segment in chapters])


def _checked(source: object) -> list[Chapter]:
    chapters = list(source) if isinstance(source, Iterable) else []
    if not chapters or not all(isinstance(chapter, Chapter) for chapter in chapters):
        raise InputError(f"expected a Segmentation or a list of Chapter, got {shorten(source)}: see read_chapters")
    earliest = 0.0
    for number, (start, end, title, *_) in enumerate(chapters, 1):
        times = [start] if end is None else [start, end]
        if not all(isinstance(time, int | float) for time in times) or not isinstance(title, str):
            raise InputError(f"chapter {number} is not valid; give its times in seconds and its title as text")
        if not earliest <= start <= times[-1] < LATEST_SECONDS:
            raise InputError(f"the times of chapter {number} are out of order or out of range; correct them")
        earliest = start
    return chapters


def _completed(chapters: list[Chapter]) -> list[Chapter]:
    """Give every chapter a title, and end each one no later than the next starts."""
    completed = []
    for number, chapter in enumerate(chapters, 1):
        if number < len(chapters) and (chapter.end is None or chapter.end > chapters[number].start):
            chapter = chapter._replace(end=chapters[number].start)
        completed.append(chapter if chapter.title.strip() else chapter._replace(title=f"Part {number}"))
    return completed


def check_first_chapter_survives(first_end: float | None, offset: float) -> None:
    """Refuse to shift chapters that are already settled so far that one of them would be lost."""
    if offset < 0 and first_end is not None and first_end + offset <= 0:
        raise InputError(
            OptionName("offset", f"{offset:g}"), " moves the whole first chapter before 0:00; use a smaller shift"
        )


def shifted(chapters: Sequence[Chapter], offset: float) -> list[Chapter]:
    """Move every chapter later by `offset` seconds, or earlier if that is negative."""
    check_first_chapter_survives(chapters[0].end, offset)
    return [
        chapter._replace(
            start=round(max(0.0, chapter.start + offset), 3),
            end=None if chapter.end is None else round(chapter.end + offset, 3),
        )
        for chapter in chapters
    ]
