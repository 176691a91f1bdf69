"""The general reader of typed turns: lines with a time stamp, a speaker's name, or both, as text or Markdown.

It reads the exports of Zoom, Teams, Google Meet, Otter, Descript and Rev, YouTube's transcript panel, the console
output of recognisers, and plain `Name: words` dialogues.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from segue.errors import warn
from segue.readers.transcripts.cues import WORDS_A_SECOND, Cue, SkippedCues
from segue.readers.transcripts.markup import lines_of
from segue.readers.transcripts.speakers import are_names, is_name_like, is_name_line, label, names_in, split_turns
from segue.readers.transcripts.stamps import INLINE_STAMP, Line, parse_line, without_spoken_time
from segue.readers.transcripts.times import parse_time
from segue.support.files import shorten
from segue.text.characters import count_words
from segue.text.sentences import ends_sentence

# Labels of forms and reference pages, which come back as speakers' names do.
FIELD_LABELS = frozenset(
    """note warning tip caution important example examples usage parameters arguments args returns raises type default
    description summary title name author date source from to subject input output problem solution pros cons status
    todo remember url link links tags duration attendees participants speakers location time added fixed changed
    removed goal result reason owner priority definition ingredients method action decision context""".split()
)
TIME_OF_DAY = 5 * 3600  # a first stamp later than this is from the clock on the wall: no recording starts so late
SLOWEST_SPEECH = 0.25  # words a second; stamped lines with fewer are titles
_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\r?\n(?=[\w\"#])(?s:.{0,20000}?)\n(?:---|\.\.\.)[ \t]*(?=[\r\n])")
_BROKEN_RANGE = re.compile(r"\[[^\]]{0,20}-->")
_TITLE_CHARACTERS = 300  # above the first turn, which may be left out without a warning


def parse_lines(text: str) -> list[Line]:
    """Parse the lines below any front matter, and settle which are speakers' names and which are a contents list."""
    hidden = 0
    if front_matter := _FRONT_MATTER.match(text):
        hidden = len(lines_of(front_matter[0]))
    lines: list[Line] = []
    for number, raw in enumerate(lines_of(text)[hidden:], hidden + 1):
        if line := parse_line(number, raw):
            after_bare_stamp = lines and lines[-1].start is not None and not lines[-1].words and line.start is None
            if not after_bare_stamp or without_spoken_time(line.words, lines[-1].start or 0):
                lines.append(line)
    return _with_name_lines(_without_contents(lines))


def are_titles(stamped: Sequence[Line]) -> bool:
    """Say whether stamped lines have far too few words for the time that they span, as a list of chapters has."""
    if len(stamped) < 3 or any(line.speaker or line.is_machine_made or not line.words for line in stamped):
        return False
    labels = Counter(found[0] for line in stamped if (found := label(line.words)))
    if 2 * sum(uses for uses in labels.values() if uses > 1) > len(stamped):  # speakers who come back
        return False
    words = sum(count_words(line.words) for line in stamped)
    return words < SLOWEST_SPEECH * ((stamped[-1].start or 0) - (stamped[0].start or 0))


def _without_contents(lines: list[Line]) -> list[Line]:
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
    return [Line(line.number, line.words) if first <= row <= last else line for row, line in enumerate(lines)]


def _with_name_lines(lines: list[Line]) -> list[Line]:
    """Find names that stand alone: after a stamp on its line, on the line below it, or on the line above it."""
    rows = [row for row, line in enumerate(lines) if line.start is not None and not line.speaker]
    for step in (0, 1, -1):
        candidates = {}
        for row in rows:
            name_row, words_row = row + step, row + max(step, 0) + 1
            if name_row >= 0 and words_row < len(lines) and lines[words_row].start is None:
                stands_alone = step == 0 or (lines[name_row].start is None and not lines[row].words)
                candidates[row] = lines[name_row].words.removesuffix(":") if stands_alone else ""
        if are_names([candidates.get(row, "") for row in rows]):
            names = {row: name for row, name in candidates.items() if is_name_line(name)}
            named = [
                line._replace(speaker=names[row], words="", heading_level=0) if row in names else line
                for row, line in enumerate(lines)
            ]
            return [line for row, line in enumerate(named) if step == 0 or row - step not in names]
    return lines


def speaker_names(lines: Sequence[Line]) -> set[str]:
    """Pick the labels that name speakers. Where the stamps carry the names, a label must be one of those."""
    stamped = [line for line in lines if line.start is not None]
    named = {line.speaker for line in stamped if line.speaker}
    if len(named) > 1 and 2 * sum(bool(line.speaker) for line in stamped) > len(stamped):
        labels = Counter(found[0] for line in lines if (found := label(line.words)))
        return named | {name for name, uses in labels.items() if uses > 2 and is_name_like(name)} - _fields(labels)
    spoken = [line.words for line in lines if line.words and not line.heading_level]
    opening = [line.words or after.words for line, after in pairwise([*lines, Line(0, "")]) if line.start is not None]
    names = names_in(spoken) | names_in([words for words in opening if words])
    return named | names - _fields(names)


def _fields(labels: Iterable[str]) -> set[str]:
    return {name for name in labels if name.lower() in FIELD_LABELS}


def turn_of(line: Line, names: Collection[str]) -> tuple[str, str] | None:
    """Give the speaker and the words, if the line opens a named turn."""
    if line.speaker:
        return line.speaker, line.words
    found = label(line.words)
    return found if found and found[0] in names else None


