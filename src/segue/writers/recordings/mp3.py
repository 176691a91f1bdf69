"""Puts chapters into an MP3 file's ID3 tag, as the ID3v2 Chapter Frame Addendum describes.

FFmpeg can do this too, but it rewrites the whole tag and drops or changes the frames that it does not know, such as
ratings, links and lyrics. Here the other frames and the sound are copied as they are.
"""

import shutil
import string
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple
from urllib.parse import quote

from segue.errors import InputError
from segue.writers.chapter_list import Chapter, ChapterList, warn_of_left_out
from segue.writers.recordings import id3
from segue.writers.recordings.id3 import Frame
from segue.writers.recordings.old_chapters import inherited

_TOP_LEVEL, _ORDERED = 0x02, 0x01  # a table of contents' flags
_TIMES = struct.Struct(">4I")  # a chapter's start and end in milliseconds, and then as offsets in the file
_NO_OFFSET = _LATEST_MILLISECONDS = 0xFFFFFFFF
_MOST_CHAPTERS = 255  # a table of contents counts its entries in one byte
_LARGEST_UNAMBIGUOUS = 127  # bytes; ID3v2.3 and ID3v2.4 write any greater size differently
_EPISODE_FRAMES = {"title": b"TIT2", "author": b"TPE1", "podcastName": b"TALB", "description": b"TDES"}


class _Entry(NamedTuple):
    """A chapter with the frames inside it. One that no table of contents lists is hidden."""

    chapter: Chapter
    frames: list[Frame]
    is_listed: bool


def write_mp3(file: BinaryIO, name: str, target: Path, chapters: ChapterList) -> None:
    """Copy an MP3 file with these chapters in place of any that it has."""
    if len(chapters) > _MOST_CHAPTERS or 1000 * (chapters[-1].end or 0) > _LATEST_MILLISECONDS:
        raise InputError(f"{name}: an MP3 file can list {_MOST_CHAPTERS} chapters, not {len(chapters):,}; use fewer")
    try:
        version, frames = id3.read_tag(file)
        old = list(_old_entries(frames, version))
    except (ValueError, struct.error):
        raise InputError(
            f"{name}: its ID3 tag is damaged, so its tags could not all be kept; save it again with a tag editor"
        ) from None
    warn_of_left_out(chapters, "an MP3 file", fields=("url", "img"), episode=_EPISODE_FRAMES, hidden=True)
    kept = [frame for frame in frames if frame.name not in (b"CHAP", b"CTOC")]
    for field, frame_name in _EPISODE_FRAMES.items():
        if chapters.episode.get(field) and not any(frame.name == frame_name for frame in kept):
            kept.append(id3.text_frame(frame_name, str(chapters.episode[field]), version))
    entries = _new_entries(chapters, old, version, name)

    # FFmpeg reads the size of a frame inside a chapter as ID3v2.3 writes it, and drops the chapter if that is wrong.
    inner = [frame for entry in entries for frame in entry.frames]
    is_ambiguous = version == 4 and any(len(frame.content) > _LARGEST_UNAMBIGUOUS for frame in inner)
    if is_ambiguous and all(map(id3.is_readable, kept + inner)):
        version, kept = 3, id3.as_version_3(kept)
        entries = [entry._replace(frames=id3.as_version_3(entry.frames)) for entry in entries]
    with target.open("wb") as copy:
        copy.write(id3.tag_bytes([*kept, *_chapter_frames(entries, version)], version))
        shutil.copyfileobj(file, copy)


def _old_entries(frames: list[Frame], version: int) -> Iterator[_Entry]:
    """Read the chapters that the file has."""
    frames = [id3.unpacked(frame, version) for frame in frames if id3.is_readable(frame)]
    tables = [frame.content.partition(b"\0")[2] for frame in frames if frame.name == b"CTOC"]
    listed = {identifier for table in tables for identifier in table[2:].split(b"\0")[: int.from_bytes(table[1:2])]}
    for frame in frames:
        if frame.name == b"CHAP":
            identifier, _, content = frame.content.partition(b"\0")
            start, end, _, _ = _TIMES.unpack_from(content)
            inner = id3.parse_frames(content[_TIMES.size :], version)
            title = next((id3.text_of(id3.unpacked(part, version)) for part in inner if part.name == b"TIT2"), "")
            yield _Entry(Chapter(start / 1000, end / 1000, title), inner, identifier in listed or not tables)


def _new_entries(chapters: ChapterList, old: list[_Entry], version: int, name: str) -> list[_Entry]:
    """List the new chapters with what they inherit from the old. Old hidden chapters stay, unless they are replaced."""
    extras = [
        (chapter, [frame for frame in frames if frame.name != b"TIT2"]) for chapter, frames, listed in old if listed
    ]
    heirs = inherited(extras, chapters, name)
    entries = [
        _Entry(chapter, _inner_frames(chapter, heirs.get(index, []), version), True)
        for index, chapter in enumerate(chapters)
    ]
    hidden = {entry.chapter.start: entry for entry in old if not entry.is_listed}
    for chapter, _ in chapters.hidden:
        before = hidden.pop(chapter.start, None)
        entries.append(_Entry(chapter, _inner_frames(chapter, before.frames if before else [], version), False))
    return sorted([*entries, *hidden.values()], key=lambda entry: entry.chapter.start)


def _inner_frames(chapter: Chapter, old: list[Frame], version: int) -> list[Frame]:
    """Make a chapter's title, link and picture. A picture is stored as its address, after any that is stored whole."""
    frames = [id3.text_frame(b"TIT2", chapter.title, version)] if chapter.title else []
    frames += [frame for frame in old if not (chapter.title and frame.name == b"TIT2")]
    if chapter.url:
        frames = [frame for frame in frames if frame.name != b"WXXX"]
        frames.append(Frame(b"WXXX", b"\0\0" + _ascii(chapter.url)))
    if chapter.image:
        start = b"\0-->\0\0link\0"  # the type "-->" marks an address, and the description is "link"
        frames = [frame for frame in frames if not frame.content.startswith(start)]
        frames.append(Frame(b"APIC", start + _ascii(chapter.image)))
    return frames


def _ascii(address: str) -> bytes:
    return quote(address, safe=string.punctuation, errors="replace").encode()


def _chapter_frames(entries: list[_Entry], version: int) -> Iterator[Frame]:
    identifiers = [f"chapter{number}\0".encode() for number in range(len(entries))]
    listed = [identifier for identifier, entry in zip(identifiers, entries, strict=True) if entry.is_listed]
    yield Frame(b"CTOC", b"contents\0" + bytes([_TOP_LEVEL | _ORDERED, len(listed)]) + b"".join(listed))
    for identifier, ((start, end, *_), frames, _) in zip(identifiers, entries, strict=True):
        times = _TIMES.pack(round(1000 * start), round(1000 * (end or start)), _NO_OFFSET, _NO_OFFSET)
        yield Frame(b"CHAP", identifier + times + id3.frames_bytes(frames, version))
