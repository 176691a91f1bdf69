from itertools import pairwise

import pytest

from segue.results.edits import Edits
from segue.writers.review import slider_steps as steps_module
from segue.writers.review.slider_steps import slider_steps, step_counts, with_inferred_edits


def as_loaded(result):
    return result._with_titles(result.titles)


def test_steps_grow_in_count_with_the_edits_laid_over_them(talk):
    base = talk.recut(count=4)
    added = frozenset([first for first in range(1, 10) if first not in base.boundaries][:3])
    edited = base._with_boundaries(sorted({*base.boundaries, *added}))._with_edits(Edits(added=added))
    steps = slider_steps(edited, step_counts(edited))
    counts = [len(added.union(step.boundaries)) for step in steps]
    assert counts == sorted(set(counts))
    assert 0 < steps.index(edited) < len(steps) - 1


def test_rough_counts_keep_the_length_limits(talk, monkeypatch):
    monkeypatch.setattr(steps_module, "_MOST_EXACT_WORK", 0)
    result = talk.recut(min_sentences=3, max_sentences=20)
    steps = slider_steps(result, step_counts(result))
    assert len(steps) > 3
    assert all(3 <= end - first <= 20 for step in steps for first, end in pairwise(step._edges))


@pytest.mark.parametrize("count", [5, 12])
def test_the_models_own_cuts_are_not_taken_for_edits(talk, count):
    saved = as_loaded(talk.recut(count=5)._with_boundaries(talk.recut(count=count).boundaries))
    assert with_inferred_edits(saved)._edits == Edits()


def test_unmarked_edits_are_found(talk):
    base = talk.recut(count=5)
    removed = base.boundaries[1]
    added = next(first for first in range(1, 10) if first not in base.boundaries)
    saved = as_loaded(base._with_boundaries(sorted({*base.boundaries, added} - {removed})))
    assert with_inferred_edits(saved)._edits == Edits(frozenset([added]), frozenset([removed]))
