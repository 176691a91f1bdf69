"""The segmentation JSON: a whole result, which can be re-cut and exported without the model or the source.

This file writes it and recognises it, and `json_reading.py` checks and rebuilds its fields. docs/formats.md describes
them. A field that was added after the first release is written only when it has a value, and is optional on reading.
"""

import json
from typing import Any

from segue.document import Document
from segue.errors import InputError
from segue.results.json_reading import DamagedFieldError, read_result
from segue.results.segments import Segment, SegmentationData
from segue.support.files import shorten

VERSION = 1
_SEGMENT_FIELDS = ("start", "end", "text", "title", "confidence", "level", "start_time", "end_time", "speakers")
_OPTIONAL_SEGMENT_FIELDS = ("topic", "topic_probability", "pages", "summary")


def segment_fields(segment: Segment) -> dict[str, Any]:
    """Collect a segment's fields as every JSON output gives them."""
    fields = {name: getattr(segment, name) for name in _SEGMENT_FIELDS}
    for name in _OPTIONAL_SEGMENT_FIELDS:
        if (value := getattr(segment, name)) is not None:
            fields[name] = value
    return fields


def to_data(result: SegmentationData, with_sections: bool = True) -> dict[str, Any]:
    """Turn a result into the lists and dictionaries of the segmentation JSON.

    Titling the sections is slow, so a caller that does not need them can leave their list empty.
    """
    document = result.document
    return {
        "version": VERSION,
        "model": result.model._asdict(),
        "source": document.source,
        "lang": document.lang,
        "limits": result.limits,
        "segments": [segment_fields(segment) for segment in result],
        "sections": _sections(result) if with_sections else [],
        "sentences": {
            "starts": document.starts.tolist(),
            **{name: values.tolist() for name, values in result.evidence.arrays.items()},
            "times": None if document.sentence_times is None else document.sentence_times.tolist(),
            "speakers": document.speakers,
        },
        "markdown": document.markdown,
        "origin": document.origin,
        "paragraphs": document.paragraphs.tolist(),
        "headings": document.headings,
        "blocks": document.blocks,
        "stamps": _stamps(document),
        **_optional_fields(result),
    }


def _sections(result: SegmentationData) -> list[dict[str, Any]]:
    sections, first = [], 0
    for section in result.outline():
        end = first + len(section.subsections)
        subsections = list(range(first, end))
        sections.append(
            {"start": section.start, "end": section.end, "title": section.title, "subsections": subsections}
        )
        first = end
    return sections


def _stamps(document: Document) -> list[list[float]] | None:
    """List the stamps, with their offsets as whole numbers."""
    if document.stamps is None:
        return None
    rows = document.stamps.astype(object)
    rows[:, :2] = document.stamps[:, :2].astype(int)
    listed: list[list[float]] = rows.tolist()
    return listed


def _optional_fields(result: SegmentationData) -> dict[str, Any]:
    document, topics = result.document, result.evidence.topics
    fields: dict[str, Any] = {}
    if topics is not None:
        fields["topics"] = {
            "names": topics.names,
            "numbers": topics.numbers.tolist(),
            "chances": topics.chances.tolist(),
        }
    if document.page_starts is not None:
        fields["page_starts"] = document.page_starts
    if len(document.story_starts):
        fields["story_starts"] = document.story_starts.tolist()
    if document.title is not None:
        fields["title"] = document.title
    if any(result.edits):
        fields["edits"] = {name: sorted(sentences) for name, sentences in result.edits._asdict().items()}
    if result.continuations:
        fields["chunks"] = {"continuations": sorted(result.continuations), "overlap": result.chunk_cuts.overlap}
    return fields


def is_stored(data: object) -> bool:
    """Tell whether parsed JSON claims to be a segmentation, of any version."""
    return isinstance(data, dict) and {"version", "model", "segments"} <= data.keys()


def parse_json(text: str, name: str) -> Any:
    """Parse JSON text, or raise an `InputError` that names the file and the place of the fault."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        fault = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
    except (RecursionError, ValueError):
        fault = "it is nested too deeply, or holds a number with too many digits"
    raise InputError(f"{name}: is not valid JSON ({fault}); if it was cut short, export or save it again")


def from_data(data: Any, name: str) -> SegmentationData:
    """Rebuild a result from parsed JSON, or raise an `InputError` that says what is wrong with the file `name`."""
    if not is_stored(data):
        raise InputError(f"{name}: is not a segmentation; make one with  segue split FILE --format json")
    if data["version"] not in (VERSION, str(VERSION)):
        raise InputError(
            f"{name}: has format version {shorten(data['version'])}, and this Segue reads version {VERSION}; "
            "upgrade Segue"
        )
    try:
        return read_result(data)
    except KeyError as error:
        fault = f"the field {error} is missing"
    except DamagedFieldError as error:
        fault = str(error)
    except (TypeError, ValueError, AttributeError, OverflowError):
        fault = "a field has the wrong type"
    raise InputError(f"{name}: is a damaged segmentation ({fault}); undo the edit, or split the source again")
