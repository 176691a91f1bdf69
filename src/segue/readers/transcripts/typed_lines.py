"""Parses the lines of a typed transcript, and settles what each one is from the lines around it."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from segue.readers.transcripts import exporters
from segue.readers.transcripts.markup import lines_of
from segue.readers.transcripts.speakers import NAME, are_names, is_name_like, is_name_line, label
from segue.readers.transcripts.stamps import TypedLine, as_name_and_stamp, parse_line, without_spoken_time
from segue.readers.transcripts.times import parse_time
from segue.text.characters import count_words
from segue.text.sentences import ends_sentence

SLOWEST_SPEECH = 0.25  # words a second; stamped lines with fewer are titles
_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\r?\n(?=[\w\"#])(?s:.{0,20000}?)\n(?:---|\.\.\.)[ \t]*(?=[\r\n])")
_BRACKETED_NAME = re.compile(rf"\[({NAME})\]\s*(?=[^\s:])")


class Page(NamedTuple):
    """A text's lines, parted at a heading such as "Transcript". Without one, there are no notes."""

    notes: list[TypedLine]
    lines: list[TypedLine]


def parse_page(text: str) -> Page:
    """Parse the lines below any front matter."""
    hidden = 0
    if front_matter := _FRONT_MATTER.match(text):
        hidden = len(lines_of(front_matter[0]))
    lines: list[TypedLine] = []
    for number, raw in enumerate(exporters.without_teams_pane(lines_of(text))[hidden:], hidden + 1):
        if line := parse_line(number, raw):
            after_bare_stamp = lines and lines[-1].start is not None and not lines[-1].words and line.start is None
            if not after_bare_stamp or without_spoken_time(line.words, lines[-1].start or 0):
                lines.append(line)
    first = _row_below_notes(lines)
    speech = _with_unusual_names(_without_contents(_with_footer(lines[first:])))
    return Page(lines[:first], _without_sign_off(_with_bracketed_names(_with_name_lines(speech))))


def are_titles(stamped: Sequence[TypedLine]) -> bool:
    """Say whether stamped lines have far too few words for the time that they span, as a list of chapters has."""
    if len(stamped) < 3 or any(line.speaker or line.is_machine_made or not line.words for line in stamped):
        return False
    labels = Counter(found[0] for line in stamped if (found := label(line.words)))
    if 2 * sum(uses for uses in labels.values() if uses > 1) > len(stamped):  # speakers who come back
        return False
    words = sum(count_words(line.words) for line in stamped)
    return words < SLOWEST_SPEECH * ((stamped[-1].start or 0) - (stamped[0].start or 0))


def _row_below_notes(lines: Sequence[TypedLine]) -> int:
    """Find the row below a heading such as "Transcript", unless the speech has begun above it. Otherwise give 0."""
    for row, line in enumerate(lines):
        if line.start is None and len(line.words) < 50 and exporters.TRANSCRIPT_HEADING.fullmatch(line.words):
            above = [other.start for other in lines[:row] if other.start is not None]
            below = next((other.start for other in lines[row:] if other.start is not None), None)
            clock_goes_on = bool(above) and below is not None and below > above[-1]
            return 0 if clock_goes_on or _count_turns(lines[:row]) >= _count_turns(lines[row:]) else row + 1
    return 0


def _count_turns(lines: Sequence[TypedLine]) -> int:
    return sum(line.start is not None or label(line.words) is not None for line in lines)


def _with_footer(lines: list[TypedLine]) -> list[TypedLine]:
    """Read the time in a closing "Transcription ended after 01:03:07", and drop the disclaimer below it."""
    for row in range(max(0, len(lines) - 2), len(lines)):
        line = lines[row]
        if line.is_footer:
            return lines[: row + 1]
        if line.start is None and (ended := exporters.ENDED_IN_ANY_LANGUAGE.fullmatch(line.words)):
            return [*lines[:row], TypedLine(line.number, "", end=parse_time(ended[1]), is_footer=True)]
    return lines


