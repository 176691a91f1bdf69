"""Puts chapters into an MP4, M4A or QuickTime file.

There are two usual forms: Apple's chapter track, which FFmpeg writes, and Nero's list, which stands among the tags.
FFmpeg keeps only the tags that it knows. So it is asked to leave room, and the recording's own boxes of tags, with the
cover, are then copied in beside the list. Nothing else in the file moves, so its offsets stay right.
"""

import io
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from segue.errors import InputError, warn
from segue.support.media import open_recording
from segue.writers.chapter_list import EPISODE_TAGS, Chapter, ChapterList, warn_of_left_out
from segue.writers.recordings.remux import (
    add_streams,
    copy_packets,
    is_cover,
    missing_episode_tags,
    new_container,
    set_chapters,
)

_HEADER_BYTES = 8
_SPARE_BYTES = 64  # for the headers of the boxes that are put around the copied ones
_NERO_CHAPTERS = b"chpl"
_NERO_MOST = 255  # chapters, and bytes in a title
_ITUNES_HANDLER = bytes(8) + b"mdirappl" + bytes(9)  # says that the tags beside it are in iTunes's form
_ITUNES_NAMES = {"title": b"\xa9nam", "artist": b"\xa9ART", "album": b"\xa9alb", "description": b"desc"}

logger = logging.getLogger(__name__)


class _Box(NamedTuple):
    """An MP4 file is a tree of boxes. This says where one starts, where its content starts, and where it ends."""

    kind: bytes
    start: int
    content: int
    end: int


def write_mp4(file: BinaryIO, name: str, target: Path, chapters: ChapterList) -> None:
    """Copy an MP4 file with these chapters in place of any that it has."""
    # A chapter track has no gaps, so its first chapter must start at zero and each must reach the next.
    starts = [0.0, *(chapter.start for chapter in chapters[1:])]
    gapless = list(map(Chapter, starts, [*starts[1:], chapters[-1].end], (chapter.title for chapter in chapters)))
    user_data, movie_tags = _tag_boxes(file)
    with open_recording(file, name) as recording:
        tagged = _with_itunes_tags(user_data, missing_episode_tags(chapters, recording.metadata))
        warn_of_left_out(chapters, "an MP4 file", episode=() if tagged is None else EPISODE_TAGS)
        tags = _box(b"udta", (tagged or user_data) + _nero_list(gapless, name)) + movie_tags
        brand = recording.metadata.get("major_brand", "isom").ljust(4)
        muxer = "mov" if brand == "qt  " else "mp4"
        # The brand tells players whether this is music, a book or a film. Any other describes the old file's layout.
        options = {"brand": brand} if brand.startswith("M4") else {}
        with new_container(target, muxer, name, movflags="+faststart+disable_chpl", **options) as copy:
            if "creation_time" in recording.metadata:
                copy.metadata["creation_time"] = recording.metadata["creation_time"]
            copy.metadata["xmp" if muxer == "mov" else "comment"] = " " * (len(tags) + _SPARE_BYTES)
            streams = _tracks(recording, name)
            added = add_streams(copy, streams)
            for stream in streams:
                if stream.type == "video":  # Apple's players need HEVC to stay tagged as hvc1
                    added[stream.index].codec_context.codec_tag = stream.codec_context.codec_tag
            set_chapters(copy, gapless)
            copy_packets(recording, copy, added)
    with target.open("r+b") as written:
        _put_tags(written, tags, name)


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


def _with_itunes_tags(user_data: bytes, tags: dict[str, str]) -> bytes | None:
    """Add tags to the list in the user data. Give None if it keeps its tags in another form than that of iTunes."""
    if not tags:
        return user_data
    is_text = (1).to_bytes(4) + bytes(4)  # the type of the value, and no locale
    items = b"".join(_box(_ITUNES_NAMES[tag], _box(b"data", is_text + value.encode())) for tag, value in tags.items())
    file = io.BytesIO(user_data)
    boxes = list(_boxes(file, 0, len(user_data)))
    old = _of_kind(boxes, b"meta")[:1]
    parts = [part for box in old for part in _boxes(file, box.content + 4, box.end)]  # after its version and flags
    handler = _read(file, _of_kind(parts, b"hdlr")) if old else _box(b"hdlr", _ITUNES_HANDLER)
    if b"mdir" not in handler:
        return None
    item_list = _box(b"ilst", _read(file, _children(file, _of_kind(parts, b"ilst"))) + items)
    others = _read(file, [part for part in parts if part.kind not in (b"hdlr", b"ilst")])
    return _box(b"meta", bytes(4) + handler + item_list + others) + _read(
        file, [box for box in boxes if box not in old]
    )


def _nero_list(chapters: list[Chapter], name: str) -> bytes:
    """Write Nero's list, unless it could hold only some of the chapters. A long title ends after a whole character."""
    if len(chapters) > _NERO_MOST:
        logger.info(
            "%s: with over %d chapters, its copy has only Apple's track, and not Nero's list.", name, _NERO_MOST
        )
        return b""
    content = b"\x01" + bytes(7) + bytes([len(chapters)])  # version 1, no flags, and four reserved bytes
    for start, _, title, *_ in chapters:
        text = title.encode()
        if len(text) > _NERO_MOST:
            text = (text[: _NERO_MOST - len("…".encode())].decode(errors="ignore") + "…").encode()
        content += (10_000 * round(1000 * start)).to_bytes(8) + bytes([len(text)]) + text  # in units of 100 ns
    return _box(_NERO_CHAPTERS, content)


def _put_tags(file: BinaryIO, tags: bytes, name: str) -> None:
    """Overwrite the user data that FFmpeg wrote, and mark what is left over as free."""
    rooms = _of_kind(_movie_boxes(file), b"udta")
    spare = rooms[0].end - rooms[0].start - len(tags) - _HEADER_BYTES if rooms else -1
    if spare < 0:
        raise InputError(f"{name}: its tags could not be kept; export the recording again as MP4 or M4A")
    file.seek(rooms[0].start)
    file.write(tags + _box(b"free", bytes(spare)))
