import random
from itertools import combinations, pairwise

import numpy as np
import pytest

from segue import LimitError
from segue.cutting.solver import Count, Length, Pins, SoftMinimum, best_cuts, choose


def value(cuts, gains, rules):
    """The worth of these cuts, read straight from the rules; None if they break one."""
    total = sum(gains[cut] for cut in cuts)
    for rule in rules:
        if isinstance(rule, Count):
            met = len(cuts) + 1 == rule.segments
        elif isinstance(rule, Pins):
            met = set(rule.cuts) <= set(cuts)
        else:
            sizes = [rule.totals[b] - rule.totals[a] for a, b in pairwise([0, *cuts, len(gains)])]
            if isinstance(rule, SoftMinimum):
                total -= rule.cost * sum(size < rule.bound for size in sizes)
                continue
            met = max(sizes) <= rule.bound if rule.most else min(sizes) >= rule.bound
        if not met:
            return None
    return total


def brute_force(gains, rules):
    every = (cuts for size in range(len(gains)) for cuts in combinations(range(1, len(gains)), size))
    return max((v for cuts in every if (v := value(cuts, gains, rules)) is not None), default=None)


def random_problem(rng):
    size = rng.randint(1, 9)
    gains = np.array([rng.choice([rng.gauss(-0.5, 2), -1.0, 0.0]) for _ in range(size)])
    rules, counted = [], rng.random() < 0.5
    for name, totals in (("s", np.arange(size + 1)), ("w", np.cumsum([0, *rng.choices(range(6), k=size)]))):
        for most in (False, True):
            if rng.random() < 0.4:
                rules.append(Length(f"{name}{most}", totals, rng.randint(1, totals[-1] // (3 - 2 * most) + 1), most))
        if not counted and rng.random() < 0.4:
            rules.append(SoftMinimum(f"{name}wish", totals, rng.randint(1, 6), rng.uniform(0, 3)))
    if counted:
        rules.append(Count("count", rng.randint(1, size + 1)))
    if size > 2 and rng.random() < 0.3:
        rules.append(Pins("pins", tuple(rng.sample(range(1, size), rng.randint(1, 2)))))
    return gains, rules


def test_agrees_with_brute_force():
    rng, solvable = random.Random(0), 0
    for _ in range(1500):
        gains, rules = random_problem(rng)
        cuts, best = best_cuts(gains, rules), brute_force(gains, rules)
        assert (cuts is None) == (best is None), (gains, rules)
        if cuts is not None:
            solvable += 1
            assert cuts == sorted(set(cuts) - {0, len(gains)})
            assert value(cuts, gains, rules) == pytest.approx(best), (gains, rules)
    assert 500 < solvable < 1400


def test_a_conflict_names_only_the_rules_in_it():
    totals = np.arange(11)
    rules = [Count("count=4", 4), Length("max=9", totals, 9, True), Length("min=3", totals, 3, False)]
    with pytest.raises(LimitError, match=r"^count=4 and min=3 conflict"):
        choose(np.zeros(10), rules)


def test_many_segments_under_length_limits():
    gains, totals = np.random.default_rng(0).normal(size=2000), np.arange(2001)
    rules = [Length("min", totals, 3, False), Length("max", totals, 20, True)]
    free = best_cuts(gains, rules)
    assert best_cuts(gains, [*rules, Count("count", len(free) + 1)]) == free


def test_a_count_too_costly_to_solve_is_refused():
    with pytest.raises(LimitError, match="past the limit"):
        best_cuts(np.zeros(100_000), [Count("count", 5000), Length("min", np.arange(100_001), 2, False)])
