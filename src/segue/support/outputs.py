"""The one place that opens an output that the user has named.

An output never replaces an input or a recording. A file appears whole or not at all, and a write that fails or
falls short is an error. None and "-" both mean standard output.
"""

import errno
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Literal

from segue.errors import InputError, UsageError
from segue.support.file_kinds import RECORDING_SUFFIXES, UTF16_MARKS, file_kind
from segue.support.files import SHARED, AnyPath, as_path, display_name, drafting, encode, replacing, unwritable

OutputKind = Literal["text", "picture", "recording"]
_DESCRIPTOR_PATH = re.compile(r"/(?:dev|proc/(\d+)(?:/task/\d+)?)/fd/(\d+)")
_MOST_LINKS = 40  # as many as Linux follows


def check_output(
    path: AnyPath | None, inputs: Iterable[AnyPath] = (), *, kind: OutputKind = "text", replace_recording: bool = False
) -> None:
    """Refuse an output that would destroy something or cannot be written. Call this before any slow work.

    Args:
        path: The output.
        inputs: Everything that the work reads. "-" is standard input, and a folder stands for every file in it.
        kind: What will be written. Text never replaces a binary file, and only a recording may be named like one.
        replace_recording: Allow an existing recording to be replaced, unless it is an input. This is for a caller
            that knows the file to be a copy that Segue made.

    Raises:
        UsageError: The output is a folder, an input or a recording.
        InputError: The output cannot be written.
    """
    name = _name(path)
    status = output_status(path)
    if status is not None and stat.S_ISREG(status.st_mode):
        _refuse_inputs(path, status, inputs)
    if path is None or is_stream(path):
        return
    if names_folder(path):
        raise UsageError(f"{name}: names a folder, and the output is a file; add a file name")
    target = as_path(path)
    if status is not None and status.st_size:
        _refuse_replacing(name, target, kind, replace_recording)
    if kind != "recording" and target.suffix.lower() in RECORDING_SUFFIXES:
        raise UsageError(
            f"{name}: is the name of a recording, and the output is not one; choose another name, or write chapters "
            "into a copy of a recording with  segue chapters --embed"
        )
    folder = os.path.dirname(os.path.realpath(target))
    if not os.access(folder, os.W_OK) or (status is not None and not os.access(target, os.W_OK)):
        code = errno.EACCES if os.path.isdir(folder) else errno.ENOENT
        raise unwritable(path, OSError(code, os.strerror(code)))


@contextmanager
def open_output(
    path: AnyPath | None, inputs: Iterable[AnyPath] = (), *, kind: OutputKind = "text"
) -> Iterator[BinaryIO]:
    """Check an output as `check_output` does, and open it. A file is replaced only if the block succeeds."""
    check_output(path, inputs, kind=kind)
    if path is not None and not is_stream(path):
        with replacing(path) as file:
            yield file
        return
    descriptor = _descriptor(path)
    try:
        if descriptor is not None and sys.stdout is not None:
            sys.stdout.flush()
        # This is a buffered file of our own, because an unbuffered `sys.stdout` drops the rest of a short write.
        with open(as_path(path or "") if descriptor is None else descriptor, "wb", closefd=descriptor is None) as file:
            yield file
    except BrokenPipeError:  # the reader has all that it wants, so the command ends without a message
        raise
    except OSError as error:
        raise unwritable(_name(path), error) from None


@contextmanager
def output_draft(
    path: AnyPath,
    inputs: Iterable[AnyPath] = (),
    *,
    kind: OutputKind,
    replace_recording: bool = False,
    permissions: int = SHARED,
) -> Iterator[Path]:
    """Like `open_output`, for a library that needs a file name. `drafting` describes the draft."""
    check_output(path, inputs, kind=kind, replace_recording=replace_recording)
    if is_stream(path):
        raise UsageError(f"{_name(path)}: is not a file, and a {kind} can only be written to one; give a file name")
    with drafting(path, permissions) as draft:
        yield draft


