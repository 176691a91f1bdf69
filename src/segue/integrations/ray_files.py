"""Finds the inputs of `segue ray` and prepares its output, on this machine or in an object store."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from segue.batch.folders import RECORD_SUFFIXES, Skipped
from segue.errors import InputError, UsageError, missing_extra
from segue.support.files import as_path, hidden_beside

try:
    from pyarrow import fs
except ImportError as error:
    raise missing_extra("segue ray", "ray") from error

PARQUET_SUFFIXES = (".parquet", ".pq")
_SUFFIXES = (*PARQUET_SUFFIXES, *(suffix + packed for suffix in RECORD_SUFFIXES for packed in ("", ".gz", ".zst")))
_SUCCESS = "_SUCCESS"  # the usual mark of a finished data set
_PASSWORD = re.compile(r"(://[^/:@\s]*):[^@\s]*@")


class Location(NamedTuple):
    """A path on one of Arrow's file systems, which holds the host, credentials and options of the URI.

    Ray must be given both parts, because from the path alone it would make a file system with the default options.
    """

    name: str  # for messages
    system: Any
    path: str

    def entries(self, selector: Any) -> Any:
        """Ask the file system about a path or a selection of paths."""
        try:
            return self.system.get_file_info(selector)
        except (OSError, ValueError) as error:
            raise _unreachable(self.name, error) from None

    def exists(self) -> bool:
        """Tell whether there is a file or a folder at the path."""
        return bool(self.entries(self.path).type != fs.FileType.NotFound)


def locate(name: str) -> Location:
    """Interpret a path or a URI."""
    if name == "-":
        raise UsageError("segue ray cannot use standard input or output; name files, folders or URIs")
    if "://" not in name:
        return Location(name, fs.LocalFileSystem(), os.path.abspath(as_path(name)))
    try:
        system, path = fs.FileSystem.from_uri(name)
    except (OSError, ValueError) as error:
        raise _unreachable(name, error) from None
    return Location(without_password(name), system, path.rstrip("/"))


def without_password(text: str) -> str:
    """Hide the secret of any URI in a message."""
    return _PASSWORD.sub(r"\1:***@", text)


def _unreachable(name: str, error: Exception) -> InputError:
    return InputError(without_password(f"{name}: cannot be reached ({error}); check the address and the permissions"))


def data_files(location: Location) -> list[str]:
    """List the Parquet and JSON lines files at a location, and log what a folder's listing skips."""
    if not location.exists():
        raise InputError(f"{location.name}: no such file; check the path")
    if location.entries(location.path).is_file:
        files = [location.path] if location.path.lower().endswith(_SUFFIXES) else []
    else:
        files, skipped = [], Skipped()
        entries = location.entries(fs.FileSelector(location.path, recursive=True))
        for path in sorted(entry.path for entry in entries if entry.is_file and entry.base_name != _SUCCESS):
            relative = PurePosixPath(path[len(location.path) :])
            if any(part.startswith(".") for part in relative.parts):
                skipped.add("hidden", relative.name)
            elif not path.lower().endswith(_SUFFIXES):
                skipped.add("neither Parquet nor JSON lines", relative.suffix or "no extension")
            else:
                files.append(path)
        skipped.report(location.name)
    if not files:
        raise InputError(
            f"{location.name}: is not Parquet or JSON lines, and holds none; name .parquet or .jsonl files"
        )
    return files


@contextmanager
def new_folder(output: Location) -> Iterator[Location]:
    """Give the place to write. A local folder appears whole or not at all.

    An object store cannot rename a folder, so there the data is written in place and `_SUCCESS` is added last.
    """
    if output.exists():
        raise InputError(f"{output.name}: already exists; delete it, or choose another name for -o")
    if not isinstance(output.system, fs.LocalFileSystem):
        yield output
        try:
            output.system.open_output_stream(f"{output.path}/{_SUCCESS}").close()
        except OSError as error:
            raise _unreachable(output.name, error) from None
        return
    draft = hidden_beside(Path(output.path), f".{os.urandom(4).hex()}.part")
    try:
        draft.mkdir()
    except OSError as error:
        raise InputError(f"{output.name}: cannot be made ({error.strerror}); choose a place that is writable") from None
    try:
        yield output._replace(path=str(draft))
        if "://" in output.name:
            (draft / _SUCCESS).touch()
        draft.rename(output.path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
