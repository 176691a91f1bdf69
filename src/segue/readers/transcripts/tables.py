"""A table with start, end and text columns: Whisper's TSV, or the same saved again by a spreadsheet."""

import csv
import re
from typing import NamedTuple

from segue.readers.transcripts.cues import Cue, SkippedCues
from segue.readers.transcripts.subtitles import lines_of, parse_time
from segue.support.files import shorten

_COLUMNS = {"start", "end", "text"}
_TIME = re.compile(r"(?:\d{1,4}:){0,2}\d{1,12}(?:[.,]\d{1,18})?")
_FASTEST = 50  # words a second; any faster, and whole numbers were seconds and not milliseconds


class _Header(NamedTuple):
    delimiter: str
    names: list[str]


def header(line: str) -> _Header | None:
    for delimiter in "\t,;":
        names = [name.strip(' "').lower() for name in line[:500].split(delimiter)]
        if set(names) >= _COLUMNS:
            return _Header(delimiter, names)
    return None


def _cells(line: str, found: _Header) -> list[str]:
    """Whisper quotes nothing, so its text may open with a quotation mark of its own."""
    try:
        return next(csv.reader([line], delimiter=found.delimiter, strict=True))
    except csv.Error:
        return line.split(found.delimiter, len(found.names) - 1)


def read_table(text: str, skipped: SkippedCues) -> list[Cue]:
    """Whole numbers are milliseconds, as Whisper writes them. Decimals and clock times are seconds."""
    found, rows = None, []
    for number, line in enumerate(lines_of(text), 1):
        if found is None:
            found = header(line)
        elif line.strip(" \t,;"):
            row = dict(zip(found.names, map(str.strip, _cells(line, found)), strict=False))
            if all(_TIME.fullmatch(row.get(name, "")) for name in ("start", "end")):
                rows.append(row)
            else:
                skipped.add(f"line {number}", f"{shorten(line, 40)} lacks a valid start or end")
    whole = all(row["start"].isdigit() and row["end"].isdigit() for row in rows)
    words, last = (
        sum(len(row.get("text", "").split()) for row in rows),
        max((parse_time(r["end"]) for r in rows), default=0),
    )
    unit = 1000 if whole and words <= _FASTEST * last / 1000 else 1
    return [
        Cue(row.get("text", ""), parse_time(row["start"]) / unit, parse_time(row["end"]) / unit, row.get("speaker"))
        for row in rows
    ]
