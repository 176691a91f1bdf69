"""The table of output formats. A new format is one file in this folder and one row here.

The commands build their choices and help from this table, so importing it must not load numpy.
"""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from segue.errors import InputError

if TYPE_CHECKING:
    from segue.document import Document

MAX_PAGE_SENTENCES = 50_000  # a browser grows too slow on a longer review page

# A writer takes a `Segmentation`. That class looks its formats up here, so this file cannot import it.
Writer = Callable[[Any], str | Iterable[str]]


class OutputFormat(NamedTuple):
    """One way to write a result.

    Attributes:
        name: What `--format` and `Segmentation.format` call it.
        suffixes: The extensions of an output file that select it, in lower case and with the dot.
        needs_times: Whether it can only be written for a timed transcript.
        write: Turns a result into text, either whole or as pieces to be written one after another.
        many: How several documents share one output: as JSON `records`, each under a plain `banner`, or each under
            a Markdown `heading`. None means that the format holds one document only.
    """

    name: str
    suffixes: tuple[str, ...]
    needs_times: bool
    write: Writer
    many: Literal["records", "banner", "heading"] | None = None

    def pieces(self, result: object) -> Iterable[str]:
        """Write a result as strings to be output one after another.

        Long output is better left in pieces: one emoji makes Python store a whole string at four bytes a character.
        """
        written = self.write(result)
        return [written] if isinstance(written, str) else written


def _lazy(module: str, function: str) -> Writer:
    """Make a writer that imports its module only when it is first used."""

    def write(result: object) -> str | Iterable[str]:
        writer: Writer = getattr(import_module(f"segue.writers.{module}"), function)
        return writer(result)

    return write


OUTPUT_FORMATS = (
    OutputFormat("text", (".text",), False, _lazy("plain", "text"), many="banner"),
    OutputFormat("outline", (".outline",), False, _lazy("plain", "outline"), many="banner"),
    OutputFormat("json", (".json",), False, _lazy("records", "whole"), many="records"),
    OutputFormat("jsonl", (".jsonl", ".ndjson"), False, _lazy("records", "lines"), many="records"),
    OutputFormat("markdown", (".md", ".markdown"), False, _lazy("markdown", "markdown"), many="heading"),
    OutputFormat("notes", (".notes",), False, _lazy("notes", "notes"), many="heading"),
    OutputFormat("minutes", (".minutes",), False, _lazy("minutes", "minutes"), many="heading"),
    OutputFormat("html", (".html", ".htm"), False, _lazy("review.segments", "page")),
    OutputFormat("youtube", (".youtube",), True, _lazy("youtube", "youtube"), many="banner"),
    OutputFormat("podcast", (".podcast",), True, _lazy("chapters", "podcast")),
    OutputFormat("podlove", (".psc", ".xml"), True, _lazy("chapters", "podlove")),
    OutputFormat("ffmetadata", (".ffmeta", ".ffmetadata"), True, _lazy("chapters", "ffmetadata")),
    OutputFormat("vtt", (".vtt",), True, _lazy("chapters", "vtt")),
    OutputFormat("vtt-transcript", (".vtt",), True, _lazy("subtitles", "vtt")),
    OutputFormat("srt", (".srt",), True, _lazy("subtitles", "srt")),
)
# The formats that hold no text but titles, and so can be written from a list of chapters too.
CHAPTER_FORMATS = ("youtube", "podcast", "podlove", "ffmetadata", "vtt")


def format_names() -> list[str]:
    """List the formats' names."""
    return [row.name for row in OUTPUT_FORMATS]


def format_named(name: object) -> OutputFormat:
    """Find a format by its name, or raise an `InputError` that lists the names."""
    from segue.support.files import shorten

    for row in OUTPUT_FORMATS:
        if isinstance(name, str) and row.name == name:
            return row
    raise InputError(f"unknown format {shorten(name)}: use one of {', '.join(format_names())}")


def check_document(name: str, document: "Document") -> None:
    """Raise an `InputError` if the document cannot be written in the named format, however it is cut.

    This needs no model, so a command can refuse the document before the slow work.
    """
    from segue.document import end_of_speech

    if format_named(name).needs_times:
        end_of_speech(document)  # raises if there are no times
    if name == "html" and len(document) > MAX_PAGE_SENTENCES:
        raise InputError(
            f"a text of {len(document):,} sentences is over the review page's limit of {MAX_PAGE_SENTENCES:,}; "
            "split the file, or use another format"
        )
