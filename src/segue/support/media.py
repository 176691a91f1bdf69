"""Recognises audio and video files, and opens them with PyAV, which the `audio` extra installs."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, BinaryIO

from segue.errors import InputError, missing_extra
from segue.support.files import AnyPath, as_path, opened

if TYPE_CHECKING:
    from av.container import InputContainer

SUFFIXES = tuple(
    ".3gp .aac .aif .aiff .amr .avi .caf .flac .flv .m4a .m4b .m4v .mka .mkv .mov .mp2 .mp3 .mp4 .mpeg .mpg .oga .ogg "
    ".ogv .opus .wav .webm .wma .wmv".split()
)
_SIGNATURE = re.compile(
    rb"ID3[\x02-\x04]\0|OggS\0|fLaC[\0\x80]|\x1aE\xdf\xa3|(?:RIFF|RF64)....(?:WAVE|AVI )|FORM....AIF|caff\0|FLV\x01"
    rb"|#!AMR(?:-WB)?\n|0&\xb2u\x8ef|\0\0\x01\xba|\0...ftyp(?!hei|mif1|avif)|\xff[\xe2\xe3\xf0-\xfd]",
    re.S,
)
# FFmpeg also reads playlists, which name other files and addresses. Only formats that hold their own sound are opened.
_DEMUXERS = "aac,aiff,amr,asf,avi,caf,flac,flv,matroska,mov,mp3,mpeg,mpegts,ogg,wav"


def is_recording(head: bytes, suffix: str) -> bool:
    """Tell from a file's first bytes whether it is audio or video.

    Some recordings have no signature, such as an MP3 that starts with padding. The extension decides for those, if
    the content is binary.
    """
    is_text = b"\0" not in head or head.startswith((b"\xff\xfe", b"\xfe\xff"))
    return _SIGNATURE.match(head) is not None or (suffix in SUFFIXES and not is_text)


def is_recording_file(path: AnyPath) -> bool:
    """Tell whether a path names a regular file that is audio or video."""
    if not os.path.isfile(as_path(path)):
        return False
    with opened(path) as file:
        return is_recording(file.read(4096), as_path(path).suffix.lower())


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
    options = {"format_whitelist": _DEMUXERS}
    try:
        with av.open(file, "r", container_options=options, metadata_errors="surrogateescape") as container:
            yield container
    except av.FFmpegError as error:
        raise InputError(
            f"{name}: cannot be read as audio or video ({error.strerror}); check that it plays, or export it again"
        ) from None


def duration_of(container: "InputContainer") -> float | None:
    """Give a recording's length in seconds, if its header states it."""
    return container.duration / 1_000_000 if container.duration else None
