"""Removes running headers, footers and page numbers.

A row is removed only if it repeats in one place, or counts the pages, and is also set apart from the body: by a gap,
by smaller type, or by standing at the very edge of the page.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from segue.readers.documents.pdf.layout import Page, Style, TextRun, rows_of
from segue.text.sentences import ends_sentence

_MARGIN = 0.18  # of the page's height, at the top and at the bottom
_EDGE = 0.075  # of the page's height, where the body hardly ever reaches
_MOST_ROWS = 4  # of one header or footer
_MOST_CHARACTERS = 400  # of one row
_NEARBY = (-2, -1, 1, 2)  # left and right pages may have different headers
_NUMBER = re.compile(r"\d{1,9}")
_PAGE_NUMBER = re.compile(
    r"[-–—(\[\s]*(?:(?:page|p\.|seite|página)\s*)?(\d{1,4}|[ivx]{1,6})(?:\s*(?:/|of|von|de|sur)\s*\d{1,4})?[-–—)\]\s]*",
    re.I,
)
_NAMES_PAGE = re.compile(
    r"\b(?:page|p\.|seite|página|pagina)\s*\d|\d\s*(?:/|of)\s*\d+$|[|•·–—] \d+$|^\d+ [|•·–—]", re.I
)


@dataclass(eq=False)
class _Row:
    """A row near the top or bottom of a page."""

    page: Page
    runs: list[TextRun]
    place: float  # its distance from the top, or minus its distance from the bottom
    is_apart: bool  # whether a gap lies between it and the body
    outer: "_Row | None"  # the row between it and the edge
    body: Style

    def __post_init__(self) -> None:
        self.text = " ".join(run.text for run in self.runs)
        self.pattern = _NUMBER.sub("#", self.text)
        self.opening = (self.text.partition(" ")[0], round(self.place / 3))  # its first word, and where that is
        self.size = max(run.style.size for run in self.runs)
        self.is_small = self.size < 0.95 * self.body.size
        self.is_at_edge = abs(self.place) < _EDGE * self.page.height
        self.is_like_heading = all(
            run.style.size > 1.1 * self.body.size or (run.style.bold and not self.is_small) for run in self.runs
        )
        ends = (self.runs[0], self.runs[-1]) if len(self.runs) <= 3 else ()
        self.lone_numbers = {int(run.text) for run in ends if _NUMBER.fullmatch(run.text)}

    def is_level_with(self, other: "_Row") -> bool:
        return abs(other.place - self.place) <= 3 and abs(other.size - self.size) <= 1


def remove_running_text(pages: list[Page], body: Style) -> None:
    """Move the running headers, footers and page numbers from each page's runs to its omissions."""
    rows = [_margin_rows(page, body) for page in pages]
    by_text, wordings = defaultdict(list), defaultdict(set)
    for row in (row for own in rows for row in own):
        by_text[row.text, row.place > 0].append(row)
        wordings[row.opening].add(row.text)
    running: set[_Row] = set()
    for index, own in enumerate(rows):
        nearby = [other for step in _NEARBY if 0 <= index + step < len(pages) for other in rows[index + step]]
        for row in own:
            level = [other for other in nearby if row.is_level_with(other)]
            twins, varies = by_text[row.text, row.place > 0], len(wordings[row.opening]) > 1
            if _counts_pages(row, level, len(pages)) or _repeats(row, twins, level, varies, len(pages)):
                running.add(row)
    _add_section_names(rows, running, pages)
    for page, own in zip(pages, rows, strict=True):
        dropped: set[int] = set()
        for row in own:
            # The body does not lie outside a header, though a stamp may.
            if row in running and (row.outer is None or row.outer in running or row.is_small or row.is_at_edge):
                kind = "running header" if row.place > 0 else "running footer"
                page.omit("page number" if _PAGE_NUMBER.fullmatch(row.text) else kind, row.runs)
                dropped.update(map(id, row.runs))
        page.runs = [run for run in page.runs if id(run) not in dropped]
    _remove_sideways(pages, {row.pattern for row in running})


def _margin_rows(page: Page, body: Style) -> list[_Row]:
    rows, found, taken = rows_of(page.runs), [], set()
    for from_edge, edge in ((rows, 0.0), (rows[::-1], page.height)):
        outer = [row for row in from_edge[:_MOST_ROWS] if abs(row[0].baseline - edge) < _MARGIN * page.height]
        apart_count = 0  # the rows before the innermost wide gap
        for index, row in enumerate(outer):
            inner = from_edge[index + 1][0] if index + 1 < len(from_edge) else None
            if inner is None or abs(inner.baseline - row[0].baseline) > 1.8 * row[0].style.size:
                apart_count = index + 1
        previous = None
        for index, row in enumerate(outer[: max(apart_count, 1)]):
            if sum(len(run.text) for run in row) > _MOST_CHARACTERS or id(row) in taken:
                break
            taken.add(id(row))
            found.append(previous := _Row(page, row, row[0].baseline - edge, index < apart_count, previous, body))
    return found


