"""Takes one line of a typed transcript apart into its time stamp, its speaker and its words."""

import re
from typing import NamedTuple

from segue.readers.transcripts.markup import without_markdown
from segue.readers.transcripts.speakers import NAME, is_name_like, is_name_line
from segue.readers.transcripts.times import parse_time

_CLOCK = r"(?:\d{1,2}:\d\d:\d\d[:;]\d{2,3}(?!\d)|(?:\d{1,2}:)?\d{1,3}:[0-5]\d(?:[.,]\d{1,3})?)"
_SECONDS = r"\d{1,6}(?:\.\d{1,18})?"
_MERIDIEM = r"(?: ?(?P<meridiem>[aApP])\.?[mM]\b\.?)?"
_RANGE = rf"(?P<start>{_CLOCK}){_MERIDIEM}(?:\s*(?P<joint>-{{1,2}}>|[-–—→,])\s*(?P<end>{_CLOCK})(?: ?[AP]M)?)?"
_LEADING = re.compile(rf"(?:[-*>] )?(?P<open>[\[(<@#]{{1,2}})?{_RANGE}(?:[\])>]{{1,2}}|(?:-\d)?#)?")
_LEADING_SECONDS = re.compile(  # as faster-whisper's example prints them
    rf"(?:\[ *|(?={_SECONDS}s ?-+>))(?P<start>{_SECONDS})s? *(?:-+>|→|(?<=s) ?-) *(?P<end>{_SECONDS})s? *\]?"
)
_AFTER_NAME = re.compile(
    rf"(?:[-*] )?(?:\[(?P<bracketed>{NAME})\]|(?P<name>{NAME}))(?P<gap>:?\s*+(?:[-–—|·•@]\s*+)?)"
    rf"(?P<open>[\[(]{{1,2}})?(?<![\w:]){_RANGE}(?(open)[\])]{{1,2}})(?P<close>:?\s*)"
)
_SEPARATOR = re.compile(r"\s*(?:[-–—|:,](?:\s+|$))?")
_NAME_COLUMN = re.compile(rf"({NAME})\t+(?=\S)|From ({NAME})(?:\s+[Tt]o\s+{NAME})? ?:\s*")
INLINE_STAMP = re.compile(rf"\[({_CLOCK})\]|\((\d\d?:\d\d:\d\d)\)|#(\d\d:\d\d:\d\d)-\d#")
_HEADING = re.compile(r"(#{1,6})\s+(.*)")
_ENDED = re.compile(rf"(?:Transcription|Meeting) ended after ({_CLOCK})\W*$")
# What an exporter or a recogniser prints around the speech, and a linked table of contents.
NOT_SPEECH = re.compile(
    r"[-=*_]{3,}$|[-*] \[\[?\d+:\d\d[^()]*\]\(#|Transcribed by (?:https?://)?\S+$|_?This editable transcript was comp"
    r"|.{1,100} (?:started|stopped) transcription$|(?:whisper|ggml|output|system)_\w+ ?:|main: (?:proc|WARN)"
    r"|Detect(?:ed|ing) language|Processing (?:audio|segment) |\d{1,3}%\||Transcription speed: "
)


class Line(NamedTuple):
    """A line that is not empty. Only a line with a time stamp has its speaker split off."""

    number: int
    words: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    heading_level: int = 0
    is_footer: bool = False  # whether it says when the recording ended
    is_machine_made: bool = False  # whether its stamp has a form that only a program writes
    is_time_of_day: bool = False  # whether its stamp is known to come from the clock on the wall


def parse_line(number: int, raw: str) -> Line | None:
    """Parse a line, or give None if it is empty or is an exporter's own remark."""
    raw = raw.strip().lstrip("\ufeff")
    if not raw or NOT_SPEECH.match(raw):
        return None
    level = 0
    if heading := _HEADING.match(raw):
        level, raw = len(heading[1]), heading[2].rstrip("# ")
    text = without_markdown(raw)
    if not text or NOT_SPEECH.match(text):
        return None
    if ended := _ENDED.match(text):
        return Line(number, "", end=parse_time(ended[1]), is_footer=True)
    line = _with_leading_stamp(number, text) or _with_stamp_after_name(number, text) or Line(number, text)
    return line._replace(heading_level=level) if level and line.words else line