def _without_sign_off(lines: list[TypedLine]) -> list[TypedLine]:
    """Drop the last line if it is Teams' "Ann Lee stopped transcription" in another language."""
    if len(lines) < 3 or lines[-1].start is not None or not lines[-2].words:
        return lines
    words = lines[-1].words
    names_speaker = any(line.speaker and line.speaker in words for line in lines)
    is_remark = names_speaker and len(words) < 120 and not ends_sentence(words)
    return lines[:-1] if is_remark and exporters.MENTIONS_TRANSCRIPT.search(words) else lines


def _without_contents(lines: list[TypedLine]) -> list[TypedLine]:
    """Take the stamps off a timed list of contents that stands above the speech."""
    rows = [row for row, line in enumerate(lines) if line.start is not None]
    if not rows:
        return lines
    size = 1
    while size < len(rows) and rows[size] == rows[size - 1] + 1:
        if (lines[rows[size]].start or 0) < (lines[rows[size - 1]].start or 0):
            break
        size += 1
    first, last = rows[0], rows[size - 1]
    goes_on = size < len(rows) and (lines[rows[size]].start or 0) >= (lines[last].start or 0)
    if goes_on or last + 1 == len(lines) or not are_titles(lines[first : last + 1]):
        return lines
    return [TypedLine(line.number, line.words) if first <= row <= last else line for row, line in enumerate(lines)]


def _with_unusual_names(lines: list[TypedLine]) -> list[TypedLine]:
    """Take a line such as `bee keeper 1:20` for the head of a turn, if that is how this text heads its turns."""
    found = {row: head for row, line in enumerate(lines) if line.start is None and (head := as_name_and_stamp(line))}
    if not found:
        return lines
    uses = Counter(head.speaker for head in found.values())
    stamped = [line for line in lines if line.start is not None]
    heads = sum(bool(line.speaker) and not line.words for line in stamped) + sum(n for n in uses.values() if n > 2)
    if heads < 3 or 2 * heads < len(stamped):
        return lines
    settled, latest = [], 0.0
    next_starts = _next_starts(lines)
    for row, line in enumerate(lines):
        head = found.get(row)
        follows_head = row > 0 and bool(lines[row - 1].speaker) and not lines[row - 1].words
        if head and not follows_head and latest <= (head.start or 0.0) <= next_starts[row]:
            line = head
        latest = latest if line.start is None else line.start
        settled.append(line)
    return settled


def _next_starts(lines: Sequence[TypedLine]) -> list[float]:
    """Give each line the time of the next stamp at or below it, or infinity if there is none."""
    starts, following = [], float("inf")
    for line in reversed(lines):
        following = following if line.start is None else line.start
        starts.append(following)
    return starts[::-1]


def _with_name_lines(lines: list[TypedLine]) -> list[TypedLine]:
    """Find names that stand alone: after a stamp on its line, on the line below it, or on the line above it."""
    rows = [row for row, line in enumerate(lines) if line.start is not None and not line.speaker]
    for step in (0, 1, -1):
        candidates = {}
        for row in rows:
            name_row, words_row = row + step, row + max(step, 0) + 1
            if name_row >= 0 and words_row < len(lines) and lines[words_row].start is None:
                stands_alone = step == 0 or (lines[name_row].start is None and not lines[row].words)
                candidates[row] = lines[name_row].words.rstrip(":：") if stands_alone else ""
        if are_names([candidates.get(row, "") for row in rows]):
            uses = Counter(candidates.values())
            names = {row: name for row, name in candidates.items() if is_name_line(name) or (name and uses[name] > 2)}
            named = [
                line._replace(speaker=names[row], words="", heading_level=0) if row in names else line
                for row, line in enumerate(lines)
            ]
            return [line for row, line in enumerate(named) if step == 0 or row - step not in names]
    return lines


def _with_bracketed_names(lines: list[TypedLine]) -> list[TypedLine]:
    """Take `[Ann]` after a range of times for the speaker, and not for a note, if nearly every range has one."""
    ranges = [row for row, line in enumerate(lines) if line.end is not None and not line.is_footer]
    names = {row: name for row in ranges if (name := _BRACKETED_NAME.match(lines[row].words)) and is_name_like(name[1])}
    if len(names) < max(2, 0.8 * len(ranges)):
        return lines
    return [
        line._replace(speaker=names[row][1], words=line.words[names[row].end() :]) if row in names else line
        for row, line in enumerate(lines)
    ]
