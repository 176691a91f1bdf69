"""Reads the papers' corpora as their authors distribute them: WikiSection, Cities and Elements."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from segue.errors import InputError
from segue.evaluation.labelled import LabelledDocument
from segue.text.sentences import SentenceFinder

# Chen et al. (2009): a line holds its document's number, its own, and then a heading, text, or both.
_NUMBERED = re.compile(r"(\d+),\d+,(.*)")
_MERGED = re.compile(r"(\d+),\d+,([^\x01-\x1f]*)[\x01-\x1f](.*)")


def is_wikisection(record: Any) -> bool:
    return isinstance(record, dict) and {"text", "annotations"} <= record.keys() and "sentences" not in record


def from_wikisection(record: dict[str, Any], place: str, name: str) -> list[LabelledDocument]:
    """One article, or none if it has no text. Its sections' classes are taken as their titles."""
    try:
        text, sections = record["text"], []
        finder = SentenceFinder(text, None)
        for section in record["annotations"]:
            first, length = section["begin"], section["length"]
            if first < 0 or length < 0:
                raise ValueError
            sentences = []
            for line in re.compile(r"\S[^\r\n]*").finditer(text, first, min(first + length, len(text))):
                starts = [line.start(), *finder.later_starts(*line.span())]
                sentences += [text[a:b].strip() for a, b in zip(starts, [*starts[1:], line.end()], strict=True)]
            title = section.get("sectionLabel", "").rpartition(".")[2] or section.get("sectionHeading", "")
            sections.append((str(title), sentences))
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        raise InputError(f"{place}: is not a WikiSection article; each annotation needs a begin and a length") from None
    return _joined(str(record.get("id", name)), sections)


def is_merged(lines: Sequence[str]) -> bool:
    return all(map(_MERGED.fullmatch, lines[:20]))


def from_merged(lines: Sequence[str], name: str) -> list[LabelledDocument]:
    """A control character stands between each line's heading and its text."""
    return _grouped([_fields(_MERGED, line, name) for line in lines], name)


def from_parallel(lines: Sequence[str], headings: Sequence[str], name: str) -> list[LabelledDocument]:
    """The lines of NAME.text, and those of NAME.segmenttitles."""
    if len(lines) != len(headings):
        raise InputError(f"{name}: has {len(lines):,} lines and {len(headings):,} headings; each line needs one")
    texts = (match[2] if (match := _NUMBERED.fullmatch(line)) else line for line in lines)
    return _grouped([(*_fields(_NUMBERED, h, name), text) for h, text in zip(headings, texts, strict=True)], name)


def _fields(pattern: re.Pattern[str], line: str, name: str) -> tuple[str, ...]:
    if not (match := pattern.fullmatch(line)):
        raise InputError(f"{name}: the line {line[:40]!r} lacks its numbers or its heading; fetch the corpus again")
    return match.groups()


def _grouped(rows: Iterable[tuple[str, ...]], name: str) -> list[LabelledDocument]:
    documents = []
    for number, lines in groupby(rows, lambda row: row[0]):
        sections = [(title, [row[2] for row in own]) for title, own in groupby(lines, lambda row: row[1])]
        documents += _joined(f"{name}:{number}", sections)
    return documents


def _joined(name: str, sections: Iterable[tuple[str, list[str]]]) -> list[LabelledDocument]:
    sentences, starts, titles = list[str](), [], []
    for title, own in sections:
        if own:
            starts.append(len(sentences))
            titles.append(title)
            sentences += own
    return [LabelledDocument(name, sentences, starts[1:], titles=titles)] if sentences else []
