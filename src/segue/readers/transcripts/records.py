"""The general reader of timed records: JSON objects or a table's rows, under the field names in common use."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from statistics import median
from typing import Any

from segue.readers.transcripts.cues import WORDS_A_SECOND, Cue, SkippedCues
from segue.readers.transcripts.fields import CHANNEL, CHILDREN, DURATION, END, SPEAKER, START, TEXT, field_name
from segue.readers.transcripts.markup import caption_text
from segue.readers.transcripts.speakers import with_speakers
from segue.readers.transcripts.timeline import end_of
from segue.readers.transcripts.times import stated_seconds
from segue.readers.transcripts.words import by_utterance, timed_text, whole_words
from segue.support.files import shorten
from segue.text.characters import count_words

FAULTS = (KeyError, TypeError, ValueError, AttributeError, IndexError, OverflowError)
_NOT_SPEECH = ("audio_event", "unknown")  # types of record, from ElevenLabs and Rev AI
_SMALL_UNITS = (1e-3, 1e-6, 1e-7, 1e-9)  # in seconds; the third is Azure's tick
_DATE = re.compile(r"\d{4}-\d\d-\d\d[T ]\d")
_EARLIEST_DATE = 1e9  # a time in seconds that is later than this counts from 1970, and not from the recording's start
_DEEPEST = 3  # lists within lists of records: channels, then segments, then words

_cached_field_name = lru_cache(maxsize=1024)(field_name)


class Record:
    """One JSON object or row, whose fields are looked up by meaning. Its best alternative counts as part of it."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self._fields: dict[str, tuple[Any, float | None]] = {}  # each value, and the unit that its name states
        self._add(data)
        for name in ("alternatives", "nbest", "instances"):
            alternatives = self.get([name])
            if isinstance(alternatives, list) and alternatives and isinstance(alternatives[0], dict):
                self._add(alternatives[0])
        if isinstance(offsets := self.get(["offsets"]), dict):  # whisper.cpp
            self._add({"start_ms": offsets.get("from"), "end_ms": offsets.get("to")})
        for name in ("timestamp", "timestamps", "time"):
            pair = self.get([name])
            if isinstance(pair, str) and len(halves := re.split(r"-+>|(?<=[\d ])[-–]", pair)) == 2:
                pair = halves
            if isinstance(pair, dict) and "from" in pair:
                pair = [pair["from"], pair.get("to")]
            if isinstance(pair, list) and len(pair) == 2 and not isinstance(pair[0], list):
                del self._fields[name]
                self._add({"start": pair[0], "end": pair[1]})

    def _add(self, data: Mapping[str, Any]) -> None:
        for key, value in data.items():
            if value is not None:
                name, unit = _cached_field_name(key)
                self._fields.setdefault(name, (value, unit))

    def get(self, names: Iterable[str]) -> Any:
        """Give the value of the first of these fields that the record has, or None."""
        return next((self._fields[name][0] for name in names if name in self._fields), None)

    def time(self, names: Iterable[str]) -> tuple[float, bool] | None:
        """Give a time, and whether it is known to be in seconds. A value that is no time raises ValueError."""
        value, unit = next((self._fields[name] for name in names if name in self._fields), ("", None))
        if isinstance(value, dict):  # Google's {"seconds": "12", "nanos": 900000000}
            return float(value.get("seconds", 0)) + value.get("nanos", 0) / 1e9, True
        if isinstance(value, str):
            if not (value := value.strip()):
                return None
            if (seconds := stated_seconds(value)) is not None:
                return seconds, True
            if _DATE.match(value):
                return self._date(value), True
            value = re.sub(r",(?=\d{3}[,.])|(?<=,\d{3}),", "", value).replace(",", ".")
        return float(value) / round(1 / (unit or 1)), unit is not None

    def _date(self, value: str) -> float:
        """Convert a date and time to seconds. Posts and logs have dates too, but only speech has a start and an end."""
        if self.get(START) is None or self.get(END) is None:
            raise ValueError(value)
        date = datetime.fromisoformat(value)
        return date.replace(tzinfo=date.tzinfo or UTC).timestamp()

    @property
    def text(self) -> str | None:
        """The record's words."""
        for name in TEXT:
            if name in self._fields:
                value = self._fields[name][0]
                if isinstance(value, str):
                    return value
                if name == "lines" and isinstance(value, list) and all(isinstance(line, str) for line in value):
                    return "\n".join(value)
        return None

    @property
    def speaker(self) -> str | None:
        """The speaker's name. A bare number becomes `Speaker 0`."""
        value = self.get(SPEAKER)
        if isinstance(value, dict):
            value = value.get("name", value.get("id"))
        if isinstance(value, int) or (isinstance(value, str) and value.isdigit()):
            return f"Speaker {value}"
        return value if isinstance(value, str) and value.strip() else None

    @property
    def children(self) -> list[Any]:
        """The records inside this one, such as a segment's words."""
        for name in CHILDREN:
            items = self.get([name])
            if isinstance(items, list) and items:
                if isinstance(items[0], dict):
                    return items
                if name == "timestamps" and isinstance(items[0], list):  # IBM's ["word", start, end]
                    return [dict(zip(("word", "start", "end"), item, strict=False)) for item in items]
        return []


def is_speech(item: Any, depth: int = 0) -> bool:
    """Say whether a JSON value or a row is a record with words and a time, or holds such records."""
    if not isinstance(item, dict) or depth > _DEEPEST:
        return False
    try:
        record = Record(item)
        if record.text is not None and (record.time(START) or record.time(END)):
            return True
        return any(is_speech(child, depth + 1) for child in record.children[:3])
    except FAULTS:
        return False


