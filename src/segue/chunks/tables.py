"""Finds the header of each table, for the chunks that start further down that table.

Markdown has no table without a header, so a converted table may have its first row of data in the header's place.
Repeating that row would put wrong facts into every chunk, so a header that resembles the rows below it is not used.
"""

import re
from collections.abc import Sequence

from segue.document import Document

_ROWS_COMPARED = 20
_LONGEST_NAME = 60  # characters; a longer cell is prose
_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_NUMBER = re.compile(r"[-+−]?\d+(?:[.,]\d+)*")
_WORDS = re.compile(r"[^\W\d_]+(?:[\s_'’-]+[^\W\d_]+)*")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


def table_headers(document: Document) -> dict[int, str]:
    """Map the offset of each table's first row of data to its header, and the offset of its end to no header.

    A table that is the rest of the one just before it keeps that one's header.
    """
    headers: dict[int, str] = {}
    page_starts = set(document.page_starts or ())
    header, columns, previous_end = "", 0, None
    for block in document.blocks:
        if block.kind != "table":
            continue
        start, end = document.edges[block.first], document.edges[block.end]
        found = list(_LINE.finditer(document.text, start, end))
        lines = [line[0].strip() for line in found]
        size = _header_size(lines)
        follows_table, opens_page = start == previous_end, start in page_starts
        has_same_columns, columns = len(_cells(lines[0])) == columns, len(_cells(lines[0]))
        if follows_table and opens_page and has_same_columns:
            pass  # the table before goes on over a page break, whatever the first row here looks like
        elif size and _names_columns(lines[:size], lines[size : size + _ROWS_COMPARED]):
            header, start = "\n".join(lines[:size]) + "\n", found[size].start()
        elif not (follows_table and (opens_page or has_same_columns)):
            header = ""
        if header:
            headers[start], headers[end] = header, ""
        previous_end = end
    return headers


def without_rules(header: str) -> str:
    """Shorten a header to the lines that hold its words."""
    return "".join(line for line in header.splitlines(keepends=True) if not _is_rule(line))


def _is_rule(line: str) -> bool:
    return not line.strip("|+-=: \t\n") and ("-" in line or "=" in line)


def _header_size(lines: Sequence[str]) -> int:
    """Count the lines down to the rule under the header. Give 0 if there is no such rule, or no row below it."""
    # reStructuredText starts a table with a rule, and may put one under every row. The header's is made of "=".
    mark = "=" if _is_rule(lines[0]) else "-"
    return next((row + 1 for row in range(1, len(lines) - 1) if _is_rule(lines[row]) and mark in lines[row]), 0)


def _cells(line: str) -> list[str]:
    cells = _CELL_BORDER.split(line.removeprefix("|").removesuffix("|")) if "|" in line else re.split(r"\s\s+", line)
    return [cell.strip("* \t") for cell in cells]


def _names_columns(header: Sequence[str], below: Sequence[str]) -> bool:
    """Tell whether a header has words, and holds no value of the kind that its column does."""
    names = next((_cells(line) for line in header if not _is_rule(line)), [])
    rows = [row for line in below if not _is_rule(line) and (row := _cells(line)) != names]
    return any(names) and not any(
        _is_value(name, [row[column] for row in rows if column < len(row) and row[column]])
        for column, name in enumerate(names)
    )


def _is_value(cell: str, column: Sequence[str]) -> bool:
    """Tell whether a cell recurs in its column, or has the form of most of it, as a price or a date would."""
    if column.count(cell) > 1:
        return True
    form = _form(cell)
    return form != "a" and 2 * sum(_form(other) == form for other in column) > len(column)


def _form(cell: str) -> str:
    """Write "a" for words and "0" for a number. A year gets "y", since years often head columns of other numbers."""
    if len(cell) > _LONGEST_NAME:
        return "prose"
    return _NUMBER.sub("0", _YEAR.sub("y", _WORDS.sub("a", cell)))
