"""The table of input formats, and the one way from an input to a document.

This module imports no reader, so that the command line can list the formats without loading numpy.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from segue.errors import InputError
from segue.readers.documents import CSV_FORMAT, DOCUMENT_FORMATS
from segue.readers.inputs import Input, InputFormat, UnknownFormatError, lazy
from segue.readers.recordings import RECORDING_FORMAT
from segue.readers.transcripts import signatures
from segue.support.files import MAX_BYTES, shorten
from segue.text.languages import check_language

if TYPE_CHECKING:
    from collections.abc import Callable

    from segue.document import Document
    from segue.segmentation import Segmentation

_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")


def _transcript(name: str, suffixes: tuple[str, ...], recognise: "Callable[[Input], bool]", reader: str) -> InputFormat:
    return InputFormat(name, suffixes, recognise, lazy("transcripts.reading", reader), "transcript")


def _is_markdown(source: Input) -> bool:
    from segue.readers.documents.markdown import looks_like_markdown

    return source.suffix in _MARKDOWN_SUFFIXES or looks_like_markdown(source.text)


def _read_markdown(source: Input) -> "Document":
    from segue.readers.documents.markdown import read_markdown

    return read_markdown(source.text, source.lang)


def _read_text(source: Input) -> "Document":
    from segue.readers.documents.text import read_text

    return read_text(source.text, source.lang)


_SUBTITLES = _transcript("subtitles", signatures.SUBTITLE_SUFFIXES, signatures.is_subtitles, "subtitles")
_TABLE = _transcript("table", (".tsv", ".csv"), signatures.is_table, "table")
_TURNS = _transcript("turns", (), signatures.is_typed_turns, "turns")
_MARKDOWN = InputFormat("markdown", _MARKDOWN_SUFFIXES, _is_markdown, _read_markdown)
_TEXT = InputFormat("text", (".txt", ".text"), lambda source: True, _read_text)

# In order of trial: binary formats, then text with a signature, then text that has to be weighed.
FORMATS: tuple[InputFormat, ...] = (
    RECORDING_FORMAT,
    *(row for row in DOCUMENT_FORMATS if row.binary),
    _SUBTITLES,
    _transcript("substation", (".ass", ".ssa"), signatures.is_substation, "substation"),
    _transcript("ttml", (".ttml", ".dfxp", ".itt", ".xml"), signatures.is_ttml, "ttml"),
    _transcript("timedtext", (".srv1", ".srv2", ".srv3", ".ytt"), signatures.is_timedtext, "timedtext"),
    _transcript("sami", (".smi", ".sami"), signatures.is_sami, "sami"),
    _transcript("podcast-html", (), signatures.is_podcast_html, "podcast_html"),
    _transcript("lrc", (".lrc",), signatures.is_lrc, "lrc"),
    *(row for row in DOCUMENT_FORMATS if not row.binary),
    _transcript("json", (".json", ".json3"), signatures.is_json, "speech_json"),
    _TABLE,
    CSV_FORMAT,
    _TURNS,
    _MARKDOWN,
    _TEXT,
)
# "transcript" stands for whichever transcript format fits, and for typed turns if none does.
FORMAT_NAMES = ("auto", "transcript", *(row.name for row in FORMATS))
SUFFIXES = frozenset(suffix for row in FORMATS for suffix in row.suffixes)


class ReadResult(NamedTuple):
    """An input's document and the name of its format. If the input is a saved result, that comes too."""

    document: "Document"
    format: str
    saved: "Segmentation | None" = None


def read_input(source: Input, format: str = "auto") -> ReadResult:
    """Read an input in the named format, or in the first format of the table that recognises it."""
    from segue.readers.saved import saved_result

    if format not in FORMAT_NAMES:
        raise InputError(f"unknown input format {shorten(format)}: use one of {', '.join(FORMAT_NAMES)}")
    source.lang = check_language(source.lang)
    if source.is_string:
        check_length(source.text)
    if format in ("auto", "transcript", "json") and (saved := saved_result(source)) is not None:
        return ReadResult(saved.document, "segmentation", saved)
    if format not in ("auto", "transcript"):
        row = next(row for row in FORMATS if row.name == format)
    else:
        row = recognise(source, is_transcript=format == "transcript")
    content, name = row.read(source), row.name
    if row.kind == "document" and (format == "transcript" or (format == "auto" and row.may_hold_transcript)):
        extracted = Input(source.name, text=content.text, lang=source.lang)
        inner = next((other for other in (_SUBTITLES, _TABLE) if other.recognise(extracted)), _TURNS)
        if inner is not _TURNS or format == "transcript" or _TURNS.recognise(extracted):
            transcript = inner.read(extracted)
            content = replace(transcript, title=content.title, omissions=content.omissions + transcript.omissions)
            name = f"{inner.name} in {name}"
    return ReadResult(replace(content, source=source.name), name)


def recognise(source: Input, is_transcript: bool = False) -> InputFormat:
    """Find an input's row. `is_transcript` is the user's word that it is one, however weak the evidence."""
    for row in FORMATS:
        if row is _SUBTITLES:  # the first of the text formats
            _refuse_unread_format(source)
        elif row is CSV_FORMAT and is_transcript and row.recognise(source):
            return _TABLE
        elif row is _TURNS:
            _refuse_markup(source, is_transcript)
            if signatures.is_damaged_subtitles(source) and not row.recognise(source):
                return _SUBTITLES
            if is_transcript:
                return row
        if row.recognise(source):
            return row
    return _TEXT


def _refuse_unread_format(source: Input) -> None:
    if kind := signatures.unread_format(source):
        raise UnknownFormatError(
            f"{source.name}: is {kind}, which Segue does not read; convert it to SRT or WebVTT, with ffmpeg or "
            "Subtitle Edit for example"
        )


def _refuse_markup(source: Input, is_transcript: bool) -> None:
    """Refuse what no format claimed and is not prose either: a list of chapters, or some other XML."""
    from segue.readers.chapter_lists import is_chapter_list

    if not is_transcript and is_chapter_list(source, is_expected=False):
        raise UnknownFormatError(
            f"{source.name}: is a list of chapters, not a transcript; convert or embed it with `segue chapters`, "
            "pass the transcript, or give --input-format"
        )
    if signatures.is_other_xml(source):
        raise UnknownFormatError(
            f"{source.name}: is XML of a kind that Segue does not read; export it as SRT, WebVTT or Markdown, or "
            "give --input-format text to read it with its tags"
        )


def check_length(text: str) -> None:
    """Refuse a string that is over the size limit for one document."""
    if len(text) > MAX_BYTES:
        raise InputError(f"a text of {len(text):,} characters is over the limit of {MAX_BYTES:,}; split it")