class RecordReader:
    """Turns records into cues. Their times stay as they were written until `unit_of` has been applied."""

    def __init__(self, skipped: SkippedCues) -> None:
        self._skipped = skipped
        self._latest = Cue("", 0.0, 0.0)  # the last record that had a time
        self._has_bare_numbers = False
        self.is_timed = False

    def read(self, item: Any, place: str) -> tuple[Any, list[Cue]]:
        """Give a record's channel and its cues. A damaged record is reported, and gives no cues."""
        try:
            record = Record(item)
            return record.get(CHANNEL), self._cues(record, None, 0)
        except FAULTS:
            self._skipped.add(place, f"{shorten(item, 50)} lacks its text or a valid time", str(item))
            return None, []

    def _time(self, record: Record, names: Iterable[str]) -> float | None:
        if (found := record.time(names)) is None:
            return None
        self.is_timed = True
        self._has_bare_numbers = self._has_bare_numbers or not found[1]
        return found[0]

    def _cues(self, record: Record, speaker: str | None, depth: int) -> list[Cue]:
        if record.get(["type"]) in _NOT_SPEECH:
            return []
        speaker, text = record.speaker or speaker, record.text
        start, end = self._time(record, START), self._time(record, END)
        has_start = start is not None
        if start is None:  # a record with only an end follows the one before; punctuation has no time at all
            start = self._latest.start if end is None else min(end, end_of(self._latest))
        if end == 0 and start:  # some services write 0 for an end that they do not know
            end = None
        if end is None and (duration := self._time(record, DURATION)) is not None:
            end = (start or 0.0) + duration
        if has_start:
            self._latest = Cue("", start, end)
        children = record.children if depth < _DEEPEST else []
        words = [cue for child in children for cue in self._cues(Record(child), speaker, depth + 1)]
        if end is not None:
            self._latest = Cue("", start, end)
        if text is None and not children:
            raise KeyError("text")
        if record.get(["type"]) in ("punctuation", "punct") and end is None:
            start = end = end_of(self._latest)
        whole = Cue(caption_text(text or ""), start, end, speaker, continues=not has_start and end in (None, start))
        return _with_word_times(whole, words, has_start) if words else [whole]

    def unit_of(self, cues: Sequence[Cue]) -> float:
        """Work out, from the speech rate, how many seconds a bare number's unit is."""
        if not self._has_bare_numbers:
            return 1.0
        rates = []
        for cue, following in zip(cues, [*cues[1:], None], strict=False):
            end = cue.end if cue.end is not None or following is None else following.start
            if end is not None and (length := end - (cue.start or 0.0)) > 0 and (words := count_words(cue.text)):
                rates.append(words / length)
        # Seconds are the usual unit, so another is taken only if it gives a rate that a person could reach.
        are_whole = all(float(time or 0).is_integer() for cue in cues for time in (cue.start, cue.end))
        fastest = 25 if are_whole else 10
        if not rates or not 0 < (rate := median(rates)) * 1000 <= fastest:
            return 1.0
        return min(_SMALL_UNITS, key=lambda unit: abs(math.log(rate / unit / WORDS_A_SECOND)))


def _with_word_times(whole: Cue, words: list[Cue], has_start: bool) -> list[Cue]:
    """Combine a record with the words inside it. Its own text is the authority, and they carry finer times."""
    if not has_start or not whole.text.strip():
        return with_punctuation(whole_words(words), whole.text)
    timed = timed_text(whole.text, words)
    if timed is None:
        return [whole]
    if whole.end is not None:
        timed[-1] = replace(timed[-1], end=max(timed[-1].end or 0.0, whole.end))
    return [
        replace(word, speaker=whole.speaker or word.speaker, continues=index > 0) for index, word in enumerate(timed)
    ]


def with_punctuation(words: list[Cue], text: str) -> list[Cue]:
    """Prefer a full text to its timed words if only the text is punctuated."""
    stops = re.compile(r"[.?!。？！](?!\d)")
    if 2 * sum(bool(stops.search(word.text)) for word in words) >= len(stops.findall(text)):
        return words
    return timed_text(text, words) or words


def in_seconds(cue: Cue, unit: float, origin: float = 0.0) -> Cue:
    """Convert a cue's times from a unit of so many seconds, and count them from `origin`."""
    if unit == 1 and not origin:
        return cue
    divisor = round(1 / unit)
    end = None if cue.end is None else cue.end / divisor - origin
    return replace(cue, start=(cue.start or 0.0) / divisor - origin, end=end)


def read_records(items: Iterable[tuple[str, Any]], skipped: SkippedCues) -> list[Cue]:
    """Read records, each given with its place for messages, into cues whose times are in seconds."""
    reader = RecordReader(skipped)
    channels: dict[str, list[Cue]] = {}
    channel = ""
    for place, item in items:
        found, cues = reader.read(item, place)
        channel = channel if found is None else str(found)
        if cues:
            channels.setdefault(channel, []).extend(cues)
    tracks = {name: whole_words(cues) for name, cues in channels.items()}
    cues = [cue for track in tracks.values() for cue in track]
    if not reader.is_timed:
        return [replace(cue, start=None, end=None) for cue in cues]
    unit = reader.unit_of(cues)
    earliest = min((cue.start or 0.0 for cue in cues), default=0.0) * unit
    origin = earliest if earliest > _EARLIEST_DATE else 0.0
    tracks = {name: [in_seconds(cue, unit, origin) for cue in track] for name, track in tracks.items()}
    if len(tracks) > 1:
        return by_utterance(tracks)
    cues = [cue for track in tracks.values() for cue in track]
    are_captions = 2 * sum(" " in cue.text.strip() for cue in cues) > len(cues)
    return list(with_speakers(cues)) if are_captions and not any(cue.speaker for cue in cues) else cues
