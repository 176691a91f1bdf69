"""Writes a grid of cells as tables, and reads CSV and TSV files as such a grid."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice
from typing import Literal

from segue.document import Document
from segue.errors import InputError
from segue.readers.documents.builder import DocumentBuilder
from segue.readers.inputs import Input
from segue.readers.transcripts.signatures import sample_of, unfenced

Row = Sequence[str]

_DELIMITERS = "\t;,|"
_NAMED_DELIMITER = re.compile(r'"?sep=([^"\r\n])"?[\r\n]+')  # a first line that Excel understands
_QUOTED_CELL = re.compile(r'(?<![^\t\r\n])"(?:[^"]|"")*+"(?![^\t\r\n])')
_SAMPLED_ROWS = 50
_NUMBER = re.compile(r"[\W\d]*\d[\W\d]*")  # a date or a sum of money too


def read_csv(source: Input) -> Document:
    """Read a file of delimited values. One with a single column is read as paragraphs."""
    text = unfenced(source.text)
    named = _NAMED_DELIMITER.match(text)
    delimiter = named[1] if named else max(_DELIMITERS, key=lambda candidate: _fit(sample_of(source), candidate))
    builder = DocumentBuilder()
    try:
        write_sheet(list(_rows(text[named.end() :] if named else text, delimiter)), builder)
    except csv.Error as error:
        raise InputError(
            f"{source.name}: cannot be read as a table ({error}); check its quotes, or give --input-format text"
        ) from None
    return builder.document(source)


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    # Tab-separated values are often written without quoting, and a cell may then open with a quotation mark.
    is_quoted = delimiter != "\t" or _QUOTED_CELL.search(text, 0, 100_000)
    lines = io.StringIO(text, newline="")
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE
    for row in csv.reader(lines, delimiter=delimiter, quoting=quoting, skipinitialspace=True):
        yield [cell.strip() for cell in row]


def _fit(sample: str, delimiter: str) -> int:
    """Count the first rows that a delimiter splits into the same number of cells. A stray comma does not count."""
    widths = Counter[int]()
    with suppress(csv.Error):
        widths.update(len(row) for row in islice(_rows(sample, delimiter), _SAMPLED_ROWS) if any(row))
    agreeing = max((rows for width, rows in widths.items() if width > 1), default=0)
    return agreeing if 3 * agreeing >= widths.total() or widths[1] < agreeing else 0


def write_sheet(rows: Sequence[Row], builder: DocumentBuilder) -> None:
    """Write the tables of a sheet, which empty rows keep apart. A title above a table is not its header."""
    table: list[Row] = []
    for is_filled, group in groupby(rows, any):
        if not is_filled:
            continue
        run = list(group)
        titles = next((index for index, row in enumerate(run) if len(_filled(row)) > 1), len(run))
        if table and titles < len(run) and _continues(table, run[titles:]):
            table += run
            continue
        _write_table(table, builder)
        for row in run[:titles]:
            builder.paragraph("".join(row))
        table = run[titles:]
    _write_table(table, builder)


def _filled(*rows: Row) -> set[int]:
    """Find the columns in which any of these rows has a value."""
    return {column for row in rows for column, cell in enumerate(row) if cell}


def _continues(table: Sequence[Row], rows: Sequence[Row]) -> bool:
    """Say whether the rows below a gap belong to the table above it: they fit its columns, and have no header."""
    if not _filled(*rows) <= _filled(*table[:_SAMPLED_ROWS]):
        return False
    has_numbers = [any(map(_NUMBER.fullmatch, row)) for row in rows[:_SAMPLED_ROWS]]
    if any(has_numbers):
        return has_numbers[0]
    return len(rows) == 1 or (rows[0] != table[0] and _filled(*rows) >= _filled(table[0]))


def _write_table(rows: Sequence[Row], builder: DocumentBuilder) -> None:
    columns = sorted(_filled(*rows))
    builder.table([[row[column] for column in columns if column < len(row)] for row in rows])
