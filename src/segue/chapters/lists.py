"""Reads a list of chapters: lines such as `0:00 Title`, Podcasting 2.0 JSON, FFMETADATA or WebVTT."""

import html
import re
from collections.abc import Iterator
from typing import Any

from segue.errors import InputError, warn
from segue.readers.chapter_lists import BULLET, TIME, TIME_FIRST, TIME_LAST, webvtt_cues
from segue.readers.inputs import Input
from segue.readers.transcripts.times import parse_time
from segue.results.json_reading import parse_json
from segue.support.durations import format_time
from segue.support.files import shorten
from segue.writers.chapter_list import LATEST_SECONDS, Chapter, chapters_of

_LIKE_A_TIME = re.compile(rf"{BULLET}[\[(]?\d+[:;]\d")
_FFMETADATA_LINE = re.compile(r"(?:\\.|[^\\\n])+", re.S)  # a backslash escapes any character, a line break included


def read_chapter_list(source: Input) -> list[Chapter]:
    """Read the chapters in any of the formats. A chapter that cannot be read is an error, and is never skipped."""
    text = re.sub(r"\r\n?", "\n", source.text.removeprefix("\ufeff"))
    start = text.lstrip()[:20]
    if start.startswith(";FFMETADATA"):
        entries = list(_from_ffmetadata(text, source.name))
    elif start.startswith("{"):
        entries = list(_from_json(parse_json(text, source.name), source.name))
    elif start.startswith("WEBVTT"):
        entries = list(_from_webvtt(text, source.name))
    else:
        entries = list(_from_lines(text, source.name))
    if not entries:
        raise InputError(f"{source.name}: lists no chapters; write each on its own line, like  0:00 Introduction")
    earlier = None
    for place, chapter in entries:
        end = chapter.start if chapter.end is None else chapter.end
        if not 0 <= chapter.start <= end < LATEST_SECONDS:
            raise InputError(f"{source.name}: {place} ends before it starts, or its time is out of range; correct it")
        if earlier is not None and chapter.start <= earlier:
            raise InputError(
                f"{source.name}: {place} starts at {format_time(chapter.start)}, which is not after the chapter "
                f"before it at {format_time(earlier)}; correct the time, or put the chapters in order"
            )
        earlier = chapter.start
    return chapters_of([chapter for _, chapter in entries])


def _seconds(time: str) -> float:
    return round(parse_time(time), 3)


def _from_lines(text: str, name: str) -> Iterator[tuple[str, Chapter]]:
    """Lines above the first chapter and below the last are the rest of a description, and are left out."""
    lines = [line.strip() for line in text.split("\n")]
    pattern = TIME_FIRST if any(map(TIME_FIRST.fullmatch, lines)) else TIME_LAST
    started, untimed = False, list[int]()
    for number, line in enumerate(lines, 1):
        if match := pattern.fullmatch(line):
            if untimed:
                warn(f"{name}: left out line {untimed[0]}, {shorten(lines[untimed[0] - 1])}, which has no time")
            started, untimed = True, []
            end = _seconds(match["end"]) if match["end"] else None
            yield f"line {number}", Chapter(_seconds(match["start"]), end, match["title"].strip())
        elif _LIKE_A_TIME.match(line):
            raise InputError(f"{name}: line {number}, {shorten(line)}, has no valid time; write it like  4:05 Title")
        elif line and started:
            untimed.append(number)


def _from_webvtt(text: str, name: str) -> Iterator[tuple[str, Chapter]]:
    for number, (times, title) in enumerate(webvtt_cues(text), 1):
        if not times:
            raise InputError(f"{name}: cue {number} has no valid times; write them like  00:00.000 --> 04:05.000")
        yield f"cue {number}", Chapter(round(times[0], 3), round(times[1], 3), html.unescape(title))


def _from_json(data: Any, name: str) -> Iterator[tuple[str, Chapter]]:
    if not isinstance(data.get("chapters"), list):
        raise InputError(f'{name}: is JSON with no list named "chapters"; give Podcasting 2.0 chapters')
    hidden = 0
    for number, entry in enumerate(data["chapters"], 1):
        try:
            if entry.get("toc") is False:
                hidden += 1
                continue
            end = None if entry.get("endTime") is None else _json_time(entry["endTime"])
            url, image = (value if isinstance(value := entry.get(key), str) else None for key in ("url", "img"))
            title = "" if entry.get("title") is None else str(entry["title"])
            chapter = Chapter(_json_time(entry["startTime"]), end, title, url, image)
        except (AttributeError, KeyError, TypeError, ValueError, OverflowError):
            raise InputError(
                f"{name}: chapter {number}, {shorten(entry)}, has no valid time; give startTime in seconds"
            ) from None
        yield f"chapter {number}", chapter
    if hidden:
        warn(f'{name}: left out {hidden} of its entries, which "toc": false marks as not being chapters')


def _json_time(value: Any) -> float:
    return _seconds(value) if isinstance(value, str) and re.fullmatch(TIME, value) else float(value)


def _from_ffmetadata(text: str, name: str) -> Iterator[tuple[str, Chapter]]:
    sections: list[dict[str, str]] = []
    fields: dict[str, str] = {}  # of the section being read; those outside a chapter are dropped
    for line in _FFMETADATA_LINE.findall(text):
        if re.fullmatch(r"\[\w+\]", line.strip()):
            fields = {}
            if line.strip().upper() == "[CHAPTER]":
                sections.append(fields)
        elif not line.startswith((";", "#")):
            key, _, value = line.partition("=")
            fields[key.strip().lower()] = re.sub(r"\\(.)", r"\1", value, flags=re.S)
    for number, fields in enumerate(sections, 1):
        try:
            numerator, denominator = map(int, fields.get("timebase", "1/1000000000").split("/"))  # as in ffmpeg
            start = round(int(fields["start"]) * numerator / denominator, 3)
            end = round(int(fields["end"]) * numerator / denominator, 3) if "end" in fields else None
        except (KeyError, ValueError, ArithmeticError):
            raise InputError(
                f"{name}: chapter {number} has no valid TIMEBASE, START or END; write them like TIMEBASE=1/1000 and "
                "START=245000"
            ) from None
        yield f"chapter {number}", Chapter(start, end, fields.get("title", "").strip())
