"""Chapters as they are published: times and titles, without the text."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from segue.document import Document, end_of_speech
from segue.errors import InputError, OptionName, warn
from segue.segmentation import Segmentation
from segue.support.durations import format_time
from segue.support.files import shorten

LATEST_SECONDS = 1e7
# The names of an episode's fields in Podcasting 2.0, and of the tags that hold them in FFmpeg.
EPISODE_TAGS = {"title": "title", "author": "artist", "podcastName": "album", "description": "description"}
_HOUR = 3600
_LONGEST_LEAD_IN, _LONGEST_PRE_ROLL = 600, 120  # seconds after and before the hour on which a time code starts

logger = logging.getLogger(__name__)


class Chapter(NamedTuple):
    """One entry of a chapter list.

    Attributes:
        start: When the chapter starts, in seconds.
        end: When it ends, or None for the last chapter of a list that does not say.
        title: Its title.
        url: The address of a page about it.
        image: The address of a picture for it.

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


class ChapterList(list[Chapter]):
    """A list of chapters, with whatever else its file said. Fields have the names that Podcasting 2.0 gives them.

    Attributes:
        details: Each chapter's other fields, such as `location` and `value`, by its start.
        hidden: The entries that players do not list, such as a change of picture, each with its other fields.
        episode: The fields of the whole episode, such as `title` and `author`.
    """

    def __init__(self, chapters: Iterable[Chapter] = (), rest: object = None) -> None:
        """List these chapters. If `rest` is a `ChapterList`, all that it has besides its chapters is taken over."""
        super().__init__(chapters)
        self.details: dict[float, dict[str, Any]] = {}
        self.hidden: list[tuple[Chapter, dict[str, Any]]] = []
        self.episode: dict[str, Any] = {}
        if isinstance(rest, ChapterList):
            self.details, self.hidden, self.episode = rest.details, rest.hidden, rest.episode


Chaptered = Segmentation | Sequence[Chapter]  # what the chapter formats are written from


def chapters_of(source: Chaptered) -> ChapterList:
    """List a result's chapters, or check a given list. A result's first chapter starts with the recording."""
    if not isinstance(source, Segmentation):
        return ChapterList(_completed(_checked(source)), source)
    document, zero = source.document, time_code_of(source.document)
    starts = [document.origin + zero, *(segment.start_time or 0.0 for segment in source[1:])]
    chapters = [Chapter(start, segment.end_time, segment.title) for start, segment in zip(starts, source, strict=False)]
    return ChapterList(_completed([_moved(chapter, -zero) for chapter in chapters] if zero else chapters))


def warn_of_left_out(
    chapters: ChapterList,
    target: str,
    fields: Collection[str] = (),
    episode: Collection[str] = (),
    hidden: bool = False,
) -> None:
    """Name all that a list has and `target` does not hold. The other arguments say what it does hold.

    `fields` are those of a chapter, such as "url", "img" and "location", and `episode` those of the episode.
    """
    entries = [(chapter, chapters.details.get(chapter.start, {})) for chapter in chapters]
    lost = Counter(
        name
        for chapter, details in entries + (chapters.hidden if hidden else [])
        for name, value in ({"url": chapter.url, "img": chapter.image} | details).items()
        if value is not None and name not in fields
    )
    words = {"url": "link", "img": "picture"}
    parts = [f"the {words.get(name, shorten(name))} of {counted(count, 'chapter')}" for name, count in lost.items()]
    if chapters.hidden and not hidden:
        parts.append(counted(len(chapters.hidden), "hidden chapter"))
    if names := [shorten(name) for name in chapters.episode if name not in episode]:
        parts.append(f"the episode's {', '.join(names)}")
    if parts:
        warn(f"left out, because {target} has no place for them: {'; '.join(parts)}")


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, as in "1 chapter" and "2 chapters"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def time_code_at_start(first: float, last: float) -> int:
    """Give the time that a file's clock shows when its recording starts, from the file's first and last times.

    That is usually 0. But a broadcast's time code starts on an hour, mostly 1:00:00 or 10:00:00, and some transcripts
    give the time of day.
    """
    if first < _HOUR - _LONGEST_PRE_ROLL:
        return 0
    past_the_hour = first % _HOUR
    if past_the_hour <= _LONGEST_LEAD_IN:
        return round(first - past_the_hour)
    return int(first) if past_the_hour >= _HOUR - _LONGEST_PRE_ROLL or first > last - first else 0


def time_code_of(document: Document) -> int:
    """Give `time_code_at_start` for a transcript, or refuse a text that has no times."""
    end = end_of_speech(document) - document.origin
    assert document.time_edges is not None
    return time_code_at_start(float(document.time_edges[0]) - document.origin, end)


def offset_after_time_code(offset: float, time_code: int, name: str | None) -> float:
    """Say that times are counted from a time code, and give the rest of the user's offset, which may remove it too."""
    if offset < -time_code / 2:
        return offset + time_code
    start = format_time(time_code)
    logger.info("%s: its clock starts at %s, so its chapters are counted from there.", name or "The transcript", start)
    return offset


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


def shifted(chapters: ChapterList, offset: float) -> ChapterList:
    """Move every chapter later by `offset` seconds, or earlier if that is negative."""
    check_first_chapter_survives(chapters[0].end, offset)
    moved = ChapterList([_moved(chapter, offset) for chapter in chapters], chapters)
    moved.details = {_later(start, offset): details for start, details in chapters.details.items()}
    moved.hidden = [(_moved(entry, offset), details) for entry, details in chapters.hidden]
    return moved


def _moved(chapter: Chapter, offset: float) -> Chapter:
    end = None if chapter.end is None else _later(chapter.end, offset)
    return chapter._replace(start=_later(chapter.start, offset), end=end)


def _later(time: float, offset: float) -> float:
    return round(max(0.0, time + offset), 3)
