"""Removes running headers, footers and page numbers."""

import re
from collections import Counter
from typing import NamedTuple

from segue.readers.documents.pdf.layout import Page, Run, Style, rows_of

_MARGIN = 0.18  # of the page's height, at the top and at the bottom
_MOST_ROWS = 4  # of one header or footer
_NEARBY = (-2, -1, 1, 2)  # left and right pages may have different headers
_NUMBER = re.compile(r"\d{1,9}")
_PAGE_NUMBER = re.compile(
    r"[-–—\s]*(?:(?:page|p\.|seite|página)\s*)?(?:\d{1,4}|[ivx]{1,6})(?:\s*(?:/|of|von|de|sur)\s*\d{1,4})?[-–—\s]*",
    re.I,
)


class _Candidate(NamedTuple):
    """A row near the top or bottom of a page."""

    runs: list[Run]
    text: str
    place: float  # its distance from the top, or minus its distance from the bottom
    is_apart: bool  # whether a gap lies between it and the body


def remove_running_text(pages: list[Page], body: Style) -> None:
    """Remove, in place, the rows in the margins that repeat on nearby pages or hold the page's number."""
    candidates = [_candidates(page) for page in pages]
    running = []
    for index, own in enumerate(candidates):
        steps = [step for step in _NEARBY if 0 <= index + step < len(pages)]
        nearby = [(other, step) for step in steps for other in candidates[index + step]]
        running.append([row for row in own if _is_running(row, nearby, body)])
    # Where most pages have a header, a row in its place is one too, even if it names a section of one page.
    places = Counter(round(row.place) for rows in running for row in rows)
    for page, own, found in zip(pages, candidates, running, strict=True):
        for row in own:
            if row.is_apart and not _stands_out(row, body) and places[round(row.place)] > max(2, len(pages) / 2):
                found.append(row)
        dropped = {id(run) for row in found for run in row.runs}
        page.runs = [run for run in page.runs if id(run) not in dropped]


def _candidates(page: Page) -> list[_Candidate]:
    rows, found = rows_of(page.runs), []
    for from_edge, edge in ((rows, 0.0), (rows[::-1], page.height)):
        outer = [row for row in from_edge[:_MOST_ROWS] if abs(row[0].baseline - edge) < _MARGIN * page.height]
        apart_count = 0  # the rows before the innermost wide gap
        for index, row in enumerate(outer):
            inner = from_edge[index + 1][0] if index + 1 < len(from_edge) else None
            if inner is None or abs(inner.baseline - row[0].baseline) > 1.8 * row[0].style.size:
                apart_count = index + 1
        for index, row in enumerate(outer[: max(apart_count, 1)]):
            text = " ".join(run.text for run in row)
            found.append(_Candidate(row, text, row[0].baseline - edge, index < apart_count))
    return found


def _stands_out(row: _Candidate, body: Style) -> bool:
    """Say whether a row is set like a heading, such as "Chapter 2" at the top of page 2."""
    return all(run.style.size > 1.1 * body.size or (run.style.bold and run.style.size >= body.size) for run in row.runs)


def _is_running(row: _Candidate, nearby: list[tuple[_Candidate, int]], body: Style) -> bool:
    if row.is_apart and _PAGE_NUMBER.fullmatch(row.text) and row.runs[0].style.size < 1.3 * body.size:
        return True
    if not nearby and row.is_apart and _lone_numbers(row) and row.runs[0].style.size < body.size:
        return row.place > 0  # the header of a single page; at the bottom, this would be a footnote
    for other, step in nearby:
        if abs(other.place - row.place) > 3 or abs(other.runs[0].style.size - row.runs[0].style.size) > 1:
            continue
        if other.text == row.text and (row.is_apart or len(row.runs) == 1):  # a table's header row repeats too
            return True
        if row.is_apart and not _stands_out(row, body) and _counts_pages(row, other, step):
            return True
    return False


def _counts_pages(row: _Candidate, other: _Candidate, step: int) -> bool:
    """Say whether two rows that are `step` pages apart hold their pages' numbers."""
    if _NUMBER.sub("#", row.text) == _NUMBER.sub("#", other.text):
        pairs = zip(_NUMBER.findall(row.text), _NUMBER.findall(other.text), strict=True)
        return all(int(theirs) - int(ours) in (0, step) for ours, theirs in pairs)
    return any(number + step in _lone_numbers(other) for number in _lone_numbers(row))


def _lone_numbers(row: _Candidate) -> list[int]:
    """List the numbers that stand by themselves at either end of a short row."""
    if len(row.runs) > 3:
        return []
    return [int(run.text) for run in (row.runs[0], row.runs[-1]) if _NUMBER.fullmatch(run.text)]
