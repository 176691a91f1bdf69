"""Writes a timed transcript as subtitles, in SRT or WebVTT."""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from segue.document import Document, end_of_speech, times_of
from segue.segmentation import Segmentation
from segue.support.durations import clock_time
from segue.text.characters import CJK, CJK_PUNCTUATION, cluster_starts
from segue.writers.plain import one_line

_LINE_WIDTH = 42  # columns; a cue has one or two lines
_SHORTEST, _LONGEST = 1.0, 7.0  # seconds on screen, where the speech allows
_CLAUSE_BONUS = 0.25  # the share of a text's length by which a break may miss its middle, to follow a comma
_BREAK = re.compile(rf"\s+|(?<=[{CJK}{CJK_PUNCTUATION}])(?=[{CJK}])")
_CLAUSE_ENDS = tuple(".,;:–—、，；：،")


class _Subtitle(NamedTuple):
    sentence: int
    start: float
    end: float
    lines: list[str]


def srt(result: Segmentation) -> Iterator[str]:
    """Write SubRip subtitles. A speaker's name opens each turn."""
    for number, cue in enumerate(_subtitles(result.document, names_in_text=True), 1):
        # SRT has no escapes. An invisible word joiner keeps a player from reading a tag, a style or a time line.
        text = re.sub(r"<(?=[A-Za-z/])|\{(?=\\|\w:)|--(?=>)", "\\g<0>\u2060", "\n".join(cue.lines))
        times = f"{clock_time(cue.start)} --> {clock_time(cue.end)}".replace(".", ",")
        yield f"{number}\n{times}\n{text}\n\n"


def vtt(result: Segmentation) -> Iterator[str]:
    """Write WebVTT subtitles. A voice tag names the speaker, and a note before each segment gives its title."""
    speakers = result.document.speakers
    titles = dict(zip(result._edges, (segment.title for segment in result), strict=False))
    yield "WEBVTT\n"
    for cue in _subtitles(result.document, names_in_text=False):
        if title := titles.pop(cue.sentence, None):
            yield f"\nNOTE {one_line(title).replace('-->', '→')}\n"
        speaker = speakers and speakers[cue.sentence]
        voice = f"<v {html.escape(one_line(speaker), quote=False)}>" if speaker else ""
        text = html.escape("\n".join(cue.lines), quote=False)
        yield f"\n{clock_time(cue.start)} --> {clock_time(cue.end)}\n{voice}{text}\n"


def _subtitles(document: Document, names_in_text: bool) -> list[_Subtitle]:
    """Divide each sentence into cues. They never overlap, and a short one stays on screen into the silence after it."""
    end_of_speech(document)  # raises if there are no times
    found, previous = [], None
    for sentence, (start, end) in enumerate(document.spans):
        speaker = document.speakers[sentence] if names_in_text and document.speakers else None
        label = f"{speaker}: " if speaker and speaker != previous else ""
        found += _divided(document, sentence, start, end, label)
        previous = speaker
    cues, earliest = [], 0.0
    for cue, latest in zip(found, [*(cue.start for cue in found[1:]), float("inf")], strict=False):
        shown = max(cue.start, earliest)
        earliest = max(shown + 0.001, min(max(cue.end, shown + _SHORTEST), latest))
        cues.append(cue._replace(start=shown, end=earliest))
    return cues


def _divided(document: Document, sentence: int, first: int, end: int, label: str) -> list[_Subtitle]:
    """Halve a part of a sentence until each piece fits on two lines and is not shown for too long."""
    text = document.text[first:end].rstrip()
    if not text:
        return []
    start_time, end_time = _times(document, sentence, first, first + len(text))
    lines = [one_line(label + text)]
    if _width(lines[0]) > _LINE_WIDTH and (cut := _middle(lines[0], _CLAUSE_BONUS / 2)):
        lines = [lines[0][:cut].rstrip(), lines[0][cut:]]
    is_slow = len(lines) > 1 and end_time - start_time > _LONGEST
    if (is_slow or max(map(_width, lines)) > _LINE_WIDTH) and (cut := _middle(text, _CLAUSE_BONUS)):
        before = _divided(document, sentence, first, first + cut, label)
        return before + _divided(document, sentence, first + cut, end, "")
    return [_Subtitle(sentence, start_time, end_time, lines)]


def _times(document: Document, sentence: int, first: int, end: int) -> list[float]:
    stamps = document.stamps
    if stamps is None:
        assert document.sentence_times is not None
        stamps = np.array([[*document.edges[sentence : sentence + 2], *document.sentence_times[sentence]]])
    else:  # a search of a whole column would copy it each time
        row = max(0, bisect_right(stamps[:, 0], first) - 1)
        stamps = stamps[row : row + 1 + end - first]
    times: list[float] = times_of(stamps, np.array([first]), np.array([end]))[0].tolist()
    return times


def _middle(text: str, clause_bonus: float) -> int | None:
    """Find the best place near the middle to break a text, if it has any."""
    places = [match.end() for match in _BREAK.finditer(text) if match.start()]
    if not places and not text.isascii() and _width(text) > _LINE_WIDTH:  # Thai marks no ends of words
        places = cluster_starts(text)[1:]

    def cost(place: int) -> float:
        follows_clause = text[max(0, place - 3) : place].rstrip().endswith(_CLAUSE_ENDS)
        return abs(place / len(text) - 0.5) - clause_bonus * follows_clause

    return min(places, key=cost, default=None)


def _width(text: str) -> int:
    """Count columns. A Chinese character takes two, and an accent that is a character of its own takes none."""
    if text.isascii():
        return len(text)
    spacing = [character for character in text if unicodedata.category(character) != "Mn"]
    return len(spacing) + sum(unicodedata.east_asian_width(character) in "WF" for character in spacing)
