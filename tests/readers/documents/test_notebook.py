import json

import pytest

import segue


def notebook(*cells):
    return json.dumps({"cells": cells, "metadata": {"language_info": {"name": "python"}}, "nbformat": 4})


def test_cells_and_text_outputs_are_read_and_pictures_are_not():
    outputs = [
        {"output_type": "stream", "name": "stdout", "text": ["10%\r100%\n"]},
        {"output_type": "display_data", "data": {"image/png": "iVBORw0KGgo=", "text/plain": "<Figure>"}},
    ]
    document = segue.parse(
        notebook(
            {"cell_type": "markdown", "source": ["# Rain\n", "It fell."]},
            {"cell_type": "code", "source": "# load\nplot()", "outputs": outputs},
        )
    )
    assert document.text == "# Rain\nIt fell.\n\n```python\n# load\nplot()\n```\n\n```\n100%\n```\n"
    assert [heading.title for heading in document.headings] == ["Rain"]


def test_a_fence_that_is_left_open_ends_with_its_cell():
    cells = [{"cell_type": "markdown", "source": source} for source in ("```\nx = 1", "# Next")]
    assert [heading.title for heading in segue.parse(notebook(*cells)).headings] == ["Next"]


def test_damaged_cells_are_refused():
    with pytest.raises(segue.InputError, match="no valid list of notebook cells"):
        segue.parse(notebook({"cell_type": "code", "source": 3}))


def test_outputs_that_are_left_out_are_listed():
    outputs = [
        {"output_type": "stream", "name": "stderr", "text": "Careful.\n"},
        {"output_type": "error", "traceback": ["\x1b[31mKeyError\x1b[0m"]},
        {"output_type": "display_data", "data": {"image/png": "AAAA", "text/plain": "<Figure>"}},
        {"output_type": "display_data", "data": {"text/html": "<b>Done</b>", "text/plain": "<HTML object>"}},
    ]
    document = segue.parse(json.dumps({"cells": [{"cell_type": "code", "source": "go()", "outputs": outputs}]}))
    assert document.text == "```\ngo()\n```\n\nDone\n"
    assert [omission.text for omission in document.omissions] == ["Careful.", "KeyError", "<Figure>"]
