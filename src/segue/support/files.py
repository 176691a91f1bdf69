"""Reads files and replaces them safely, with errors that a user can act on."""

import errno
import hashlib
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from segue.errors import InputError

AnyPath = str | os.PathLike[str]
MAX_BYTES = 256 * 2**20
PRIVATE, SHARED = 0o600, 0o666  # a file's permissions, which the umask then narrows
_LONGEST_NAME = 255  # bytes in a file's name, on the common file systems
_REMEDIES: dict[int | None, str] = {
    errno.ENOSPC: "make room on the disk, or write somewhere else",
    errno.EFBIG: "raise the limit on the size of files, or write somewhere else",
    errno.ENAMETOOLONG: "choose a shorter name",
    errno.ELOOP: "remove the loop of links, or choose another name",
    errno.ENOENT: "make its folder first, or choose another name",
    errno.EBADF: "redirect it to a file that is open for writing",
}


def as_path(path: AnyPath) -> Path:
    """Check that a value is a path, and expand a leading `~` to the home folder."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected a path, got {type(path).__name__}: pass a str or a pathlib.Path")
    return Path(expand_home(os.fspath(path)))


def expand_home(name: str) -> str:
    """Expand a leading `~`, unless a file really has that name."""
    return name if not name.startswith("~") or os.path.lexists(name) else os.path.expanduser(name)


def shorten(value: object, most: int = 60) -> str:
    """Quote a value for a one-line message, and cut it short if it is long."""
    shown = repr(value)
    return shown if len(shown) <= most else shown[: most - 1] + "…"


def display_name(path: AnyPath) -> str:
    """Give a path as a message should show it: unchanged, unless it is empty, very long or not printable."""
    name = str(path)
    return name if name.isprintable() and 0 < len(name) < 300 else shorten(name)


@contextmanager
def opened(path: AnyPath) -> Iterator[BinaryIO]:
    """Open a file for reading. A failure to open it or to read it becomes an `InputError`."""
    name = display_name(path)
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


@contextmanager
def standard_input() -> Iterator[BinaryIO]:
    """Give standard input, as `opened` gives a file."""
    if sys.stdin is None:
        raise InputError("standard input is closed; pipe the text in, or name a file")
    try:
        yield sys.stdin.buffer
    except OSError as error:
        raise InputError(f"standard input cannot be read ({error.strerror or error}); name a file") from None


def read_bytes(path: AnyPath) -> bytes:
    """Read a whole file. One that is over the size limit is refused without being read."""
    with opened(path) as file:
        check_size(os.fstat(file.fileno()).st_size, str(path))
        return read_stream(file, str(path))


def read_stream(file: BinaryIO, name: str) -> bytes:
    """Read an open file or pipe to its end, or until it passes the size limit."""
    pieces, size = [], 0
    while piece := file.read(2**22):
        size += len(piece)
        check_size(size, name)
        pieces.append(piece)
    return b"".join(pieces)


def check_size(size: int, name: str) -> None:
    """Refuse a number of bytes that is over the limit for one document."""
    if size > MAX_BYTES:
        raise InputError(f"{name}: is over the limit of {MAX_BYTES >> 20} MB for one document; split the file")


def encode(text: str) -> bytes:
    """Encode as UTF-8. A lone surrogate becomes its `\\udXXX` escape, which JSON reads back exactly."""
    return text.encode("utf-8", "backslashreplace")


def unwritable(name: AnyPath, error: OSError, remedy: str | None = None) -> InputError:
    """Make the error for an output that could not be written."""
    if remedy is None:
        remedy = _REMEDIES.get(error.errno, "choose a file in a folder that exists, is writable and has room")
    return InputError(f"{display_name(name)}: cannot be written ({error.strerror or error}); {remedy}")


def hidden_beside(target: Path, ending: str) -> Path:
    """Name a hidden file beside `target`: a dot, as much of its name as fits, and `ending`."""
    name = target.name[:100]
    while name and len(os.fsencode(f".{name}{ending}")) > _LONGEST_NAME:
        name = name[:-1]
    return target.with_name(f".{name}{ending}")


def move_into_place(draft: Path, target: Path, permissions: int = SHARED) -> None:
    """Give a finished draft its final name. It takes those of `permissions` that the file that it replaces has."""
    with suppress(FileNotFoundError):
        draft.chmod(stat.S_IMODE(target.stat().st_mode) & permissions)
    draft.replace(target)


@contextmanager
def drafting(path: AnyPath, permissions: int = SHARED) -> Iterator[Path]:
    """Give an empty file with the same extension, which replaces `path` if the block ends without an error.

    At no time does it have more than `permissions`, or more than the file that it replaces.
    """
    target = Path(os.path.realpath(as_path(path)))
    draft = hidden_beside(target, f".{os.urandom(4).hex()}.part{target.suffix[:10]}")
    try:
        draft.touch(PRIVATE if target.exists() else permissions, exist_ok=False)
        yield draft
        move_into_place(draft, target, permissions)
    except OSError as error:
        raise unwritable(path, error) from None
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def replacing(path: AnyPath) -> Iterator[BinaryIO]:
    """Open a file that appears whole or not at all.

    This is for files that Segue names itself, such as checkpoints. A file that the user names goes through
    `outputs.open_output`, which first checks what it would replace.
    """
    with drafting(path) as draft, _synced(draft) as file:
        yield file


def file_hash(path: Path) -> str:
    """Give the SHA-256 of a file, without holding it all in memory."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_text(path: AnyPath, text: str) -> None:
    """Write text as UTF-8, through `replacing`."""
    with replacing(path) as file:
        file.write(encode(text))


def write_private(path: AnyPath, data: bytes) -> None:
    """Write a file that only its owner can read, whole or not at all."""
    with drafting(path, permissions=PRIVATE) as draft, _synced(draft) as file:
        file.write(data)


@contextmanager
def _synced(draft: Path) -> Iterator[BinaryIO]:
    with draft.open("r+b") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())  # a network file system may only now report a failed write


def files_under(folder: Path) -> list[Path]:
    """List the files below a folder in order of name, without the hidden ones. An unreadable folder is an error."""

    def refuse(error: OSError) -> None:
        raise unreadable_folder(error)

    found = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(path for path in found if os.path.isfile(path))


def unreadable_folder(error: OSError) -> InputError:
    """Make the error for a folder whose files could not be listed."""
    return InputError(
        f"{display_name(error.filename)}: the folder cannot be read ({error.strerror}); make it readable, or move it"
    )
