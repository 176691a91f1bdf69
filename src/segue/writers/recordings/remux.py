"""Copies a recording's packets into a new file with chapters, through FFmpeg's libraries."""

import base64
import re
import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from segue.errors import InputError, warn
from segue.support.durations import clock_time
from segue.support.files import encode
from segue.support.media import keeping_tags, open_recording
from segue.writers.chapter_list import EPISODE_TAGS, Chapter, ChapterList, warn_of_left_out
from segue.writers.plain import printable
from segue.writers.recordings.old_chapters import inherited

if TYPE_CHECKING:
    from av.container import InputContainer, OutputContainer

_FRONT_COVER = 3  # the picture type, as FLAC and ID3 number them
_OGG_CHAPTER = re.compile(r"CHAPTER(\d+)(.*)", re.I)
_MOST_OGG_CHAPTERS = 1000  # their comments are numbered with three digits


@contextmanager
def new_container(target: Path, muxer: str, name: str, **options: str) -> Iterator["OutputContainer"]:
    """Open the copy. It gets no random identifiers, so the same chapters always give the same file."""
    import av

    settings = {"fflags": "+bitexact", "avoid_negative_ts": "disabled", **options}
    try:
        with av.open(f"file:{target}", "w", muxer, container_options=settings, **keeping_tags()) as copy:
            yield copy
    except OSError as error:  # as a plain one, it is reported as a failure to write, and not as the recording's fault
        raise OSError(error.errno, error.strerror) from None
    except (av.FFmpegError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{name}: could not be copied ({reason}); check that it plays, or export it again") from None


def is_cover(stream: Any) -> bool:
    """Tell whether a stream is a still picture that FFmpeg found among the tags."""
    return bool(stream.disposition & type(stream.disposition).attached_pic)


def add_streams(copy: "OutputContainer", streams: Sequence[Any]) -> dict[int, Any]:
    """Add a stream to the copy for each of these, and list the new ones by the index of the old."""
    added = {}
    for stream in streams:
        added[stream.index] = new = copy.add_stream_from_template(stream, opaque=True)
        new.metadata.update(stream.metadata)
        new.disposition = stream.disposition
    return added


def set_chapters(copy: "OutputContainer", chapters: list[Chapter], tags: Sequence[dict[str, str]] = ()) -> None:
    """Give the chapters to FFmpeg, which stores them in the container's own way. Each may have `tags` too."""
    copy.set_chapters(
        [
            {
                "id": number,
                "start": round(1000 * start),
                "end": round(1000 * (end or start)),
                "time_base": Fraction(1, 1000),
                "metadata": {**(tags[number - 1] if tags else {}), "title": title},
            }
            for number, (start, end, title, *_) in enumerate(chapters, 1)
        ]
    )


def missing_episode_tags(chapters: ChapterList, present: Iterable[str]) -> dict[str, str]:
    """Give the episode's fields as FFmpeg's tags, except those that the recording has already."""
    taken = {tag.lower() for tag in present}
    fields = ((tag, chapters.episode.get(field)) for field, tag in EPISODE_TAGS.items() if tag not in taken)
    return {tag: _storable(value) for tag, value in fields if value}


def _storable(value: object) -> str:
    return encode(printable(str(value))).decode()


def _old_chapters(recording: "InputContainer") -> Iterator[tuple[int, Chapter, dict[str, str]]]:
    """Give the number of each chapter that a recording has, the chapter, and its tags besides the title."""
    for row in recording.chapters():
        tags = {key.lower(): value for key, value in row["metadata"].items()}
        yield row["id"], Chapter(float(row["start"] * (row["time_base"] or 0)), None, tags.pop("title", "")), tags


def copy_packets(
    recording: "InputContainer",
    copy: "OutputContainer",
    added: dict[int, Any],
    decoding_times: Mapping[int, Iterator[int]] | None = None,
) -> None:
    """Copy every packet of the streams that were added. `decoding_times` replaces those of some streams."""
    for packet in recording.demux():
        if packet.size and packet.stream.index in added:  # an empty packet only marks the end of a stream
            if decoding_times and packet.stream.index in decoding_times:
                packet.dts = next(decoding_times[packet.stream.index])
            packet.stream = added[packet.stream.index]
            copy.mux(packet)


def _covers(file: BinaryIO, name: str) -> dict[int, bytes]:
    """Read the cover pictures, by the index of their streams. FFmpeg gives them before all other packets."""
    with open_recording(file, name) as recording:
        streams = [stream for stream in recording.streams if is_cover(stream)]
        packets = zip(streams, recording.demux(streams), strict=False)
        return {packet.stream.index: bytes(packet) for _, packet in packets}


def _decoding_times(file: BinaryIO, name: str) -> dict[int, Iterator[int]]:
    """Give each video packet the latest time at which it can be decoded, by the index of its stream.

    Matroska stores only the time at which a frame is shown. Where frames are stored out of that order, FFmpeg may
    guess decoding times that run backwards, and then refuse to write them.
    """
    shown: dict[int, list[Any]] = {}
    with open_recording(file, name) as recording:
        if videos := [stream for stream in recording.streams.video if not is_cover(stream)]:
            for packet in recording.demux(videos):
                if packet.size:
                    shown.setdefault(packet.stream.index, []).append(packet.pts)
    return {
        index: reversed(list(accumulate(reversed(times), min))) for index, times in shown.items() if None not in times
    }


def write_matroska(file: BinaryIO, name: str, target: Path, chapters: ChapterList) -> None:
    """Copy an MKV or WebM file, with all its tracks, tags and attachments."""
    covers, decoding_times = _covers(file, name), _decoding_times(file, name)
    muxer = "webm" if target.suffix.lower() == ".webm" else "matroska"
    with open_recording(file, name) as recording, new_container(target, muxer, name) as copy:
        copy.metadata.update(recording.metadata | missing_episode_tags(chapters, recording.metadata))
        added = add_streams(copy, [stream for stream in recording.streams if not is_cover(stream)])
        for index, picture in covers.items():
            tags = recording.streams[index].metadata
            attachment = copy.add_attachment(tags.get("filename", "cover"), tags.get("mimetype", "image/jpeg"), picture)
            attachment.metadata.update(tags)
        set_chapters(copy, chapters, _chapter_tags(recording, chapters, muxer, name))
        copy_packets(recording, copy, added, decoding_times)


def _chapter_tags(recording: "InputContainer", chapters: ChapterList, muxer: str, name: str) -> list[dict[str, str]]:
    """Give each chapter of a Matroska file its link and its picture's address, and the tags of the one it replaces."""
    old = [(chapter, tags) for _, chapter, tags in _old_chapters(recording)]
    if muxer == "webm":  # its chapters have no tags
        warn_of_left_out(chapters, "a WebM file", episode=EPISODE_TAGS)
        return []
    warn_of_left_out(chapters, "a Matroska file", fields=("url", "img"), episode=EPISODE_TAGS)
    heirs = inherited(old, chapters, name)
    return [
        heirs.get(index, {}) | {key: _storable(value) for key, value in (("url", url), ("img", image)) if value}
        for index, (*_, url, image) in enumerate(chapters)
    ]


def write_ogg(file: BinaryIO, name: str, target: Path, chapters: ChapterList) -> None:
    """Copy an Opus or Vorbis file. Its chapters and its cover are comments, like its other tags."""
    if len(chapters) > _MOST_OGG_CHAPTERS:
        raise InputError(
            f"{name}: an Ogg file can list {_MOST_OGG_CHAPTERS:,} chapters, not {len(chapters):,}; use fewer"
        )
    warn_of_left_out(chapters, "an Ogg file", fields=("url",), episode=EPISODE_TAGS)
    covers = _covers(file, name)
    if len(covers) > 1:
        warn(f"{name}: has {len(covers)} pictures, and its copy keeps only the first")
    with open_recording(file, name) as recording, new_container(target, "ogg", name) as copy:
        added = add_streams(copy, [stream for stream in recording.streams if not is_cover(stream)])
        for stream in added.values():
            tags = stream.metadata
            heirs = inherited(_old_ogg_chapters(recording, tags), chapters, name)
            for key in [key for key in tags if _OGG_CHAPTER.match(key)]:
                del tags[key]
            tags.update(missing_episode_tags(chapters, [*tags, *(["description"] if "comment" in tags else [])]))
            for number, chapter in enumerate(chapters):
                fields = {"": clock_time(chapter.start), "NAME": chapter.title} | heirs.get(number, {})
                if chapter.url:
                    fields["URL"] = _storable(chapter.url)
                tags.update({f"CHAPTER{number:03}{field}": value for field, value in fields.items()})
            if covers:
                index = min(covers)
                tags["METADATA_BLOCK_PICTURE"] = _picture_comment(recording.streams[index], covers[index])
        copy_packets(recording, copy, added)


def _old_ogg_chapters(recording: "InputContainer", tags: dict[str, str]) -> list[tuple[Chapter, dict[str, str]]]:
    """List the chapters that an Ogg file has. FFmpeg leaves their other comments, such as CHAPTER001URL, as tags."""
    fields: dict[int, dict[str, str]] = {}
    for key, value in tags.items():
        if (match := _OGG_CHAPTER.match(key)) and match[2].upper() not in ("", "NAME"):
            fields.setdefault(int(match[1]), {})[match[2].upper()] = value
    return [(chapter, fields.get(number, {})) for number, chapter, _ in _old_chapters(recording)]


def _picture_comment(stream: Any, picture: bytes) -> str:
    """Encode a picture as Ogg stores it: a FLAC picture block in Base64."""

    def with_length(data: bytes) -> bytes:
        return len(data).to_bytes(4) + data

    mime_type = "image/" + stream.codec_context.name.replace("mjpeg", "jpeg")
    description = stream.metadata.get("title", "").encode("utf-8", "surrogateescape")
    block = _FRONT_COVER.to_bytes(4) + with_length(mime_type.encode()) + with_length(description)
    width, height = stream.codec_context.width, stream.codec_context.height
    block += struct.pack(">4I", width, height, 0, 0)  # the colour depth and palette may be left unstated
    return base64.b64encode(block + with_length(picture)).decode()
