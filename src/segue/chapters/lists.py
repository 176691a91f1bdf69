"""Reads a list of chapters: lines such as `0:00 Title`, Podcasting 2.0 JSON, Podlove's XML, FFMETADATA or WebVTT."""

import html
import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree import ElementTree

from segue.errors import InputError, warn
from segue.readers.chapter_lists import MISTYPED_FIRST, MISTYPED_LAST, TIME, TIME_FIRST, TIME_LAST, webvtt_cues
from segue.readers.inputs import Input
from segue.readers.transcripts.times import parse_time
from segue.results.json_reading import parse_json
from segue.support.durations import format_time
from segue.support.files import shorten
from segue.writers.chapter_list import (
    EPISODE_TAGS,
    LATEST_SECONDS,
    Chapter,
    ChapterList,
    chapters_of,
    offset_after_time_code,
    shifted,
    time_code_at_start,
)
from segue.writers.chapters import PODLOVE_NAMESPACE

_FFMPEGS_OWN_TAGS = ("major_brand", "minor_version", "compatible_brands", "encoder")  # they describe the old file
_FFMETADATA_LINE = re.compile(r"(?:\\.|[^\\\n])+", re.S)  # a backslash escapes any character, a line break included


class _Entry(NamedTuple):
    """A chapter, its place in the file for messages, and its other fields."""

    place: str
    chapter: Chapter
    details: dict[str, Any]


def read_shifted_list(source: Input, offset: float) -> ChapterList:
    """Read a list of chapters, count its times from the start of the recording, and move them later by `offset`."""
    chapters = read_chapter_list(source)
    if time_code := time_code_at_start(chapters[0].start, chapters[-1].start):
        chapters, offset = shifted(chapters, -time_code), offset_after_time_code(offset, time_code, source.name)
    return shifted(chapters, offset)


def read_chapter_list(source: Input) -> ChapterList:
    """Read the chapters in any of the formats. A chapter that cannot be read is an error, and is never skipped."""
    entries, episode = _entries(re.sub(r"\r\n?", "\n", source.text.removeprefix("\ufeff")), source.name)
    chapters = ChapterList()
    chapters.episode = episode
    for place, chapter, details in entries:
        end = chapter.start if chapter.end is None else chapter.end
        if not 0 <= chapter.start <= end < LATEST_SECONDS:
            raise InputError(f"{source.name}: {place} ends before it starts, or its time is out of range; correct it")
        if details.pop("toc", True) is False:
            chapters.hidden.append((chapter, details))
        elif chapters and chapter.start <= chapters[-1].start:
            raise InputError(
                f"{source.name}: {place} starts at {format_time(chapter.start)}, which is not after the chapter "
                f"before it at {format_time(chapters[-1].start)}; correct the time, or put the chapters in order"
            )
        else:
            chapters.append(chapter)
            chapters.details[chapter.start] = details
    if not chapters:
        raise InputError(f"{source.name}: lists no chapters; write each on its own line, like  0:00 Introduction")
    return chapters_of(chapters)


def _entries(text: str, name: str) -> tuple[list[_Entry], dict[str, Any]]:
    """Give a file's entries, and the fields of its episode."""
    start = text.lstrip()[:20]
    if start.startswith(";FFMETADATA"):
        return _from_ffmetadata(text, name)
    if start.startswith("{"):
        data = parse_json(text, name)
        return list(_from_json(data, name)), {key: data[key] for key in data if key not in ("version", "chapters")}
    if start.startswith("<"):
        return _from_podlove(text, name), {}
    return list((_from_webvtt if start.startswith("WEBVTT") else _from_lines)(text, name)), {}


def _seconds(time: str) -> float:
    return round(parse_time(time), 3)


def _from_lines(text: str, name: str) -> Iterator[_Entry]:
    """Lines above the first chapter and below the last are the rest of a description, and are left out."""
    lines = [line.strip() for line in text.split("\n")]
    is_time_first = any(map(TIME_FIRST.fullmatch, lines)) or not any(map(TIME_LAST.fullmatch, lines))
    pattern, mistyped = (TIME_FIRST, MISTYPED_FIRST) if is_time_first else (TIME_LAST, MISTYPED_LAST)
    timed = {number: match for number, line in enumerate(lines, 1) if (match := pattern.fullmatch(line))}
    first, last = min(timed, default=0), max(timed, default=len(lines))
    untimed = []
    for number, line in enumerate(lines, 1):
        if match := timed.get(number):
            end = _seconds(match["end"]) if match["end"] else None
            yield _Entry(f"line {number}", Chapter(_seconds(match["start"]), end, match["title"].strip()), {})
        elif mistyped.match(line):
            raise InputError(f"{name}: line {number}, {shorten(line)}, has no valid time; write it like  4:05 Title")
        elif line and timed and first < number < last:
            if re.search(TIME, line):
                raise InputError(
                    f"{name}: line {number}, {shorten(line)}, has its time in another place than the other chapters; "
                    "write it as they are written"
                )
            untimed.append(number)
    if untimed:
        more = f", and {len(untimed) - 1:,} more like it" if len(untimed) > 1 else ""
        warn(f"{name}: left out line {untimed[0]}, {shorten(lines[untimed[0] - 1])}, which has no time{more}")


