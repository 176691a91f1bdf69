"""Converts the usual ways of writing a segmentation into Segue's own: a list of boundaries."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from numbers import Real
from typing import Any, Literal, get_args

import numpy as np

from segue.errors import InputError, LimitError, OptionName
from segue.evaluation.chunk_labels import chunk_text, from_chunks
from segue.segmentation import Segmentation
from segue.support.files import shorten

LabelForm = Literal["boundaries", "starts", "ends", "lengths", "probabilities", "segment_ids", "chunks"]
LABEL_FORMS: tuple[LabelForm, ...] = get_args(LabelForm)
THRESHOLD = 0.5
# The fields of a record that may hold its labels, in order of preference. `labels` does not name its form.
_FIELDS = (*LABEL_FORMS[:4], "labels", *LABEL_FORMS[4:])


def check_form(form: object, option: str = "labels") -> None:
    """Refuse a name that is not one of the forms of labels."""
    if not isinstance(form, str) or form not in LABEL_FORMS:
        raise InputError(OptionName(option, shorten(form)), f" is not valid; use one of {', '.join(LABEL_FORMS)}")


def check_threshold(threshold: object) -> None:
    """Refuse a threshold that is not a probability."""
    if not isinstance(threshold, Real) or not 0 < float(threshold) <= 1:
        raise LimitError(
            OptionName("threshold", shorten(threshold)), " is not valid; give a number above 0 and up to 1"
        )


def has_labels(record: Mapping[str, Any]) -> bool:
    """Tell whether a record has a field that holds labels."""
    return any(field in record for field in _FIELDS)


def named_form(labels: Any, form: LabelForm) -> tuple[Any, LabelForm]:
    """Take the labels out of a record, with the form that its field names. Other labels are in the given form."""
    if not isinstance(labels, Mapping):
        return labels, form
    field: Any = next((field for field in _FIELDS if field in labels), "labels")
    return labels.get(field), form if field == "labels" else field


def to_boundaries(
    labels: Any, document: Sequence[str] | int, place: str, form: LabelForm = "boundaries", threshold: float = THRESHOLD
) -> list[int]:
    """Check one document's labels, and convert them to boundaries.

    Args:
        labels: A list or array in the given form, a segmentation, or a record. A record's field is named after its
            form, or else is named `labels` and is in the given form. A list of texts is always taken for chunks,
            unless it is said to be segment ids.
        document: Its sentences, or only their number, which is enough for every form but chunks.
        place: Where the labels come from, for error messages.
        form: How labels that do not name their own form are written.
        threshold: The lowest probability that makes a boundary.
    """
    size = document if isinstance(document, int) else len(document)
    if isinstance(labels, Segmentation):
        if len(labels.document) != size:
            raise InputError(
                f"{place}: is a segmentation of {len(labels.document):,} sentences, and the document has {size:,}; "
                "make it with split_sentences()"
            )
        return labels.boundaries
    labels, form = named_form(labels, form)
    values = listed(labels, place, form)
    if form == "segment_ids":
        return _from_ids(values, size, place)
    if form == "chunks" or (values and chunk_text(values[0]) and not _is_number(values[0])):
        if isinstance(document, int):
            raise InputError(f"{place}: chunks need the document's sentences; score them with segue.evaluate()")
        return from_chunks(values, document, place)
    if form in ("starts", "ends", "probabilities"):
        return _from_flags(values, size, place, form, threshold)
    try:
        numbers = whole_numbers(values, place, form)
        if form == "lengths":
            return _from_lengths(numbers, size, place)
        # The start and the end of the document are no boundaries here, but other tools list them.
        inner = numbers[1:] if numbers[:1] == [0] else numbers
        return checked_indices(inner[:-1] if inner[-1:] == [size] else inner, size, place)
    except InputError as error:
        raise InputError(error, *_other_form_hint(values, size, form)) from None


def _is_number(value: Any) -> bool:
    return isinstance(value, str) and value.replace(".", "", 1).isdigit()


def listed(values: Any, place: str, field: str) -> list[Any]:
    """Make a list from a list, tuple or array. Flags may also be a string such as "0010"."""
    if field in ("starts", "ends") and isinstance(values, str) and set(values) <= {"0", "1"}:
        return [int(digit) for digit in values]
    if hasattr(values, "tolist"):  # an array, a tensor or a column of a data frame
        values = values.tolist()
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"{place}: {field} is {shorten(values)}; it must be a list")
    return list(values)


def whole_numbers(values: Any, place: str, field: str) -> list[int]:
    """Make a list of ints from a list, tuple or array."""
    items = listed(values, place, field)
    for item in items:
        if not hasattr(item, "__index__") or isinstance(item, bool | np.bool_):
            raise InputError(f"{place}: {field} holds {shorten(item)}; it must be a list of whole numbers")
    return [operator.index(item) for item in items]


def checked_indices(values: Any, size: int, place: str, field: str = "boundaries") -> list[int]:
    """Check that the values are rising sentence indices, from 1 to `size` - 1."""
    indices = whole_numbers(values, place, field)
    for previous, index in zip([0, *indices], indices, strict=False):
        if not previous < index < size:
            raise InputError(
                f"{place}: {field} holds {shorten(index)}; each must be the index of a later segment's first "
                f"sentence, rising, from 1 to {size - 1}"
            )
    return indices


def _other_form_hint(values: list[Any], size: int, form: LabelForm) -> tuple[object, ...]:
    """Name the form that invalid labels appear to be in. It is never assumed: [4, 6] could be either."""
    if not all(isinstance(value, Real | np.bool_) for value in values):
        return ()
    is_vector = len(values) in (size - 1, size)
    if is_vector and set(values) <= {0, 1}:
        return ". For a 0/1 vector, give ", OptionName("labels", "starts"), " or ", OptionName("labels", "ends")
    if is_vector and all(0 <= value <= 1 for value in values):
        return ". For probabilities, give ", OptionName("predicted_labels", "probabilities")
    if form != "lengths" and sum(values) == size:
        return ". For segment lengths, give ", OptionName("labels", "lengths")
    if len(values) == size:
        return ". For each sentence's segment, give ", OptionName("labels", "segment_ids")
    return ()


def _from_ids(ids: list[Any], size: int, place: str) -> list[int]:
    """A segment starts wherever the id changes, so a topic's number may come back later."""
    if len(ids) != size or not all(isinstance(one, str) or (isinstance(one, Real) and one % 1 == 0) for one in ids):
        raise InputError(
            f"{place}: segment_ids is {shorten(ids)}, with {len(ids):,} values; give a whole number or a name for "
            f"each of the {size:,} sentences"
        )
    return [row for row, (before, after) in enumerate(pairwise(ids), 1) if before != after]


def _from_lengths(lengths: list[int], size: int, place: str) -> list[int]:
    if min(lengths, default=0) < 1 or sum(lengths) != size:
        raise InputError(
            f"{place}: lengths is {shorten(lengths)}; each must be 1 or more, and they must add up to the "
            f"document's {size:,} sentences"
        )
    return list(accumulate(lengths[:-1]))


def _from_flags(flags: list[Any], size: int, place: str, form: LabelForm, threshold: float) -> list[int]:
    """A vector with one flag fewer than there are sentences has a flag for each gap between two sentences."""
    are_valid = all(isinstance(flag, Real | np.bool_) and 0 <= float(flag) <= 1 for flag in flags)
    if len(flags) not in (size - 1, size) or not are_valid:
        raise InputError(
            f"{place}: {form} is {shorten(flags)}, with {len(flags):,} values; give a 0, a 1 or a probability for "
            f"each of the {size:,} sentences, or for each of the {size - 1:,} gaps between them"
        )
    if len(flags) == size:
        flags = flags[:-1] if form == "ends" else flags[1:]
    return [gap + 1 for gap, flag in enumerate(flags) if flag >= threshold]
