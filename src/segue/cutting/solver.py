"""Finds the cuts with the highest total gain that meet every rule, by dynamic programming.

The solver works on units, which are sentences or, for chunks, pieces of sentences. A cut is the index of the
first unit of a later segment.
"""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np

from segue.errors import LimitError, OptionName
from segue.support.arrays import Floats, Ints

MAX_CELLS = 200_000_000  # the most that units × count may be, when a count is combined with length limits
_TOLERANCE = 1e-6  # allows for rounding errors in times


class Length(NamedTuple):
    """A limit on the length of every segment: a maximum if `most` is true, and otherwise a minimum.

    `totals` is a running total, so the segment of units i to j - 1 has the length `totals[j] - totals[i]`.
    """

    name: OptionName | str
    totals: Ints | Floats
    bound: float
    most: bool


class SoftMinimum(NamedTuple):
    """A minimum that a segment may miss, at a cost. It cannot be combined with a count."""

    name: OptionName | str
    totals: Ints | Floats
    bound: float
    cost: float


class Count(NamedTuple):
    """The exact number of segments."""

    name: OptionName | str
    segments: int


class Pins(NamedTuple):
    """Cuts that must be made."""

    name: OptionName | str
    cuts: tuple[int, ...]


Rule = Length | SoftMinimum | Count | Pins


@dataclass(frozen=True)
class _Problem:
    """The rules combined. A segment that ends before unit j may start at any unit from `low[j]` to `high[j]`."""

    low: Ints
    high: Ints
    count: int | None
    pins: list[int]
    limits_length: bool
    has_minimum: bool  # whether any minimum must be met, as a soft one need not be
    soft_minimums: list[SoftMinimum]

    @staticmethod
    def of(size: int, rules: Sequence[Rule]) -> "_Problem":
        """Combine the rules for a text of `size` units."""
        low, high = np.zeros(size + 1, np.int64), np.arange(-1, size)
        count, pins, soft_minimums = None, set[int](), []
        for rule in rules:
            if isinstance(rule, Count):
                count = rule.segments
            elif isinstance(rule, Pins):
                pins.update(rule.cuts)
            elif isinstance(rule, SoftMinimum):
                soft_minimums.append(rule)
            elif rule.most:
                low = np.maximum(low, np.searchsorted(rule.totals, rule.totals - rule.bound - _TOLERANCE))
            else:
                high = np.minimum(high, _latest_starts(rule))
        ordered = sorted(pins)
        for pin in ordered:  # a segment that holds a pinned unit cannot start before it
            low[pin + 1] = max(low[pin + 1], pin)
        limits_length = any(isinstance(rule, Length | SoftMinimum) for rule in rules)
        has_minimum = any(isinstance(rule, Length) and not rule.most for rule in rules)
        return _Problem(np.maximum.accumulate(low), high, count, ordered, limits_length, has_minimum, soft_minimums)

    @property
    def soft_cost(self) -> float:
        """The cost of a segment that misses every soft minimum."""
        return sum(minimum.cost for minimum in self.soft_minimums)

    def tiers(self) -> list[tuple[Ints, float]]:
        """For each subset of the soft minimums, give the latest starts that meet it and the cost of the rest."""
        tiers = []
        for size in range(len(self.soft_minimums) + 1):
            for met in combinations(self.soft_minimums, size):
                latest = reduce(np.minimum, map(_latest_starts, met), self.high)
                tiers.append((latest, self.soft_cost - sum(minimum.cost for minimum in met)))
        return tiers

    def possible_edges(self, gains: Floats) -> Ints:
        """List the places where the best segments could start or end, if their number is free.

        Some cuts are certain: the pins, and any that earns more than it can cost. Where the text between two of them
        is short enough to be one segment, a cut that earns nothing is of no use. That rules out most of the units.
        """
        certain = np.zeros(len(gains), bool) if self.has_minimum else gains > 2 * self.soft_cost
        certain[[0, *self.pins, -1]] = True
        walls = np.flatnonzero(certain)
        possible = certain | (gains > 0)
        possible[:-1] |= np.repeat(self.low[walls[1:]] > walls[:-1], np.diff(walls))
        return np.flatnonzero(possible)


def _latest_starts(minimum: Length | SoftMinimum) -> Ints:
    """For each end of a segment, find the latest start that makes the segment long enough, or -1."""
    return np.searchsorted(minimum.totals, minimum.totals - minimum.bound + _TOLERANCE, side="right") - 1


def best_cuts(gains: Floats, rules: Sequence[Rule]) -> list[int] | None:
    """Find the best cuts, or return None if the rules cannot all be met."""
    size = len(gains)
    if not size:
        return []
    problem = _Problem.of(size, rules)
    if problem.count is not None and not len(problem.pins) < problem.count <= size:
        return None
    if not problem.limits_length:
        ranked = np.array(gains, np.float64)
        ranked[problem.pins], ranked[0] = np.inf, -np.inf
        if problem.count is None:
            return np.flatnonzero(ranked > 0).tolist()
        return sorted(np.argsort(-ranked, kind="stable")[: problem.count - 1].tolist())
    earned = np.hstack([gains, 0.0])
    return _any_count(earned, problem) if problem.count is None else _exact_count(earned, problem, problem.count)


