"""Reads the tables whose cells are marked by lines, or whose rows are marked by lines or by shading."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from segue.readers.documents.pdf.drawings import Drawings
from segue.readers.documents.pdf.grids import NEAR, Grid, Rule, find_grids, joined, rules_of
from segue.readers.documents.pdf.layout import Box, Cells, Frame, TextRun, Word, common_style, rows_of
from segue.readers.documents.pdf.runs import join_words
from segue.readers.documents.pdf.tables import NUMERIC, column_extents, drawn_rows

_MOST_LINES = 30  # of one cell; a box with more frames a column of the page
_TALLEST_ROW = 10  # lines, in a table that has no lines between its columns
_TALLEST_HEADER = 80  # points

Lines = list[list[TextRun]]  # the rows of runs in a cell


def take_ruled_tables(
    words: list[Word], drawings: Drawings, frame: Frame, is_mirrored: bool
) -> tuple[list[TextRun], list[Word]]:
    """Find the tables that are upright in a frame. Give a run for each, and the words that are in none."""
    if frame.degrees % 90 or len(drawings.rules) + len(drawings.fills) < 3:
        return [], words
    reader = _TableReader(words, frame, is_mirrored)
    across, down = rules_of(map(frame.box, drawings.rules))
    for grid in find_grids(across, down):
        reader.take(grid)
    shaded = [frame.box(fill.box) for fill in drawings.fills if min(fill.colour[:3]) < 253]
    edges = [Rule(y, box.x0, box.x1) for box in shaded for y in (box.y0, box.y1)]
    for rules in (across, joined(across + edges)) if edges else (across,):
        for grid in reader.grids_of_rows(rules):
            reader.take(grid)
    return reader.tables, [word for word, _, _ in reader.placed]


class _TableReader:
    def __init__(self, words: list[Word], frame: Frame, is_mirrored: bool) -> None:
        self._degrees, self._is_mirrored = frame.degrees, is_mirrored
        self.placed = [(word, *frame.point(*word.box.centre)) for word in words]  # those that no table has taken
        self.tables: list[TextRun] = []
        self._tried: set[tuple[Rule, ...]] = set()

    def take(self, grid: Grid) -> None:
        """Read a grid as a table, unless its words show it to be a chart, a frame or a loose arrangement of boxes."""
        inside = [(word, x, y) for word, x, y in self.placed if grid.box.holds(x, y)]
        upright = [word for word, _, _ in inside if word.degrees == self._degrees]
        if len(inside) < 3 or 2 * len(upright) <= len(inside):
            return
        by_cell, crossed = defaultdict(list), 0
        for word, x, y in inside:
            by_cell[cell := grid.cell(x, y)].append(word)
            if word.degrees == self._degrees and len(word.text) > 2:
                quarter = (word.right - word.left) / 4
                crossed += not grid.cell(x - quarter, y) == cell == grid.cell(x + quarter, y)
        cells = {cell: self._lines(words) for cell, words in by_cell.items()}
        divided = sum(any(map(_has_wide_gap, lines)) for lines in cells.values())
        if crossed > 0.15 * len(inside) or divided > 0.3 * len(cells):
            return
        labels = self._row_labels(grid, len({row for row, _ in cells}))
        rows = _rows(cells | {(row, -1): self._lines(words) for row, words in labels.items()})
        counts = [sum(map(bool, row)) for row in rows]
        is_sparse = sum(counts) < 0.15 * (len(grid.ys) - 1) * len(rows[0])
        longest = max(len(cell) for row in rows for cell in row)
        if sum(count > 1 for count in counts) < 2 or is_sparse or (longest > _MOST_LINES and len(rows) < 4):
            return
        is_listing = all(row[0] and row[0][0].isdecimal() for row in rows) and _is_code(upright)
        if is_listing or (len(rows) < 4 and self._heads_more_rows(grid)):
            return
        style = common_style([(word.style, len(word.text)) for word in upright])
        top, first_row = grid.box.y0 + style.size, min(row for row, _ in cells)
        if (
            grid.is_undivided(first_row) and first_row not in labels and counts[0] == 1 and len(rows) > 2
        ):  # the table's title
            rows = rows[1:]
            self.tables += [run for line in cells[first_row, 0] for run in line]
            top = grid.ys[first_row + 1] + style.size
        text = " ".join(line for row in rows for cell in row for line in cell)
        left = min([grid.box.x0, *(word.left for words in labels.values() for word in words)])
        self.tables.append(TextRun(text, left, grid.box.x1, top, style, upright[0].order, rows))
        taken = {id(word) for words in (*by_cell.values(), *labels.values()) for word in words}
        self.placed = [(word, x, y) for word, x, y in self.placed if id(word) not in taken]

    def _heads_more_rows(self, grid: Grid) -> bool:
        """Say whether a grid is only the header of a table whose rows have no lines."""
        under = Box(grid.box.x0, grid.box.y1, grid.box.x1, grid.box.y1 + _TALLEST_HEADER / 2)
        lines = self._lines([word for word, x, y in self.placed if under.holds(x, y)])
        return len(lines) > 1 and all(len(line) >= max(3, len(grid.xs) / 2) for line in lines)

    def _row_labels(self, grid: Grid, row_count: int) -> dict[int, list[Word]]:
        """Find the short labels that most rows have just outside the grid."""
        labels = defaultdict(list)
        for word, x, y in self.placed:
            if x < grid.box.x0 and grid.box.y0 < y < grid.box.y1 and word.degrees == self._degrees:
                labels[bisect_right(grid.ys, y) - 1].append(word)
        are_short = all(len(words) <= 4 and len(rows_of(words)) == 1 for words in labels.values())
        return labels if are_short and len(labels) >= max(3, 0.6 * row_count) else {}

    def _lines(self, words: list[Word]) -> Lines:
        directions = groupby(sorted(words, key=lambda word: word.degrees), lambda word: word.degrees)
        return [row for _, group in directions for row in rows_of(join_words(list(group), self._is_mirrored))]

    def grids_of_rows(self, rules: list[Rule]) -> Iterator[Grid]:
        """Make a grid wherever lines of one length divide rows, taking its columns from the gaps between words."""
        by_extent = defaultdict(list)
        for rule in rules:
            by_extent[round(rule.start / (2 * NEAR)), round(rule.end / (2 * NEAR))].append(rule)
        for group in by_extent.values():
            left, right, places = group[0].start, group[0].end, [rule.place for rule in group]
            if len(places) < 3 or right - left < 100 or tuple(group) in self._tried:
                continue
            self._tried.add(tuple(group))
            reach = Box(left, places[0] - _TALLEST_HEADER, right, places[-1] + _TALLEST_HEADER)
            words_in: list[list[Word]] = [[] for _ in range(len(places) + 1)]
            for word, x, y in self.placed:
                if reach.holds(x, y) and word.degrees == self._degrees:
                    words_in[bisect_right(places, y)].append(word)
            bands = [self._lines(words) for words in words_in]
            is_row = [0 < index < len(places) and _is_row(band) for index, band in enumerate(bands)]
            for are_rows, indices in groupby(range(len(bands)), is_row.__getitem__):
                if not are_rows:
                    continue
                own = list(indices)
                first, last = own[0], own[-1]
                rows, ys = bands[first : last + 1], places[first - 1 : last + 1]
                if len(rows) > 1 and (grid := _grid_of(rows, ys, bands[first - 1], bands[last + 1], left, right)):
                    yield grid


def _has_wide_gap(line: list[TextRun]) -> bool:
    pairs = pairwise(line[1:] if len(line[0].text) < 3 else line)  # a bullet or a currency's sign may stand apart
    return any(after.left - before.right > 2 * after.style.size for before, after in pairs)


def _is_code(parts: Sequence[Word | TextRun]) -> bool:
    """Say whether all but the numbers of some lines are monospaced."""
    return all(part.style.monospaced or part.text.isdecimal() for part in parts) and any(
        part.style.monospaced for part in parts
    )


def _is_row(lines: Lines) -> bool:
    runs = [run for line in lines for run in line]
    if not runs or _is_code(runs):
        return False
    columns = column_extents(runs, runs[0].style.size)
    height = lines[-1][0].baseline - lines[0][0].baseline
    return len(columns) > 1 and (height < 1.3 * _TALLEST_ROW * runs[0].style.size or _has_drawn_rows(runs))


def _has_drawn_rows(runs: list[TextRun]) -> bool:
    lefts = [left for left, _ in column_extents(runs, runs[0].style.size)]
    return bool(drawn_rows([(bisect_right(lefts, run.left) - 1, run) for run in runs]))


def _grid_of(rows: list[Lines], ys: list[float], above: Lines, below: Lines, left: float, right: float) -> Grid | None:
    """Make the grid of some ruled rows. The header above the first line and a row below the last may belong too."""
    runs = [run for lines in rows for line in lines for run in line]
    size = runs[0].style.size
    columns = column_extents(runs, size / 2)
    if len(columns) < max(len(column_extents([run for line in lines for run in line], size)) for lines in rows):
        return None  # some cell covers several columns, which only `tables` allows for
    borders = [(before[1] + after[0]) / 2 for before, after in pairwise(columns)]
    ys = list(ys)
    for lines, edge, step in ((above[::-1], 0, -1), (below, -1, 1)):
        fitting: list[TextRun] = []
        for line in lines[:_TALLEST_ROW]:
            reach = abs(line[0].baseline - (fitting[-1].baseline if fitting else ys[edge]))
            if reach > (1.6 if fitting else 2.2) * size or len(column_extents(runs + line, size / 2)) != len(columns):
                break
            fitting += line
        if len(column_extents(fitting, size)) > 1:
            outer = fitting[-1].baseline + (0.3 * size if step > 0 else -size)
            ys = sorted([*ys, outer])
            columns = column_extents(runs := runs + fitting, size / 2)
            borders = [(before[1] + after[0]) / 2 for before, after in pairwise(columns)]
    # Lines only around the header and the body say nothing of the rows.
    if len(ys) < 5 and max(map(len, rows[1:])) > 1 and not _has_drawn_rows(runs):
        return None
    return Grid([Rule(y, left, right) for y in ys], [Rule(x, ys[0], ys[-1]) for x in borders])


def _rows(cells: dict[tuple[int, int], Lines]) -> Cells:
    """Arrange cells in rows, without the rows and columns that are empty."""
    columns = sorted({column for _, column in cells})
    rows = []
    for row in sorted({row for row, _ in cells}):
        own = [cells.get((row, column), []) for column in columns]
        starts = _inner_rows(own)
        parts: Cells = [[[] for _ in columns] for _ in range(len(starts) + 1)]
        for column, lines in enumerate(own):
            for line in lines:
                parts[bisect_right(starts, line[0].baseline)][column].append(" ".join(run.text for run in line))
        rows += parts
    return rows


def _inner_rows(cells: list[Lines]) -> list[float]:
    """Give the heights at which later rows start, if several rows have no lines between them."""
    placed = [(column, run) for column, lines in enumerate(cells) for line in lines for run in line]
    filled = [lines for lines in cells if lines]
    if len(filled) < 2:
        return []
    if tops := drawn_rows(placed):
        return tops
    # A row starts at each of several figures that stand under one another.
    starts = max(
        (lines for lines in filled if all(NUMERIC.fullmatch(line[-1].text) for line in lines)), key=len, default=[]
    )
    if len(filled[0]) < len(starts) or sum(len(lines) >= len(starts) for lines in filled) <= len(filled) / 2:
        return []
    if len(starts) < 2:  # or at each entry of the first column, if several lines were drawn right across the table
        runs = sorted((run for _, run in placed), key=lambda run: run.order)
        full = [
            row for row in rows_of(runs) if len(row) >= len(filled) and not any(run.text[0].islower() for run in row)
        ]
        if len(full) >= 3 and all(after.baseline > run.baseline - 2 for run, after in pairwise(runs)):
            starts = [line for line in filled[0] if not line[0].text[0].islower()]
    return [line[0].baseline - 0.5 * line[0].style.size for line in starts[1:]]