def _stamped(number: int, match: re.Match[str], words: str, speaker: str | None) -> Line:
    start, end = parse_time(match["start"]), parse_time(match["end"]) if match["end"] else None
    if match["meridiem"]:
        if match["start"].count(":") == 1:  # hours and minutes
            start *= 60
        start, end = start % 43200 + (43200 if match["meridiem"] in "pP" else 0), None
    is_machine_made = (match["joint"] or "").endswith(">") or re.search(r"[.,]", match["start"]) is not None
    return Line(
        number, words, start, end, speaker, is_machine_made=is_machine_made, is_time_of_day=bool(match["meridiem"])
    )


def _with_leading_stamp(number: int, text: str) -> Line | None:
    if match := _LEADING_SECONDS.match(text):
        words = text[_end_of_separator(text, match.end()) :]
        if "s" in match[0] or "." in match[0]:
            return Line(number, words, float(match["start"]), float(match["end"]), is_machine_made=True)
    if not (match := _LEADING.match(text)):
        return None
    rest = text[match.end() :]
    words = without_spoken_time(rest.lstrip(), parse_time(match["start"]))
    if words == rest and rest[:1].isalnum() and match[0][-1].isdigit():
        return None
    has_dash = re.match(r"\s*[-–—|]\s", rest) is not None
    words = words[_end_of_separator(words, 0) :]
    if (column := _NAME_COLUMN.match(words)) and is_name_like(name := column[1] or column[2]):
        return _stamped(number, match, words[column.end() :], name.strip())
    if match["open"] == "@" and has_dash and is_name_line(words):  # Fathom's "@0:05 - Name"
        return _stamped(number, match, "", words)
    return _stamped(number, match, words, None)


def _end_of_separator(text: str, position: int) -> int:
    separator = _SEPARATOR.match(text, position)
    return separator.end() if separator else position


def _with_stamp_after_name(number: int, text: str) -> Line | None:
    if not re.search(r"\d:\d\d", text[:90]) or not (match := _AFTER_NAME.match(text)):
        return None
    name, words = (match["bracketed"] or match["name"]).strip(), text[match.end() :]
    gap, close = match["gap"], match["close"]
    # "Monday 10:30 suits me" is a sentence. A stamp is bracketed, ends the line, or stands in a column of its own.
    in_column = any("\t" in space or "  " in space for space in (gap, close))
    follows_label = (gap.startswith(":") or match["bracketed"]) and match["start"].count(":") > 1
    if words and not (match["open"] or in_column or follows_label or close.startswith(": ")):
        return None
    # In "She did [00:01:00] and left" the stamp stands inside the speech.
    if words and match["open"] and ":" not in gap + close and not in_column and len(name.split()) < 2:
        return None
    ends_in_colon = ":" in close and bool(match["open"])
    is_clearly_label = bool(match["bracketed"]) or (not words and (in_column or ends_in_colon))
    if not (is_name_like(name) or re.fullmatch(r"(?i:speaker|spk)[ _]?\w+", name) or is_clearly_label):
        return None
    line = _stamped(number, match, words[_end_of_separator(words, 0) :], name)
    is_zoom_caption = bool(match["bracketed"]) and not words and not match["open"] and match["start"].count(":") == 2
    return line._replace(is_time_of_day=True) if is_zoom_caption else line


def without_spoken_time(text: str, time: float) -> str:
    """Remove the words in which YouTube's panel repeats each time for screen readers: "10 minutes, 2 seconds"."""
    if not text[:1].isdigit():
        return text
    minutes, seconds = divmod(int(time), 60)
    parts = []
    for amount, unit in ((minutes // 60, "hour"), (minutes % 60, "minute"), (seconds, "second")):
        if amount:
            parts.append(f"{amount} {unit}" if amount == 1 else f"{amount} {unit}s")
    return text.removeprefix(", ".join(parts) or "0 seconds")