def choose(gains: Floats, rules: Sequence[Rule], describe: Callable[[], str] = str) -> list[int]:
    """Find the best cuts, or raise a `LimitError` that names a smallest set of rules that conflict.

    `describe` says in that message what was being cut, as in " in a text of 32 sentences".
    """
    cuts = best_cuts(gains, rules)
    if cuts is not None:
        return cuts
    conflict = list(rules)
    for rule in rules:
        others = [other for other in conflict if other is not rule]
        if best_cuts(gains, others) is None:
            conflict = others
    names = [rule.name for rule in conflict]
    if len(names) > 1:
        listed = [names[0]]
        for name in names[1:-1]:
            listed += [", ", name]
        raise LimitError(*listed, " and ", names[-1], f" conflict{describe()}; loosen one of them, or leave it out")
    if isinstance(only := conflict[0], Length) and only.most:
        sizes = np.diff(only.totals)
        raise LimitError(
            only.name,
            f" cannot be met: sentence {sizes.argmax() + 1} alone measures {sizes.max():g}; raise the limit to that",
        )
    raise LimitError(names[0], f" cannot be met{describe()}; lower it")


def _any_count(gains: Floats, problem: _Problem) -> list[int] | None:
    """Solve for any number of segments, in linear time.

    Only the possible edges are visited, and `best[j]` is the best total gain up to the j-th of them. For each tier, a
    queue holds the starts that may still turn out best, so that its front is the maximum of a sliding window.
    """
    edges = problem.possible_edges(gains)
    earned, low = gains[edges].tolist(), edges.searchsorted(problem.low[edges]).tolist()
    tiers = [
        ((edges.searchsorted(high[edges], "right") - 1).tolist(), cost, deque[int]()) for high, cost in problem.tiers()
    ]
    best, previous = [0.0], [0] * len(earned)
    for end in range(1, len(earned)):
        top = -math.inf
        for high, cost, queue in tiers:
            for start in range(high[end - 1] + 1, high[end] + 1):
                while queue and best[queue[-1]] < best[start]:
                    queue.pop()
                queue.append(start)
            while queue and queue[0] < low[end]:
                queue.popleft()
            if queue and best[queue[0]] - cost > top:
                top, previous[end] = best[queue[0]] - cost, queue[0]
        best.append(top + earned[end])
    if best[-1] == -math.inf:
        return None
    cuts, start = [], previous[-1]
    while start:
        cuts.append(start)
        start = previous[start]
    chosen: list[int] = edges[cuts[::-1]].tolist()
    return chosen


def check_table_size(size: int, count: int) -> None:
    """Refuse an exact count with length limits if solving it for this many units would take too long."""
    if size * count > MAX_CELLS:
        raise LimitError(
            OptionName("count", count),
            f" with length limits over {size:,} sentences is past the limit of {MAX_CELLS:,} "
            "for sentences × count; drop the count or the length limits, or split the text first",
        )


def _exact_count(gains: Floats, problem: _Problem, count: int) -> list[int] | None:
    """Solve for exactly `count` segments, in time proportional to units × count."""
    size = len(gains) - 1
    check_table_size(size, count)
    maximum = _RangeMaximum(problem.low, problem.high)
    first = np.full(size + 1, -np.inf)
    first[0] = 0.0

    def layers(best: Floats, number: int) -> list[Floats]:
        made = [best]
        for _ in range(number):
            made.append(maximum(made[-1]) + gains)
        return made

    # Layer k holds the best total gain of k segments. To save memory only one layer in `stride` is kept, and the
    # others are computed again while the cuts are traced back.
    stride = int(count**0.5) + 1
    kept: list[Floats] = [first]
    while len(kept) * stride < count:
        kept.append(layers(kept[-1], stride)[-1])
    cuts = [size]
    for index in reversed(range(len(kept))):
        for best in reversed(layers(kept[index], min(stride, count - index * stride) - 1)):
            low, high = problem.low[cuts[-1]], problem.high[cuts[-1]]
            if low > high or (starts := best[low : high + 1]).max() == -np.inf:
                return None
            cuts.append(int(low + starts.argmax()))
    return sorted(cuts[1:-1])  # without the text's end and its start


class _RangeMaximum:
    """Computes the maximum of `values[low[j] : high[j] + 1]` for every j.

    As in a sparse table, each range is covered by two overlapping spans whose length is a power of two.
    """

    def __init__(self, low: Ints, high: Ints) -> None:
        self._high = None if low.any() else high
        powers = np.where(high >= low, np.frexp(np.maximum(high - low + 1, 1))[1] - 1, -1)
        ends = [np.flatnonzero(powers == power) for power in range(powers.max() + 1)]
        self._levels = [(rows, low[rows], high[rows] + 1 - 2**power) for power, rows in enumerate(ends)]

    def __call__(self, values: Floats) -> Floats:
        if self._high is not None:
            return np.where(self._high >= 0, np.maximum.accumulate(values)[self._high], -np.inf)
        result = np.full(len(values), -np.inf)
        for power, (rows, left, right) in enumerate(self._levels):
            result[rows] = np.maximum(values[left], values[right])
            values = np.maximum(values[: -(2**power)], values[2**power :])
        return result
