"""Recognises what Segue wrote into a folder, which a later run on that folder must not take for documents."""

import os
import re
from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Any

from segue.readers.inputs import UnknownFormatError
from segue.results.json_reading import is_stored
from segue.segmentation import Segmentation

_OPENING = re.compile(
    r"""(?x)
    <!doctype\ html>\s+<html\ lang="en">\s+<head>\s+(?:<[^>]*>\s+){3}<title>.*\ ·\ Segue</title>  # one of our pages
    | ──\ 1\.\ .*\n\ {3}.*\bconfidence\ \d  # the format "text"
    | ══\ .+\ ══\r?\n  # the banner over each of several documents
    """
)
_RECORD_FIELDS = {"source", "segment", "start", "end", "text", "start_time", "end_time"}  # of a segment or a chunk


class OwnOutputError(UnknownFormatError):
    """A file in a folder is Segue's own output. Each of its records raises this, with the same `file`."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name}: was written by Segue; to read it all the same, name the file itself")
        self.file = name

    def __reduce__(self) -> tuple[Any, ...]:
        return OwnOutputError, (self.file,)


def is_own_file(head: bytes) -> bool:
    """Tell whether a file that starts with these bytes is one of our pages or listings."""
    return _OPENING.match(head.decode("utf-8", "replace")) is not None


def is_own_record(record: Mapping[str, Any]) -> bool:
    """Tell whether a line of JSON is a chunk, a segment, a whole result or the error that stands in for one."""
    return record.keys() >= _RECORD_FIELDS or record.keys() == {"source", "error"} or is_stored(record)


def repeats_a_document(saved: Segmentation, path: str, folder: str) -> bool:
    """Tell whether the result at `path` adds nothing to a folder: its source is there too, and it holds no edits."""
    source = saved.document.source
    if source is None or any(saved._edits):
        return False
    # The source was recorded as it was typed, from a working folder that may have been any of these.
    beside = os.path.join(os.path.dirname(path), PureWindowsPath(source).name)
    inside, itself = os.path.join(os.path.realpath(folder), ""), os.path.realpath(path)
    places = map(os.path.realpath, filter(os.path.isfile, (source, os.path.join(folder, source), beside)))
    return any(place.startswith(inside) and place != itself for place in places)
