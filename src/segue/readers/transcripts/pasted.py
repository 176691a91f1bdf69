"""Transcripts that are lines of text: pasted with time stamps, Whisper's console, or `Name: words`."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from segue.errors import warn
from segue.readers.transcripts.cues import Cue, SkippedCues
from segue.readers.transcripts.speakers import is_name_like, label, names_in, with_speakers
from segue.readers.transcripts.subtitles import lines_of, parse_time
from segue.support.files import shorten
from segue.text.sentences import ends_sentence

_TIME = r"(?:\d{1,2}:)?\d{1,3}:[0-5]\d(?:[.,]\d{1,3})?"
_LEADING = re.compile(
    rf"(?:\*\*)?[\[(]?({_TIME})(?:\s*(?:-{{1,2}}>|[-–])\s*({_TIME}))?[\])]?(?:\*\*)?(?! ?[aApP]\.?[mM]\b)"
)
_AFTER_NAME = re.compile(
    rf"(?:\*\*)?([^\W\d_][\w .'’-]{{0,40}}?):?(?:\*\*)?:?\s+"
    rf"(?:[\[(]({_TIME})[\])](?:\*\*)?:?(?:\*\*)?|({_TIME}):?$)\s*"
)
_NOT_SPEECH = re.compile(r"#{1,6} |[-*] \[\[?\d+:\d\d|whisper_print_timings|output_\w+: saving|[-=*_]{3,}$")
_FIELDS = frozenset(
    """note warning tip caution important example examples usage parameters arguments args returns raises type
    default description summary title name author date source from to subject input output problem solution
    pros cons status todo""".split()
)
_TITLE_LINES = 300  # characters above the first stamp that may go without a word


class _Stamp(NamedTuple):
    start: float
    end: float | None
    speaker: str | None
    words: str


def _stamp(line: str) -> _Stamp | None:
    if match := _LEADING.match(line):
        start, rest = parse_time(match[1]), line[match.end() :]
        words = _without_spoken_time(rest.lstrip(), start)
        if words == rest and rest[:1].isalnum() and match[0][-1].isdigit():
            return None
        return _Stamp(start, parse_time(match[2]) if match[2] else None, None, re.sub(r"^[-–:|]\s", "", words))
    if (match := _AFTER_NAME.match(line)) and is_name_like(match[1]):
        return _Stamp(parse_time(match[2] or match[3]), None, match[1], line[match.end() :])
    return None


def _without_spoken_time(text: str, time: float) -> str:
    """YouTube's panel repeats each time in words for screen readers: "10 minutes, 2 seconds"."""
    hours, rest = divmod(int(time), 3600)
    parts = zip((hours, *divmod(rest, 60)), ("hour", "minute", "second"), strict=True)
    spoken = ", ".join(f"{n} {unit}{'s' * (n != 1)}" for n, unit in parts if n) or "0 seconds"
    return text.removeprefix(spoken)


def _content(text: str) -> list[str]:
    return [line for raw in lines_of(text) if (line := raw.strip()) and not _NOT_SPEECH.match(line)]


def has_stamps(sample: str) -> bool:
    """Whether time stamps run through the text, and are not just a few times mentioned in prose."""
    lines = _content(sample)
    stamps = {row: stamp for row, line in enumerate(lines) if (stamp := _stamp(line))}
    if not stamps:
        return False
    first, last, times = min(stamps), max(stamps), [stamp.start for stamp in stamps.values()]
    if len(stamps) < 3:
        return len(lines) <= 6 and ("-->" in lines[first] or (first == 0 and len(stamps) == 2))
    size = sum(map(len, lines))
    before, after = sum(map(len, lines[:first])), sum(map(len, lines[last + 1 :]))
    rising = sum(a <= b for a, b in pairwise(times)) >= 0.7 * (len(times) - 1)
    return rising and before < max(300, size / 4) and after < max(300, size / 2) and size / len(stamps) < 8000


def read_stamped(text: str, skipped: SkippedCues) -> Iterator[Cue]:
    """Lines above the first stamp are a title or a program's chatter, and are left out."""
    stamps: list[tuple[_Stamp, list[str]]] = []
    above = 0
    for number, raw in enumerate(lines_of(text), 1):
        line = raw.strip()
        if not line or _NOT_SPEECH.match(line):
            continue
        if stamp := _stamp(line):
            stamps.append((stamp, [stamp.words.strip()] if stamp.words.strip() else []))
        elif re.match(r"\[[^\]]{0,20}-->", line):
            skipped.add(f"line {number}", f"{shorten(line, 40)} does not start with two valid times")
        elif stamps and (stamps[-1][1] or _without_spoken_time(line, stamps[-1][0].start)):
            stamps[-1][1].append(line)
        elif not stamps:
            above += len(line)
    if stamps and above > _TITLE_LINES:
        warn(f"{skipped.name}: left out {above:,} characters above the first time stamp; to keep them, add a stamp")
    return with_speakers([Cue("\n".join(lines), s.start, s.end, s.speaker) for s, lines in stamps])


def is_dialogue(sample: str) -> bool:
    """Whether a few names, each coming back, open the text's turns from its start to its end."""
    lines = _content(sample)
    names = names_in(lines)
    turns = {row: found[0] for row, line in enumerate(lines) if (found := label(line)) and found[0] in names}
    uses = Counter(turns.values())
    returning = sum(count for count in uses.values() if count > 1)
    if len(uses) < 2 or len(turns) < 3 or 3 * returning < 2 * len(turns) or min(turns) > 3:
        return False
    # Reference pages and forms have labels that come back too.
    said = [lines[row] for row in turns]
    if 2 * sum(name.lower() in _FIELDS for name in turns.values()) >= len(turns):
        return False
    if 3 * sum(ends_sentence(line.rstrip(":*")) or len(line) > 40 for line in said) < len(said):
        return False
    if len(re.findall(r"^#{1,6} ", sample, re.M)) > 1 and 2 * len(turns) < len(lines):
        return False
    return 8 * len(turns) >= len(lines) or (len(turns) >= 8 and max(turns) > 0.7 * len(lines))


def read_dialogue(text: str, skipped: SkippedCues) -> Iterator[Cue]:
    lines = _content(text)
    names = names_in(lines)
    started = not names
    for line in lines:
        found = label(line)
        if found and found[0] in names:
            started = True
            yield Cue(found[1], speaker=found[0])
        elif started or len(line) > 100:  # a title above the first turn is not speech
            yield Cue(line)


def is_chapter_list(sample: str) -> bool:
    """`02:15 - Title` lines: far too few words for the time that they span."""
    stamps = [_stamp(line) for line in _content(sample)]
    timed = [stamp for stamp in stamps if stamp and not (stamp.end or stamp.speaker or label(stamp.words.strip()))]
    if len(timed) < 3 or len(timed) < len(stamps) or any(s.words.rstrip()[-1:] in ".," for s in timed):
        return False
    if 2 * sum(stamp.words.strip()[:1].islower() for stamp in timed) > len(timed):
        return False
    return 4 * sum(len(stamp.words.split()) for stamp in timed) < timed[-1].start - timed[0].start
