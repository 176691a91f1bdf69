"""The one chooser: the cuts of highest summed gain that meet every limit."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from segue.errors import LimitError, OptionName
from segue.support.arrays import Floats, Ints

MAX_CELLS = 200_000_000  # units × count, when a count is combined with length limits
_SLACK = 1e-6  # absorbs rounding in times


class Length(NamedTuple):
    """Units i to j - 1 measure `totals[j] - totals[i]`, which must be at most, or at least, `bound`."""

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
    name: OptionName | str
    segments: int


class Pins(NamedTuple):
    name: OptionName | str
    cuts: tuple[int, ...]


Rule = Length | SoftMinimum | Count | Pins


@dataclass(frozen=True)
class _Problem:
    """A segment that ends before unit j may start at any unit from `low[j]` to `high[j]`."""

    low: Ints
    high: Ints
    count: int | None
    pins: list[int]
    lengths: bool
    wishes: list[SoftMinimum]

    @staticmethod
    def of(size: int, rules: Sequence[Rule]) -> "_Problem":
        low, high = np.zeros(size + 1, np.int64), np.arange(-1, size)
        count, pins, wishes = None, set[int](), []
        for rule in rules:
            if isinstance(rule, Count):
                count = rule.segments
            elif isinstance(rule, Pins):
                pins.update(rule.cuts)
            elif isinstance(rule, SoftMinimum):
                wishes.append(rule)
            elif rule.most:
                low = np.maximum(low, np.searchsorted(rule.totals, rule.totals - rule.bound - _SLACK))
            else:
                high = np.minimum(high, _latest_starts(rule))
        ordered = sorted(pins)
        low[[pin + 1 for pin in ordered]] = np.maximum(low[[pin + 1 for pin in ordered]], ordered)
        lengths = any(isinstance(rule, Length | SoftMinimum) for rule in rules)
        return _Problem(np.maximum.accumulate(low), high, count, ordered, lengths, wishes)

    def tiers(self) -> list[tuple[Ints, float]]:
        """For each set of wishes, the latest starts that meet them, and the cost of missing the others."""
        total = sum(wish.cost for wish in self.wishes)
        return [
            (np.min([self.high, *map(_latest_starts, met)], axis=0), total - sum(wish.cost for wish in met))
            for size in range(len(self.wishes) + 1)
            for met in combinations(self.wishes, size)
        ]


def _latest_starts(least: Length | SoftMinimum) -> Ints:
    return np.searchsorted(least.totals, least.totals - least.bound + _SLACK, side="right") - 1


def best_cuts(gains: Floats, rules: Sequence[Rule]) -> list[int] | None:
    """The best cuts, each the index of a later segment's first unit; None if the rules cannot all be met."""
    size = len(gains)
    if not size:
        return []
    problem = _Problem.of(size, rules)
    if problem.count is not None and not len(problem.pins) < problem.count <= size:
        return None
    if not problem.lengths:
        ranked = np.array(gains, np.float64)
        ranked[problem.pins], ranked[0] = np.inf, -np.inf
        if problem.count is None:
            return np.flatnonzero(ranked > 0).tolist()
        return sorted(np.argsort(-ranked, kind="stable")[: problem.count - 1].tolist())
    earned = np.append(gains, 0.0)
    return _any_count(earned, problem) if problem.count is None else _exact_count(earned, problem, problem.count)


def choose(gains: Floats, rules: Sequence[Rule], describe: str = "") -> list[int]:
    """As `best_cuts`, but an error names a smallest set of rules that conflict. `describe` ends it."""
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
        raise LimitError(*listed, " and ", names[-1], f" conflict{describe}; loosen one of them, or leave it out")
    if isinstance(only := conflict[0], Length) and only.most:
        sizes = np.diff(only.totals)
        raise LimitError(
            only.name,
            f" cannot be met: sentence {sizes.argmax() + 1} alone measures {sizes.max():g}; raise the limit to that",
        )
    raise LimitError(names[0], f" cannot be met{describe}; lower it")


def _any_count(gains: Floats, problem: _Problem) -> list[int] | None:
    """Linear time: for each cost of a segment, a queue holds the starts that may still be the best."""
    earned, low = gains.tolist(), problem.low.tolist()
    tiers = [(high.tolist(), cost, deque[int]()) for high, cost in problem.tiers()]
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
    cuts = [previous[-1]]
    while cuts[-1]:
        cuts.append(previous[cuts[-1]])
    return cuts[-2::-1]


def _exact_count(gains: Floats, problem: _Problem, count: int) -> list[int] | None:
    size = len(gains) - 1
    if size * count > MAX_CELLS:
        raise LimitError(
            OptionName("count", count),
            f" with length limits over {size:,} sentences is past the limit of {MAX_CELLS:,} "
            "for sentences × count; drop the count or the length limits, or split the text first",
        )
    maximum = _RangeMaximum(problem.low, problem.high)
    first = np.full(size + 1, -np.inf)
    first[0] = 0.0

    def layers(best: Floats, number: int) -> list[Floats]:
        made = [best]
        for _ in range(number):
            made.append(maximum(made[-1]) + gains)
        return made

    # Layer k holds the best value of k segments. Only every `stride`th is kept; the way back remakes the rest.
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
    return cuts[-2:0:-1]


class _RangeMaximum:
    """The maximum of `values[low[j] : high[j] + 1]` for every j, as two overlapping power-of-two spans."""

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
