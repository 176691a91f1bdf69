"""Finds the grids that a page's lines make, and which of their cells are merged."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from segue.readers.documents.pdf.layout import Box

NEAR = 3.0  # points; lines that are closer are one line, or touch
_MOST_RULES = 1500  # in each direction; more make a drawing


class Rule(NamedTuple):
    """A straight line, which stands at `place` on one axis and runs from `start` to `end` on the other."""

    place: float
    start: float
    end: float


def rules_of(boxes: Iterable[Box]) -> tuple[list[Rule], list[Rule]]:
    """Give the lines that run across and those that run down, with the pieces of each joined."""
    across, down = [], []
    for x0, y0, x1, y1 in boxes:
        if x1 - x0 >= y1 - y0:
            across.append(Rule((y0 + y1) / 2, x0, x1))
        if y1 - y0 >= x1 - x0:
            down.append(Rule((x0 + x1) / 2, y0, y1))
    return joined(across), joined(down)


def joined(pieces: list[Rule]) -> list[Rule]:
    """Join the pieces that lie on one line and touch, such as dashes or the sides of cells."""
    places = _distinct(piece.place for piece in pieces)
    rules: list[Rule] = []
    for piece in sorted(piece._replace(place=places[bisect_right(places, piece.place) - 1]) for piece in pieces):
        if rules and rules[-1].place == piece.place and piece.start <= rules[-1].end + NEAR:
            rules[-1] = rules[-1]._replace(end=max(rules[-1].end, piece.end))
        else:
            rules.append(piece)
    return [rule for rule in rules if rule.end - rule.start > 2 * NEAR]


def _distinct(places: Iterable[float]) -> list[float]:
    distinct: list[float] = []
    for place in sorted(places):
        if not distinct or place - distinct[-1] > NEAR:
            distinct.append(place)
    return distinct


class Grid:
    """Rows and columns. Neighbouring squares with no line between them belong to one cell."""

    def __init__(self, across: list[Rule], down: list[Rule]) -> None:
        # A table may be open at its sides, or at its top and bottom.
        self.xs = _distinct([*(rule.place for rule in down), min(r.start for r in across), max(r.end for r in across)])
        self.ys = _distinct([*(rule.place for rule in across), min(r.start for r in down), max(r.end for r in down)])
        self.box = Box(self.xs[0], self.ys[0], self.xs[-1], self.ys[-1])
        self._above, self._before = _walls(across, self.ys, self.xs), _walls(down, self.xs, self.ys)

    def cell(self, x: float, y: float) -> tuple[int, int]:
        """Give the first row and column of the cell in which a point lies."""
        row = bisect_right(self.ys, y, 1, len(self.ys) - 1) - 1
        column = bisect_right(self.xs, x, 1, len(self.xs) - 1) - 1
        while column and (column, row) not in self._before:
            column -= 1
        while row and (row, column) not in self._above and (not column or (column, row - 1) in self._before):
            row -= 1
        return row, column

    def is_undivided(self, row: int) -> bool:
        """Say whether one cell takes up a whole row."""
        return not any((column, row) in self._before for column in range(1, len(self.xs) - 1))


def _walls(rules: list[Rule], places: list[float], steps: list[float]) -> set[tuple[int, int]]:
    """List the sides of squares along which a line runs, each as its index in `places` and in `steps`."""
    middles = [(steps[index] + steps[index + 1]) / 2 for index in range(len(steps) - 1)]
    return {
        (bisect_right(places, rule.place) - 1, index)
        for rule in rules
        for index in range(bisect_right(middles, rule.start), bisect_right(middles, rule.end))
    }


def find_grids(across: list[Rule], down: list[Rule]) -> list[Grid]:
    """Make a grid of each set of lines that touch one another, from the smallest to the largest."""
    if not across or not down or max(len(across), len(down)) > _MOST_RULES:
        return []
    y, left, right = np.array(across).T[:, :, None]
    x, top, bottom = np.array(down).T[:, None, :]
    touches = (left - NEAR <= x) & (x <= right + NEAR) & (top - NEAR <= y) & (y <= bottom + NEAR)
    groups = np.arange(len(across))
    for column in touches.T:
        if column.any():
            groups[np.isin(groups, groups[column])] = groups[column].min()
    members = defaultdict(list)
    for index, group in enumerate(groups.tolist()):
        members[group].append(index)
    grids = [
        Grid([across[index] for index in rows], [down[index] for index in np.flatnonzero(touches[rows].any(axis=0))])
        for rows in members.values()
        if len(rows) > 1
    ]
    return sorted((grid for grid in grids if len(grid.xs) > 2 and len(grid.ys) > 1), key=lambda grid: grid.box.area)
