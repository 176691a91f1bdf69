"""Reads a list of chapters: lines such as `0:00 Title`, Podcasting 2.0 JSON, FFMETADATA or WebVTT."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from segue.errors import InputError, warn
from segue.readers.formats import FORMATS
from segue.readers.inputs import Input
from segue.readers.transcripts.turn_evidence import is_chapter_list as is_sparse_list
from segue.results.chapter_list import LATEST_SECONDS, Chapter, chapters_of
from segue.results.json_format import parse_json
from segue.support.durations import format_time
from segue.support.files import shorten
from segue.text.characters import count_words

_TIME = r"(?:\d{1,3}:)?\d{1,3}:[0-5]\d(?:[.,]\d{1,3})?(?![:\d])"
_BULLET = r"(?:[-*•]\s+|\d{1,3}[.)]\s+)?"
_TIME_FIRST = re.compile(
    rf"{_BULLET}(?:\*\*)?[\[(]?(?P<start>{_TIME})(?:\s*(?:-->|[-–—])\s*(?P<end>{_TIME}))?"
    r"(?:\]\(\S*\)|[\])])?(?:\*\*)?(?:\s*[-–—:|](?=\s)|[–—|]|(?=\s)|$)(?P<title>.*)"
)
_TIME_LAST = re.compile(rf"{_BULLET}(?P<title>.{{1,300}}?)(?:\s[-–—|]|:)?\s[\[(]?(?P<start>{_TIME})[\])]?(?P<end>)")
_LIKE_A_TIME = re.compile(rf"{_BULLET}[\[(]?\d+[:;]\d")
_FFMETADATA_LINE = re.compile(r"(?:\\.|[^\\\n])+", re.S)  # a backslash escapes any character, a line break included
_LONGEST_TITLE_WORDS = 25
_FEWEST_SECONDS_A_WORD = 3  # speech has about eight times as many words as this allows
_FEWEST_SECONDS_A_CUE = 15  # on average; a caption stays on screen for less


def is_chapter_list(source: Input) -> bool:
    """Tell a list of chapters from a transcript."""
    if any(row.binary and row.recognise(source) for row in FORMATS):
        return False
    sample = source.sample.lstrip()
    if sample.startswith(";FFMETADATA"):
        return True
    if sample.startswith("{"):
        if '"chapters"' not in sample:
            return False
        data = parse_json(source.text.removeprefix("\ufeff"), source.name)
        transcript_keys = {"segments", "words", "results", "utterances", "events"}
        return isinstance(data, dict) and isinstance(data.get("chapters"), list) and not transcript_keys & data.keys()
    if "-->" in sample:
        return sample.startswith("WEBVTT") and _is_webvtt_list(sample)
    return _is_list_of_lines(sample)


def _is_webvtt_list(sample: str) -> bool:
    """Unlike captions, the cues of chapters last long, follow each other without a gap, and hold few words."""
    try:
        cues = [cue for _, cue in _from_webvtt(re.sub(r"\r\n?", "\n", sample), "")]
    except InputError:
        return False
    if len(cues) < 2 or any(abs(cue.start - (before.end or 0)) > 1 for before, cue in pairwise(cues)):
        return False
    words = [count_words(cue.title) for cue in cues]
    duration = (cues[-1].end or 0) - cues[0].start
    is_sparse = duration > max(_FEWEST_SECONDS_A_WORD * sum(words), _FEWEST_SECONDS_A_CUE * len(cues))
    return is_sparse and max(words) <= _LONGEST_TITLE_WORDS


def _is_list_of_lines(sample: str) -> bool:
    """Tell lines such as `4:05 Title` from a transcript with a time on each line."""
    lines = [line.strip() for line in sample.splitlines() if line.strip()]
    matches = [match for line in lines if (match := _timed_line(line))]
    if len(matches) < 2 or len(lines) > 2 * len(matches) or not all(match["title"].strip() for match in matches):
        return False
    # Titles are short, and have far too few words for speech over the time that they span. All the lines from the
    # first time to the last are counted, because a transcript may have its words below each time and name.
    timed = [number for number, line in enumerate(lines) if _timed_line(line)]
    words = [len(line.split()) for line in lines[timed[0] : timed[-1] + 1]]
    starts = [_seconds(match["start"]) for match in matches]
    is_sparse = _FEWEST_SECONDS_A_WORD * (sum(words) - len(words)) < max(starts) - min(starts)
    is_unbroken = 4 * len(words) <= 5 * len(matches)
    sentences = sum(match["title"].rstrip().endswith((".", ",", "。")) for match in matches)
    are_titles = max(words) <= _LONGEST_TITLE_WORDS and 2 * sentences < len(matches)
    return (is_sparse and is_unbroken and are_titles) or is_sparse_list(sample)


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
    total = 0.0
    for part in time.replace(",", ".").split(":"):
        total = 60 * total + float(part)
    return round(total, 3)


def _timed_line(line: str) -> re.Match[str] | None:
    return _TIME_FIRST.fullmatch(line) or _TIME_LAST.fullmatch(line)


def _from_lines(text: str, name: str) -> Iterator[tuple[str, Chapter]]:
    """Lines above the first chapter and below the last are the rest of a description, and are left out."""
    lines = [line.strip() for line in text.split("\n")]
    pattern = _TIME_FIRST if any(map(_TIME_FIRST.fullmatch, lines)) else _TIME_LAST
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
    for number, match in enumerate(re.finditer(r"^(.*?)-->(.*)((?:\n.+)*)", text, re.M), 1):
        times = re.match(rf"\s*({_TIME})\s+({_TIME})", f"{match[1]} {match[2]}")
        if not times:
            raise InputError(f"{name}: cue {number} has no valid times; write them like  00:00.000 --> 04:05.000")
        title = html.unescape(" ".join(match[3].split()))
        yield f"cue {number}", Chapter(_seconds(times[1]), _seconds(times[2]), title)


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
    return _seconds(value) if isinstance(value, str) and re.fullmatch(_TIME, value) else float(value)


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
