"""The same content gives the same document in each office format."""

import io
from pathlib import Path

import pytest

import segue

pytest.importorskip("anydoc", reason="needs the 'documents' extra")

FOLDER = Path(__file__).parents[2] / "data/office"
REPORT = """# Dredging
We moved 2 × 10^6 tonnes from berth B7 in ten weeks.
The café paid 750.[1]
# Berths
| Berth | Depth |
| --- | --- |
| North | 12 |
See the box.
Mind the tide.
[1] Before tax."""
ACCOUNTS = """## Berths
Survey of May
| Berth | Area in m^2 |
| --- | --- |
| North | 120 |
| South | 80 |
| Vessel | Calls |
| --- | --- |
| Tern | 14 |
## Fees
| Item | Fee |
| --- | --- |
| Mooring | 40 |"""


def lines(document):
    return "\n".join(filter(None, document.text.splitlines()))


@pytest.mark.parametrize("suffix", ["docx", "doc", "odt", "rtf"])
def test_a_report(suffix):
    document = segue.read(FOLDER / f"report.{suffix}")
    assert lines(document) == REPORT
    omitted = {omission.text for omission in document.omissions}
    assert omitted == {"Harbour Trust", "Recount this", "twelve", "Unannounced.", "500"}


@pytest.mark.parametrize("suffix", ["pptx", "odp"])
def test_slides_have_their_titles_and_numbers(segmenter, suffix):
    document = segue.read(FOLDER / f"talk.{suffix}")
    assert lines(document) == "## Dredging\nWe moved 10^6 tonnes.\nThank the crew.\n## Berths\nNorth is deeper."
    assert [(segment.title, segment.pages) for segment in segmenter.split(document)] == [
        ("Dredging", [1]),
        ("Berths", [3]),
    ]
    assert [omission[:2] for omission in document.omissions] == [("hidden slide", "Unannounced")]


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_workbook_is_tables_with_its_folded_rows_and_without_its_hidden_cells(suffix):
    document = segue.read(FOLDER / f"accounts.{suffix}")
    assert lines(document) == (ACCOUNTS.replace("^", "") if suffix == "xls" else ACCOUNTS)
    assert [block.kind for block in document.blocks] == ["table"] * 3
    listed = {word for omission in document.omissions for word in omission.text.split()}
    assert listed >= {"Withdrawn", "Margin", "31", "Unannounced"}


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.[!m]*")), ids=lambda path: path.name)
def test_the_content_decides_the_format_and_a_file_cut_short_is_refused(path):
    data = path.read_bytes()
    assert segue.read(io.BytesIO(data), name="upload").text == segue.read(path).text
    with pytest.raises(segue.InputError, match="again"):
        segue.read(data[: len(data) // 2], name=path.name)
