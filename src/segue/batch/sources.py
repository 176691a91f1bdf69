"""The documents behind a command's arguments: files, folders, standard input and JSON lines."""

import hashlib
import io
import json
import math
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, BinaryIO

from segue.batch.folders import DOCUMENT_SUFFIXES, RECORD_SUFFIXES, list_folder
from segue.batch.own_output import OwnOutputError, is_own_file, is_own_record, repeats_a_document
from segue.errors import InputError, OptionName, SegueError
from segue.readers import read_prose
from segue.readers.decoding import check_encoding, decode
from segue.readers.formats import ReadResult, read_input
from segue.readers.inputs import Input, UnknownFormatError
from segue.results.json_reading import parse_json
from segue.support.files import (
    MAX_BYTES,
    AnyPath,
    as_path,
    encode,
    expand_home,
    opened,
    read_stream,
    shorten,
    standard_input,
)
from segue.text.languages import check_language

STANDARD_INPUT = "<stdin>"


@dataclass(frozen=True)
class ReadOptions:
    """How to read every document of a run. The fields are the options of `segue.Batch`."""

    encoding: str | None = None
    format: str = "auto"
    text_field: str | None = None
    lang: str | None = None
    whisper_model: str | None = None
    whisper_names: str | Sequence[str] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "lang", check_language(self.lang))
        object.__setattr__(self, "format", str(self.format))  # the command line passes a member of an enum


@dataclass(frozen=True)
class Source:
    """One document that has not been read yet.

    Attributes:
        name: A file's path, or what messages call the document.
        data: The document's bytes, if it is a record or came through a pipe. A file is opened by whoever reads it.
        is_record: Whether `data` is a line of JSON that holds the text in one of its fields.
        encoding: The encoding of a record's bytes.
        fault: Why the document cannot be read, if that is already known.
        folder: The argument in which the file was found, if it was not named itself.
    """

    name: str
    data: bytes | None = field(default=None, repr=False)
    is_record: bool = False
    encoding: str | None = None
    fault: InputError | None = None
    folder: str | None = None

    def _size_and_date(self) -> tuple[int, int]:
        try:
            status = os.stat(self.name)
        except (OSError, ValueError):
            return 0, 0
        return status.st_size, status.st_mtime_ns

    def size(self) -> int:
        """Give the document's size in bytes, or 0 if it cannot be found."""
        return self._size_and_date()[0] if self.data is None else len(self.data)

    def fingerprint(self) -> bytes:
        """Hash the document's name with its bytes, or with its file's size and date. Journals store these hashes."""
        content = str(self._size_and_date()).encode() if self.data is None else self.data
        return hashlib.sha256(encode(self.name) + b"\0" + content).digest()

    def is_skipped_for(self, error: SegueError | None) -> bool:
        """Tell whether an error only shows that a file in a folder is no document, as with a package.json."""
        return self.folder is not None and isinstance(error, UnknownFormatError)

    def record(self, options: ReadOptions) -> tuple[str, dict[str, Any]]:
        """Parse a line of JSON, and give its text and its other fields."""
        line = decode(self.data or b"", self.name, self.encoding or options.encoding or "utf-8")
        record, key = parse_json(line, self.name), options.text_field or "text"
        if self.folder is not None and isinstance(record, dict) and is_own_record(record):
            raise OwnOutputError(self.name.rpartition(":")[0])
        if not isinstance(record, dict) or key not in record:
            has = f"it has {shorten(list(record))}" if isinstance(record, dict) else "it is not an object"
            raise InputError(
                f"{self.name}: has no field {key!r} ({has}); name the text's field with ", OptionName("text_field")
            )
        text = record.pop(key)
        if not isinstance(text, str):
            raise InputError(f"{self.name}: its field {key!r} is {shorten(text)}, not text; fix or remove the line")
        return text, record

    def input(self, options: ReadOptions) -> Input:
        """Describe a source that is not a record in the form that the readers take."""
        path = self.name if self.data is None else None
        given = Input(self.name, path=path, data=self.data, encoding=options.encoding, lang=options.lang)
        given.whisper_model, given.whisper_names = options.whisper_model, options.whisper_names
        return given

    def read(self, options: ReadOptions) -> tuple[ReadResult, dict[str, Any]]:
        """Read the document or the saved result. A record's other fields come with it."""
        if self.fault:
            raise self.fault
        if not self.is_record:
            return self._read_file(options), {}
        text, fields = self.record(options)
        # A record's own id names it better than its line does, because it survives a reordering of the file.
        identifier = record_id(fields)
        name = self.name if identifier is None else f"{self.name.rpartition(':')[0]}#{identifier}"
        if options.format == "auto":
            return ReadResult(replace(read_prose(text, options.lang), source=name), "record"), fields
        return read_input(Input(name, text=text, lang=options.lang), options.format), fields

    def _read_file(self, options: ReadOptions) -> ReadResult:
        """Read a source that is not a record. In a folder, Segue's own output is no document."""
        given = self.input(options)
        if self.folder is not None and is_own_file(given.head):
            raise OwnOutputError(self.name)
        read = read_input(given, options.format)
        if self.folder is not None and read.saved and repeats_a_document(read.saved, self.name, self.folder):
            raise OwnOutputError(self.name)
        return read


