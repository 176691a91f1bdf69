"""Recognises audio and video files, and opens them with PyAV, which the `audio` extra installs."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, BinaryIO

from segue.errors import InputError, missing_extra
from segue.support.file_kinds import file_kind
from segue.support.files import AnyPath, as_path, opened

if TYPE_CHECKING:
    from av.container import InputContainer

# FFmpeg also reads playlists, which name other files and addresses. Only formats that hold their own sound are opened.
_DEMUXERS = "aac,aiff,amr,asf,avi,caf,flac,flv,matroska,mov,mp3,mpeg,mpegts,ogg,wav"


def is_recording_file(path: AnyPath) -> bool:
    """Tell whether a path names a regular file that is audio or video."""
    if not os.path.isfile(as_path(path)):
        return False
    with opened(path) as file:
        return file_kind(file.read(4096), as_path(path).suffix.lower()) == "recording"


def content_hash(file: BinaryIO) -> str:
    """Hash a file's content, without holding it in memory."""
    digest = hashlib.sha256()
    file.seek(0)
    while block := file.read(2**20):
        digest.update(block)
    file.seek(0)
    return digest.hexdigest()


@contextmanager
def open_recording(file: BinaryIO, name: str) -> Iterator["InputContainer"]:
    """Open a recording. A failure to open it or to read it becomes an `InputError`."""
    try:
        import av
    except ImportError:
        raise missing_extra(f"{name}: working with audio or video", "audio") from None
    file.seek(0)
    try:
        with av.open(file, "r", container_options={"format_whitelist": _DEMUXERS}, **keeping_tags()) as container:
            yield container
    except av.FFmpegError as error:
        raise InputError(
            f"{name}: cannot be read as audio or video ({error.strerror}); check that it plays, or export it again"
        ) from None


def keeping_tags() -> dict[str, Any]:
    """Give the options with which `av.open` keeps tags that are not UTF-8 byte for byte, as PyAV 19 always does."""
    import av

    return {"metadata_errors": "surrogateescape"} if int(av.__version__.split(".")[0]) < 19 else {}


def duration_of(container: "InputContainer") -> float | None:
    """Give a recording's length in seconds, if its header states it."""
    return container.duration / 1_000_000 if container.duration else None
