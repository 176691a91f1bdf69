"""The documents behind a command's arguments: files, folders, standard input and JSON lines."""

import hashlib
import io
import os
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, BinaryIO

from segue.document import Document
from segue.errors import InputError
from segue.readers import interpret, read_prose
from segue.readers.decoding import decode
from segue.results.json_format import parse_json
from segue.results.segments import SegmentationData
from segue.support.files import MAX_BYTES, AnyPath, encode, files_under, opened, read_bytes, read_stream, shorten
from segue.text.languages import check_language

STANDARD_INPUT = "<stdin>"
RECORDS = (".jsonl", ".ndjson")
_IN_FOLDERS = frozenset(
    {*RECORDS, ".txt", ".text", ".md", ".markdown", ".mdx", ".rst", ".srt", ".vtt", ".sbv", ".ass", ".ssa"}
    | {".ttml", ".dfxp", ".json", ".json3", ".tsv"}
)


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    format: str = "auto"
    text_field: str | None = None
    lang: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "lang", check_language(self.lang))


@dataclass(frozen=True)
class Source:
    """One document, not yet read: a file, standard input's bytes, or a line of JSON."""

    name: str
    data: bytes | None = field(default=None, repr=False)
    is_record: bool = False
    encoding: str | None = None  # of `data`, where it is no longer the file's
    fault: InputError | None = None

    def _status(self) -> tuple[int, int]:
        try:
            status = os.stat(self.name)
        except (OSError, ValueError):
            return 0, 0
        return status.st_size, status.st_mtime_ns

    def size(self) -> int:
        return self._status()[0] if self.data is None else len(self.data)

    def mark(self) -> bytes:
        """Changes when the document does: a hash of its name with its bytes, or with its file's size and date."""
        content = str(self._status()).encode() if self.data is None else self.data
        return hashlib.sha256(encode(self.name) + b"\0" + content).digest()

    def _text(self, read_options: ReadOptions) -> str:
        if self.fault:
            raise self.fault
        data = read_bytes(self.name) if self.data is None else self.data
        return decode(data, self.name, self.encoding or read_options.encoding)

    def record(self, read_options: ReadOptions) -> tuple[str, dict[str, Any]]:
        """Of a line of JSON: its text, and its other fields."""
        record, key = parse_json(self._text(read_options), self.name), read_options.text_field or "text"
        if not isinstance(record, dict) or key not in record:
            has = f"it has {shorten(list(record))}" if isinstance(record, dict) else "it is not an object"
            raise InputError(f"{self.name}: has no field {key!r} ({has}); name the text's field with --text-field")
        body = record.pop(key)
        if not isinstance(body, str):
            raise InputError(f"{self.name}: its field {key!r} is {shorten(body)}, not text; fix or drop the line")
        return body, record

    def read(self, read_options: ReadOptions) -> tuple[Document | SegmentationData, dict[str, Any]]:
        """The document, or saved result, and a record's other fields."""
        if not self.is_record:
            return interpret(self._text(read_options), self.name, read_options.format, read_options.lang), {}
        body, record = self.record(read_options)
        # A record's own id names it better than its line does, and survives a reordering of the file.
        name = f"{self.name.rpartition(':')[0]}#{record['id']}" if "id" in record else self.name
        if read_options.format == "auto":
            return replace(read_prose(body, read_options.lang), source=name), record
        return interpret(body, name, read_options.format, read_options.lang), record


def passed_through(fields: Collection[str], ours: Iterable[str]) -> dict[str, str]:
    """The output's name for each of a record's fields. One whose name is ours becomes `record_NAME`."""
    taken, names = set(ours), {}
    for name in fields:
        key = name
        while key in taken or (key != name and key in fields):
            key = f"record_{key}"
        taken.add(key)
        names[name] = key
    return names


def sources(arguments: Sequence[str], read_options: ReadOptions, skip: AnyPath | None = None) -> Iterator[Source]:
    """In order, lazily. A source that cannot be listed comes with its fault. A folder's `skip` is left out."""
    for argument in arguments:
        names = [argument]
        if argument != "-" and os.path.isdir(argument):
            files = (file for file in files_under(Path(argument)) if file.suffix.lower() in _IN_FOLDERS)
            names = [str(file) for file in files if skip is None or file.resolve() != Path(skip).resolve()]
            if not names:
                fault = f"{argument}: is a folder with no text, Markdown or transcript files; name a file"
                yield Source(argument, fault=InputError(fault))
        for name in names:
            try:
                yield from _in_file(name, read_options, named=name == argument)
            except InputError as error:
                yield Source(STANDARD_INPUT if name == "-" else name, fault=error)


def _in_file(name: str, read_options: ReadOptions, named: bool) -> Iterator[Source]:
    by_line = name.lower().endswith(RECORDS) or (named and read_options.text_field is not None)
    if name == "-" and by_line:
        yield from records(sys.stdin.buffer, STANDARD_INPUT, read_options)
    elif name == "-":
        yield Source(STANDARD_INPUT, read_stream(sys.stdin.buffer, STANDARD_INPUT))
    elif by_line:
        with opened(name) as file:
            yield from records(file, name, read_options)
    else:
        yield Source(name)


def records(file: BinaryIO, name: str, read_options: ReadOptions) -> Iterator[Source]:
    line, encoding = file.readline(MAX_BYTES + 1), None
    if b"\0" in line or re.search(rb"\r\s*\{", line):  # UTF-16, or lines that end in a bare CR: read it whole
        text = decode(line + read_stream(file, name), name, read_options.encoding)
        file = io.BytesIO(re.sub(r"\r\n?", "\n", text).encode())
        encoding = "utf-8"
        line = file.readline()
    number = 1
    while line:
        if len(line) > MAX_BYTES:
            raise InputError(f"{name}: line {number} is over the limit of {MAX_BYTES >> 20} MB; split that record")
        if line.strip(b" \t\r\n\xef\xbb\xbf"):
            yield Source(f"{name}:{number}", line, is_record=True, encoding=encoding)
        line, number = file.readline(MAX_BYTES + 1), number + 1
