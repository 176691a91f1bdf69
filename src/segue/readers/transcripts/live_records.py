"""Reads timed records from JSON lines as they arrive. Each may name its channel, and give the time by the clock."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import chain, islice
from typing import Any, NamedTuple

from segue.errors import InputError
from segue.readers.transcripts.assembly import cleaned
from segue.readers.transcripts.cues import Cue, SkippedCues
from segue.readers.transcripts.fields import END, START, field_name
from segue.readers.transcripts.records import RecordReader, in_seconds, is_speech
from segue.readers.transcripts.speakers import with_live_speakers

_FIRST_RECORDS = 5  # which show the unit of their times
_CLOCK = ("clocktime", "clock", "datetime", "date", *START)
_DATE = re.compile(r"\d{4}-\d\d-\d\d[T ]\d")
_UNIX_SECONDS = 1e9, 4e9  # from 2001 to 2096


class LiveCue(NamedTuple):
    """A cue of a stream, with the name of its channel and the date and time at which it starts, if those are known."""

    cue: Cue
    channel: str | None = None
    clock: datetime | None = None


def needs_whole_file(name: str, format: str) -> InputError:
    return InputError(
        f"{name}: is in the format {format!r}, which has to be read whole; leave out --stream, or send text, SRT, "
        "WebVTT, lines with time stamps or JSON lines"
    )


class _Channel:
    """Reads the records of one channel. Its times count from the first of them, if they are given by the clock."""

    def __init__(self, name: str | None, skipped: SkippedCues) -> None:
        self.name, self.reader = name, RecordReader(skipped)
        self._skipped = skipped
        self._origin: float | None = None
        self._has_unix_times: bool | None = None
        self._wordless: list[Cue] = []  # which pass a speaker or a mark on to the next cue

    def with_relative_times(self, item: dict[str, Any]) -> tuple[dict[str, Any], datetime | None]:
        """Replace the dates in a record by seconds, and give the date at which it starts."""
        names = {key: field_name(key)[0] for key in item}
        dates = {name: date for key, name in names.items() if (date := self._date(name, item[key]))}
        start = next((dates[name] for name in _CLOCK if name in dates), None)
        if self._has_unix_times is None:
            self._has_unix_times = start is not None
        if start is None:
            return item, None
        if self._origin is None:
            self._origin = _seconds(start)
        relative = {key: value for key, value in item.items() if names[key] not in dates}
        if not any(names[key] in START for key in relative):
            times = {"start": start, "end": next((dates[name] for name in END if name in dates), None)}
            relative |= {key: f"{max(0, _seconds(date) - self._origin):.3f}s" for key, date in times.items() if date}
        return relative, start

    def _date(self, name: str, value: Any) -> datetime | None:
        """Read a field as ISO 8601, or as seconds or milliseconds since 1970 if the first record had a date."""
        if name not in _CLOCK and name not in END:
            return None
        if isinstance(value, str) and _DATE.match(value):
            with suppress(ValueError):
                date = datetime.fromisoformat(value)
                return date if 1 < date.year < 9999 else None
        # An offset of a few minutes, in Azure's ticks, is as large a number.
        elif isinstance(value, int | float) and self._has_unix_times is not False and "offset" not in name:
            for unit in (1, 1000):
                if _UNIX_SECONDS[0] * unit <= value < _UNIX_SECONDS[1] * unit:
                    return datetime.fromtimestamp(value / unit, UTC)
        return None

    def clean(self, cue: Cue) -> Cue | None:
        """Do what `cleaned` does, for the next cue."""
        spoken = next(cleaned([*self._wordless, cue], self._skipped), None)
        if spoken is not None:
            self._wordless = [Cue("", speaker=spoken.speaker)] if spoken.speaker else []
        else:
            marks = Cue("", speaker=cue.speaker, turn=cue.turn, story=cue.story)
            self._wordless = [*(one for one in self._wordless if one != marks), marks]
        return spoken


class _Record(NamedTuple):
    channel: _Channel
    clock: datetime | None
    cues: list[Cue]


def read_live_records(lines: Iterable[str], skipped: SkippedCues) -> Iterator[LiveCue]:
    """Give the cleaned cues of one timed record on each line. A recogniser's partial results are passed over."""
    records = _records(lines, skipped)
    first = list(islice(records, _FIRST_RECORDS))
    if not first:
        return
    channel, clock, _ = first[0]
    unit = channel.reader.unit_of([cue for record in first if record.channel is channel for cue in record.cues])

    def cues() -> Iterator[Cue]:
        nonlocal channel, clock  # `with_live_speakers` does not read ahead, so these stay those of its next cue
        for record in chain(first, records):
            channel, clock = record.channel, record.clock
            yield from (in_seconds(cue, unit) for cue in record.cues)

    for cue in with_live_speakers(cues()):
        if spoken := channel.clean(cue):
            yield LiveCue(spoken, channel.name, clock)
            clock = None


def _records(lines: Iterable[str], skipped: SkippedCues) -> Iterator[_Record]:
    channels: dict[str | None, _Channel] = {}
    channel = None
    for number, line in enumerate(filter(str.strip, lines), 1):
        try:
            item = json.loads(line)
        except (ValueError, RecursionError):
            item = line
        is_first, clock = channel is None, None
        if isinstance(item, dict):
            if "partial" in item or False in (item.get("is_final"), item.get("final")):
                continue
            name = _channel_name(item) or (None if channel is None else channel.name)
            channel = channels[name] = channels.get(name) or _Channel(name, skipped)
            item, clock = channel.with_relative_times(item)
        if channel is None:
            raise needs_whole_file(skipped.name, "json")
        if is_first and not is_speech(item):
            raise InputError(
                f"{skipped.name}: its first line is JSON, but not a record with `start` and `text`; send one "
                "such record on each line, or leave out --stream"
            )
        yield _Record(channel, clock, channel.reader.read(item, f"record {number}")[1])


def _channel_name(item: dict[str, Any]) -> str | None:
    """Give a record's channel. Recognisers number the tracks of one conversation, which belong together."""
    name = item.get("channel", item.get("Channel"))
    return name.strip() if isinstance(name, str) and not name.strip().isdigit() else None


def _seconds(date: datetime) -> float:
    return date.replace(tzinfo=date.tzinfo or UTC).timestamp()
