"""Puts a page's lines in reading order: each column from top to bottom, whatever order they were drawn in."""

from collections import Counter
from itertools import groupby, pairwise

from segue.readers.documents.pdf.layout import Line, Page, TextRun, rows_of
from segue.text.sentences import ends_sentence

_NARROWEST_PROSE = 8  # font sizes across, of a line in a column of prose
_GUTTERS_TRIED = 8
_DEEPEST = 12  # divisions of one page


def lines_in_order(page: Page) -> list[Line]:
    """List a page's lines as a person would read them."""
    lines = []
    for runs in (page.runs, *page.sideways):
        for rows in _regions(runs, 0):
            left = min(row[0].left for row in rows)
            # One line may stick out into the margin, so the right edge is that of the longest tenth.
            rights = sorted(max(run.right for run in row) for row in rows)
            right = rights[len(rights) * 9 // 10]
            parts = [part for row in rows for part in _tables_apart(row)]
            lines += [Line(part, page.index, left, right, part is parts[0], runs is not page.runs) for part in parts]
    return lines


def _tables_apart(row: list[TextRun]) -> list[list[TextRun]]:
    """Give each ruled table in a row a line of its own."""
    text = [run for run in row if not run.cells]
    return ([text] if text else []) + [[run] for run in row if run.cells]


def _regions(runs: list[TextRun], depth: int) -> list[list[list[TextRun]]]:
    """Divide runs at the longest gutter, again and again, and give the rows of each part that has none."""
    rows = rows_of(runs)
    found = _longest_gutter(rows) if depth < _DEEPEST else None
    if found is None:
        if depth < _DEEPEST and (cards := _cards(runs)):
            taken, top = {id(run) for card in cards for run in card}, cards[0][0].baseline
            above = [run for run in runs if id(run) not in taken and run.baseline < top]
            below = [run for run in runs if id(run) not in taken and run.baseline >= top]
            return [*_regions(above, depth + 1), *map(rows_of, cards), *_regions(below, depth + 1)]
        return [rows] if rows else []
    gutter, first, end = found
    above, beside, below = (
        [run for row in part for run in row] for part in (rows[:first], rows[first:end], rows[end:])
    )
    columns = [[run for run in beside if run.left < gutter], [run for run in beside if run.left >= gutter]]
    return [region for part in (above, *columns, below) for region in _regions(part, depth + 1)]


def _cards(runs: list[TextRun]) -> list[list[TextRun]]:
    """Find narrow blocks of wrapped text that stand side by side, and that were drawn one after the other."""
    stacks: list[list[TextRun]] = []
    for run in sorted(runs, key=lambda run: run.order):
        above = stacks[-1][-1] if stacks else None
        is_under = above is not None and above.left < run.right and run.left < above.right and not run.cells
        if above and is_under and 0 < run.baseline - above.baseline < 3 * max(run.style.size, above.style.size):
            stacks[-1].append(run)
        else:
            stacks.append([run])
    cards: list[list[TextRun]] = []
    for before, stack in pairwise([*stacks, []]):
        # The first card may have been stacked under the text above it, and the last on the text below it.
        last = (
            cards[-1]
            if cards
            else [run for run in before if stack and run.baseline > stack[0].baseline - run.style.size]
        )
        right = max((run.right for run in last), default=0)
        card = stack[: next((index for index, run in enumerate(stack) if run.left <= right), None)]
        if last and card and abs(card[0].baseline - last[0].baseline) < card[0].style.size:
            cards = [*(cards or [last]), card]
        elif cards and all(map(_is_wrapped, cards)):
            return cards
        else:
            cards = []
    return []


def _is_wrapped(card: list[TextRun]) -> bool:
    """Say whether a block's lines go on with one another, as the entries in a table's column do not."""
    going_on = sum(" " in above.text and run.text[0].islower() for above, run in pairwise(card))
    has_title = card[0].style != card[-1].style
    return len(card) >= 3 and going_on >= max(1, (len(card) - 1 - has_title) / 2) and (has_title or going_on > 1)


def _is_wide(run: TextRun) -> bool:
    return not run.cells and run.right - run.left > _NARROWEST_PROSE * run.style.size


def _longest_gutter(rows: list[list[TextRun]]) -> tuple[float, int, int] | None:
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


def _without_next_heading(rows: list[list[TextRun]], first: int, end: int) -> int:
    """Leave out a last row that is nearer to the full-width text below it, such as that text's heading."""
    if end - first > 2 and end < len(rows):
        before, last, after = (rows[index][0].baseline for index in (end - 2, end - 1, end))
        if after - last < 0.9 * (last - before):
            return end - 1
    return end


def _prose_beside(rows: list[list[TextRun]], gutter: float) -> int:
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


def _prose_lines(runs: list[TextRun]) -> int:
    """Count the wide runs that end a sentence, go on in the next run, or have the words of a full line."""
    return sum(
        _is_wide(run) and (ends_sentence(run.text) or following.text[0].islower() or _is_full_line(run))
        for run, following in pairwise([*runs, *runs[-1:]])
    )


def _is_full_line(run: TextRun) -> bool:
    return run.text.count(" ") >= 5 or run.right - run.left > 2 * _NARROWEST_PROSE * run.style.size
