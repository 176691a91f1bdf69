"""Chapter formats: YouTube, Podcasting 2.0, FFMETADATA and WebVTT."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from segue.errors import InputError, warn
from segue.results.segments import SegmentationData
from segue.support.durations import format_time
from segue.writers.plain import one_line, printable

YOUTUBE_FEWEST, YOUTUBE_SHORTEST = 3, 10  # chapters; seconds


class Chapter(NamedTuple):
    start: float
    end: float
    title: str


def require_times(result: SegmentationData) -> float:
    """The end of the speech."""
    if result.document.time_edges is None:
        raise InputError(
            "chapters need times, and this text has none; use a transcript with time stamps, or split it into "
            "segments instead"
        )
    return float(result.document.time_edges[-1])


def chapters_of(result: SegmentationData) -> list[Chapter]:
    """They cover the recording from its start, which may be before its first word."""
    end = require_times(result)
    edges = [result.document.origin, *(segment.start_time or 0.0 for segment in result[1:]), end]
    titles = [title if title.strip() else f"Part {number}" for number, title in enumerate(result.titles, 1)]
    return list(map(Chapter, edges, edges[1:], titles))


def require_youtube_length(end: float) -> None:
    if end < YOUTUBE_FEWEST * YOUTUBE_SHORTEST:
        raise InputError(
            f"the recording is too short for YouTube chapters: it lasts {format_time(end)}, and they must be "
            f"{YOUTUBE_FEWEST} or more, of {YOUTUBE_SHORTEST} seconds each; use another format"
        )


def youtube_faults(chapters: Sequence[Chapter]) -> list[str]:
    starts = [0, *(int(chapter.start) for chapter in chapters[1:])]
    faults = [f"YouTube needs at least {YOUTUBE_FEWEST} chapters."] if len(chapters) < YOUTUBE_FEWEST else []
    return faults + [
        f"Chapter {number} is under YouTube's {YOUTUBE_SHORTEST} seconds."
        for number, (start, chapter) in enumerate(zip(starts, chapters, strict=True), 1)
        if int(chapter.end) - start < YOUTUBE_SHORTEST
    ]


def youtube(result: SegmentationData) -> str:
    chapters = chapters_of(result)
    require_youtube_length(chapters[-1].end)
    if faults := youtube_faults(chapters):
        warn(f"{' '.join(faults[:3])} It will ignore this list; re-cut with a count or a minimum duration.")
    # YouTube refuses a description that holds angle brackets.
    titles = [one_line(chapter.title).replace("<", "‹").replace(">", "›") for chapter in chapters]
    starts = [0.0, *(chapter.start for chapter in chapters[1:])]
    return "".join(f"{format_time(start)} {title}\n" for start, title in zip(starts, titles, strict=True))


def podcast(result: SegmentationData) -> str:
    chapters = [{"startTime": c.start, "endTime": c.end, "title": c.title} for c in chapters_of(result)]
    return json.dumps({"version": "1.2.0", "chapters": chapters}, ensure_ascii=False, indent=2) + "\n"


def ffmetadata(result: SegmentationData) -> str:
    lines = [";FFMETADATA1"]
    for start, end, title in chapters_of(result):
        escaped = re.sub(r"[=;#\\\n]", r"\\\g<0>", printable(title))
        # ffmpeg takes a backslash at the end of a line to continue it, even an escaped one.
        escaped += " " * title.endswith("\\")
        lines += ["", "[CHAPTER]", "TIMEBASE=1/1000", f"START={round(1000 * start)}", f"END={round(1000 * end)}"]
        lines.append(f"title={escaped}")
    return "\n".join(lines) + "\n"


def vtt(result: SegmentationData) -> str:
    def stamp(time: float) -> str:
        seconds, thousandths = divmod(round(1000 * time), 1000)
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{thousandths:03}"

    lines = ["WEBVTT"]
    for number, (start, end, title) in enumerate(chapters_of(result), 1):
        escaped = one_line(title).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        lines += ["", str(number), f"{stamp(start)} --> {stamp(max(end, start + 0.001))}", escaped]
    return "\n".join(lines) + "\n"
