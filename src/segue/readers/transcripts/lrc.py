"""LRC: lines such as `[01:04.20]words`, which may carry several times, and a time before each word."""

import re
from collections.abc import Iterator
from dataclasses import replace

from segue.readers.transcripts.cues import Cue, SkippedCues
from segue.readers.transcripts.markup import lines_of
from segue.readers.transcripts.speakers import with_speakers
from segue.readers.transcripts.times import parse_time
from segue.support.files import shorten

_TIME = r"\d{1,3}:\d\d(?:[.:]\d{1,3})?"
_LINE = re.compile(rf"((?:\[{_TIME}\] ?){{1,50}})(.*)")
_WORD_TIME = re.compile(rf"[<\[]({_TIME})[>\]]")
_TAG = re.compile(r"\[([a-zA-Z#_]{1,12}):(.*)\]")


def _seconds(stamp: str) -> float:
    """A third field holds hundredths of a second."""
    minutes, _, rest = stamp.partition(":")
    return parse_time(f"{minutes}:{rest.replace(':', '.')}")


def read_lrc(text: str, skipped: SkippedCues) -> Iterator[Cue]:
    """Read the lines. One with several times is sung at each of them, and one without words ends the line before."""
    lines: list[tuple[float, list[Cue]]] = []
    advance = 0.0
    for number, raw in enumerate(lines_of(text), 1):
        line = raw.strip()
        if match := _LINE.match(line):
            starts = [_seconds(stamp) for stamp in re.findall(_TIME, match[1])]
            lines += [(start, _words(match[2], start, start - starts[0])) for start in starts]
        elif tag := _TAG.fullmatch(line):
            if tag[1].lower() == "offset" and re.fullmatch(r"[+-]?\d{1,9}", tag[2].strip()):
                advance = int(tag[2]) / 1000  # a positive offset shows the words sooner
        elif line:
            skipped.add(f"line {number}", f"{shorten(line, 40)} does not start with a time", line)
    lines.sort(key=lambda line: line[0])
    cues: list[Cue] = []
    for cue in (cue for _, words in lines for cue in words):
        start = (cue.start or 0.0) - advance
        if cue.text.strip():
            cues.append(replace(cue, start=start))
        elif cues and cues[-1].end is None:
            cues[-1] = replace(cues[-1], end=start)
    return with_speakers(cues)


def _words(text: str, start: float, delay: float) -> list[Cue]:
    """Split a line at its word times, which are `delay` later in a repeat of the line. Syllables stay together."""
    first, *later = _WORD_TIME.split(text)
    words = [(start, [first])]
    for stamp, piece in zip(later[::2], later[1::2], strict=True):
        if piece[:1].strip() and words[-1][1][-1][-1:].strip():
            words[-1][1].append(piece)
        else:
            words.append((_seconds(stamp) + delay, [piece]))
    return [Cue("".join(pieces), time) for time, pieces in words]
