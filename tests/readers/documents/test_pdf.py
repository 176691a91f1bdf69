import random
from collections import Counter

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


def draw(item):
    if isinstance(item, bytes):
        return item
    x, y, font, text = item
    return b"BT %s Tf %.1f %.1f Td (%s) Tj ET" % (FONTS[font], x, y, text.encode())


def rule(x0, y0, x1, y1):
    return b"%d %d m %d %d l S" % (x0, y0, x1, y1)


def write_pdf(path, pages, trailer=b"", fields=(), entries=b""):
    """Write a PDF whose pages are lists of (x, y, font, text), or of drawing commands.

    Each page gets the form's `fields`, and the further `entries` in its dictionary.
    """
    fonts = b"".join(
        b"/F%d<</Type/Font/Subtype/Type1/BaseFont/%s>>" % pair
        for pair in enumerate([b"Helvetica", b"Helvetica-Bold", b"Courier"], 1)
    )
    kids = b" ".join(b"%d 0 R" % (3 + 2 * number) for number in range(len(pages)))
    widgets = b" ".join(b"%d 0 R" % (3 + 2 * len(pages) + number) for number in range(len(fields)))
    catalogue = b"<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[%s]>>>>" % widgets
    objects = [catalogue, b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids)]
    for page in pages:
        drawn = b"\n".join(map(draw, page))
        objects.append(
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 700 792]/Resources<</Font<<%s>>>>/Contents %d 0 R"
            b"/Annots[%s]%s>>" % (fonts, len(objects) + 2, widgets, entries)
        )
        objects.append(b"<</Length %d>>\nstream\n%s\nendstream" % (len(drawn), drawn))
    objects += [b"<</Subtype/Widget/T(f%d)%s>>" % pair for pair in enumerate(fields)]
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


def read(tmp_path, *pages):
    return segue.read(write_pdf(tmp_path / "a.pdf", pages))


def omitted(document):
    return [(omission.reason, omission.text) for omission in document.omissions]


def test_running_text_is_listed_with_its_page(report):
    assert segue.read(report).omissions[-2:] == (("running header", "Annual Report", 3), ("page number", "Page 3", 3))


@pytest.mark.parametrize(
    ("y", "font", "texts"),
    [
        (720, "heading", ["Results", "Results", "Results", "Plans"]),
        (720, "heading", ["Step 1", "Step 2", "Step 3"]),
        (720, "body", ["Invoice 1001", "Invoice 1002", "Invoice 1003"]),
        (720, "body", ["Your order has been sent."] * 4),
        (100, "body", ["Result negative"] * 4 + ["Result positive"]),
        (100, "body", ["250", "310", "75"]),
    ],
)
def test_lines_of_the_body_are_kept_though_they_repeat(tmp_path, y, font, texts):
    document = read(tmp_path, *([(72, y, font, text), *lines(ORCHARD, top=600)] for text in texts))
    assert not document.omissions
    assert document.text.count(texts[0]) == texts.count(texts[0])


WORDS = (72, 500, "body", "Old words")


@pytest.mark.parametrize(
    ("drawn", "reason"),
    [
        ([b"1 g", WORDS], "hidden text"),
        ([b"3 Tr", WORDS], "hidden text"),
        ([WORDS, b"70 495 60 15 re f"], "hidden text"),
        ([WORDS, rule(72, 503, 117, 503)], "struck-out text"),
        ([(720, 500, "body", "Old words")], "text outside the page"),
        ([b"4 4 -4 4 200 200 cm", (0, 0, "body", "Old words")], "watermark"),
    ],
)
def test_text_that_is_not_to_be_read_is_listed(tmp_path, drawn, reason):
    document = read(tmp_path, lines(ORCHARD) + drawn)
    assert (document.text.strip(), omitted(document)) == (" ".join(ORCHARD), [(reason, "Old words")])


@pytest.mark.parametrize(
    "drawn", [[b"70 495 60 15 re f 1 g", WORDS], [WORDS, rule(72, 498, 117, 498)], [WORDS, rule(20, 503, 600, 503)]]
)
def test_white_on_black_and_other_lines_hide_nothing(tmp_path, drawn):
    assert "Old words" in read(tmp_path, lines(ORCHARD) + drawn).text


@pytest.mark.parametrize("entries", [b"/Rotate 90", b"/Rotate 180", b"/Rotate 270/CropBox[50 300 600 780]"])
def test_what_is_seen_on_a_turned_page(tmp_path, entries):
    page = [*lines(ORCHARD), b"70 495 60 15 re f 1 g", WORDS, (72, 400, "body", "Unseen")]
    document = segue.read(write_pdf(tmp_path / "a.pdf", [page], entries=entries))
    assert omitted(document) == [("hidden text", "Unseen")]


