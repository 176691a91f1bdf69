"""The state file, in which `track` keeps its threads from one run to the next.

It is JSON with a line for each segment. New segments are written over its closing brackets, and a run reads only
what other runs have added, so neither takes longer as the file grows.
"""

import json
import math
import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, get_type_hints

from segue.errors import InputError, warn
from segue.results.json_reading import parse_json
from segue.support.files import (
    MAX_BYTES,
    PRIVATE,
    AnyPath,
    as_path,
    encode,
    hidden_beside,
    opened,
    read_stream,
    shorten,
    unwritable,
    write_private,
)
from segue.support.outputs import check_output, is_stream
from segue.text.languages import ENGLISH, check_language

_FORMAT, _VERSION = "segue-threads", 1
_OPENING, _SEPARATOR, _ENDING = f'{{"format": "{_FORMAT}", "version": {_VERSION}, '.encode(), b",\n", b"\n]}\n"
MAX_SEGMENTS = 50_000
_MAX_STORED_BYTES = MAX_BYTES - 2**20  # so that the file can be read again
_SLACK = 1.1  # a full file is cut back only after it has grown by this factor, since that rewrites it
_MARK_BYTES = 4096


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
        channel: The channel of the stream that it came from, if that was named.
        clock_time: The date and time at which it started, if the stream gave them.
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
    channel: str | None = None
    clock_time: str | None = None


_TYPES = get_type_hints(StoredSegment)


def check_state(path: AnyPath) -> None:
    """Refuse a state file that cannot be written."""
    if is_stream(path):
        raise InputError(f"{path}: is not a file, so threads cannot be kept in it; give a file name")
    check_output(path)


