import json

import pytest

import segue


def references(*paths):
    return [{"$ref": f"#/{path}"} for path in paths]


def item(label, text, *places, **fields):
    """Each place is a page and the offset in the text at which it starts."""
    prov = [{"page_no": page, "charspan": [start, len(text)]} for page, start in places]
    return {"label": label, "text": text, "orig": text, "prov": prov, "children": [], **fields}


def cell(row, column, text):
    return {"start_row_offset_idx": row, "start_col_offset_idx": column, "text": text, "column_header": row == 0}


SCAN = {
    "schema_name": "DoclingDocument",
    "version": "1.10.0",
    "body": {"children": references("texts/0", "texts/1", "texts/2", "texts/3", "groups/0", "tables/0")},
    "groups": [{"label": "list", "name": "list", "children": references("texts/4", "texts/5")}],
    "texts": [
        item("page_header", "Harbour Trust", (1, 0), content_layer="furniture"),
        item("title", "Survey", (1, 0)),
        item("section_header", "Berths", (1, 0), level=1),
        item("text", "The north is deep. The south is not.", (1, 0), (2, 19)),
        item("list_item", "Dredge it.", (2, 0), enumerated=True, marker=""),
        item("list_item", "Or close it.", (2, 0), enumerated=True, marker=""),
        item("caption", "Depths", (3, 0)),
    ],
    "tables": [
        {
            "label": "table",
            "prov": [{"page_no": 3, "charspan": [0, 0]}],
            "children": references("texts/6"),
            "captions": references("texts/6"),
            "data": {"table_cells": [cell(0, 0, "Berth"), cell(0, 1, "Depth"), cell(1, 0, "North"), cell(1, 1, "12")]},
        }
    ],
    "pages": {"1": {}, "2": {}, "3": {}},
}


@pytest.mark.parametrize(
    "data", [SCAN, {"document": {"json_content": SCAN}, "status": "success"}], ids=["file", "reply"]
)
def test_headings_lists_tables_and_pages(data):
    document = segue.parse(json.dumps(data, sort_keys=True))
    assert document.text == (
        "# Survey\n\n## Berths\n\nThe north is deep. The south is not.\n\n1. Dredge it.\n2. Or close it.\n\nDepths\n\n"
        "| Berth | Depth |\n| --- | --- |\n| North | 12 |\n"
    )
    assert [document.text[start : start + 6] for start in document.page_starts] == ["# Surv", "The so", "Depths"]
    assert document.omissions == (("running header", "Harbour Trust", 1),)


@pytest.mark.parametrize(
    ("change", "message"), [({"texts": []}, "not a whole Docling document"), ({"version": "2.0.0"}, "version '2.0.0'")]
)
def test_what_cannot_be_read_is_refused(change, message):
    with pytest.raises(segue.InputError, match=message):
        segue.parse(json.dumps(SCAN | change))
