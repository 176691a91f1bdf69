"""Leaves out the numbers that a manuscript, a bill or a court's transcript has beside its lines."""

from bisect import bisect_left
from itertools import pairwise

from segue.readers.documents.pdf.layout import Page, Word, rows_of
from segue.text.sentences import ends_sentence

_FEWEST = 3


def without_line_numbers(words: list[Word], page: Page) -> list[Word]:
    """Remove a column of evenly rising numbers in the margin, if the sentences beside it run on past them."""
    numbers = [word for word in words if word.text.isdecimal() and len(word.text) < 6]
    others = [word for word in words if not word.text.isdecimal()]
    if len(numbers) < _FEWEST or len(others) < 2 * _FEWEST:
        return words
    # A header or a footer may reach further into the margin than the body does.
    left = sorted(word.left for word in others)[len(others) // 100]
    right = sorted(word.right for word in others)[-1 - len(others) // 100]
    for column in ([word for word in numbers if word.right < left], [word for word in numbers if word.left > right]):
        column = _longest_series(sorted(column, key=lambda word: word.baseline))
        if len(column) >= _FEWEST:
            taken = set(map(id, column))
            rest = [word for word in words if id(word) not in taken]
            if _runs_on(rest, column):
                page.omit("line number", column)
                words = rest
    return words


def _longest_series(numbers: list[Word]) -> list[Word]:
    """Give the longest stretch of numbers that rise by 1, by 5 or by 10."""
    best: list[Word] = []
    for step in (1, 5, 10):
        series: list[Word] = []
        for number in numbers:
            if not series or int(number.text) != int(series[-1].text) + step:
                series = []
            series.append(number)
            best = max(best, series, key=len)
    return best


def _runs_on(words: list[Word], numbers: list[Word]) -> bool:
    """Say whether numbered lines go on with the sentence of the line above, as no list's or table's items do."""
    places = [number.baseline for number in numbers]
    rows = rows_of(word for word in words if places[0] - 30 < word.baseline < places[-1] + 5)
    widest = max((row[-1].right - row[0].left for row in rows), default=0)
    wrapped = tabular = 0
    for above, row in pairwise(rows):
        size = row[0].style.size
        tabular += any(after.left - before.right > 3 * size for before, after in pairwise(row[1:]))
        at = bisect_left(places, row[0].baseline - size)
        is_numbered = at < len(places) and places[at] < row[0].baseline + size / 2
        is_full = len(above) > 5 and above[-1].right - above[0].left > 0.7 * widest
        wrapped += is_numbered and is_full and row[0].text[0].islower() and not ends_sentence(above[-1].text)
    is_two_columns = wrapped > len(numbers) / 2 and min(map(len, rows[1:-1]), default=0) > 8
    if len(numbers) >= 20 and numbers[0].text == "1" and len(rows) < 0.8 * len(numbers):  # blank lines are numbered
        return True
    return wrapped >= max(2, 0.2 * len(numbers)) and (tabular < len(rows) / 3 or is_two_columns)
