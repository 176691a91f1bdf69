"""A table of timed records: Whisper's TSV, a spreadsheet's CSV, or a Markdown table."""

import csv
import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

from segue.readers.transcripts.columns import name_columns
from segue.readers.transcripts.cues import Cue, SkippedCues
from segue.readers.transcripts.fields import CHANNEL, DURATION, END, SPEAKER, START, TEXT, field_name
from segue.readers.transcripts.markup import lines_of, without_markdown
from segue.readers.transcripts.records import is_speech, read_records
from segue.readers.transcripts.times import are_appointments
from segue.support.files import shorten

_TITLE_LINES = 6  # that may stand above the header
_LONGEST_CELL = 50  # lines
_SAMPLED_ROWS = 12  # from which the columns of a table without a header are worked out
# Columns that recognisers and annotators add to a transcript.
_ABOUT_SPEECH = re.compile(
    r"(?:\b|_|(?-i:(?=I)))id$|uuid|file|path|audio|lang|sentiment|emotion|speaker|role|gender|style|type|token|words"
    r"|conf|prob|score|seek|temperature|_ratio|(?:\b|_)count\b|length|index|^column \d",
    re.I,
)


class _Header(NamedTuple):
    row: int
    delimiter: str
    names: list[str]
    text_column: int
    is_timed: bool
    has_speakers: bool


def _header(lines: list[str]) -> _Header | None:
    """Find a line that names a column of words, and one of times or speakers."""
    for row, line in islice(((row, line) for row, line in enumerate(lines) if line.strip(" \t,;")), _TITLE_LINES):
        for delimiter in "\t,;|":
            names = [name.strip(' "') for name in _split(line[:1000], delimiter)]
            meanings = [field_name(name)[0] for name in names]
            texts = [meanings.index(meaning) for meaning in TEXT if meaning in meanings]
            is_timed = any(meaning in START or meaning in END for meaning in meanings)
            has_speakers = any(meaning in SPEAKER for meaning in meanings)
            if texts and (is_timed or "speaker" in meanings):
                if not has_speakers:
                    names = ["speaker" if name.lower() == "name" else name for name in names]
                return _Header(row, delimiter, names, texts[0], is_timed, has_speakers)
    return _implied_header(lines)


def _implied_header(lines: list[str]) -> _Header | None:
    """Name the columns of a table that starts with its first row of speech."""
    sample = [line + "\n" for line in lines[: 10 * _SAMPLED_ROWS] if line.strip()]
    for delimiter in "\t,;":
        try:
            rows = list(islice(csv.reader(sample, delimiter=delimiter, skipinitialspace=True), _SAMPLED_ROWS))
        except csv.Error:
            continue
        if names := name_columns(rows):
            return _Header(-1, delimiter, names, len(names) - 1, True, "speaker" in names)
    return None


def _split(line: str, delimiter: str) -> list[str]:
    if delimiter == "|":
        return [without_markdown(cell) for cell in re.split(r"(?<!\\)\|", line.strip().strip("|"))]
    return line.split(delimiter)


def _rows(lines: list[str], header: _Header) -> Iterator[tuple[int, list[str]]]:
    """Give each row's line number and cells. A quoted cell may run over several lines."""
    row = header.row + 1
    while row < len(lines):
        cells, used = _split(lines[row], header.delimiter), 1
        if '"' in lines[row] and header.delimiter != "|":
            cells, used = _quoted_row(lines[row : row + _LONGEST_CELL], header) or (cells, 1)
        while len(cells) > len(header.names) and not cells[-1].strip():
            cells.pop()
        if (extra := len(cells) - len(header.names)) > 0:  # the words hold the delimiter, and are not quoted
            words = slice(header.text_column, header.text_column + extra + 1)
            cells[words] = [header.delimiter.join(cells[words])]
        if any(cell.strip(" :-") for cell in cells) and [cell.strip() for cell in cells] != header.names:
            yield row + 1, [cell.strip() for cell in cells]
        row += used


