"""SRT, WebVTT and SBV: a line of two times, then lines of text. YouTube's rolling captions are WebVTT."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from segue.readers.transcripts.cues import Cue, SkippedCues
from segue.readers.transcripts.speakers import with_speakers
from segue.support.files import shorten

_TIME = r"(?:\d{1,4}:)?(?:\d{1,4}:)?\d{1,6}(?:[.,]\d{1,9})?"
_ARROW_LINE = re.compile(rf"({_TIME})\s*--?>\s*({_TIME})(?:\s|$)")
_SBV_LINE = re.compile(r"(\d{1,3}:\d\d:\d\d\.\d{1,3}),(\d{1,3}:\d\d:\d\d\.\d{1,3})$")
_BROKEN_TIMING = re.compile(r"\S{0,12}\d:\S{0,12}\s*-+>|\S{0,14}\s*-->\s*\S{0,4}\d:|\d+:\d\d:\d\d[.,]\d+,")
_COMMENT = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_WORD_TIME = re.compile(r"<((?:\d{1,4}:)?\d\d:\d\d\.\d{3})>")
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,80})?\s([^<>]{1,200})>")
_TAG = re.compile(
    r"</?(?:[bicusv]|font|lang|ruby|span|em|strong)(?:[\s.][^<>]{0,300})?>|<rt>[^<]{0,200}</rt>|\{\\[^{}]{0,200}\}",
    re.I,
)
_LINE_BREAK = re.compile(r"<br ?/?>|\\N", re.I)
_ENTITY = re.compile(r"&#?\w{1,10};")


def parse_time(stamp: str) -> float:
    time = 0.0
    for part in stamp.replace(",", ".").split(":"):
        time = 60 * time + float(part)
    return time


def is_timing(line: str) -> bool:
    """Two times alone on a line, but for settings such as `align:start`."""
    match = _ARROW_LINE.match(line) or _SBV_LINE.match(line)
    return match is not None and all(":" in setting for setting in line[match.end() :].split())


def lines_of(text: str) -> list[str]:
    return re.split(r"\r*\n|\r", text)


def unescape(text: str) -> str:
    """Character references only; one that HTML does not define stays as it is."""
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text)


@dataclass
class _Caption:
    start: float
    end: float
    lines: list[str] = field(default_factory=list)


def read_subtitles(text: str, skipped: SkippedCues) -> Iterator[Cue]:
    captions = _captions(lines_of(text), skipped)
    if _rolls(captions):
        _drop_repeats(captions)
    return with_speakers([cue for caption in captions for cue in _cues(caption)])


def _captions(lines: list[str], skipped: SkippedCues) -> list[_Caption]:
    captions: list[_Caption] = []
    named_cues = any(line.lstrip().startswith("WEBVTT") for line in lines[:20])
    # Text goes to `current`. A group is the lines since the last empty one; `skipping` drops it.
    current: _Caption | None = None
    group: list[str] = []
    first_line, after_blank, skipping = 1, False, False

    def close(before_timing: bool) -> None:
        if before_timing and group and (group[-1].isdigit() or (after_blank and named_cues and len(group) == 1)):
            group.pop()
        if group and not skipping and not (after_blank and _COMMENT.match(group[0])):
            if after_blank and group[0].isdigit():
                if captions or len(group) > 1:
                    skipped.add(f"line {first_line}", f"cue {group[0][:12]} has no valid time line")
            elif current is not None:
                current.lines += group
        group.clear()

    for number, raw in enumerate(lines, 1):
        line = raw.strip().lstrip("\ufeff")
        timing = _ARROW_LINE.match(line) or _SBV_LINE.match(line)
        if timing and (":" in timing[1] or "." in timing[1] or named_cues):
            close(before_timing=True)
            captions.append(current := _Caption(parse_time(timing[1]), parse_time(timing[2])))
            after_blank = skipping = False
        elif _BROKEN_TIMING.match(line):
            close(before_timing=True)
            skipped.add(f"line {number}", f"{shorten(line, 40)} is not two valid times")
            current, skipping = None, True
        elif line:
            first_line = first_line if group else number
            group.append(line)
        elif group or not raw:  # in YouTube's files a line of one space opens a cue's text
            close(before_timing=False)
            after_blank = True
    close(before_timing=False)
    return captions


def _plain(line: str) -> str:
    return " ".join(_TAG.sub("", _WORD_TIME.sub("", line)).split())


def _rolls(captions: list[_Caption]) -> bool:
    """Whether captions scroll, each showing the last line of the one before above its own."""
    shown = [lines for caption in captions if (lines := [p for p in map(_plain, caption.lines) if p])]
    repeats = [len(after) for before, after in pairwise(shown) if before[-1] == after[0]]
    return 2 * len(repeats) >= len(shown) - 1 and any(size > 1 for size in repeats)


def _drop_repeats(captions: list[_Caption]) -> None:
    """A line goes only if it is the line just before it. A phrase said twice comes as a new line, and stays."""
    latest = None
    for caption in captions:
        lines = [line for line in caption.lines if _plain(line)]
        if lines and _plain(lines[0]) == latest and not _WORD_TIME.search(lines[0]):
            del lines[0]
        caption.lines = lines
        latest = _plain(lines[-1]) if lines else latest


def _cues(caption: _Caption) -> Iterator[Cue]:
    """One cue, or one for each voice and each timed word."""
    parts: list[tuple[str, str | None, float | None]] = []
    voices = _VOICE.split(_LINE_BREAK.sub("\n", "\n".join(caption.lines)))
    for speaker, spoken in zip([None, *voices[1::2]], voices[::2], strict=True):
        pieces = _WORD_TIME.split(spoken)
        for stamp, piece in zip([None, *pieces[1::2]], pieces[::2], strict=True):
            words = unescape(_TAG.sub("", piece))
            if stamp and parts and words[:1].strip() and parts[-1][0][-1:].strip():  # a stamp inside a word
                parts[-1] = (parts[-1][0] + words, *parts[-1][1:])
            elif words.strip():
                parts.append((words, speaker and unescape(speaker), parse_time(stamp) if stamp else None))
    starts = [caption.start]
    for _, _, time in parts[1:]:
        share = max(0.0, caption.end - caption.start) / len(parts)
        starts.append(max(starts[-1], min(starts[-1] + share if time is None else time, caption.end)))
    for (words, speaker, _), start, end in zip(parts, starts, [*starts[1:], caption.end], strict=False):
        yield Cue(words, start, end, speaker)