def write_output(path: AnyPath | None, text: str, inputs: Iterable[AnyPath] = ()) -> None:
    """Write text as UTF-8, through `open_output`."""
    with open_output(path, inputs) as file:
        file.write(encode(text))


def is_stream(path: AnyPath | None) -> bool:
    """Tell whether an output is standard output, another open descriptor, a pipe or a device."""
    if _descriptor(path) is not None:
        return True
    status = output_status(path)
    return status is not None and not stat.S_ISREG(status.st_mode) and not stat.S_ISDIR(status.st_mode)


def names_folder(path: AnyPath) -> bool:
    """Tell whether a path is a folder, or is written as one with a final slash."""
    return path != "-" and (os.path.isdir(as_path(path)) or os.path.basename(path) in ("", ".", ".."))


def output_status(path: AnyPath | None) -> os.stat_result | None:
    """Give the status of the file that an output already refers to, or None if there is none yet."""
    try:
        descriptor = _descriptor(path)
        return os.stat(as_path(path or "") if descriptor is None else descriptor)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise unwritable(_name(path), error) from None


def _name(path: AnyPath | None) -> str:
    return "standard output" if path is None or path == "-" else display_name(path)


def _descriptor(path: AnyPath | None) -> int | None:
    """Find the open descriptor behind a name such as /dev/stdout. Opening such a name again would erase its file."""
    if path is None or path == "-":
        if sys.stdout is None:
            raise InputError("standard output is closed; leave it open, or name a file with -o")
        return sys.stdout.fileno()
    link = os.fspath(as_path(path))
    if "\0" in link or not os.fspath(path):
        raise UsageError(f"{_name(path)}: is not a valid file name; choose another")
    for _ in range(_MOST_LINKS):
        folder = os.path.realpath(os.path.dirname(link))
        match = _DESCRIPTOR_PATH.fullmatch(os.path.join(folder, os.path.basename(link)))
        if match and match[1] in (None, str(os.getpid())):
            return _descriptor(None) if match[2] == "1" else int(match[2])
        if not os.path.islink(link):
            break
        link = os.path.join(folder, os.readlink(link))
    return None


def _refuse_inputs(path: AnyPath | None, status: os.stat_result, inputs: Iterable[AnyPath]) -> None:
    """Compare files and not their names, so that links and other spellings are caught too."""
    for source in inputs:
        try:
            if source == "-" and sys.stdin is None:
                continue
            found = os.stat(sys.stdin.fileno() if source == "-" else as_path(source))
        except (OSError, ValueError):  # whoever reads this input will report it
            continue
        if os.path.samestat(found, status):
            raise UsageError(f"{_name(path)}: is both an input and the output; choose another name for the output")
        if stat.S_ISDIR(found.st_mode) and path is not None and not is_stream(path):
            folder = os.path.realpath(as_path(source))
            if Path(os.path.realpath(as_path(path))).is_relative_to(folder):
                raise UsageError(
                    f"{_name(path)}: is a file of the input {display_name(source)}; choose a new name for the "
                    "output, or one outside that folder"
                )


def _refuse_replacing(name: str, target: Path, kind: OutputKind, replace_recording: bool) -> None:
    """Refuse to replace a recording, or to put text in place of a file that no text output could have been."""
    try:
        with target.open("rb") as file:
            start = file.read(4096)
    except OSError as error:
        raise unwritable(name, error, "make it readable or delete it, so that nothing is lost unseen") from None
    suffix = target.suffix.lower()
    found = file_kind(start, suffix)
    if found == "recording" or suffix in RECORDING_SUFFIXES:
        if not replace_recording:
            raise UsageError(
                f"{name}: is a recording, which Segue never replaces; choose another name for the output "
                "(segue chapters --embed writes chapters into a copy)"
            )
    elif kind == "text" and (found or (b"\0" in start and not start.startswith(UTF16_MARKS))):
        raise UsageError(f"{name}: is not a text file, and the output would replace it; choose another name")
