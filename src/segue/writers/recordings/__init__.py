"""Writes a copy of a recording with chapters in it. The sound and the picture are copied, and not encoded again."""

import json
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO, NamedTuple

from segue.errors import InputError, UsageError
from segue.support.cache import cache_folder, keep
from segue.support.durations import format_time
from segue.support.files import PRIVATE, SHARED, AnyPath, as_path, display_name, encode, opened
from segue.support.media import content_hash, is_recording_file
from segue.support.media_damage import examine
from segue.support.outputs import check_output, is_stream, output_draft
from segue.writers.chapter_list import Chapter, Chaptered, ChapterList, chapters_of
from segue.writers.plain import one_line
from segue.writers.recordings import mp3, mp4, remux

_RECORD_VERSION = 1


class _Container(NamedTuple):
    """A kind of file that can hold chapters. `write` takes the recording, its name, the copy and the chapters."""

    suffixes: tuple[str, ...]
    write: Callable[[BinaryIO, str, Path, ChapterList], None]


# The keys are the names of FFmpeg's demuxers.
_CONTAINERS = {
    "mp3": _Container((".mp3",), mp3.write_mp3),
    "mov": _Container((".m4a", ".mp4", ".m4b", ".m4v", ".mov"), mp4.write_mp4),
    "matroska": _Container((".mkv", ".mka", ".webm"), remux.write_matroska),
    "ogg": _Container((".opus", ".ogg", ".oga"), remux.write_ogg),
}


class TaggedCopy:
    """A recording and the name of its copy. Making one checks both, so that a mistake is found before slow work."""

    def __init__(self, recording: AnyPath, output: AnyPath, other_inputs: Iterable[AnyPath] = ()) -> None:
        self._recording, self._output, self._name = recording, output, display_name(recording)
        self._inputs = [recording, *other_inputs]
        with opened(recording) as file:
            if not is_recording_file(recording):
                raise InputError(f"{self._name}: is not an audio or video file; name the recording to copy")
            kind, self._duration, fault = examine(file, self._name)
            if kind not in _CONTAINERS:
                raise InputError(
                    f"{self._name}: is {kind.upper()}, and chapters can be embedded only in MP3, M4A, MP4, MKV and "
                    "Opus; export the recording as one of those"
                )
            if fault:
                raise InputError(f"{self._name}: {fault}; get a whole copy of it, or export it again")
            self._hash = content_hash(file)
        self._container = _CONTAINERS[kind]
        if is_stream(output):
            raise UsageError("the copy of a recording can only be written to a file; give a file name as the output")
        check_output(output, self._inputs, kind="recording", replace_recording=self._output_is_our_copy())
        if as_path(output).suffix.lower() not in (*self._container.suffixes, as_path(recording).suffix.lower()):
            raise UsageError(
                f"{display_name(output)}: has the wrong extension for a copy of {self._name}, which keeps its format; "
                f"end the name in {' or '.join(self._container.suffixes)}"
            )

    def write(self, source: Chaptered) -> None:
        """Write the copy, whole or not at all. Chapters that the recording already has are replaced."""
        chapters = self._fitted(chapters_of(source), to_the_end=not isinstance(source, list | tuple))
        is_ours = self._output_is_our_copy()
        # The copy of a private recording is private too.
        permissions = as_path(self._recording).stat().st_mode & SHARED | PRIVATE
        with (
            opened(self._recording) as file,  # it has been read whole before, so any failure below is the draft's
            output_draft(
                self._output, self._inputs, kind="recording", replace_recording=is_ours, permissions=permissions
            ) as draft,
        ):
            self._container.write(file, self._name, draft, chapters)
            record = _record_of(draft)
        keep(record, json.dumps({"version": _RECORD_VERSION, "recording": self._hash}).encode())

    def _fitted(self, chapters: ChapterList, to_the_end: bool) -> ChapterList:
        """Make the titles safe to store, and end the last chapter with the recording unless a list says otherwise."""
        last = chapters[-1]
        latest = max([last.start, *(entry.start for entry, _ in chapters.hidden)])
        if self._duration and latest >= self._duration:
            raise InputError(
                f"{self._name}: ends at {format_time(self._duration)}, before the chapter that starts at "
                f"{format_time(latest)}; check the offset, and that it is the right recording"
            )
        end = self._duration or last.end or last.start
        chapters[-1] = last._replace(end=end if to_the_end or last.end is None else min(end, last.end))
        fitted = ChapterList(map(_with_storable_title, chapters), chapters)
        # A hidden chapter that gives no end lasts until whatever comes next.
        starts = sorted([*(chapter.start for chapter in chapters), *(entry.start for entry, _ in chapters.hidden)])
        fitted.hidden = []
        for entry, details in chapters.hidden:
            following = next((start for start in starts if start > entry.start), end)
            entry = entry._replace(end=min(end, entry.end or following))
            fitted.hidden.append((_with_storable_title(entry), details))
        return fitted

    def _output_is_our_copy(self) -> bool:
        """Tell whether the output is an unchanged copy that Segue made of this very recording.

        Replacing such a file loses nothing. Any other recording may be somebody's only one.
        """
        if not os.path.isfile(as_path(self._output)):
            return False
        try:
            record = json.loads(_record_of(self._output).read_bytes())
        except (OSError, ValueError):
            return False
        return bool(record == {"version": _RECORD_VERSION, "recording": self._hash})


def _with_storable_title(chapter: Chapter) -> Chapter:
    return chapter._replace(title=encode(one_line(chapter.title)).decode())


def _record_of(copy: AnyPath) -> Path:
    """Name the file in the cache that says which recording a copy with this content was made from."""
    with opened(copy) as file:
        return cache_folder("copies") / f"{content_hash(file)[:32]}.json"