def record_id(fields: dict[str, Any]) -> str | None:
    """Give a record's id as text. One that is null, NaN or empty tells no two records apart, so it counts as none."""
    value = fields.get("id")
    if value is None or value == "" or (isinstance(value, float) and not math.isfinite(value)):
        return None
    return str(value)


def passed_through(fields: Collection[str], ours: Iterable[str]) -> dict[str, str]:
    """Name each of a record's fields for the output. One that has the name of one of ours becomes `record_NAME`."""
    taken, names = set(ours), {}
    for name in fields:
        key = name
        while key in taken or (key != name and key in fields):
            key = f"record_{key}"
        taken.add(key)
        names[name] = key
    return names


class Sources:
    """The documents that some arguments name, in order. Folders are listed at once, and files are opened lazily.

    Args:
        arguments: Paths of files and folders. "-" is standard input.
        options: How the documents will be read.
        output: The run's output, which a folder's listing leaves out. "-" is standard output.
        suffixes: The extensions of the files to take from a folder.
    """

    def __init__(
        self,
        arguments: Sequence[str],
        options: ReadOptions,
        output: AnyPath | None = None,
        suffixes: Collection[str] = DOCUMENT_SUFFIXES,
    ) -> None:
        self._options = options
        self._files: list[Source] = []
        for argument in map(expand_home, arguments):
            if argument == "-" or not os.path.isdir(argument):
                self._files.append(Source(argument))
            elif entries := list_folder(argument, output, suffixes):
                self._files += [Source(name, fault=fault, folder=argument) for name, fault in entries]
            else:
                self._files.append(Source(argument, fault=no_documents(argument)))

    def count(self) -> int | None:
        """Count the documents, unless some are records, whose number is not known until they are read."""
        return None if any(map(self._has_records, self._files)) else len(self._files)

    def __iter__(self) -> Iterator[Source]:
        for file in self._files:
            has_records = self._has_records(file)
            if file.fault or not (has_records or _is_private(file.name)):
                yield file
                continue
            name = STANDARD_INPUT if file.name == "-" else file.name
            try:
                with standard_input() if file.name == "-" else opened(name) as stream:
                    if has_records:
                        yield from (replace(one, folder=file.folder) for one in records(stream, name, self._options))
                    else:
                        yield Source(name, read_stream(stream, name))
            except InputError as error:
                yield Source(name, fault=error)

    def _has_records(self, file: Source) -> bool:
        if file.folder is None and self._options.text_field is not None:
            return True
        # With the format "json", the lines are the cues of one transcript.
        return file.name.lower().endswith(RECORD_SUFFIXES) and self._options.format != "json"


def checked_path(path: Any) -> str:
    """Give a path as it was typed, and refuse anything that is not a path."""
    as_path(path)
    return str(os.fspath(path))


def path_list(paths: AnyPath | Iterable[AnyPath]) -> list[str]:
    """List one path or several."""
    listed = paths if isinstance(paths, Iterable) and not isinstance(paths, str | bytes) else [paths]
    return [checked_path(path) for path in listed]


def no_documents(folder: str) -> InputError:
    """Make the error for a folder in which there is nothing to read."""
    return InputError(f"{folder}: is a folder with no documents or transcripts in it; name a file")


def sources(arguments: Sequence[str], options: ReadOptions, skip: AnyPath | None = None) -> Iterator[Source]:
    """Iterate over `Sources`, for a command whose output is `skip`. None is standard output, as it is for -o."""
    return iter(Sources(arguments, options, skip or "-"))


def _is_private(path: str) -> bool:
    """Tell whether a path is one of this process's descriptors, as - and `<(…)` are. A worker could not open it."""
    return path == "-" or path.startswith(("/dev/fd/", "/dev/stdin", "/proc/self/"))


def records(file: BinaryIO, name: str, options: ReadOptions) -> Iterator[Source]:
    """Give a source for each line of a JSON lines file that is not blank. By default the file is Unicode."""
    block = file.readline(MAX_BYTES + 1)
    encoding = check_encoding(options.encoding or json.detect_encoding(block))
    if encoding.startswith(("utf-16", "utf-32")):  # a line's end is several bytes in these
        text = decode(block + read_stream(file, name), name, encoding)
        file, encoding = io.BytesIO(text.replace("\r\n", "\n").encode()), "utf-8"
        block = file.readline(MAX_BYTES + 1)
    number = 0
    while block:
        if len(block) > MAX_BYTES:
            raise InputError(f"{name}: line {number + 1} is over the limit of {MAX_BYTES >> 20} MB; split that record")
        for line in block.splitlines(keepends=True):  # a line may end in a bare CR
            number += 1
            if line.strip(b" \t\r\n\xef\xbb\xbf"):
                yield Source(f"{name}:{number}", line, is_record=True, encoding=encoding)
        block = file.readline(MAX_BYTES + 1)