def _counts_pages(row: _Row, level: list[_Row], page_count: int) -> bool:
    """Say whether a row holds the page's number. "Chapter 2" on page 2 and "Invoice 1002" do not."""
    if row.is_apart and (number := _PAGE_NUMBER.fullmatch(row.text)) and row.size < 1.3 * row.body.size:
        is_plain = abs(row.place) < 0.1 * row.page.height or number[1] == str(row.page.index + 1)
        if is_plain or not number[1].isdecimal() or number[1] != row.text:
            return True
    if page_count == 1:  # at the bottom, such a row would be a footnote
        return row.is_apart and row.is_small and bool(row.lone_numbers) and row.place > 0
    is_marked = bool(row.lone_numbers or _NAMES_PAGE.search(row.text))
    if row.is_like_heading and not (row.size < 1.4 * row.body.size and (row.is_at_edge or is_marked)):
        return False
    for other in level:
        step = other.page.index - row.page.index
        if other.pattern == row.pattern and other.text != row.text:
            pairs = zip(_NUMBER.findall(row.text), _NUMBER.findall(other.text), strict=False)
            is_title = row.is_like_heading and not is_marked and row.pattern.count(" ") < 3
            is_counting = all(int(theirs) - int(ours) in (0, step) for ours, theirs in pairs)
            if is_counting and not is_title and (is_marked or row.is_at_edge or (row.is_small and row.is_apart)):
                return True
        elif row.is_apart and not row.is_like_heading and {own + step for own in row.lone_numbers} & other.lone_numbers:
            return row.place > 0 or not ends_sentence(row.text) or row.is_at_edge
    return False


def _repeats(row: _Row, twins: list[_Row], level: list[_Row], varies: bool, page_count: int) -> bool:
    """Say whether a row is repeated often enough, for the way it is set, to be a header or a footer."""
    if not any(other.text == row.text for other in level) or any(run.cells for run in row.runs[1:]):
        return False
    if not row.is_apart and (len(row.runs) > 1 or not (row.is_small or row.is_at_edge)):  # a table's header repeats too
        return False
    count = len(twins)
    if row.is_like_heading:
        if row.is_at_edge and row.size < 1.25 * row.body.size and count >= max(3, page_count / 2):
            return True
        return count >= max(5, 0.8 * page_count) and row is not twins[0]  # it is the title of the first page
    if row.is_small or (row.is_at_edge and (count > 2 or not ends_sentence(row.text))):
        return True
    # It is set like the body, so it may be a line of a letter or a form that is filled in again on each page.
    return count >= 3 and not (varies or ends_sentence(row.text) or row.text.endswith((",", ":")) or ": " in row.text)


def _add_section_names(rows: list[list[_Row]], running: set[_Row], pages: list[Page]) -> None:
    """Where most pages have a header, add a row in its place that names a section of only one page."""
    places = Counter(round(row.place) for row in running)
    for index, own in enumerate(rows):
        for row in own:
            if row in running or not row.is_apart or places[round(row.place)] <= max(2, len(pages) / 2):
                continue
            nearby = (run for page in pages[max(0, index - 1) : index + 1] for run in page.runs)
            titles = {_letters(run.text) for run in nearby if run.style.size > row.size or run.style.bold}
            if any(_letters(run.text) in titles - {""} for run in row.runs) and not row.is_like_heading:
                running.add(row)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.casefold()))


def _remove_sideways(pages: list[Page], patterns: set[str]) -> None:
    """Remove a stamp that runs up the side of most pages, and the header of a page whose body is turned."""
    counts = Counter(
        pattern for page in pages for pattern in {_NUMBER.sub("#", run.text) for runs in page.sideways for run in runs}
    )
    for page in pages:
        for runs in page.sideways:
            for row in rows_of(runs) if len(runs) <= 2 * _MOST_ROWS else []:
                pattern = _NUMBER.sub("#", " ".join(run.text for run in row))
                is_stamp = counts[pattern] >= max(3, len(pages) / 2)
                if (is_stamp or pattern in patterns) and (len(runs) == 1 or pattern != "#" or len(runs) <= 3):
                    page.omit("running header", row)
                    runs[:] = [run for run in runs if all(run is not other for other in row)]
