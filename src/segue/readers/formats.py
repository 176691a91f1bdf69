"""The table of input formats, and the one way from an input to a document.

This module imports no reader, so that the command line can list the formats without loading numpy.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from segue.errors import InputError
from segue.readers import documents
from segue.readers.inputs import Input, InputFormat
from segue.support.files import MAX_BYTES, shorten
from segue.text.languages import check_language

if TYPE_CHECKING:
    from segue.document import Document
    from segue.results.segments import SegmentationData


def _structured(source: Input, format: str = "auto") -> "Document | SegmentationData | None":
    from segue.readers.transcripts.detection import structured

    return structured(source.text.removeprefix("\ufeff"), source.name, format, source.lang)


def _read_transcript(source: Input) -> "Document | SegmentationData":
    content = _structured(source, "transcript")
    return _read_text(source) if content is None else content


def _is_markdown(source: Input) -> bool:
    from segue.readers.documents.markdown import looks_like_markdown

    return source.suffix in (".md", ".markdown", ".mdx") or looks_like_markdown(source.text)


def _read_markdown(source: Input) -> "Document":
    from segue.readers.documents.markdown import read_markdown

    return read_markdown(source.text, source.lang)


def _read_text(source: Input) -> "Document":
    from segue.readers.documents.text import read_text

    return read_text(source.text, source.lang)


_DOCUMENTS: tuple[InputFormat, ...] = getattr(documents, "DOCUMENT_FORMATS", ())
_TRANSCRIPT_SUFFIXES = (".srt", ".vtt", ".sbv", ".ass", ".ssa", ".ttml", ".dfxp", ".json", ".json3", ".tsv", ".csv")

# In order of trial.
FORMATS: tuple[InputFormat, ...] = (
    *_DOCUMENTS,
    InputFormat("transcript", _TRANSCRIPT_SUFFIXES, lambda source: False, _read_transcript, "transcript"),
    InputFormat("markdown", (".md", ".markdown", ".mdx"), _is_markdown, _read_markdown),
    InputFormat("text", (".txt", ".text", ".rst"), lambda source: True, _read_text),
)
FORMAT_NAMES = ("auto", *(row.name for row in FORMATS))
SUFFIXES = frozenset(suffix for row in FORMATS for suffix in row.suffixes)


class ReadResult(NamedTuple):
    """What an input held, and the name of the format in which it was read."""

    content: "Document | SegmentationData"
    format: str


def read_input(source: Input, format: str = "auto") -> ReadResult:
    """Read an input in the named format, or in the first format of the table that recognises it."""
    from segue.document import Document

    if format not in FORMAT_NAMES:
        raise InputError(f"unknown input format {shorten(format)}: use one of {', '.join(FORMAT_NAMES)}")
    source.lang = check_language(source.lang)
    if source.is_string:
        check_length(source.text)
    content = None
    for row in sorted(FORMATS, key=lambda row: not row.binary):
        if format == "auto" and row.name == "transcript" and (content := _structured(source)) is not None:
            break
        if row.name == format or (format == "auto" and row.recognise(source)):
            content = row.read(source)
            break
    assert content is not None
    if isinstance(content, Document):
        content = replace(content, source=source.name)
    return ReadResult(content, row.name)


def check_length(text: str) -> None:
    """Refuse a string that is over the size limit for one document."""
    if len(text) > MAX_BYTES:
        raise InputError(f"a text of {len(text):,} characters is over the limit of {MAX_BYTES:,}; split it")
