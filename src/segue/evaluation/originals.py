"""Reads public corpora in the layouts that their authors distribute: Choi, Wiki-727K, WikiSection, Cities, Elements."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from segue.errors import InputError
from segue.evaluation.labelled import LabelledDocument
from segue.text.sentences import SentenceFinder

_SEPARATOR = re.compile(r"={8,}(?:,\d+,(.*?)\.?)?")  # Wiki-727K adds the section's level and title
_PLACEHOLDER = re.compile(r"\*\*\*(?:LIST|formula|codice)\*\*\*\.?")
# In Cities and Elements, a line starts with the number of its document and its own number in that document.
_NUMBERED_LINE = re.compile(r"(\d+),\d+,(.*)")
_LINE_WITH_HEADING = re.compile(r"(\d+),\d+,([^\x01-\x1f]*)[\x01-\x1f](.*)")
_UNTITLED = "TOP-LEVEL SEGMENT"  # their heading for an article's introduction
_TEXT_LINE = re.compile(r"\S[^\r\n]*")


class _Paragraph(NamedTuple):
    """One line of Cities or Elements (Chen et al. 2009)."""

    document: str
    heading: str
    text: str


def has_separators(lines: Sequence[str]) -> bool:
    """Tell whether a file is in the layout of Choi, Clinical or Wiki-727K."""
    return any(map(_SEPARATOR.fullmatch, lines))


def from_separated(lines: Sequence[str], name: str) -> list[LabelledDocument]:
    """Read a document that has a sentence on each line, and a row of equals signs between segments."""
    sections: list[tuple[str, list[str]]] = [("", [])]
    for line in lines:
        if separator := _SEPARATOR.fullmatch(line):
            sections.append((separator[1] or "", []))
        elif sentence := _PLACEHOLDER.sub("", line).strip():
            sections[-1][1].append(sentence)
    return from_sections(name, sections)


def is_wikisection(record: Any) -> bool:
    """Tell whether a JSON record is an article of WikiSection."""
    return isinstance(record, dict) and {"text", "annotations"} <= record.keys() and "sentences" not in record


def from_wikisection(record: dict[str, Any], place: str, name: str) -> list[LabelledDocument]:
    """Read one article of WikiSection, taking each section's class as its title."""
    try:
        text, sections = record["text"], []
        finder = SentenceFinder(text, None)
        for section in record["annotations"]:
            first, length = section["begin"], section["length"]
            if first < 0 or length < 0:
                raise ValueError
            sentences = []
            for line in _TEXT_LINE.finditer(text, first, min(first + length, len(text))):
                edges = [line.start(), *finder.later_starts(*line.span()), line.end()]
                sentences += [text[start:end].strip() for start, end in pairwise(edges)]
            title = section.get("sectionLabel", "").rpartition(".")[2] or section.get("sectionHeading", "")
            sections.append((str(title), sentences))
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        raise InputError(f"{place}: is not a WikiSection article; each annotation needs a begin and a length") from None
    return from_sections(str(record.get("id", name)), sections)


def has_inline_headings(lines: Sequence[str]) -> bool:
    """Tell whether a file is laid out like `wikicities.text`, which repeats the heading on every line."""
    return all(map(_LINE_WITH_HEADING.fullmatch, lines[:20]))


def from_inline_headings(lines: Sequence[str], name: str) -> list[LabelledDocument]:
    """Read lines in which a control character stands between the heading and the text."""
    return _from_paragraphs([_Paragraph(*_fields(_LINE_WITH_HEADING, line, name)) for line in lines], name)


def from_heading_file(lines: Sequence[str], headings: Sequence[str], name: str) -> list[LabelledDocument]:
    """Read the lines of a file like `wikielements.text`, with those of `wikielements.segmenttitles`."""
    if len(lines) != len(headings):
        raise InputError(f"{name}: has {len(lines):,} lines and {len(headings):,} headings; each line needs one")
    paragraphs = []
    for line, heading_line in zip(lines, headings, strict=True):
        document, heading = _fields(_NUMBERED_LINE, heading_line, name)
        numbered = _NUMBERED_LINE.fullmatch(line)
        paragraphs.append(_Paragraph(document, heading, numbered[2] if numbered else line))
    return _from_paragraphs(paragraphs, name)


def _fields(pattern: re.Pattern[str], line: str, name: str) -> tuple[str, ...]:
    if not (match := pattern.fullmatch(line)):
        raise InputError(f"{name}: the line {line[:40]!r} lacks its numbers or its heading; fetch the corpus again")
    return match.groups()


def _from_paragraphs(paragraphs: Iterable[_Paragraph], name: str) -> list[LabelledDocument]:
    documents = []
    for number, of_document in groupby(paragraphs, lambda paragraph: paragraph.document):
        sections = [
            ("" if heading == _UNTITLED else heading, [paragraph.text for paragraph in of_section])
            for heading, of_section in groupby(of_document, lambda paragraph: paragraph.heading)
        ]
        documents += from_sections(f"{name}:{number}", sections)
    return documents


def from_sections(name: str, sections: Iterable[tuple[str, list[str]]]) -> list[LabelledDocument]:
    """Make a document from each section's title and sentences. The list is empty if there are no sentences."""
    sentences, starts, titles = list[str](), [], []
    for title, section in sections:
        if section:
            starts.append(len(sentences))
            titles.append(title)
            sentences += section
    return [LabelledDocument(name, sentences, starts[1:], titles=titles)] if sentences else []
