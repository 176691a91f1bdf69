import json
import math

import pytest

import segue
from segue.results.notes import Notes
from segue.writers import formats
from segue.writers.records import json_line


@pytest.mark.parametrize("row", formats.OUTPUT_FORMATS, ids=lambda row: row.name)
def test_a_format_needs_times_exactly_if_its_row_says_so(row, segmenter, article):
    untimed = segmenter.split(article)._copy(notes=Notes(minutes=()))
    if row.needs_times:
        for refuse in (untimed.format, lambda name: formats.check_document(name, untimed.document)):
            with pytest.raises(segue.InputError, match="need times"):
                refuse(row.name)
    else:
        formats.check_document(row.name, untimed.document)
        assert untimed[0].title in untimed.format(row.name)


def test_a_text_too_long_for_the_page_is_refused():
    document = segue.Document.from_sentences(["Go."] * (formats.MAX_PAGE_SENTENCES + 1), "en")
    formats.check_document("json", document)
    with pytest.raises(segue.InputError, match="50,001 sentences"):
        formats.check_document("html", document)


def test_json_never_holds_nan():
    line = json_line({"id": math.nan, "inner": [1.5, {"far": -math.inf}], "text": "NaN"})
    assert json.loads(line) == {"id": None, "inner": [1.5, {"far": None}], "text": "NaN"}
