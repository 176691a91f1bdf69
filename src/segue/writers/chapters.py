"""Writes chapters as Podcasting 2.0 JSON, FFMETADATA and WebVTT."""

import json
import re

from segue.errors import warn
from segue.writers.chapter_list import Chaptered, chapters_of
from segue.writers.plain import one_line, printable

_UNKNOWN_LENGTH = 1.0  # seconds, for a last chapter whose end is not known


def podcast(source: Chaptered) -> str:
    """Write the JSON chapters of Podcasting 2.0."""
    entries = []
    for start, end, title, url, image in chapters_of(source):
        fields = {"startTime": start, "endTime": end, "title": title, "url": url, "img": image}
        entries.append({name: value for name, value in fields.items() if value is not None})
    return json.dumps({"version": "1.2.0", "chapters": entries}, ensure_ascii=False, indent=2) + "\n"


def ffmetadata(source: Chaptered) -> str:
    """Write the metadata file from which ffmpeg takes chapters."""
    lines = [";FFMETADATA1"]
    for start, end, title in _with_ends(source):
        escaped = re.sub(r"[=;#\\\n]", r"\\\g<0>", printable(title))
        if title.endswith("\\"):  # ffmpeg would join the next line to this one, although the backslash is escaped
            escaped += " "
        lines += ["", "[CHAPTER]", "TIMEBASE=1/1000", f"START={round(1000 * start)}", f"END={round(1000 * end)}"]
        lines.append(f"title={escaped}")
    return "\n".join(lines) + "\n"


def vtt(source: Chaptered) -> str:
    """Write a WebVTT file with a cue for each chapter."""
    lines = ["WEBVTT"]
    for number, (start, end, title) in enumerate(_with_ends(source), 1):
        escaped = one_line(title).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        lines += ["", str(number), f"{clock_time(start)} --> {clock_time(max(end, start + 0.001))}", escaped]
    return "\n".join(lines) + "\n"


def clock_time(time: float) -> str:
    """Write a time as `01:02:03.450`."""
    seconds, thousandths = divmod(round(1000 * time), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{thousandths:03}"


def _with_ends(source: Chaptered) -> list[tuple[float, float, str]]:
    """List each chapter's start, end and title, for a format in which the end cannot be left out."""
    chapters = chapters_of(source)
    if chapters[-1].end is None:
        warn("the list does not say when its last chapter ends, so that one is written as a second long; correct it")
    return [(start, start + _UNKNOWN_LENGTH if end is None else end, title) for start, end, title, *_ in chapters]