def first_spoken_row(lines: Sequence[Line], names: Collection[str]) -> int:
    """Find where the speech starts: at the first stamp, or at the first turn that is not a line such as `Host: Ann`."""
    uses = Counter(turn[0] for line in lines if (turn := turn_of(line, names)))
    for row, line in enumerate(lines):
        if line.start is not None and not _is_date_line(lines, row):
            return row
        turn = turn_of(line, names) if line.start is None else None
        if turn and (uses[turn[0]] > 1 or not turn[1] or ends_sentence(turn[1])):
            return row
    return 0


def _is_date_line(lines: Sequence[Line], row: int) -> bool:
    """A header such as "May 4, 2021, 4:00PM" or Otter's "Tue, 5/4 • 45:12" looks like a name and a stamp."""
    line = lines[row]
    later = next((other for other in lines[row + 1 : row + 50] if other.start is not None), None)
    if row > 10 or later is None:
        return False
    if line.is_time_of_day and not later.is_time_of_day:
        return True
    return not line.words and (later.start or 0) < (line.start or 0) and not line.is_time_of_day


def read_turns(text: str, skipped: SkippedCues) -> list[Cue]:
    """Read the turns. What stands above the first of them is a title, notes or a program's messages."""
    lines = parse_lines(text)
    names = speaker_names(lines)
    first = first_spoken_row(lines, names)
    above, body = lines[:first], lines[first:]
    if not any(line.start is not None for line in body):  # without times, a paragraph above may be a narrator's
        body = [line for line in above if len(line.words) > 100 and not line.heading_level] + body
        above = [line for line in above if len(line.words) <= 100]
    if (left_out := sum(len(line.words) for line in above)) > _TITLE_CHARACTERS:
        warn(
            f"{skipped.name}: left out {left_out:,} characters above the first turn or time stamp; to keep them, "
            "give --input-format markdown or text"
        )
    # The heading just above the speech opens its first section, if there are later sections.
    if above and above[-1].heading_level and any(line.heading_level for line in body):
        body = [above[-1], *body]
    cues = list(cues_of(_from_recording_start(body), names, skipped))
    ended = next((line.end for line in reversed(body) if line.is_footer), None)
    return [part for cue in _interpolated(cues, ended) for part in split_turns(cue)]


def _from_recording_start(lines: list[Line]) -> list[Line]:
    """Count times of day from the first of them, across noon or midnight."""
    first = next((line for line in lines if line.start is not None), None)
    if first is None or first.start is None or not (first.is_time_of_day or first.start >= TIME_OF_DAY):
        return lines
    moved, origin, latest = [], first.start, 0.0
    for line in lines:
        if line.start is not None:
            while line.start - origin < latest - 3600:
                origin -= 12 * 3600
            latest = line.start - origin
            line = line._replace(start=latest, end=None if line.end is None else line.end - origin)
        moved.append(line)
    return moved


def cues_of(lines: Iterable[Line], names: Collection[str], skipped: SkippedCues) -> Iterator[Cue]:
    """Start a cue at each stamp, turn and heading. Only a cue that starts at a stamp has a time."""
    cue, texts = Cue(""), list[str]()
    for line in lines:
        turn = turn_of(line, names)
        if line.start is None and _BROKEN_RANGE.match(line.words):
            skipped.add(f"line {line.number}", f"{shorten(line.words, 40)} does not start with two valid times")
            continue
        speaker, words = turn or (None, line.words)
        heading = (line.heading_level, words) if line.heading_level and not turn else None
        if heading:
            words = ""
        if line.start is not None or turn or heading:
            if texts:
                yield replace(cue, text="\n".join(texts))
                cue, texts = Cue(""), []
            # A stamp, a name and a heading on lines of their own all belong to the words that follow.
            if line.start is not None:
                cue = replace(cue, start=line.start, end=line.end)
            cue = replace(cue, speaker=speaker or cue.speaker, heading=heading or cue.heading)
        opening, *later = INLINE_STAMP.split(words)
        if opening.strip():
            texts.append(opening)
        for index in range(0, len(later), INLINE_STAMP.groups + 1):
            *forms, piece = later[index : index + INLINE_STAMP.groups + 1]
            if texts:
                yield replace(cue, text="\n".join(texts))
                cue, texts = Cue(""), []
            cue = replace(cue, start=parse_time(next(filter(None, forms))))
            if piece.strip():
                texts.append(piece)
    if texts:
        yield replace(cue, text="\n".join(texts))


def _interpolated(cues: list[Cue], ended: float | None) -> list[Cue]:
    """Share the time between two stamps among the cues that lie between them, in proportion to their length."""
    if all(cue.start is None for cue in cues):
        return cues
    groups: list[list[Cue]] = []
    for cue in cues:
        if cue.start is not None or not groups:
            groups.append([])
        groups[-1].append(cue)
    timed = []
    for group, following in pairwise([*groups, []]):
        start, end = group[0].start or 0.0, group[0].end
        if end is None and not following and ended is not None and ended > start:
            end = ended
        until = following[0].start if end is None and following else end
        if until is None or until < start:
            until = start + sum(count_words(cue.text) for cue in group) / WORDS_A_SECOND
        seconds_a_character = (until - start) / sum(len(cue.text) for cue in group)
        for cue in group:
            is_last = cue is group[-1]
            timed.append(replace(cue, start=start, end=end if is_last else None, continues=cue is not group[0]))
            start += seconds_a_character * len(cue.text)
    return timed
