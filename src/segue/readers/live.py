"""Reads text and timed captions as they arrive, through the readers that read them from files."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from segue.errors import InputError
from segue.readers.decoding import check_encoding, refuse_binary
from segue.readers.formats import recognise
from segue.readers.inputs import Input
from segue.readers.transcripts.assembly import cleaned
from segue.readers.transcripts.cues import Cue, SkippedCues
from segue.readers.transcripts.exporters import NOT_SPEECH
from segue.readers.transcripts.live_records import LiveCue, needs_whole_file, read_live_records
from segue.readers.transcripts.speakers import with_live_speakers
from segue.readers.transcripts.stamps import TypedLine, parse_line
from segue.readers.transcripts.subtitles import read_live_subtitles
from segue.readers.transcripts.timeline import delayed, end_of, returns_to_zero, warn_of_restart
from segue.readers.transcripts.turns import TIME_OF_DAY, cues_of

_BLOCK = 65536  # bytes read at once
_SHORT_HEAD, _LONG_HEAD = 200, 1000  # characters that decide the format: of plain prose, and of anything else
_LONGEST_PREAMBLE = 20_000  # characters of blank lines and start-up messages that are waited through
_LONGEST_LINE = 1_000_000
_NOT_PLAIN_PROSE = re.compile(r"\d:\d\d|->|WEBVTT|\t|\A\W*[<\[{]|\A.{0,80}(?i:start|time)")
_STREAMED = ("subtitles", "turns", "json")


def live_text(file: Any, name: str, encoding: str | None) -> Iterator[str]:
    """Decode a binary file or pipe piece by piece. It is UTF-8, unless `encoding` is given."""
    codec = check_encoding(encoding or "utf-8")
    decoder = codecs.getincrementaldecoder(codec)()
    data = file.read1(_BLOCK)
    refuse_binary(data, name)
    try:
        text = decoder.decode(data).removeprefix("\ufeff")
        while data:
            if "\0" in text:  # UTF-16 without its mark, or binary data
                raise UnicodeError
            yield text
            data = file.read1(_BLOCK)
            text = decoder.decode(data, final=not data)
    except UnicodeError:
        raise InputError(f"{name}: is not valid {codec}; give the stream's --encoding, or send UTF-8") from None


def read_live(pieces: Iterable[str], name: str, format: str = "auto") -> Iterator[str | LiveCue]:
    """Give prose back piece by piece, or give the cleaned cues of timed captions as each is complete; never both.

    The format is decided by the stream's first characters, however they are broken into pieces. Subtitles, lines
    with time stamps and JSON lines are streamed. A format that has to be read whole is refused.
    """
    remaining = _checked(pieces)
    head, held = _read_head(remaining)
    if format in ("auto", "transcript"):
        format = _format_of(head, name, is_transcript=format == "transcript")
    if format in ("text", "markdown"):
        yield from chain(held, remaining)
        return
    if format not in _STREAMED:
        raise needs_whole_file(name, format)
    skipped = SkippedCues(name, is_live=True)
    lines = _lines(chain(held, remaining), name)
    cues: Iterator[LiveCue]
    if format == "json":
        cues = read_live_records(lines, skipped)
    else:
        reader = read_live_subtitles if format == "subtitles" else _stamped_lines
        cues = map(LiveCue, cleaned(reader(lines, skipped), skipped))
    has_speech = False
    for cue in _on_one_clock(cues, name):
        has_speech = True
        yield cue
    if not has_speech:
        reason = f" ({skipped.first[0]})" if skipped.first else ""
        raise InputError(f"{name}: holds no timed speech{reason}; to stream it as it is, give --input-format text")
    skipped.report()


def _checked(pieces: Iterable[str]) -> Iterator[str]:
    for piece in pieces:
        if not isinstance(piece, str):
            raise InputError(f"a piece of the stream is {type(piece).__name__}: every piece must be a str")
        yield piece


def _read_head(pieces: Iterator[str]) -> tuple[str, list[str]]:
    """Give the text that decides the format, without a recogniser's start-up messages, and the pieces taken."""
    held: list[str] = []
    head, taken = "", 0
    for piece in pieces:
        held.append(piece)
        taken += len(piece)
        head = (head + piece).lstrip("\ufeff \r\n")
        while (line := re.match(r"(.*)\n\s*", head)) and NOT_SPEECH.match(line[1]) and line[1][0].isalnum():
            head = head[line.end() :]
        size = _LONG_HEAD if _NOT_PLAIN_PROSE.search(head[:_SHORT_HEAD]) else _SHORT_HEAD
        if len(head) >= size or taken > _LONGEST_PREAMBLE:
            return head[:size], held
    return head, held


def _format_of(head: str, name: str, is_transcript: bool) -> str:
    if len(head) <= _SHORT_HEAD and not _NOT_PLAIN_PROSE.search(head) and not is_transcript:
        return "text"
    format = recognise(Input(name, text=head), is_transcript).name
    if format == "turns" and not re.search(r"\d:\d\d|->", head):
        return "text"  # a dialogue without times is streamed as it stands
    return format


def _lines(pieces: Iterable[str], name: str) -> Iterator[str]:
    """Give each line as soon as its end arrives. A line may end in LF, CR, or any number of CRs and one LF."""
    parts: list[str] = []
    size = returns = 0  # `returns` counts the CRs since the last other character
    for piece in pieces:
        for token in re.findall(r"[^\r\n]+|[\r\n]", piece):
            if token not in ("\r", "\n"):
                yield from [""] * max(0, returns - 1)
                parts.append(token)
                size, returns = size + len(token), 0
                if size > _LONGEST_LINE:
                    raise InputError(f"{name}: has a line of over {_LONGEST_LINE:,} characters; leave out --stream")
                continue
            if not returns:
                yield "".join(parts).lstrip("\ufeff")
                parts, size = [], 0
            returns = returns + 1 if token == "\r" else 0
    if parts:
        yield "".join(parts)


def _stamped_lines(lines: Iterable[str], skipped: SkippedCues) -> Iterator[Cue]:
    """Give a cue for each line. One without a stamp of its own takes the time of the line before."""

    def cues() -> Iterator[Cue]:
        latest: TypedLine | None = None
        origin, speaker = 0.0, None
        for number, raw in enumerate(lines, 1):
            line = parse_line(number, raw)
            if line is None or line.heading_level or (latest is None and line.start is None):
                continue
            if line.start is not None:
                if latest is None and (line.is_time_of_day or line.start >= TIME_OF_DAY):
                    origin = line.start
                elif origin and latest and line.start < (latest.start or 0.0) - 3600:
                    origin -= 12 * 3600 if (latest.start or 0.0) < 13 * 3600 else 24 * 3600  # noon or midnight
                latest, speaker = line, line.speaker
            assert latest is not None
            for cue in cues_of([line], (), skipped):
                start = latest.start if cue.start is None else cue.start
                yield delayed(replace(cue, start=start, end=latest.end, speaker=speaker), -origin)

    return with_live_speakers(cues())


def _on_one_clock(cues: Iterable[LiveCue], name: str) -> Iterator[LiveCue]:
    """Carry a channel's times on where they restart, as they do when a recogniser is started again."""
    latest: dict[str | None, tuple[Cue, float]] = {}  # each channel's last cue, and what is added to its times
    for live in cues:
        previous, offset = latest.get(live.channel, (None, 0.0))
        if previous and returns_to_zero(previous, live.cue):
            if not offset:
                warn_of_restart(name, end_of(previous))
            offset += end_of(previous)
        latest[live.channel] = live.cue, offset
        yield live._replace(cue=delayed(live.cue, offset)) if offset else live
