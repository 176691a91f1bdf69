"""Writes chapters as Podcasting 2.0 JSON, Podlove Simple Chapters, FFMETADATA and WebVTT."""

import html
import json
import re
from typing import Any
from xml.sax.saxutils import quoteattr

from segue.errors import warn
from segue.support.durations import clock_time
from segue.writers.chapter_list import EPISODE_TAGS, Chapter, Chaptered, chapters_of, warn_of_left_out
from segue.writers.plain import one_line, printable

PODLOVE_NAMESPACE = "http://podlove.org/simple-chapters"
_UNKNOWN_LENGTH = 1.0  # seconds, for a last chapter whose end is not known


def podcast(source: Chaptered) -> str:
    """Write the JSON chapters of Podcasting 2.0."""
    chapters = chapters_of(source)
    listed = [(chapter, chapters.details.get(chapter.start, {})) for chapter in chapters]
    hidden = [(entry, {"toc": False} | details) for entry, details in chapters.hidden]
    entries = []
    for (start, end, title, url, image), details in sorted(listed + hidden, key=lambda entry: entry[0].start):
        fields = {"startTime": start, "endTime": end, "title": title or None, "url": url, "img": image}
        entries.append({name: value for name, value in fields.items() if value is not None} | details)
    return (
        json.dumps({"version": "1.2.0", **chapters.episode, "chapters": entries}, ensure_ascii=False, indent=2) + "\n"
    )


def podlove(source: Chaptered) -> str:
    """Write Podlove Simple Chapters, as a file to link from a feed."""
    chapters = chapters_of(source)
    warn_of_left_out(chapters, "Podlove's format", fields=("url", "img"))
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', f'<psc:chapters version="1.2" xmlns:psc="{PODLOVE_NAMESPACE}">']
    for start, _, title, url, image in chapters:
        fields = {"start": clock_time(start), "title": title, "href": url, "image": image}
        attributes = " ".join(f"{name}={quoteattr(one_line(value))}" for name, value in fields.items() if value)
        lines.append(f"  <psc:chapter {attributes}/>")
    return re.sub("[\ufffe\uffff]", "\ufffd", "\n".join(lines)) + "\n</psc:chapters>\n"  # XML forbids those two


def ffmetadata(source: Chaptered) -> str:
    """Write the metadata file from which ffmpeg takes chapters. Any field that is text becomes a tag."""
    chapters = chapters_of(source)
    episode, written = _text_fields(chapters.episode), set[str]()
    lines = [";FFMETADATA1", *(_tag(EPISODE_TAGS.get(name, name), value) for name, value in episode.items())]
    for chapter, end in zip(chapters, _ends(chapters), strict=True):
        start = chapter.start
        lines += ["", "[CHAPTER]", "TIMEBASE=1/1000", f"START={round(1000 * start)}", f"END={round(1000 * end)}"]
        own = {"title": chapter.title, "url": chapter.url, "img": chapter.image}
        tags = _text_fields(own | chapters.details.get(start, {}))
        lines += [_tag(name, value) for name, value in tags.items()]
        written.update(tags)
    warn_of_left_out(chapters, "FFMETADATA", fields=written, episode=episode)
    return "\n".join(lines) + "\n"


def _text_fields(fields: dict[str, Any]) -> dict[str, str]:
    return {name: value for name, value in fields.items() if isinstance(value, str) and re.fullmatch(r"[\w.-]+", name)}


def _tag(name: str, value: str) -> str:
    escaped = re.sub(r"[=;#\\\n]", r"\\\g<0>", printable(value))
    # After a final backslash, even an escaped one, ffmpeg would join the next line to this one.
    return f"{name}={escaped} " if value.endswith("\\") else f"{name}={escaped}"


def vtt(source: Chaptered) -> str:
    """Write a WebVTT file with a cue for each chapter."""
    chapters, lines = chapters_of(source), ["WEBVTT"]
    warn_of_left_out(chapters, "WebVTT")
    for number, ((start, _, title, *_), end) in enumerate(zip(chapters, _ends(chapters), strict=True), 1):
        times = f"{clock_time(start)} --> {clock_time(max(end, start + 0.001))}"
        lines += ["", str(number), times, html.escape(one_line(title), quote=False)]
    return "\n".join(lines) + "\n"


def _ends(chapters: list[Chapter]) -> list[float]:
    """List each chapter's end, for a format in which it cannot be left out."""
    if chapters[-1].end is None:
        warn(
            "the list does not say when its last chapter ends, so that one is written as a second long; give its end, "
            "like  58:00 - 59:30 Goodbye"
        )
    return [start + _UNKNOWN_LENGTH if end is None else end for start, end, *_ in chapters]