class StateFile:
    """A state file, which is read and written only inside `locked`. One that does not exist yet is empty."""

    def __init__(self, path: AnyPath) -> None:
        self._name, self._path = str(path), Path(os.path.realpath(as_path(path)))
        self.lang = ENGLISH
        self._status: tuple[int, int, int] | None = None  # the file's identity, size and time when last seen
        self._end = 0  # where its last segment ended then; 0 if nothing can be appended
        self._mark = b""  # the bytes before that place

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Wait until no other run is using the file, and keep the others waiting."""
        from filelock import FileLock

        lock = FileLock(hidden_beside(self._path, ".lock"))
        try:
            lock.acquire()
        except OSError as error:
            raise unwritable(lock.lock_file, error) from None
        try:
            yield
        finally:
            lock.release()

    def read(self) -> tuple[list[StoredSegment], bool]:
        """Give the segments that are new since the file was last seen, and whether they are all that it holds."""
        if not self._path.exists():
            self._status, self._end = None, 0
            return [], True
        status = _status(self._path)
        if status == self._status:
            return [], False
        with opened(self._path) as file:
            if self._end and self._status and status[0] == self._status[0]:
                file.seek(self._end - len(self._mark))
                data = read_stream(file, self._name)
                if data.startswith(self._mark + _SEPARATOR) and data.endswith(_ENDING):
                    added = self._json(b"[" + data[len(self._mark + _SEPARATOR) : -len(_ENDING)] + b"]")
                    segments = self._checked(added)
                    self._remember(data)
                    return segments, False
                file.seek(0)
            data = read_stream(file, self._name)
        segments = self._parsed(data) if data.strip() else []
        self._remember(data if segments and data.startswith(_OPENING) else b"")
        return segments, True

    def save(self, segments: Sequence[StoredSegment], added: int | None) -> int:
        """Write the segments, and give the number of the oldest that were forgotten to make room.

        Args:
            segments: All that the file is to hold.
            added: How many of the last of them it lacks, or None if earlier ones have changed too.
        """
        if added and self._end and len(segments) <= _SLACK * MAX_SEGMENTS:
            data = b"".join(_SEPARATOR + _line(segment) for segment in segments[-added:]) + _ENDING
            if self._end + len(data) <= _MAX_STORED_BYTES:
                self._append(data)
                return 0
        lines = _fitting([_line(segment) for segment in segments])
        head = _OPENING + f'"lang": {json.dumps(self.lang)}, "segments": [\n'.encode()
        data = head + _SEPARATOR.join(lines) + _ENDING
        write_private(self._path, data)
        self._remember(data if lines else b"")
        if forgotten := len(segments) - len(lines):
            warn(f"{self._name}: is full, so its {forgotten:,} oldest segments were forgotten")
        return forgotten

    def _append(self, data: bytes) -> None:
        with suppress(OSError):  # an earlier release left its files readable by everyone
            self._path.chmod(stat.S_IMODE(self._path.stat().st_mode) & PRIVATE)
        try:
            self._write_end(data)
        except BaseException as error:
            with suppress(OSError):
                self._write_end(_ENDING)
            if isinstance(error, OSError):
                raise unwritable(self._name, error) from None
            raise
        self._remember(self._mark + data)

    def _write_end(self, data: bytes) -> None:
        with self._path.open("r+b") as file:
            file.seek(self._end)
            file.write(data)
            file.truncate()
            os.fsync(file.fileno())

    def _remember(self, last_bytes: bytes) -> None:
        """Note the file as it is now. `last_bytes` is empty if it is not laid out as we write it."""
        self._status = _status(self._path)
        self._end = self._status[1] - len(_ENDING) if last_bytes.endswith(b"}" + _ENDING) else 0
        self._mark = last_bytes[-_MARK_BYTES : -len(_ENDING)]

    def _json(self, data: bytes) -> Any:
        try:
            return parse_json(data.decode("utf-8-sig"), self._name)
        except UnicodeDecodeError:
            raise InputError(f"{self._name}: is not valid UTF-8; restore it, or start a new state file") from None

    def _parsed(self, data: bytes) -> list[StoredSegment]:
        if data.startswith(_OPENING) and not data.rstrip().endswith(b"]}") and b"}" + _SEPARATOR in data:
            warn(f"{self._name}: was cut short, as by a power failure; the segments that are whole were kept")
            data = _closed(data)
        content = self._json(data) if data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") else None
        if not isinstance(content, dict) or content.get("format") != _FORMAT:
            raise InputError(
                f"{self._name}: is not a state file of segue track; name one, or a file that does not exist yet"
            )
        if (version := content.get("version")) != _VERSION:
            raise InputError(f"{self._name}: has format version {shorten(version)}, not {_VERSION}; upgrade Segue")
        self.lang = check_language(content.get("lang")) or ENGLISH
        return self._checked(content.get("segments"))

    def _checked(self, records: Any) -> list[StoredSegment]:
        if not isinstance(records, list) or not all(map(_is_valid, records)):
            raise InputError(
                f"{self._name}: is damaged, as a segment lacks a valid field; restore it, or start a new one"
            )
        return [StoredSegment(*map(record.get, _TYPES)) for record in records]


def _status(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


def _closed(data: bytes) -> bytes:
    """End a file that was cut short after its last whole segment."""
    whole, _, last = data.rpartition(_SEPARATOR)
    last = last.partition(b"\n")[0].rstrip(b",")
    try:
        json.loads(last)
    except (ValueError, RecursionError):
        return whole + _ENDING
    return whole + _SEPARATOR + last + _ENDING


def _line(segment: StoredSegment) -> bytes:
    optional = StoredSegment._field_defaults
    fields = {name: value for name, value in segment._asdict().items() if value is not None or name not in optional}
    return encode(json.dumps(fields, ensure_ascii=False))


def _fitting(lines: list[bytes]) -> list[bytes]:
    """Keep all the lines if they fit. Otherwise keep the last, and leave room for more."""
    size = sum(len(line) + len(_SEPARATOR) for line in lines)
    if len(lines) <= _SLACK * MAX_SEGMENTS and size <= _MAX_STORED_BYTES:
        return lines
    first = 0
    while len(lines) - first > MAX_SEGMENTS or size > _MAX_STORED_BYTES / _SLACK:
        size -= len(lines[first]) + len(_SEPARATOR)
        first += 1
    return lines[first:]


def _is_valid(record: Any) -> bool:
    """Tell whether a record has the fields of a stored segment, with every number finite and not negative."""
    if not isinstance(record, dict):
        return False
    for field, kind in _TYPES.items():
        value: Any = record.get(field)
        is_number = isinstance(value, int | float)
        if is_number and not (0 <= value < 2**53 and math.isfinite(value)):
            return False
        if not isinstance(value, kind) and not (is_number and isinstance(0.0, kind)):  # JSON may write 1.0 as 1
            return False
    return True
