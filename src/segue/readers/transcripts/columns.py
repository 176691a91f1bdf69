"""Works out the columns of a table of speech that has no header, such as Audacity's labels."""

import re
from collections.abc import Sequence
from itertools import pairwise

from segue.readers.transcripts.times import stated_seconds
from segue.text.characters import count_words

_SLOWEST, _FASTEST = 0.3, 8.0  # words a second, within the rows' own times
_MOST_COLUMNS = 5


def name_columns(rows: Sequence[Sequence[object]]) -> list[str] | None:
    """Name the columns of these first rows, or give None if they are not speech.

    The words come last. Two neighbouring columns must hold a start and an end between which a person could say them.
    """
    width = len(rows[0]) if rows else 0
    if len(rows) < 2 or not 3 <= width <= _MOST_COLUMNS or any(len(row) != width for row in rows):
        return None
    columns = [[str(cell).strip() for cell in column] for column in zip(*rows, strict=True)]
    words = sum(count_words(cell) for cell in columns[-1] if any(map(str.isalpha, cell)))
    if words < 3 * len(rows):
        return None
    for first in range(width - 2):
        if (seconds := _time_spoken(columns[first], columns[first + 1])) and _SLOWEST <= words / seconds <= _FASTEST:
            names = [f"column {number}" for number in range(width)]
            names[first], names[first + 1], names[-1] = "start_seconds", "end_seconds", "text"
            for other in {*range(width - 1)} - {first, first + 1}:
                if _are_speakers(columns[other]):
                    names[other] = "speaker"
            return names
    return None


def _time_spoken(start_cells: Sequence[str], end_cells: Sequence[str]) -> float | None:
    """Total the rows' lengths in seconds, or give None if these cells are not times that rise."""
    spans = []
    for start_cell, end_cell in zip(start_cells, end_cells, strict=True):
        start, end = _seconds(start_cell), _seconds(end_cell)
        if start is None or end is None or end < start:
            return None
        spans.append((start, end))
    if any(after[0] < before[0] for before, after in pairwise(spans)):
        return None
    return sum(end - start for start, end in spans)


def _seconds(cell: str) -> float | None:
    """Read a decimal or a clock time with seconds. A whole number may be anything, and `9:30` is a time of day."""
    if re.fullmatch(r"\d{1,6}\.\d+", cell):
        return float(cell)
    return stated_seconds(cell) if re.search(r":\d\d[:.,]\d", cell) else None


def _are_speakers(cells: Sequence[str]) -> bool:
    return 1 < len(set(cells)) < len(cells) and all(0 < len(cell) < 60 for cell in cells)
