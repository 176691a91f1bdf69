"""The steps of the review page's slider: the same text cut into fewer and more segments."""

import numpy as np

from segue.cutting.limits import Limits, cut
from segue.errors import LimitError
from segue.results.edits import Edits
from segue.segmentation import Segmentation
from segue.support.arrays import Floats

# Each step has about this many times the result's number of segments.
_FACTORS = (0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.87, 1.15, 1.3, 1.5, 1.75, 2, 2.5, 3, 4)
_LONG_TEXT = 5000  # sentences; from here on, the slider has fewer steps
_LONG_TEXT_FACTORS = (0.35, 0.65, 0.87, 1.15, 1.5, 2, 3)
# Under length limits, an exact count takes time in proportion to sentences × segments. Past this, counts are rough.
_MOST_EXACT_WORK = 100_000


def step_counts(result: Segmentation) -> list[int]:
    """Choose the numbers of segments that the slider offers, from the smallest."""
    own = len(result) - len(result._edits.added)
    if len(result.document) < _LONG_TEXT:
        counts = {round(own * factor) for factor in _FACTORS} | set(range(own - 2, own + 5))
    else:
        counts = {round(own * factor) for factor in _LONG_TEXT_FACTORS}
    return sorted(count for count in counts if 1 <= count <= len(result.document))


def slider_steps(result: Segmentation, counts: list[int]) -> list[Segmentation]:
    """List the result itself and a cut into each of `counts`, under the result's length limits.

    The page lays the result's edits over every step, so the steps are ordered by how many segments they then have.
    """
    edits = result._edits

    def count_with_edits(step: Segmentation) -> int:
        return len({0, *step.boundaries, *edits.added, *edits.renamed} - edits.removed)

    by_count: dict[int, Segmentation] = {}
    for count in counts:
        if (boundaries := _cut_into(result, count)) is not None:
            step = result._with_boundaries(boundaries)
            by_count.setdefault(count_with_edits(step), step)
    by_count[count_with_edits(result)] = result
    return [by_count[count] for count in sorted(by_count)]


def _cut_into(result: Segmentation, count: int) -> list[int] | None:
    """Cut the text into `count` segments, or about as many. Return None if the limits rule that out."""
    document, gains, limits = result.document, result._evidence.gains, result._limits
    has_length_limits = any(name.startswith(("min_", "max_")) for name in limits)
    if has_length_limits and len(document) * len(result) > _MOST_EXACT_WORK:
        # Shift the gains so that only the best `count - 1` cuts are worth making.
        gains = gains - np.sort(gains[1:])[::-1][min(count, len(gains) - 1) - 1]
        limits = Limits({name: value for name, value in limits.items() if name not in ("count", "granularity")})
    else:
        limits = Limits(limits | {"count": count})
    return _cut(result, gains, limits)


def _cut(result: Segmentation, gains: Floats, limits: Limits) -> list[int] | None:
    try:
        return cut(result.document, gains, limits)[1]
    except LimitError:
        return None


def with_inferred_edits(result: Segmentation) -> Segmentation:
    """Mark the edits in a saved result that has no such marks, so that the slider keeps them.

    Version 0.1.0 saved edits without marks, and so does a person who edits the JSON itself. The edits are taken to
    be whatever distinguishes the result from the most similar cut that the model's scores give.
    """
    was_loaded = len(result) > 0 and len(result._labels.given_titles) == len(result)
    if not was_loaded or any(result._edits) or result._chunk_cuts.continuations:
        return result
    own = frozenset(result.boundaries)
    as_asked = _cut(result, result._evidence.gains, result._limits)
    # The best cut into as many segments is what the slider gives.
    as_slid = Limits(result._limits | {"count": len(result)})
    if as_asked == result.boundaries or _cut(result, result._evidence.gains, as_slid) == result.boundaries:
        return result
    # The slider may have been moved before the edits were made. Taking a step for an edit loses nothing, whereas the
    # reverse does, so another step is believed only if it leaves less than half as many differences.
    candidates = [] if as_asked is None else [(len(own ^ set(as_asked)), as_asked)]
    for count in step_counts(result):
        if (cuts := _cut_into(result, count)) is not None:
            candidates.append((2 * len(own ^ set(cuts)) + 2, cuts))
    if not candidates:
        return result
    _, nearest = min(candidates, key=lambda candidate: candidate[0])
    return result._with_edits(Edits(added=own - set(nearest), removed=frozenset(nearest) - own))
