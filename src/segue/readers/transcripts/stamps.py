"""Takes one line of a typed transcript apart into its time stamp, its speaker and its words."""

import re
from typing import NamedTuple

from segue.readers.transcripts.exporters import ENDED, NOT_SPEECH
from segue.readers.transcripts.markup import without_markdown
from segue.readers.transcripts.speakers import NAME, is_name_like, is_name_line
from segue.readers.transcripts.times import as_clock, parse_time

_CLOCK = r"(?:\d{1,2}:\d\d:\d\d[:;]\d{2,3}(?!\d)|(?:\d{1,2}:)?\d{1,3}:[0-5]\d(?:[.,]\d{1,3})?)"
_SECONDS = r"\d{1,5}(?:\.\d{1,18})?"
_MERIDIEM = r"(?: ?(?P<meridiem>[aApP])\.?[mM]\b\.?)?"
_RANGE = rf"(?P<start>{_CLOCK}){_MERIDIEM}(?:\s*(?P<joint>-{{1,2}}>|[-–—→,~])\s*(?P<end>{_CLOCK})(?: ?[AP]M)?)?"
_BULLET = r"(?:[-*>] |\d{1,4}\. (?=[\[(]))?"
_LEADING = re.compile(rf"{_BULLET}(?P<open>[\[(<@#【]{{1,2}})?{_RANGE}(?:[\])>】]{{1,2}}|(?:-\d)?#)?")
_AFTER_NAME = re.compile(
    rf"(?P<bullet>{_BULLET})(?:\[(?P<bracketed>{NAME})\]|(?P<name>{NAME}))(?P<gap>:?\s*+(?:[-–—|·•@]\s*+)?)"
    rf"(?P<open>[\[(（]{{1,2}})?(?<![\w:]){_RANGE}(?(open)[\])）]{{1,2}})(?P<close>[:：]?\s*)"
)
_NAME_AND_STAMP = re.compile(rf"({NAME}) ({_CLOCK})")
# Times in seconds, as faster-whisper's example prints them. Without a unit or an arrow, they must have hundredths.
_IN_SECONDS = re.compile(
    rf"(?:\[ *|^(?={_SECONDS}s ?-+>))({_SECONDS})s? *(?:-+>|→) *({_SECONDS})s? *\]?"
    rf"|[\[(] *({_SECONDS})s *(?:[-–]|-+>|to) *({_SECONDS})s *[\])]|^\[ *(\d{{1,5}}\.\d+)s\]"
    r"|[\[(] *(\d{1,5}\.\d\d+) *[-–] *(\d{1,5}\.\d\d+) *[\])]"
)
_STYLED_STAMP = re.compile(rf"(?<!\w)([`_])([\[(]?{_CLOCK}[\])]?)\1")
_PADDED_STAMP = re.compile(rf"\( \[?({_CLOCK})\]? \)")
_TABLE_ROW = re.compile(rf"\| *(?:({NAME}):? *\| *\[?({_CLOCK})\]?|({_CLOCK}) *\| *({NAME}):?) *\|([^|]+)\|")
_SEPARATOR = re.compile(r"\s*(?:[-–—|:,](?:\s+|$)|[，：])?")
_NAME_COLUMN = re.compile(rf"({NAME})\t+(?=\S)|From ({NAME})(?:\s+[Tt]o\s+{NAME})? ?:\s*")
INLINE_STAMP = re.compile(rf"\[({_CLOCK})\]|\((\d\d?:\d\d:\d\d)\)|#(\d\d:\d\d:\d\d)-\d#")
_HEADING = re.compile(r"(#{1,6})\s+(.*)")


class TypedLine(NamedTuple):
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


def parse_line(number: int, raw: str) -> TypedLine | None:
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
    if ended := ENDED.fullmatch(text):
        return TypedLine(number, "", end=parse_time(ended[1]), is_footer=True)
    plain = _with_plain_stamp(text)
    line = _with_leading_stamp(number, plain) or _with_stamp_after_name(number, plain) or TypedLine(number, text)
    return line._replace(heading_level=level) if level and line.words else line


def as_name_and_stamp(line: TypedLine) -> TypedLine | None:
    """Read a line as any few words and a time. Only the lines around it can show that it is not a sentence."""
    match = _NAME_AND_STAMP.fullmatch(line.words) if line.words[-1:].isdigit() else None
    if not match or len(match[1].split()) > 4:
        return None
    return TypedLine(line.number, "", parse_time(match[2]), speaker=match[1])


def _with_plain_stamp(text: str) -> str:
    """Rewrite the first stamp as a plain clock time, if it is in seconds, in italics or code, or in a table's row."""
    if row := _TABLE_ROW.fullmatch(text):
        return f"{row[1] or row[4]}:\t{row[2] or row[3]}\t{row[5].strip()}"
    if seconds := _IN_SECONDS.search(text, 0, 120):
        times = [float(time) for time in seconds.groups() if time]
        clocks = " --> ".join(f"{as_clock(time)}.{int(round(time % 1, 6) * 1000):03}" for time in times)
        return f"{text[: seconds.start()]}[{clocks}]{text[seconds.end() :]}"
    if styled := _STYLED_STAMP.search(text, 0, 120):
        return text.replace(styled[0], styled[2], 1)
    if padded := _PADDED_STAMP.search(text, 0, 120):
        return text.replace(padded[0], f"({padded[1]})", 1)
    return text


def _stamped(number: int, match: re.Match[str], words: str, speaker: str | None) -> TypedLine:
    start, end = parse_time(match["start"]), parse_time(match["end"]) if match["end"] else None
    if match["meridiem"]:
        if match["start"].count(":") == 1:  # hours and minutes
            start *= 60
        start, end = start % 43200 + (43200 if match["meridiem"] in "pP" else 0), None
    is_machine_made = (match["joint"] or "").endswith(">") or re.search(r"[.,]", match["start"]) is not None
    return TypedLine(
        number, words, start, end, speaker, is_machine_made=is_machine_made, is_time_of_day=bool(match["meridiem"])
    )


def _with_leading_stamp(number: int, text: str) -> TypedLine | None:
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


def _with_stamp_after_name(number: int, text: str) -> TypedLine | None:
    if not re.search(r"\d:\d\d", text[:110]) or not (match := _AFTER_NAME.match(text)):
        return None
    name, words = (match["bracketed"] or match["name"]).strip(), text[match.end() :]
    gap, close = match["gap"], match["close"]
    if match["bullet"] and not words and ":" not in close:  # a link in show notes, with the time at which it comes up
        return None
    # "Monday 10:30 suits me" is a sentence. A stamp is bracketed, ends the line, or stands in a column of its own.
    in_column = any("\t" in space or "  " in space for space in (gap, close))
    follows_label = (gap.startswith(":") or match["bracketed"]) and match["start"].count(":") > 1
    if words and not (match["open"] or in_column or follows_label or close.startswith(": ")):
        return None
    # In "She did [00:01:00] and left" the stamp stands inside the speech.
    if words and match["open"] and ":" not in gap + close and not in_column and len(name.split()) < 2:
        return None
    ends_in_colon = ":" in close and bool(match["open"])
    is_between_tabs = "\t" in gap and "\t" in close
    is_clearly_label = bool(match["bracketed"]) or is_between_tabs or (not words and (in_column or ends_in_colon))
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
