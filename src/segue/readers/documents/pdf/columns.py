"""Puts a page's lines in reading order: each column from top to bottom, whatever order they were drawn in."""

import unicodedata
from collections import Counter
from itertools import groupby, pairwise

from segue.readers.documents.pdf.layout import Line, Page, Run, rows_of
from segue.text.sentences import ends_sentence

_NARROWEST_PROSE = 8  # font sizes across, of a line in a column of prose
_GUTTERS_TRIED = 8
_DEEPEST = 12  # divisions of one page


def lines_in_order(page: Page) -> list[Line]:
    """List a page's lines as a person would read them."""
    lines = []
    for rows in _regions(page.runs, 0):
        left = min(row[0].left for row in rows)
        # One line may stick out into the margin, so the right edge is that of the longest tenth.
        rights = sorted(max(run.right for run in row) for row in rows)
        right = rights[len(rights) * 9 // 10]
        lines += [Line(row, page.index, left, right, opens_column=row is rows[0]) for row in rows]
    return lines


def _regions(runs: list[Run], depth: int) -> list[list[list[Run]]]:
    """Divide runs at the longest gutter, again and again, and give the rows of each part that has none."""
    rows = rows_of(runs)
    found = _longest_gutter(rows) if depth < _DEEPEST else None
    if found is None:
        return [rows] if rows else []
    gutter, first, end = found
    above, beside, below = (
        [run for row in part for run in row] for part in (rows[:first], rows[first:end], rows[end:])
    )
    columns = [[run for run in beside if run.left < gutter], [run for run in beside if run.left >= gutter]]
    if 2 * sum(unicodedata.bidirectional(run.text[0]) in ("R", "AL") for run in beside) > len(beside):
        columns.reverse()
    return [region for part in (above, *columns, below) for region in _regions(part, depth + 1)]


def _is_wide(run: Run) -> bool:
    return run.right - run.left > _NARROWEST_PROSE * run.style.size


def _longest_gutter(rows: list[list[Run]]) -> tuple[float, int, int] | None:
    """Find the blank vertical strip with most prose on both sides. Give its place, its first row and its end row."""
    lefts = Counter(round(run.left / 2) * 2 for row in rows for run in row if _is_wide(run))
    best, best_score = None, 0
    for left, _ in lefts.most_common(_GUTTERS_TRIED):
        gutter = left - 4.0
        is_clear = [not any(run.left < gutter < run.right for run in row) for row in rows]
        for clear, group in groupby(range(len(rows)), is_clear.__getitem__):
            indices = list(group)
            first, end = indices[0], _without_next_heading(rows, indices[0], indices[-1] + 1)
            if clear and (score := _prose_beside(rows[first:end], gutter)) > best_score:
                best, best_score = (gutter, first, end), score
    return best


def _without_next_heading(rows: list[list[Run]], first: int, end: int) -> int:
    """Leave out a last row that is nearer to the full-width text below it, such as that text's heading."""
    if end - first > 2 and end < len(rows):
        before, last, after = (rows[index][0].baseline for index in (end - 2, end - 1, end))
        if after - last < 0.9 * (last - before):
            return end - 1
    return end


def _prose_beside(rows: list[list[Run]], gutter: float) -> int:
    """Count the lines of prose beside a gutter. The count is 0 unless both sides have some, as a table has not."""
    on_left, on_right = [], []
    for row in rows:
        on_left += [run for run in row if run.left < gutter][-1:]
        on_right += [run for run in row if run.left >= gutter][:1]
    counts = _prose_lines(on_left), _prose_lines(on_right)
    if min(counts) < 2 or sum(counts) < 5:
        return 0
    # One column may be largely a table or a figure, but only beside another that is plainly prose.
    shares = counts[0] / len(on_left), counts[1] / len(on_right)
    is_prose = min(shares) >= 0.5 or (min(counts) >= 5 and max(shares) >= 0.6 and min(shares) >= 0.15)
    return sum(counts) if is_prose else 0


def _prose_lines(runs: list[Run]) -> int:
    """Count the wide runs that end a sentence, go on in the next run, or have the words of a full line."""
    return sum(
        _is_wide(run) and (ends_sentence(run.text) or following.text[0].islower() or _is_full_line(run))
        for run, following in pairwise([*runs, *runs[-1:]])
    )


def _is_full_line(run: Run) -> bool:
    return run.text.count(" ") >= 5 or run.right - run.left > 2 * _NARROWEST_PROSE * run.style.size