def _from_webvtt(text: str, name: str) -> Iterator[_Entry]:
    for number, (times, title) in enumerate(webvtt_cues(text), 1):
        if not times:
            raise InputError(f"{name}: cue {number} has no valid times; write them like  00:00.000 --> 04:05.000")
        yield _Entry(f"cue {number}", Chapter(round(times[0], 3), round(times[1], 3), html.unescape(title)), {})


def _from_json(data: Any, name: str) -> Iterator[_Entry]:
    if not isinstance(data.get("chapters"), list):
        raise InputError(f'{name}: is JSON with no list named "chapters"; give Podcasting 2.0 chapters')
    for number, entry in enumerate(data["chapters"], 1):
        try:
            details = {key: value for key, value in entry.items() if value is not None}
            start = _time(details.pop("startTime"))
            end = _time(details.pop("endTime")) if "endTime" in details else None
        except (AttributeError, KeyError, TypeError, ValueError, OverflowError):
            raise InputError(
                f"{name}: chapter {number}, {shorten(entry)}, has no valid time; give startTime in seconds"
            ) from None
        yield _entry(number, start, end, details)


def _entry(number: int, start: float, end: float | None, fields: dict[str, Any]) -> _Entry:
    """Take a chapter's title, link and picture out of its fields."""
    url, image = (fields.pop(key) or None if isinstance(fields.get(key), str) else None for key in ("url", "img"))
    return _Entry(f"chapter {number}", Chapter(start, end, str(fields.pop("title", "")), url, image), fields)


def _time(value: Any) -> float:
    """Read a number of seconds, or a clock time."""
    return _seconds(value) if isinstance(value, str) and re.fullmatch(TIME, value) else float(value)


def _from_podlove(text: str, name: str) -> list[_Entry]:
    try:
        root = ElementTree.fromstring(text.lstrip())
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(f"{name}: is not valid XML ({error}); correct it, or export the chapters again") from None
    if len(root.findall(f".//{{{PODLOVE_NAMESPACE}}}chapters")) > 1:
        raise InputError(f"{name}: has the chapters of several episodes; save one episode's as a file of their own")
    entries = []
    for number, element in enumerate(root.iter(f"{{{PODLOVE_NAMESPACE}}}chapter"), 1):
        try:
            start = _time(element.attrib["start"])
        except (KeyError, ValueError):
            raise InputError(f'{name}: chapter {number} has no valid time; write it like start="4:05"') from None
        chapter = Chapter(start, None, element.get("title", ""), element.get("href"), element.get("image"))
        entries.append(_Entry(f"chapter {number}", chapter, {}))
    return sorted(entries, key=lambda entry: entry.chapter.start)  # the format allows any order


def _from_ffmetadata(text: str, name: str) -> tuple[list[_Entry], dict[str, Any]]:
    sections: list[dict[str, str]] = []
    tags = fields = dict[str, str]()  # the file's own tags, and those of the section being read
    for line in _FFMETADATA_LINE.findall(text):
        if re.fullmatch(r"\[\w+\]", line.strip()):
            fields = {}
            if line.strip().upper() == "[CHAPTER]":
                sections.append(fields)
        elif "=" in line and not line.startswith((";", "#")):
            key, _, value = line.partition("=")
            fields[key.strip().lower()] = re.sub(r"\\(.)", r"\1", value, flags=re.S).strip()
    entries = []
    for number, fields in enumerate(sections, 1):
        try:
            numerator, denominator = map(int, fields.pop("timebase", "1/1000000000").split("/"))  # as in ffmpeg
            start = round(int(fields.pop("start")) * numerator / denominator, 3)
            end = round(int(fields.pop("end")) * numerator / denominator, 3) if "end" in fields else None
        except (KeyError, ValueError, ArithmeticError):
            raise InputError(
                f"{name}: chapter {number} has no valid TIMEBASE, START or END; write them like TIMEBASE=1/1000 and "
                "START=245000"
            ) from None
        entries.append(_entry(number, start, end, fields))
    names = {tag: field for field, tag in EPISODE_TAGS.items()}
    return entries, {names.get(tag, tag): value for tag, value in tags.items() if tag not in _FFMPEGS_OWN_TAGS}
