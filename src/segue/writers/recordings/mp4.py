"""Puts chapters into an MP4, M4A or QuickTime file.

FFmpeg writes them in both of the usual forms, Apple's chapter track and Nero's list. But it keeps only the tags that
it knows. So it is asked to leave room for the recording's own boxes of tags, which are then copied in unchanged, with
the cover. Nothing else in the file moves, so its offsets stay right.
"""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from segue.errors import InputError, warn
from segue.support.media import open_recording
from segue.writers.chapter_list import Chapter
from segue.writers.recordings.remux import add_streams, copy_packets, is_cover, new_container, set_chapters

_HEADER_BYTES = 8
_SPARE_BYTES = 64  # for the headers of the boxes that are put around the copied ones
_NERO_CHAPTERS = b"chpl"


class _Box(NamedTuple):
    """An MP4 file is a tree of boxes. This says where one starts, where its content starts, and where it ends."""

    kind: bytes
    start: int
    content: int
    end: int


def write_mp4(file: BinaryIO, name: str, target: Path, chapters: list[Chapter]) -> None:
    """Copy an MP4 file with these chapters in place of any that it has."""
    user_data, movie_tags = _tag_boxes(file)
    with open_recording(file, name) as recording:
        brand = recording.metadata.get("major_brand", "isom").ljust(4)
        muxer = "mov" if brand == "qt  " else "mp4"
        # The brand tells players whether this is music, a book or a film. Any other describes the old file's layout.
        options = {"brand": brand} if brand.startswith("M4") else {}
        with new_container(target, muxer, name, movflags="+faststart", **options) as copy:
            if "creation_time" in recording.metadata:
                copy.metadata["creation_time"] = recording.metadata["creation_time"]
            room = len(user_data) + len(movie_tags) + _SPARE_BYTES
            copy.metadata["xmp" if muxer == "mov" else "comment"] = " " * room
            streams = _tracks(recording, name)
            added = add_streams(copy, streams)
            for stream in streams:
                if stream.type == "video":  # Apple's players need HEVC to stay tagged as hvc1
                    added[stream.index].codec_context.codec_tag = stream.codec_context.codec_tag
            # A chapter track has no gaps, so its first chapter must start at zero and each must reach the next.
            starts = [0.0, *(chapter.start for chapter in chapters[1:])]
            ends = [*starts[1:], chapters[-1].end]
            set_chapters(copy, list(map(Chapter, starts, ends, (chapter.title for chapter in chapters))))
            copy_packets(recording, copy, added)
    with target.open("r+b") as written:
        _put_tags(written, user_data, movie_tags, name)


def _tracks(recording: Any, name: str) -> list[Any]:
    """List the tracks to copy. The cover travels with the tags, and an old chapter track is replaced."""
    tracks = [stream for stream in recording.streams if stream.type != "data" and not is_cover(stream)]
    data_tracks = [stream for stream in recording.streams if stream.type == "data"]
    # FFmpeg makes a time code track again from the video's tags.
    others = [stream for stream in data_tracks if "timecode" not in stream.metadata]
    if len(others) > bool(recording.chapters()):
        warn(f"{name}: has tracks of data, such as a camera's readings, which its copy leaves out")
    return tracks


def _boxes(file: BinaryIO, start: int, end: int) -> Iterator[_Box]:
    while start + _HEADER_BYTES <= end:
        file.seek(start)
        size, kind, content = int.from_bytes(file.read(4)), file.read(4), start + _HEADER_BYTES
        if size == 1:  # the true size follows, in 64 bits
            size, content = int.from_bytes(file.read(8)), content + 8
        elif size == 0:  # the box runs to the end
            size = end - start
        if not content <= start + size <= end:
            return
        yield _Box(kind, start, content, start + size)
        start += size


def _children(file: BinaryIO, parents: list[_Box]) -> list[_Box]:
    return [box for parent in parents for box in _boxes(file, parent.content, parent.end)]


def _of_kind(boxes: list[_Box], kind: bytes) -> list[_Box]:
    return [box for box in boxes if box.kind == kind]


def _movie_boxes(file: BinaryIO) -> list[_Box]:
    top = list(_boxes(file, 0, file.seek(0, io.SEEK_END)))
    return _children(file, _of_kind(top, b"moov"))


def _read(file: BinaryIO, boxes: list[_Box]) -> bytes:
    pieces = []
    for box in boxes:
        file.seek(box.start)
        pieces.append(file.read(box.end - box.start))
    return b"".join(pieces)


def _box(kind: bytes, content: bytes) -> bytes:
    return (_HEADER_BYTES + len(content)).to_bytes(4) + kind + content


def _tag_boxes(file: BinaryIO) -> tuple[bytes, bytes]:
    """Read the two places that hold tags: the user data without its chapters, and the movie's own metadata."""
    movie = _movie_boxes(file)
    user_data = [box for box in _children(file, _of_kind(movie, b"udta")) if box.kind != _NERO_CHAPTERS]
    return _read(file, user_data), _read(file, _of_kind(movie, b"meta"))


def _put_tags(file: BinaryIO, user_data: bytes, movie_tags: bytes, name: str) -> None:
    """Overwrite the user data that FFmpeg wrote, keeping its chapters, and mark what is left over as free."""
    rooms = _of_kind(_movie_boxes(file), b"udta")
    chapters = _read(file, _of_kind(_children(file, rooms), _NERO_CHAPTERS))
    tags = _box(b"udta", user_data + chapters) + movie_tags
    spare = rooms[0].end - rooms[0].start - len(tags) - _HEADER_BYTES if rooms else -1
    if spare < 0:
        raise InputError(f"{name}: its tags could not be kept; export the recording again as MP4 or M4A")
    file.seek(rooms[0].start)
    file.write(tags + _box(b"free", bytes(spare)))
