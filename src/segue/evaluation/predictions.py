"""Collects the boundaries that a user's own method predicts: from a function, a list or a file."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from segue.errors import InputError
from segue.evaluation.corpora import json_records, read_unpacked
from segue.evaluation.labelled import LabelledDocument
from segue.evaluation.labels import THRESHOLD, LabelForm, to_boundaries
from segue.evaluation.scored import Settings
from segue.support.files import AnyPath
from segue.support.progress import progress_bar


def call_function(
    function: Callable[..., Any], documents: Sequence[LabelledDocument], form: LabelForm, settings: Settings
) -> list[list[int]]:
    """Call a function on each document's sentences, and on its true number of segments if that is known."""
    found = []
    with progress_bar("Evaluating", "documents", len(documents)) as advance:
        for document in documents:
            sentences = list(document.sentences)  # a copy, in case the function changes it
            labels = function(sentences, len(document.boundaries) + 1) if settings.known_count else function(sentences)
            place = f"the result for {document.id!r}"
            found.append(to_boundaries(labels, document.sentences, place, form, settings.threshold))
            advance(1)
    return found


def listed_predictions(
    given: Iterable[Any], documents: Sequence[LabelledDocument], form: LabelForm, threshold: float
) -> list[list[int]]:
    """Check predictions that are held in memory, one for each document."""
    records = [(f"predictions[{index}]", record) for index, record in enumerate(given)]
    return _matched(records, "the list of predictions", documents, form, threshold)


def read_predictions(
    path: AnyPath, documents: Sequence[LabelledDocument], form: LabelForm = "boundaries", threshold: float = THRESHOLD
) -> list[list[int]]:
    """Read predictions from a file of JSON lines, one for each document."""
    return _matched(list(json_records(read_unpacked(path), str(path))), str(path), documents, form, threshold)


def _matched(
    records: list[tuple[str, Any]], name: str, documents: Sequence[LabelledDocument], form: LabelForm, threshold: float
) -> list[list[int]]:
    """Match records to documents by `id` if every record has one, and otherwise by order."""
    if records and all(isinstance(record, Mapping) and "id" in record for _, record in records):
        by_id = {str(record["id"]): (place, record) for place, record in records}
        if len(by_id) < len(records):
            raise InputError(f"{name}: gives an id twice; keep one prediction for each document")
        if missing := [document.id for document in documents if document.id not in by_id]:
            raise InputError(
                f"{name}: has nothing for {len(missing)} of the documents, the first being {missing[0]!r}; "
                "add a prediction for each"
            )
        records = [by_id[document.id] for document in documents]
    elif len(records) != len(documents):
        raise InputError(
            f"{name}: has {len(records)} predictions for {len(documents)} documents; "
            'give one for each, such as {"id": "a", "boundaries": [4, 9]}'
        )
    return [
        to_boundaries(record, document.sentences, place, form, threshold)
        for (place, record), document in zip(records, documents, strict=True)
    ]
