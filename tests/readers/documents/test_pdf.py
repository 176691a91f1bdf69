import pytest

import segue

pytest.importorskip("pypdfium2", reason="needs the 'documents' extra")

FONTS = {"body": b"/F1 10", "heading": b"/F2 14", "small": b"/F1 8", "code": b"/F3 10"}
HARBOUR = [
    "The harbour was dredged in the spring, and the first of the",
    "larger boats came in on the evening tide with their naviga-",
    "tion lights showing and their decks piled high with crates of",
    "herring for the market.",
]
ORCHARD = [
    "The orchard on the hill was planted by the same family, who",
    "grafted forty kinds of apple onto stock that they had raised",
    "from seed in the walled garden behind the old counting house",
    "over many years.",
]


def lines(texts, left=72, top=700, font="body"):
    return [(left, top - 12 * row, font, text) for row, text in enumerate(texts)]


def write_pdf(path, pages, trailer=b""):
    """Write a PDF whose pages are lists of (x, y, font, text)."""
    fonts = b"".join(
        b"/F%d<</Type/Font/Subtype/Type1/BaseFont/%s>>" % pair
        for pair in enumerate([b"Helvetica", b"Helvetica-Bold", b"Courier"], 1)
    )
    kids = b" ".join(b"%d 0 R" % (3 + 2 * number) for number in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids)]
    for page in pages:
        drawn = b"\n".join(b"BT %s Tf %d %d Td (%s) Tj ET" % (FONTS[f], x, y, text.encode()) for x, y, f, text in page)
        objects.append(
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 700 792]/Resources<</Font<<%s>>>>/Contents %d 0 R>>"
            % (fonts, len(objects) + 2)
        )
        objects.append(b"<</Length %d>>\nstream\n%s\nendstream" % (len(drawn), drawn))
    data, table = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    ending = b"xref\n0 %d\n%strailer\n<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF\n"
    path.write_bytes(data + ending % (size, table, size, trailer, len(data)))
    return path


@pytest.fixture
def report(tmp_path):
    pages = []
    for number, (title, body) in enumerate([("Boats", HARBOUR), ("Apples", ORCHARD), ("More boats", HARBOUR)], 1):
        margins = [(72, 760, "small", "Annual Report"), (300, 30, "small", f"Page {number}")]
        pages.append([*margins, (72, 700, "heading", title), *lines(body, top=675)])
    return write_pdf(tmp_path / "report.PDF", pages)


def test_wrapped_lines_are_joined_and_only_headings_are_headings(report):
    document = segue.read(report)
    assert [heading.title for heading in document.headings] == ["Boats", "Apples", "More boats"]
    assert " ".join(ORCHARD) in document.text
    assert "their navigation lights" in document.text


def test_running_headers_and_page_numbers_are_dropped(report):
    text = segue.read(report).text
    assert "Annual Report" not in text
    assert "Page" not in text


def test_segments_and_chunks_carry_their_pages(report, segmenter):
    result = segmenter.split(segue.read(report))
    assert [(segment.title, segment.pages) for segment in result] == [
        ("Boats", [1]),
        ("Apples", [2]),
        ("More boats", [3]),
    ]
    assert [list(chunk.pages) for chunk in result.chunks()] == [[1], [2], [3]]


def test_a_paragraph_goes_on_over_a_page_break(tmp_path, segmenter):
    pages = [lines(ORCHARD[:3], top=200), lines(ORCHARD[3:], top=600)]
    document = segue.read(write_pdf(tmp_path / "broken.pdf", pages))
    assert document.text.strip() == " ".join(ORCHARD)
    assert segmenter.split(document)[0].pages == [1, 2]


def test_two_columns_are_read_in_order(tmp_path):
    left, right = lines(ORCHARD[:3] * 5 + ORCHARD[3:], left=50), lines(HARBOUR[::2] * 7 + HARBOUR[3:], left=370)
    drawn_across = sorted(left + right, key=lambda line: -line[1])
    text = segue.read(write_pdf(tmp_path / "columns.pdf", [drawn_across])).text
    assert text.split() == " ".join(line[3] for line in left + right).split()


def test_tables_lists_and_code_keep_their_structure(tmp_path):
    rows = [("Boat", "Crew", "Catch"), ("Marigold", "4", "210"), ("Heron", "6", "340")]
    table = [(72 + 120 * x, 620 - 14 * y, "body", cell) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    items = [(72, 550, "body", "1. Cast off the lines."), (72, 534, "body", "2. Start the engine.")]
    code = [(72, 490, "code", "for boat in fleet:"), (96, 478, "code", "weigh = boat.catch")]
    document = segue.read(write_pdf(tmp_path / "mixed.pdf", [lines(ORCHARD) + table + items + code]))
    assert "| Boat | Crew | Catch |\n| --- | --- | --- |\n| Marigold | 4 | 210 |" in document.text
    assert "```\nfor boat in fleet:\n    weigh = boat.catch\n```" in document.text
    assert "1. Cast off the lines.\n2. Start the engine." in document.text
    assert [block.kind for block in document.blocks] == ["table", "code"]


def test_a_pdf_without_text_is_refused_as_a_scan(tmp_path):
    with pytest.raises(segue.InputError, match=r"scanned.*OCR"):
        segue.read(write_pdf(tmp_path / "scan.pdf", [[]]))


def test_an_encrypted_pdf_is_refused_as_such(tmp_path):
    key = b"<" + b"ab" * 32 + b">"
    trailer = b"/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O%s/U%s>>" % (key, key)
    with pytest.raises(segue.InputError, match=r"encrypted.*password"):
        segue.read(write_pdf(tmp_path / "locked.pdf", [lines(ORCHARD)], trailer))


def test_a_pdf_that_is_cut_short_is_refused(report):
    report.write_bytes(report.read_bytes()[:60])
    with pytest.raises(segue.InputError, match="damaged PDF"):
        segue.read(report)