def _quoted_row(lines: list[str], header: _Header) -> tuple[list[str], int] | None:
    """Read one row as CSV. Whisper quotes nothing, so its words may open with a quotation mark of their own."""
    reader = csv.reader((line + "\n" for line in lines), delimiter=header.delimiter, strict=True, skipinitialspace=True)
    try:
        cells = next(reader)
    except csv.Error:
        return None
    for line in lines[1 : reader.line_num]:
        if is_speech(dict(zip(header.names, line.split(header.delimiter), strict=False))):
            return None
    return cells, reader.line_num


def is_table(sample: str, is_named_table: bool) -> bool:
    """Say whether a text is a table of speech: a header with the usual names, and then mostly rows that fit it."""
    lines = lines_of(sample)
    if (header := _header(lines)) is None:
        return False
    if header.delimiter == "|" and not (header.is_timed and header.has_speakers):
        return False  # in a document, a table of times and contents is more often a programme
    has_ends = any(field_name(name)[0] in END + DURATION for name in header.names)
    if len(header.names) > 4 and not (has_ends or header.has_speakers):
        return False  # a log has a time and a message too, among many other columns
    rows = [dict(zip(header.names, cells, strict=False)) for _, cells in _rows(lines, header)]
    if not rows:
        return is_named_table
    starts = [name for name in header.names if field_name(name)[0] in START]
    if starts and are_appointments([row.get(starts[0], "") for row in rows]):
        return False
    texts = [row.get(header.names[header.text_column], "") for row in rows]
    if 2 * sum(any(map(str.isalpha, text)) for text in texts) < sum(map(bool, texts)):
        return False  # a series of measurements, under `time,value`
    if _has_other_content(rows, header):
        return False
    fitting = sum(is_speech(row) if header.is_timed else len(row) == len(header.names) for row in rows)
    return 2 * fitting >= len(rows)


def _other_columns(rows: list[dict[str, str]], header: _Header) -> dict[str, list[str]]:
    """Give the filled cells of each column that is not the speech, its times, its speakers or a count of the rows."""
    known, columns = (*START, *END, *DURATION, *SPEAKER, *CHANNEL), {}
    for name in header.names:
        if name != header.names[header.text_column] and field_name(name)[0] not in known:
            cells = [cell for row in rows if (cell := row.get(name))]
            if not any(cells == list(map(str, range(first, first + len(cells)))) for first in (0, 1)):
                columns[name] = cells
    return columns


def _has_other_content(rows: list[dict[str, str]], header: _Header) -> bool:
    """Say whether a transcript would lose content: a column whose words mostly differ, or two whose values vary."""
    columns = [cells for name, cells in _other_columns(rows, header).items() if not _ABOUT_SPEECH.search(name)]
    varied = [cells for cells in columns if len(set(cells)) > 1]
    worded = [cells for cells in varied if any(map(str.isalpha, "".join(cells)))]
    return len(varied) > 1 or any(2 * len(set(cells)) > len(cells) for cells in worded)


def read_table(text: str, skipped: SkippedCues) -> list[Cue]:
    """Read the rows below the header."""
    lines = lines_of(text)
    if (header := _header(lines)) is None:
        skipped.add("line 1", "no header names the columns, as `start,end,text` does")
        return []

    skipped.omit("text above the first cue", " ".join(line.strip(",;") for line in lines[: max(0, header.row)]))
    records = {}
    for number, cells in _rows(lines, header):
        if len(cells) > 1:
            records[f"line {number}"] = dict(zip_longest(header.names, cells, fillvalue=""))
        else:
            line = lines[number - 1]
            skipped.add(f"line {number}", f"{shorten(line, 40)} lacks a valid start or end", line)
    for name, cells in _other_columns(list(records.values()), header).items():
        skipped.omit("other column", f"{name}: {', '.join(dict.fromkeys(cells))}")
    return read_records(records.items(), skipped)
