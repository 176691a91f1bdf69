"""The general reader of typed turns: lines with a time stamp, a speaker's name, or both, as text or Markdown.

It reads the exports of Zoom, Teams, Google Meet, Otter, Descript and Rev, YouTube's transcript panel, the console
output of recognisers, and plain `Name: words` dialogues.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from segue.errors import warn
from segue.readers.transcripts.cues import WORDS_A_SECOND, Cue, SkippedCues
from segue.readers.transcripts.exporters import SPELLED_TIME, without_teams_pane
from segue.readers.transcripts.markup import lines_of, without_markdown
from segue.readers.transcripts.speakers import is_field_label, is_name_like, label, names_in, split_turns
from segue.readers.transcripts.stamps import INLINE_STAMP, TypedLine
from segue.readers.transcripts.times import parse_time
from segue.readers.transcripts.typed_lines import parse_page
from segue.support.files import shorten
from segue.text.characters import count_words
from segue.text.sentences import ends_sentence

TIME_OF_DAY = 5 * 3600  # a first stamp later than this is from the clock on the wall: no recording starts so late
_BROKEN_RANGE = re.compile(r"\[[^\]]{0,20}-->")
_INLINE_TIME_OF_DAY = re.compile(r"(?<!\S)\[?([012]\d:[0-5]\d:[0-5]\d)\]?(?!\S)")
_TITLE_CHARACTERS = 300  # above the first turn, which may be left out without a warning


def speaker_names(lines: Sequence[TypedLine]) -> set[str]:
    """Pick the labels that name speakers. Where the stamps carry the names, a label must be one of those."""
    stamped = [line for line in lines if line.start is not None]
    named = {line.speaker for line in stamped if line.speaker}
    if len(named) > 1 and 2 * sum(bool(line.speaker) for line in stamped) > len(stamped):
        labels = Counter(found[0] for line in lines if (found := label(line.words)))
        return named | {name for name, uses in labels.items() if uses > 2 and is_name_like(name)} - _fields(labels)
    spoken = [line.words for line in lines if line.words and not line.heading_level]
    opening = [
        line.words or after.words for line, after in pairwise([*lines, TypedLine(0, "")]) if line.start is not None
    ]
    names = names_in(spoken) | names_in([words for words in opening if words])
    return named | names - _fields(names)


def _fields(labels: Iterable[str]) -> set[str]:
    return {name for name in labels if is_field_label(name)}


def turn_of(line: TypedLine, names: Collection[str]) -> tuple[str, str] | None:
    """Give the speaker and the words, if the line opens a named turn."""
    if line.speaker:
        return line.speaker, line.words
    found = label(line.words)
    return found if found and found[0] in names else None


def first_spoken_row(lines: Sequence[TypedLine], names: Collection[str]) -> int:
    """Find where the speech starts: at the first stamp, or at the first turn that is not a line such as `Host: Ann`."""
    uses = Counter(turn[0] for line in lines if (turn := turn_of(line, names)))
    for row, line in enumerate(lines):
        if line.start is not None and not _is_date_line(lines, row):
            return row
        turn = turn_of(line, names) if line.start is None else None
        if turn and (uses[turn[0]] > 1 or not turn[1] or ends_sentence(turn[1])):
            return row
    return 0


def _is_date_line(lines: Sequence[TypedLine], row: int) -> bool:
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
    notes, lines = parse_page(text)
    names = speaker_names(lines)
    first = first_spoken_row(lines, names)
    above, body = lines[:first], lines[first:]
    if all(line.start is None for line in body):  # without times, a paragraph above may be a narrator's
        body = [line for line in above if len(line.words) > 100 and not line.heading_level] + body
        above = [line for line in above if len(line.words) <= 100]
    if (left_out := sum(len(line.words) for line in [*notes, *above])) > _TITLE_CHARACTERS:
        warn(
            f"{skipped.name}: left out {left_out:,} characters above the first turn or time stamp; to keep them, "
            "give --input-format markdown or text"
        )
    # The heading just above the speech opens its first section, if there are later sections.
    if above and above[-1].heading_level and any(line.heading_level for line in body):
        body = [above[-1], *body]
    _list_other_lines(text, body, names, skipped)
    cues = list(cues_of(_from_recording_start(body), names, skipped))
    ended = next((line.end for line in reversed(body) if line.is_footer), None)
    return [part for cue in _interpolated(cues, ended) for part in split_turns(cue)]


def _list_other_lines(text: str, body: Sequence[TypedLine], names: Collection[str], skipped: SkippedCues) -> None:
    """List every line that holds words and is neither speech, nor a speaker's name, nor a time."""
    read = {line.number for line in body if not line.is_footer}
    first = min(read, default=0)
    for number, raw in enumerate(without_teams_pane(lines_of(text)), 1):
        if number in read or not any(map(str.isalpha, raw)):
            continue
        words = without_markdown(raw.strip()).lstrip("# ")
        if words.rstrip(":：") not in names and not SPELLED_TIME.fullmatch(words):
            skipped.omit("text above the first turn" if number < first else "exporter's remark", words)


def _from_recording_start(lines: list[TypedLine]) -> list[TypedLine]:
    """Count times of day from the first of them, across noon or midnight."""
    first = next((line for line in lines if line.start is not None), None)
    if first is None or first.start is None or not (first.is_time_of_day or first.start >= TIME_OF_DAY):
        return lines
    moved, origin, latest = [], first.start, 0.0
    for line in chain.from_iterable(map(_split_at_times_of_day, lines)):
        if line.start is not None:
            while line.start - origin < latest - 3600:
                origin -= 12 * 3600
            latest = line.start - origin
            line = line._replace(start=latest, end=None if line.end is None else line.end - origin)
        moved.append(line)
    return moved


def _split_at_times_of_day(line: TypedLine) -> list[TypedLine]:
    """Split a line at the stamps inside it. Zoom runs captions together so when it does not know who speaks."""
    opening, *later = _INLINE_TIME_OF_DAY.split(line.words)
    pairs = zip(later[::2], later[1::2], strict=True)
    return [line._replace(words=opening), *(TypedLine(line.number, words, parse_time(time)) for time, words in pairs)]


def cues_of(lines: Iterable[TypedLine], names: Collection[str], skipped: SkippedCues) -> Iterator[Cue]:
    """Start a cue at each stamp, turn and heading. Only a cue that starts at a stamp has a time."""
    cue, texts = Cue(""), list[str]()
    for line in lines:
        turn = turn_of(line, names)
        if line.start is None and _BROKEN_RANGE.match(line.words):
            skipped.add(
                f"line {line.number}", f"{shorten(line.words, 40)} does not start with two valid times", line.words
            )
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
            if heading and cue.heading:
                skipped.omit("heading with no speech below it", cue.heading[1])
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
    elif cue.heading:
        skipped.omit("heading with no speech below it", cue.heading[1])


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
