"""The state file, in which `track` keeps its threads from one run to the next."""

import json
import math
from collections.abc import Sequence
from typing import Any, NamedTuple, get_type_hints

from segue.errors import InputError, warn
from segue.readers.decoding import decode
from segue.results.json_reading import parse_json
from segue.support.files import MAX_BYTES, AnyPath, as_path, encode, read_bytes, shorten
from segue.support.outputs import check_output, is_stream, open_output
from segue.text.languages import ENGLISH, check_language

_FORMAT, _VERSION = "segue-threads", 1
MAX_SEGMENTS = 50_000  # since each new segment is compared with all of them
_MAX_STORED_BYTES = MAX_BYTES - 2**20  # so that the file can be read again


class StoredSegment(NamedTuple):
    """A segment that an earlier run put in a thread.

    Attributes:
        thread: The number of its thread.
        score: The score with which it joined that thread.
        source: The name of the file that it came from, if any.
        index: Its position among that file's segments.
        start: The offset at which it starts in that file's text.
        end: The offset at which it ends.
        start_time: Its start in seconds, if the file had times.
        end_time: Its end in seconds, if the file had times.
        title: Its title.
        text: Its text.
        key: A hash of the text and of where it came from, by which the segment is known if it is given again.
    """

    thread: int
    score: float
    source: str | None
    index: int  # type: ignore[assignment]  # it hides tuple.index, and has the name that `Match` gives it
    start: int
    end: int
    start_time: float | None
    end_time: float | None
    title: str
    text: str
    key: str


class StateFile:
    """Reads a state file when it is made, and writes it on `save`. A file that does not exist yet is empty."""

    def __init__(self, path: AnyPath) -> None:
        if is_stream(path):
            raise InputError(f"{path}: is not a file, so threads cannot be kept in it; give a file name")
        check_output(path)
        self._path = as_path(path)
        self._content = self._read()
        self.segments: list[StoredSegment] = []
        self.lang = ENGLISH
        if self._content.strip():
            self.segments, self.lang = _parsed(decode(self._content, str(path)), str(path))

    def _read(self) -> bytes:
        return read_bytes(self._path) if self._path.exists() else b""

    def save(self, segments: Sequence[StoredSegment], lang: str) -> None:
        """Replace the file's segments. If there are too many, the oldest are forgotten, with a warning."""
        lines, size = [], 0
        for segment in reversed(segments[-MAX_SEGMENTS:]):
            line = encode(json.dumps(segment._asdict(), ensure_ascii=False))
            size += len(line) + 2
            if size > _MAX_STORED_BYTES:
                break
            lines.append(line)
        if forgotten := len(segments) - len(lines):
            warn(f"{self._path}: is full, so its {forgotten:,} oldest segments were forgotten")
        head = f'{{"format": "{_FORMAT}", "version": {_VERSION}, "lang": {json.dumps(lang)}, "segments": [\n'
        content = head.encode() + b",\n".join(reversed(lines)) + b"\n]}\n"
        with open_output(self._path) as file:
            file.write(content)
            if self._read() != self._content:
                raise InputError(f"{self._path}: was changed by another run meanwhile, and is left so; run this again")
        self.segments, self.lang, self._content = list(segments[forgotten:]), lang, content


def _parsed(text: str, name: str) -> tuple[list[StoredSegment], str]:
    data = parse_json(text, name) if text.lstrip().startswith("{") else None
    if not isinstance(data, dict) or data.get("format") != _FORMAT:
        raise InputError(f"{name}: is not a state file of segue track; name one, or a file that does not exist yet")
    if data.get("version") != _VERSION:
        raise InputError(f"{name}: has format version {shorten(data.get('version'))}, not {_VERSION}; upgrade Segue")
    records, types = data.get("segments"), get_type_hints(StoredSegment)
    if not isinstance(records, list) or not all(_is_valid(record, types) for record in records):
        raise InputError(f"{name}: is damaged, as a segment lacks a valid field; restore it, or start a new one")
    segments = [StoredSegment(**{field: record[field] for field in types}) for record in records]
    return segments, check_language(data.get("lang")) or ENGLISH


def _is_valid(record: Any, types: dict[str, Any]) -> bool:
    """Tell whether a record has every field of a stored segment, with every number finite and not negative."""
    if not isinstance(record, dict) or not types.keys() <= record.keys():
        return False
    for field, kind in types.items():
        value = record[field]
        is_number = isinstance(value, int | float)
        if is_number and not (0 <= value < 2**53 and math.isfinite(value)):
            return False
        if not isinstance(value, kind) and not (is_number and isinstance(0.0, kind)):  # JSON may write 1.0 as 1
            return False
    return True
