"""`segue.inspect`, which shows how a file is read."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from segue.document import Document, Omission
from segue.readers.formats import read_input
from segue.readers.inputs import Input
from segue.support.durations import format_time
from segue.support.files import AnyPath, as_path

_OPENING_LINES, _LINE_CHARACTERS = 5, 160
_LISTED = 12  # speakers or headings in the printed form


@dataclass(frozen=True)
class Inspection:
    """How a file was read. Printing it gives the report of `segue inspect`.

    Attributes:
        source: The file's path.
        format: The name of its format, as `--input-format` takes it. A transcript inside a document gives both,
            as in "turns in docx".
        encoding: The encoding in which it was decoded, or None for a format that has no single one, such as PDF.
        lang: The code of its language.
        title: The title that it gives itself, or None.
        words: How many words were read.
        sentences: How many sentences they make.
        pages: How many pages a PDF has, or None.
        start_time: When the speech starts, in seconds, or None if there are no times.
        duration: When the speech ends, in seconds from the start of the recording, or None.
        speakers: The speakers' names, in order of appearance.
        headings: The headings' titles, in order.
        omissions: Whatever was left out of the text, each with its `reason`, `text` and `page`.
        opening: The first few lines of the text that was read, each cut short and with its time and speaker.

    Example:
        >>> inspection = segue.inspect("examples/guide.md")
        >>> inspection.format, inspection.lang, inspection.headings[0]
        ('markdown', 'en', 'Tidewatch')
    """

    source: str
    format: str
    encoding: str | None
    lang: str
    title: str | None
    words: int
    sentences: int
    pages: int | None
    start_time: float | None
    duration: float | None
    speakers: list[str]
    headings: list[str]
    omissions: list[Omission]
    opening: list[str]

    def to_dict(self) -> dict[str, Any]:
        """Give the attributes as a dict that can be written as JSON.

        Returns:
            What `segue inspect --format json` prints.

        Example:
            >>> segue.inspect("examples/allotment.vtt").to_dict()["format"]
            'subtitles'
        """
        return asdict(self) | {"omissions": [omission._asdict() for omission in self.omissions]}

    def __str__(self) -> str:
        fields = {
            "format": self.format,
            "encoding": self.encoding,
            "language": self.lang,
            "title": self.title,
            "words": f"{self.words:,} in {self.sentences:,} sentence{'' if self.sentences == 1 else 's'}",
            "pages": self.pages,
            "duration": self._describe_times(),
            "speakers": _describe_list(self.speakers),
            "headings": _describe_list(self.headings),
        }
        lines = [f"{name:<9} {value}" for name, value in fields.items() if value is not None]
        for index, line in enumerate(_describe_omissions(self.omissions)):
            lines.append(f"{'' if index else 'left out':<9} {line}")
        if self.opening:
            lines += ["", *self.opening]
        return "\n".join(map(_printable, lines))

    def _describe_times(self) -> str:
        if self.start_time is None or self.duration is None:
            return "none (there are no times)"
        described = f"{format_time(self.duration)}, with speech from {format_time(self.start_time)}"
        if self.duration > self.start_time:
            described += f" at {60 * self.words / (self.duration - self.start_time):,.0f} words a minute"
        return described


def inspect(
    path: AnyPath,
    *,
    encoding: str | None = None,
    format: str = "auto",
    lang: str | None = None,
    whisper_model: str | None = None,
    whisper_names: str | Sequence[str] | None = None,
) -> Inspection:
    """Read a file as `segue.read` does, and say what was found in it.

    Args:
        path: The file to read.
        encoding: The file's encoding, such as "cp1251". By default it is detected.
        format: Read the file as this format, rather than detecting it. The names are those of `segue.read`.
        lang: The code of the text's language, such as "de". By default it is guessed.
        whisper_model: For audio or video, the Whisper model that transcribes it.
        whisper_names: Names and terms that Whisper should know how to spell.

    Returns:
        The file's format, encoding and language, the size of its text, its speakers and headings, what was left out,
        and its opening.

    Raises:
        InputError: The file is missing, too large, damaged, or in a format that Segue does not read.
        SegueError: The format needs an extra that is not installed.

    Example:
        >>> inspection = segue.inspect("examples/allotment.vtt")
        >>> inspection.format, inspection.encoding
        ('subtitles', 'utf-8')
    """
    as_path(path)  # refuses anything that is not a path
    source = Input(str(path), path=path, encoding=encoding, lang=lang)
    source.whisper_model, source.whisper_names = whisper_model, whisper_names
    return inspect_input(source, format)


def inspect_input(source: Input, format: str) -> Inspection:
    """Read an input, and describe it."""
    document, found, _ = read_input(source, format)
    return describe(document, source.name, found, source.decoded_as)


def describe(document: Document, name: str, format: str, encoding: str | None) -> Inspection:
    """Describe a document that was read from the input `name`."""
    edges = document.time_edges if len(document) else None
    return Inspection(
        source=name,
        format=format,
        encoding=encoding,
        lang=document.lang,
        title=document.title,
        words=int(document.word_totals[-1]),
        sentences=len(document),
        pages=None if document.page_starts is None else len(document.page_starts),
        start_time=None if edges is None else float(edges[0]),
        duration=None if edges is None else float(edges[-1]),
        speakers=document.speakers_of(0, len(document)),
        headings=[heading.title for heading in document.headings],
        omissions=list(document.omissions),
        opening=_opening(document),
    )


def _opening(document: Document) -> list[str]:
    """Give the first sentences, one to a line."""
    lines = []
    for index in range(min(len(document), _OPENING_LINES)):
        line = " ".join(document.text[document.edges[index] : document.edges[index + 1]].split())
        if document.speakers and (speaker := document.speakers[index]):
            line = f"{speaker}: {line}"
        if document.sentence_times is not None:
            line = f"[{format_time(document.sentence_times[index, 0])}] {line}"
        lines.append(_cut_short(line))
    return lines


def _describe_omissions(omissions: list[Omission]) -> list[str]:
    """Give a line for each reason, with the pages, the number of words, and as many of the words as fit."""
    by_reason = defaultdict(list)
    for omission in omissions:
        by_reason[omission.reason].append(omission)
    lines = []
    for reason, group in by_reason.items():
        line = reason
        if pages := [str(page) for page in dict.fromkeys(omission.page for omission in group) if page]:
            line += f" on page {pages[0]}" if len(pages) == 1 else f" on {len(pages):,} pages"
            line += f" ({', '.join(pages)})" if 1 < len(pages) <= _LISTED else ""
        if words := sum(len(omission.text.split()) for omission in group):
            texts = dict.fromkeys(omission.text for omission in group)
            line += f", {words:,} word{'' if words == 1 else 's'}: {'; '.join(texts)}"
        lines.append(_cut_short(line))
    return lines


def _cut_short(line: str) -> str:
    return line if len(line) <= _LINE_CHARACTERS else line[: _LINE_CHARACTERS - 1] + "…"


def _describe_list(names: list[str]) -> str:
    if not names:
        return "none"
    more = "; …" if len(names) > _LISTED else ""
    return f"{len(names):,}: {'; '.join(names[:_LISTED])}{more}"


def _printable(line: str) -> str:
    """Replace control characters, so that a file cannot send codes to the terminal."""
    return re.sub("[\x00-\x1f\x7f-\x9f]", "\ufffd", line)
