"""Reading and writing files, with errors that a user can act on."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from segue.errors import InputError

AnyPath = str | os.PathLike[str]
MAX_BYTES = 256 * 2**20


def as_path(path: AnyPath) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected a path, got {type(path).__name__}: pass a str or a pathlib.Path")
    return Path(path)


def shorten(value: object, most: int = 60) -> str:
    """A value as it should stand in a one-line message."""
    shown = repr(value)
    return shown if len(shown) <= most else shown[: most - 1] + "…"


@contextmanager
def opened(path: AnyPath) -> Iterator[BinaryIO]:
    name = str(path) if str(path).isprintable() and len(str(path)) < 300 else shorten(str(path))
    try:
        if "\0" in str(path):
            raise FileNotFoundError
        with as_path(path).open("rb") as file:
            yield file
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{name}: no such file; check the path") from None
    except IsADirectoryError:
        raise InputError(f"{name}: is a folder; name a file in it") from None
    except PermissionError:
        raise InputError(f"{name}: permission denied; make the file readable, or copy it") from None
    except OSError as error:
        raise InputError(f"{name}: cannot be read ({error.strerror or error}); check the file") from None


def read_bytes(path: AnyPath) -> bytes:
    with opened(path) as file:
        _check_size(os.fstat(file.fileno()).st_size, str(path))
        return read_stream(file, str(path))


def read_stream(file: BinaryIO, name: str) -> bytes:
    pieces, size = [], 0
    while piece := file.read(2**22):
        _check_size(size := size + len(piece), name)
        pieces.append(piece)
    return b"".join(pieces)


def _check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name}: is over the limit of {MAX_BYTES >> 20} MB for one document; split the file")


def encode(text: str) -> bytes:
    """UTF-8. A lone surrogate becomes its `\\udXXX` escape, which inside a JSON string reads back exactly."""
    return text.encode("utf-8", "backslashreplace")


@contextmanager
def replacing(path: AnyPath | None) -> Iterator[BinaryIO]:
    """A file that appears whole or not at all; standard output for None."""
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    target = as_path(path)
    try:
        if target.exists() and not stat.S_ISREG(target.stat().st_mode):  # a pipe or a device
            with target.open("wb") as file:
                yield file
            return
        target = target.resolve()
        draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.part")
        try:
            with draft.open("xb") as file:
                yield file
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"{path}: cannot be written ({error.strerror or error}); choose a file in a folder that exists, "
            "is writable and has room"
        ) from None


def write_text(path: AnyPath | None, text: str) -> None:
    with replacing(path) as file:
        file.write(encode(text))


def files_under(folder: Path) -> list[Path]:
    """Every file below a folder, in order of name, but for hidden ones."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(path for path in found if path.is_file())
