"""Finds tables without rules, as lines whose runs stand in the same columns, and divides them into cells."""

import re
from bisect import bisect_right
from itertools import pairwise

from segue.readers.documents.pdf.layout import BULLET, NUMBER, Cells, Line, TextRun

NUMERIC = re.compile(r"[-−+$€£(]{0,2}\d[\d.,]*[%)]?")
_NARROWEST_GAP = 0.8  # font sizes between two columns
_WIDEST_ROW_GAP = 4.0  # font sizes between the baselines of two rows


def _has_cells(line: Line) -> bool:
    """Say whether a line has a gap too wide for a space, other than after a list's marker."""
    is_item = len(line.runs[0].text) < 5 and bool(BULLET.match(line.text) or NUMBER.match(line.text))
    has_marker = is_item or (line.has_label and (len(line.runs) == 2 or not line.runs[0].text[-1].isdigit()))
    runs = line.runs[1:] if has_marker else line.runs
    gaps = [after.left - before.right for before, after in pairwise(runs)]
    is_evenly_spaced = len(gaps) > 2 and max(gaps) < min(3 * line.style.size, 1.1 * min(gaps))
    if is_evenly_spaced and not NUMERIC.search(line.text):  # justified text, whose spaces are all stretched alike
        return False
    return any(gap > 1.2 * line.style.size for gap in gaps)


def column_extents(runs: list[TextRun], size: float) -> list[tuple[float, float]]:
    """Give the left and right edge of each column, by merging the runs that overlap from side to side."""
    columns: list[tuple[float, float]] = []
    for run in sorted(runs, key=lambda run: run.left):
        if columns and run.left < columns[-1][1] + _NARROWEST_GAP * size:
            columns[-1] = (columns[-1][0], max(columns[-1][1], run.right))
        else:
            columns.append((run.left, run.right))
    return columns


def _extents(columns: list[tuple[float, float]], like: TextRun) -> list[TextRun]:
    return [TextRun("", left, right, like.baseline, like.style) for left, right in columns]


def table_end(lines: list[Line], first: int) -> int:
    """Give the index after a table that starts at `lines[first]`, or `first` if none starts there."""
    if not _has_cells(lines[first]):
        return first
    size = lines[first].style.size
    columns, end, rows_with_cells = column_extents(lines[first].runs, size), first + 1, 1
    for index in range(first + 1, len(lines)):
        line, gap = lines[index], lines[index].baseline - lines[index - 1].baseline
        if line.opens_column or line.cells or gap > _WIDEST_ROW_GAP * size or index - end > 8:
            break
        merged = column_extents([*_extents(columns, line.runs[0]), *line.runs], size)
        has_cells = _has_cells(line)
        # A cell may cover several columns, but a line of prose or a heading ends the table.
        if len(merged) < 2 or (not has_cells and (len(merged) < len(columns) or line.style.size > 1.1 * size)):
            break
        columns = merged
        rows_with_cells += has_cells
        if has_cells or (end == index and gap < 1.5 * size):
            end = index + 1
    return end if rows_with_cells >= 2 else first


def table_rows(lines: list[Line]) -> Cells:
    """Divide a table into rows, each row into cells, and each cell into its lines."""
    size = lines[0].style.size
    # The lines with most cells set the columns, since a header may cover several.
    most = max(len(line.runs) for line in lines)
    choices = (lines, [line for line in lines if len(line.runs) == most])
    columns = max((column_extents([run for line in chosen for run in line.runs], size) for chosen in choices), key=len)
    borders = [(before[1] + after[0]) / 2 for before, after in pairwise(columns)]
    placed = [[(bisect_right(borders, run.left + size / 2), run) for run in line.runs] for line in lines]
    tops = drawn_rows([pair for line in placed for pair in line])
    rows: Cells = []
    for index, line in enumerate(lines):
        cells = [(column, run.text) for column, run in placed[index]]
        if tops:
            is_new = bisect_right(tops, line.baseline) >= len(rows)
        else:
            is_new = bool(rows) and _starts_row(cells, rows[-1], (line.baseline - lines[index - 1].baseline) / size)
        if not rows or is_new:
            rows.append([[] for _ in columns])
        for column, text in cells:
            rows[-1][column].append(text)
    return rows


def drawn_rows(placed: list[tuple[int, TextRun]]) -> list[float]:
    """Give the heights at which later rows start, from runs and their columns, if they were drawn cell by cell.

    That shows where the drawing goes back up from the last line of one cell to the first of the next.
    """
    ordered = sorted(placed, key=lambda pair: pair[1].order)
    rows, goes_up = [[run for _, run in ordered[:1]]], False
    for (earlier, above), (column, run) in pairwise(ordered):
        drop = (run.baseline - above.baseline) / run.style.size
        goes_up = goes_up or (column > earlier and drop < -0.8)
        if column < earlier or (column == earlier == 0 and drop > 1.6):
            rows.append([])
        rows[-1].append(run)
    spans = [(min(run.baseline for run in row), max(run.baseline for run in row)) for row in rows if row]
    if not goes_up or any(below[0] <= above[1] for above, below in pairwise(spans)):
        return []
    return [(above[1] + below[0]) / 2 for above, below in pairwise(spans)]


def _starts_row(cells: list[tuple[int, str]], row: list[list[str]], spacing: float) -> bool:
    """Say whether a line starts a new row, or only holds more lines of the cells in `row`."""
    if spacing > 1.55:
        return True
    if any(NUMERIC.fullmatch(text) and NUMERIC.fullmatch("".join(row[column][-1:])) for column, text in cells):
        return True  # a number under a number
    column, text = cells[0]
    return column == 0 and bool(row[0]) and (len(cells) == len(row) or (len(cells) > 1 and not text[0].islower()))
