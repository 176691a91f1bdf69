"""Converts the usual ways of writing a segmentation into Segue's own: a list of boundaries."""

import operator
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import Any, Literal, get_args

import numpy as np

from segue.errors import InputError, OptionName
from segue.segmentation import Segmentation
from segue.support.files import shorten

LabelForm = Literal["boundaries", "starts", "ends", "lengths"]
LABEL_FORMS: tuple[LabelForm, ...] = get_args(LabelForm)


def check_form(form: object) -> None:
    """Refuse a name that is not one of the forms of labels."""
    if not isinstance(form, str) or form not in LABEL_FORMS:
        raise InputError(OptionName("labels", shorten(form)), f" is not valid; use one of {', '.join(LABEL_FORMS)}")


def has_labels(record: Mapping[str, Any]) -> bool:
    """Tell whether a record has a field that holds labels."""
    return any(field in record for field in (*LABEL_FORMS, "labels"))


def to_boundaries(labels: Any, size: int, place: str, form: LabelForm = "boundaries") -> list[int]:
    """Check one document's labels, and convert them to boundaries.

    Args:
        labels: A list or array in the given form, a segmentation, or a record. A record's field is named after its
            form, or else is named `labels` and is in the given form.
        size: The number of sentences in the document.
        place: Where the labels come from, for error messages.
        form: How labels that do not name their own form are written.
    """
    if isinstance(labels, Segmentation):
        if len(labels.document) != size:
            raise InputError(
                f"{place}: is a segmentation of {len(labels.document):,} sentences, and the document has {size:,}; "
                "make it with split_sentences()"
            )
        return labels.boundaries
    if isinstance(labels, Mapping):
        named = next((field for field in LABEL_FORMS if field in labels), None)
        labels, form = labels.get(named or "labels"), named or form
    values = whole_numbers(labels, place, form)
    if form == "lengths":
        return _from_lengths(values, size, place)
    if form in ("starts", "ends"):
        return _from_flags(values, size, place, form)
    try:
        return checked_indices(values, size, place)
    except InputError as error:
        raise InputError(error, *_other_form_hint(values, size)) from None


def whole_numbers(values: Any, place: str, field: str) -> list[int]:
    """Make a list of ints from a list, tuple or array. Flags may also be booleans, or a string such as "0010"."""
    are_flags = field in ("starts", "ends")
    if are_flags and isinstance(values, str) and set(values) <= {"0", "1"}:
        return [int(digit) for digit in values]
    if hasattr(values, "tolist"):  # an array, a tensor or a column of a data frame
        values = values.tolist()
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"{place}: {field} is {shorten(values)}; it must be a list of whole numbers")
    items = list(values)
    is_vector = len(items) > 1 and all(isinstance(item, bool | np.bool_) for item in items)
    numbers = []
    for item in items:
        if (are_flags or is_vector) and isinstance(item, int | float | np.bool_) and item in (0, 1):
            numbers.append(int(item))
        elif hasattr(item, "__index__") and not isinstance(item, bool | np.bool_):
            numbers.append(operator.index(item))
        else:
            raise InputError(f"{place}: {field} holds {shorten(item)}; it must be a list of whole numbers")
    return numbers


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


def _other_form_hint(values: list[int], size: int) -> tuple[object, ...]:
    """Name the form that invalid boundaries appear to be in. It is never assumed: [4, 6] could be either."""
    if set(values) <= {0, 1} and len(values) in (size - 1, size):
        return ". For a 0/1 vector, give ", OptionName("labels", "starts"), " or ", OptionName("labels", "ends")
    if sum(values) == size:
        return ". For segment lengths, give ", OptionName("labels", "lengths")
    return ()


def _from_lengths(lengths: list[int], size: int, place: str) -> list[int]:
    if min(lengths, default=0) < 1 or sum(lengths) != size:
        raise InputError(
            f"{place}: lengths is {shorten(lengths)}; each must be 1 or more, and they must add up to the "
            f"document's {size:,} sentences"
        )
    return list(accumulate(lengths[:-1]))


def _from_flags(flags: list[int], size: int, place: str, form: LabelForm) -> list[int]:
    """A vector with one flag fewer than there are sentences has a flag for each gap between two sentences."""
    if len(flags) not in (size - 1, size) or not set(flags) <= {0, 1}:
        raise InputError(
            f"{place}: {form} is {shorten(flags)}, with {len(flags):,} values; give a 0 or a 1 for each of the "
            f"{size:,} sentences, or for each of the {size - 1:,} gaps between them"
        )
    if len(flags) == size:
        flags = flags[1:] if form == "starts" else flags[:-1]
    return [gap + 1 for gap, flag in enumerate(flags) if flag]
