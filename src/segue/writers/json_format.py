"""The segmentation JSON: a whole result, which can be re-cut and exported without the model or the source.

This file writes it, and `results/json_reading.py` reads it. docs/formats.md describes the fields.
A field that was added after the first release is written only when it has a value, and is optional on reading.
"""

from typing import Any

from segue.document import Document
from segue.results.json_reading import VERSION
from segue.results.notes import NO_NOTES
from segue.results.segments import Segment
from segue.segmentation import Segmentation

_SEGMENT_FIELDS = ("start", "end", "text", "title", "confidence", "level", "start_time", "end_time", "speakers")
_OPTIONAL_SEGMENT_FIELDS = ("topic", "topic_probability", "pages", "summary", "channel", "clock_time")


def segment_fields(segment: Segment) -> dict[str, Any]:
    """Collect a segment's fields as every JSON output gives them."""
    fields = {name: getattr(segment, name) for name in _SEGMENT_FIELDS}
    for name in _OPTIONAL_SEGMENT_FIELDS:
        if (value := getattr(segment, name)) is not None:
            fields[name] = value
    return fields


def to_data(result: Segmentation, with_sections: bool = True) -> dict[str, Any]:
    """Turn a result into the lists and dictionaries of the segmentation JSON.

    Titling the sections is slow, so a caller that does not need them can leave their list empty.
    """
    document = result.document
    return {
        "version": VERSION,
        "model": result.model._asdict(),
        "source": document.source,
        "lang": document.lang,
        "limits": result._limits,
        "segments": [segment_fields(segment) for segment in result],
        "sections": _sections(result) if with_sections else [],
        "sentences": {
            "starts": document.starts.tolist(),
            **{name: values.tolist() for name, values in result._evidence.arrays.items()},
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


def _sections(result: Segmentation) -> list[dict[str, Any]]:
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


def _optional_fields(result: Segmentation) -> dict[str, Any]:
    document, topics = result.document, result._evidence.topics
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
    if result._evidence.titles is not None:
        fields["proposed_titles"] = result._evidence.titles
    if (notes := result._notes) != NO_NOTES:
        minutes = None if notes.minutes is None else [item._asdict() for item in notes.minutes]
        fields["notes"] = notes._asdict() | {"minutes": minutes}
    if document.title is not None:
        fields["title"] = document.title
    if any(result._edits):
        fields["edits"] = {name: sorted(sentences) for name, sentences in result._edits._asdict().items()}
    if result._chunk_cuts.continuations:
        fields["chunks"] = {
            "continuations": sorted(result._chunk_cuts.continuations),
            "overlap": result._chunk_cuts.overlap,
        }
    return fields
