"""Makes a labelled document from a record of a corpus, a segmentation, or a document with known sections."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from segue.cutting import layout
from segue.cutting.limits import Limits
from segue.document import Document
from segue.errors import InputError, LimitError
from segue.evaluation.labelled import LabelledDocument
from segue.evaluation.labels import LabelForm, checked_indices, has_labels, to_boundaries
from segue.results.json_reading import is_stored, stored_fields
from segue.segmentation import Segmentation
from segue.support.files import shorten


def from_record(record: Any, place: str, name: str, labels: LabelForm) -> LabelledDocument:
    """Check one record of a corpus. `place` locates it in messages, and `name` is its id if it has none."""
    if is_stored(record):
        record = Segmentation(**stored_fields(record, place))
    if isinstance(record, Segmentation):
        titles = {first: record._labels.given_titles.get(first, "") for first in record._edges[:-1]}
        return from_document(record.document, titles, name)
    if not isinstance(record, Mapping) or "sentences" not in record or not has_labels(record):
        raise InputError(
            f"{place}: is not a labelled document; it needs the fields sentences and boundaries "
            "(or another form of labels, such as lengths, in place of boundaries)"
        )
    fields = {field: _as_list(value) for field, value in record.items()}
    if fields.get("version", 1) != 1:
        raise InputError(f"{place}: has format version {shorten(fields['version'])}, not 1; upgrade Segue")
    sentences = fields["sentences"]
    if not isinstance(sentences, list) or not sentences or not all(isinstance(text, str) for text in sentences):
        raise InputError(f"{place}: sentences is {shorten(sentences)}; it must be a list of one or more strings")
    size = len(sentences)
    boundaries = to_boundaries(record, sentences, place, labels)

    def optional(field: str, kind: Any, length: int) -> Any:
        values = fields.get(field)
        if not values:
            return None
        if not isinstance(values, list) or len(values) != length or not all(isinstance(v, kind) for v in values):
            raise InputError(f"{place}: {field} is {shorten(values)}; give {length} of them, or leave it out")
        return values

    return LabelledDocument(
        id=str(fields.get("id", name)),
        sentences=sentences,
        boundaries=boundaries,
        paragraphs=checked_indices(fields.get("paragraphs") or [], size, place, "paragraphs"),
        speakers=optional("speakers", str | None, size),
        times=optional("times", Real, size),
        titles=optional("titles", str, len(boundaries) + 1),
        levels=optional("levels", int, len(boundaries)),
        topics=_topics(fields.get("topics"), len(boundaries) + 1),
        granularity=stated_granularity(fields, place),
    )


def stated_granularity(fields: Mapping[str, Any], place: str) -> str | float | None:
    """Read the field that says how finely a corpus is labelled."""
    granularity: str | float | None = fields.get("granularity")
    try:
        Limits({"granularity": granularity})
    except LimitError:
        raise InputError(
            f"{place}: granularity is {shorten(granularity)}; give coarse, normal, fine or a number from 0 to 4"
        ) from None
    return granularity


def _as_list(value: Any) -> Any:
    """Turn a tuple or an array into a list, as JSON would have it, and leave other values as they are."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if isinstance(value, tuple) else value


def _topics(values: Any, segments: int) -> list[list[str]] | None:
    """Read each segment's categories. A field of this name in another shape is the user's own, and is ignored."""
    if isinstance(values, list) and len(values) == segments and all(isinstance(value, list) for value in values):
        return [list(map(str, value)) for value in values]
    return None


def from_document(document: Document, titles: Mapping[int, str], name: str) -> LabelledDocument:
    """Label a document, given the title of each segment by its first sentence, in order.

    Headings would give the boundaries away, so only the document's running text is kept.
    """
    rows = layout.prose(document)
    if not len(rows):
        raise InputError(f"{name}: has no sentences outside its headings and code; remove it from the corpus")
    passage = layout.passage(document, rows)
    kept_titles = {0: ""} | {int(np.searchsorted(rows, first)): title for first, title in titles.items()}
    kept_titles.pop(len(rows), None)  # a last heading with no text under it
    return LabelledDocument(
        id=name,
        sentences=list(passage.sentences),
        boundaries=list(kept_titles)[1:],
        paragraphs=passage.paragraphs.tolist(),
        speakers=passage.speakers,
        times=None if document.sentence_times is None else document.sentence_times[rows, 0].tolist(),
        titles=list(kept_titles.values()),
    )
