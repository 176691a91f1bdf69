"""The metrics as public functions, each of which compares two segmentations of one document."""

from typing import Any

import numpy as np

from segue.cutting.limits import whole_number
from segue.errors import InputError, LimitError, OptionName
from segue.evaluation.labels import LabelForm, check_form, listed, named_form, to_boundaries, whole_numbers
from segue.evaluation.metrics import default_window, near_pairs, scores, tally
from segue.segmentation import Segmentation

_MAX_SIZE = 20_000_000  # sentences


def pk(
    true: Any, predicted: Any, *, size: int | None = None, labels: LabelForm = "boundaries", k: int | None = None
) -> float:
    """Compute Pk (Beeferman et al. 1999) for one document. Lower is better.

    Pk looks at every pair of sentences that are `k` apart, and counts the pairs that one segmentation puts in the
    same segment and the other does not.

    Args:
        true: The true segmentation, written as `labels` says, or a `Segmentation`.
        predicted: The predicted segmentation, likewise.
        size: The number of sentences. It is needed for boundaries, and for a 0/1 vector that has a value for each
            gap between sentences rather than for each sentence.
        labels: How both are written. "boundaries" is the index of the first sentence of each later segment,
            "lengths" is the number of sentences in each segment, and "starts" and "ends" are 0/1 vectors in which
            1 marks a segment's first or last sentence. "probabilities" and "segment_ids" are as for `evaluate`. Either
            segmentation may name its own form instead, as `{"lengths": [7, 7]}` does.
        k: The distance between the sentences of a pair. The default is half the mean length of the true segments,
            and at least 2.

    Returns:
        The share of pairs on which the two disagree, as a percentage.

    Raises:
        InputError: The labels are not valid, or do not fit the number of sentences.
        LimitError: `size` or `k` is not a positive whole number, or the document is not longer than `k`.

    Example:
        >>> segue.pk([7], [5], size=14)
        40.0
        >>> segue.pk([7, 7], [5, 9], labels="lengths")
        40.0
    """
    return _window_score("pk", *_read(true, predicted, size, labels), k)


def window_diff(
    true: Any, predicted: Any, *, size: int | None = None, labels: LabelForm = "boundaries", k: int | None = None
) -> float:
    """Compute WindowDiff (Pevzner and Hearst 2002) for one document. Lower is better.

    WindowDiff looks at every pair of sentences that are `k` apart, and counts the pairs between which the two
    segmentations have different numbers of boundaries.

    Args:
        true: The true segmentation, written as `labels` says, or a `Segmentation`.
        predicted: The predicted segmentation, likewise.
        size: The number of sentences, as for `pk`.
        labels: How both are written, as for `pk`.
        k: The distance between the sentences of a pair, as for `pk`.

    Returns:
        The share of pairs on which the two disagree, as a percentage.

    Raises:
        InputError: The labels are not valid, or do not fit the number of sentences.
        LimitError: `size` or `k` is not a positive whole number, or the document is not longer than `k`.

    Example:
        >>> segue.window_diff("0001000", "0011000", labels="ends", k=2)
        40.0
    """
    return _window_score("window_diff", *_read(true, predicted, size, labels), k)


def boundary_similarity(
    true: Any, predicted: Any, *, size: int | None = None, labels: LabelForm = "boundaries"
) -> float:
    """Compute Boundary Similarity (Fournier 2013) for one document. Higher is better.

    A boundary that both segmentations have earns full credit, a pair of boundaries one sentence apart earns half,
    and any other boundary earns none.

    Args:
        true: The true segmentation, written as `labels` says, or a `Segmentation`.
        predicted: The predicted segmentation, likewise.
        size: The number of sentences, as for `pk`.
        labels: How both are written, as for `pk`.

    Returns:
        The mean credit as a percentage, or 100 if neither segmentation has a boundary.

    Raises:
        InputError: The labels are not valid, or do not fit the number of sentences.
        LimitError: `size` is not a positive whole number.

    Example:
        >>> segue.boundary_similarity([5, 10], [4, 10], size=15)
        75.0
    """
    expected, found, sentences = _read(true, predicted, size, labels)
    return float(scores(np.array(tally(expected, found, np.arange(sentences + 1))))["boundary_similarity"])


def boundary_f1(
    true: Any, predicted: Any, *, size: int | None = None, labels: LabelForm = "boundaries", tolerance: int = 0
) -> float:
    """Compute the F1 score of the predicted boundaries of one document. Higher is better.

    Args:
        true: The true segmentation, written as `labels` says, or a `Segmentation`.
        predicted: The predicted segmentation, likewise.
        size: The number of sentences, as for `pk`.
        labels: How both are written, as for `pk`.
        tolerance: The number of sentences by which a boundary may be off. Boundaries are matched one to one.

    Returns:
        F1 as a percentage, or 100 if neither segmentation has a boundary.

    Raises:
        InputError: The labels are not valid, or do not fit the number of sentences.
        LimitError: `size` or `tolerance` is not valid.

    Example:
        >>> segue.boundary_f1([5, 10], [4, 10], size=15)
        50.0
        >>> segue.boundary_f1([5, 10], [4, 10], size=15, tolerance=1)
        100.0
    """
    expected, found, sentences = _read(true, predicted, size, labels)
    pairs = near_pairs(expected, found, np.arange(sentences), whole_number(tolerance, "tolerance", least=0))
    return 200 * len(pairs) / (len(expected) + len(found)) if expected or found else 100.0


def _read(true: Any, predicted: Any, size: int | None, form: LabelForm) -> tuple[list[int], list[int], int]:
    """Give both segmentations as boundaries, and the number of sentences."""
    check_form(form)
    segmentations = [given for given in (true, predicted) if isinstance(given, Segmentation)]
    (true, true_form), (predicted, predicted_form) = named_form(true, form), named_form(predicted, form)
    if size is not None:
        size = whole_number(size, "size")
    elif segmentations:
        size = len(segmentations[0].document)
    else:
        true, predicted = listed(true, "true", true_form), listed(predicted, "predicted", predicted_form)
        if true_form == predicted_form not in ("boundaries", "lengths") and len(true) != len(predicted):
            raise InputError(f"true has {len(true):,} values and predicted has {len(predicted):,}; give as many each")
        size = _size(true, true_form, "true") or _size(predicted, predicted_form, "predicted")
    if size is None:
        raise InputError(
            "boundaries do not say how long the document is; give its number of sentences as size=, or give "
            'segment lengths with labels="lengths", or 0/1 vectors with labels="starts" or labels="ends"'
        )
    if size > _MAX_SIZE:
        raise LimitError(f"a document of {size:,} sentences is over the limit of {_MAX_SIZE:,}; check the labels")
    expected = to_boundaries(true, size, "true", true_form)
    return expected, to_boundaries(predicted, size, "predicted", predicted_form), size


def _size(labels: list[Any], form: LabelForm, place: str) -> int | None:
    """Give the number of sentences that the labels imply, if they do."""
    if form in ("boundaries", "chunks"):
        return None
    return sum(whole_numbers(labels, place, form)) if form == "lengths" else len(labels)


def _window_score(metric: str, true: list[int], predicted: list[int], size: int, k: int | None) -> float:
    window = default_window(size, len(true) + 1) if k is None else whole_number(k, "k")
    if window >= size:
        raise LimitError(
            OptionName("k", window), f" needs more than {window} sentences, and there are {size}; lower it"
        )
    return float(scores(np.array(tally(true, predicted, np.arange(size + 1), window)))[metric])