def test_a_form_is_read_with_its_ticks_and_choices(tmp_path):
    box = b"/FT/Btn/Rect[72 %d 82 %d]/V/%s/AS/%s/AP<</N<</Yes<<>>/Off<<>>>>>>"
    fields = [
        box % (699, 709, b"Yes", b"Yes"),
        box % (679, 689, b"Off", b"Off"),
        b"/FT/Ch/Ff 131072/Rect[120 655 220 671]/Opt[[(1)(Mill Lane)][(2)(Quay)]]/V(2)",
        b"/FT/Tx/F 2/Rect[120 600 220 616]/V(Unseen)",
    ]
    labels = [(86, 700, "body", "Hens"), (86, 680, "body", "Bees"), (72, 660, "body", "Site:")]
    text = segue.read(write_pdf(tmp_path / "a.pdf", [labels], fields=fields)).text
    assert text == "- [x] Hens\n- [ ] Bees\n\nSite: Quay\n"


def test_ligatures_that_have_only_their_codes(tmp_path):
    document = read(tmp_path, [(72, 700, "body", r"The sta\013 \001lled the \002oor")])
    assert document.text == "The staff filled the floor\n"


def picture_of_print(height):
    """Draw a picture with rows of short dark strokes, from the foot of the page up."""
    rows = [(b"00FF" * 60 if row % 2 else b"FF" * 120) for row in range(height // 7)]
    image = b"BI /W 120 /H %d /CS /G /BPC 8 /F /AHx ID %s> EI" % (len(rows), b"".join(rows))
    return b"q 560 0 0 %d 70 60 cm %s Q" % (height, image)


FOOTER = (72, 30, "small", "Digitised by the county record office from the original in its care")


def test_a_scan_with_a_footer_is_refused(tmp_path):
    with pytest.raises(segue.InputError, match=r"scanned.*Docling"):
        read(tmp_path, [picture_of_print(680), FOOTER])


def test_a_page_that_is_largely_a_picture_of_text_is_reported(tmp_path):
    with pytest.warns(segue.SegueWarning, match=r"scanned pages.*\(2\)"):
        document = read(tmp_path, lines(HARBOUR), [picture_of_print(450), *lines(ORCHARD)])
    assert document.omissions == (("scanned page", "", 2),)


def test_the_text_that_ocr_put_over_a_scan_is_read(tmp_path):
    assert read(tmp_path, [picture_of_print(680), b"3 Tr", *lines(ORCHARD, top=600)]).text.strip() == " ".join(ORCHARD)


ACROSS = [rule(70, y, 400, y) for y in (612, 592, 560, 540, 520)]
DOWN = [rule(x, 612, x, 520) for x in (70, 160, 340, 400)]
SHADING = [b"0.9 g 70 560 330 32 re f 70 520 330 20 re f 0 g"]


@pytest.mark.parametrize("marks", [ACROSS + DOWN, ACROSS[1:], SHADING, ACROSS[:2] + ACROSS[-1:] + DOWN])
def test_a_ruled_table_keeps_wrapped_and_empty_cells(tmp_path, marks):
    rows = {
        598: [["Boat"], ["Notes"], ["Crew"]],
        578: [["Marigold of", "Leith"], ["Laid up since", "March"], ["4"]],
        546: [["Heron"], [], ["6"]],
        526: [["Tern"], ["Sold"], ["2"]],
    }
    cells = [
        line
        for y, row in rows.items()
        for x, cell in zip((74, 164, 344), row, strict=True)
        for line in lines(cell, x, y)
    ]
    assert read(tmp_path, lines(ORCHARD) + marks + cells).text.endswith(
        "| Boat | Notes | Crew |\n| --- | --- | --- |\n| Marigold of Leith | Laid up since March | 4 |\n"
        "| Heron |  | 6 |\n| Tern | Sold | 2 |\n"
    )


def test_a_numbered_list_keeps_its_numbers(tmp_path):
    items = [
        part
        for row in range(6)
        for part in lines([str(row + 1)], 50, 700 - 14 * row) + lines([f"Boat {row}"], 72, 700 - 14 * row)
    ]
    assert not read(tmp_path, items).omissions


@pytest.mark.parametrize("seed", range(20))
def test_every_word_that_is_drawn_is_kept_or_listed(tmp_path, seed):
    chance, pages, drawn = random.Random(seed), [], Counter()
    vocabulary = " ".join(ORCHARD).replace(",", "").replace(".", "").split() + [str(number) for number in range(9)]
    for number in range(chance.randint(1, 4)):
        page = [(72, 770, "small", "Annual Report"), (300, 20, "small", str(number + 1))]
        page += chance.choice([[], ACROSS, ACROSS + DOWN, SHADING])
        for y in chance.sample(range(38, 760, 20), 25):
            for x in chance.choice([[74], [74, 344], [74, 210, 344, 480]]):
                page.append(
                    (x, y, chance.choice(list(FONTS)), " ".join(chance.sample(vocabulary, chance.randint(1, 2))))
                )
        drawn.update(word for item in page if isinstance(item, tuple) for word in item[3].split())
        pages.append(page)
    document = read(tmp_path, *pages)
    found = " ".join([document.text, *(omission.text for omission in document.omissions)]).split()
    assert Counter(word for word in found if word.isalnum()) == drawn
