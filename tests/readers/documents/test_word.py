import random
import re
import zipfile
from collections import Counter
from xml.etree import ElementTree

import pytest

import segue

pytest.importorskip("anydoc", reason="needs the 'documents' extra")

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
STYLES = (
    f'<w:styles {WORD}><w:style w:type="paragraph" w:styleId="H"><w:name w:val="heading 1"/></w:style>'
    '<w:style w:type="paragraph" w:styleId="Own"><w:name w:val="Firm Section"/>'
    '<w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>'
    '<w:style w:type="paragraph" w:styleId="Toc"><w:name w:val="toc 1"/></w:style>'
    '<w:style w:type="character" w:styleId="Secret"><w:name w:val="Secret"/><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:type="character" w:styleId="Answer"><w:name w:val="Answer"/><w:basedOn w:val="Secret"/></w:style>'
    "</w:styles>"
)
PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"
WRAPPERS = ["ins", "hyperlink", "fldSimple", "smartTag", "dir", "customXml", "moveTo"]
RUBY = "<w:r><w:ruby><w:rt>{}</w:rt><w:rubyBase>{}</w:rubyBase></w:ruby></w:r>"
RAISED, LOWERED = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'


def run(text, formatting=""):
    return f'<w:r><w:rPr>{formatting}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(text, style="", formatting=""):
    style = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{style}{text if text.startswith('<') else run(text, formatting)}</w:p>"


def row(*cells):
    return (
        "<w:tr>" + "".join(f"<w:tc>{cell if '<w:p>' in cell else paragraph(cell)}</w:tc>" for cell in cells) + "</w:tr>"
    )


def table(*rows):
    return f"<w:tbl>{''.join(rows)}</w:tbl>"


def field(data):
    end = '<w:r><w:instrText>FORM</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'
    return f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r>{end}'


def write_word(path, body, **related):
    """`related` gives the name and the content of further parts, by the kind of their relationship."""
    links = "".join(f'<Relationship Id="{k}" Type="{LINKS}/{k}" Target="{name}"/>' for k, (name, _) in related.items())
    with zipfile.ZipFile(path, "w") as archive:
        document = f'<w:document {WORD} xmlns:r="{LINKS}"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", document)
        archive.writestr("word/styles.xml", STYLES)
        archive.writestr("word/_rels/document.xml.rels", f'<Relationships xmlns="{PACKAGE}">{links}</Relationships>')
        for name, content in related.values():
            archive.writestr("word/" + name, content)
    return path


@pytest.fixture
def read(tmp_path):
    return lambda body, **related: segue.read(write_word(tmp_path / "a.docx", body, **related))


def test_word_headings_tables_and_tracked_changes(tmp_path):
    changed = "<w:p><w:del><w:r><w:delText>Old.</w:delText></w:r></w:del>"
    changed += "<w:ins><w:r><w:t>New.</w:t></w:r></w:ins></w:p>"
    rows = [f"<w:tr><w:tc>{paragraph(a)}</w:tc><w:tc>{paragraph(b)}</w:tc></w:tr>" for a, b in ("AB", "12")]
    body = paragraph("Leave", "H") + changed + paragraph("Rates", "Own") + f"<w:tbl>{''.join(rows)}</w:tbl>"
    text = segue.read(write_word(tmp_path / "policy.DOCX", body)).text
    assert text == "# Leave\n\nNew.\n\n## Rates\n\n| A | B |\n| --- | --- |\n| 1 | 2 |\n"


def test_bold_lines_are_headings_where_no_style_marks_any(tmp_path):
    body = "".join(paragraph(title, formatting="<w:b/>") + paragraph("Ask first.") * 2 for title in ("Leave", "Travel"))
    headings = segue.read(write_word(tmp_path / "a.docx", body)).headings
    assert [heading.title for heading in headings] == ["Leave", "Travel"]


def test_a_transcript_in_a_word_file_has_speakers_and_times(tmp_path):
    turns = [(("Ann Lee", "Bo Chan")[turn % 2], f"0:{5 * turn + 3:02}") for turn in range(8)]
    said = "We should move the launch to the second week of the month."
    body = "".join(paragraph(f"{name}   {time}") + paragraph(said) for name, time in turns)
    document = segue.read(write_word(tmp_path / "meeting.docx", body))
    assert document.text.split() == said.split() * 8
    assert (document.speakers[:2], document.times[1][0]) == (("Ann Lee", "Bo Chan"), 8)


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (run("10") + run("-", RAISED) + run("6", RAISED) + run(" m"), "10^-6 m"),
        (run("the 21") + run("st", RAISED) + run(" of May"), "the 21st of May"),
        (run("H") + run("2", LOWERED) + run("O and 101") + run("2", LOWERED), "H2O and 101_2"),
        (run("Pay ") + run("500", "<w:strike/>") + run("750"), "Pay 750"),
        (run("Why?") + run(" Heat.", '<w:rStyle w:val="Answer"/>'), "Why?"),
        (run("Shown", '<w:rStyle w:val="Secret"/><w:vanish w:val="0"/>'), "Shown"),
        ("<w:r><w:t>pages 3</w:t><w:noBreakHyphen/><w:t>5</w:t></w:r>", "pages 3-5"),
        (run("5 ") + '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>' + run("g"), "5 μg"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>' + run(" Paid"), "☑ Paid"),
        (field('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>') + run(" Yes"), "☒ Yes"),
        (field('<w:checkBox><w:default w:val="0"/></w:checkBox>') + run(" No"), "☐ No"),
        (
            field('<w:ddList><w:result w:val="1"/><w:listEntry w:val="Oak"/><w:listEntry w:val="Ash"/></w:ddList>'),
            "Ash",
        ),
    ],
    ids=range(12),
)
def test_a_line_reads_as_word_shows_it(read, runs, text):
    assert read(paragraph(runs)).text == text + "\n"


def test_bold_lines_are_ranked_by_size(read):
    lines = [("Policy", 32), ("Leave", 24), ("Travel", 24)]
    body = "".join(paragraph(line, "", f'<w:b/><w:sz w:val="{n}"/>') + paragraph("Ask first.") * 2 for line, n in lines)
    assert [heading.level for heading in read(body).headings] == [1, 2, 2]


def test_a_heading_that_is_a_sentence_stays_one_if_it_has_text_of_its_own(read):
    titles = ["Take the lid off the jar.", "Pour the syrup over the fruit."]
    body = "".join(paragraph(title, "H") + paragraph("Do it slowly.") for title in titles)
    assert [heading.title for heading in read(body).headings] == titles


def test_lines_in_a_typewriter_font_are_code(read):
    code = "".join(paragraph(line, "", '<w:rFonts w:ascii="Consolas"/>') for line in ("if x:", "    go()"))
    assert read(paragraph("Run it.") * 3 + code).text.endswith("```\nif x:\n    go()\n```\n")


def test_a_table_that_is_labelled_down_its_side_has_no_header(read):
    rows = [row(paragraph(key, "", "<w:b/>"), value) for key, value in (("Owner", "Ann"), ("Town", "Leeds"))]
    assert read(table(*rows)).text == "|  |  |\n| --- | --- |\n| Owner | Ann |\n| Town | Leeds |\n"


def test_what_is_left_out_is_listed(read):
    header = ("header1.xml", f"<w:hdr {WORD}>{paragraph('Acme Ltd')}</w:hdr>")
    comments = ("comments.xml", f"<w:comments {WORD}><w:comment>{paragraph('Check this')}</w:comment></w:comments>")
    body = paragraph("Leave 3", "Toc") + paragraph(run("Ask.") + run("Never", "<w:vanish/>"))
    document = read(body, header=header, comments=comments)
    assert document.text == "Ask.\n"
    assert [omission[:2] for omission in document.omissions] == [
        ("table of contents", "Leave 3"),
        ("hidden text", "Never"),
        ("running header", "Acme Ltd"),
        ("comment", "Check this"),
    ]


@pytest.mark.parametrize(
    "insert",
    [
        ("part.rtf", r"{\rtf1 Two slates slipped.}"),
        ("part.txt", "Two slates slipped."),
        ("part.mht", "MIME-Version: 1.0\nContent-Type: text/html\n\n<p>Two slates slipped.</p>"),
    ],
    ids=["rtf", "text", "web archive"],
)
def test_a_file_inside_the_document_is_read_in_its_place(read, insert):
    body = paragraph("Found:") + '<w:altChunk r:id="aFChunk"/>' + paragraph("End.")
    assert read(body, aFChunk=insert).text == "Found:\n\nTwo slates slipped.\n\nEnd.\n"


def random_body(chance):
    """Nest Word's constructs at random. Each word is used once, and says whether Word would show it."""
    numbers = iter(range(10**6))

    def words(shown):
        return f" {'shown' if shown else 'unseen'}{next(numbers)} "

    def inline(depth):
        inner = inline if depth < 2 else lambda _: run(words(True))
        return chance.choice(
            [
                lambda: run(words(True), chance.choice(["", "<w:b/>", "<w:i/>", RAISED])),
                lambda: run(words(False), chance.choice(["<w:vanish/>", "<w:strike/>", '<w:rStyle w:val="Answer"/>'])),
                lambda: f"<w:del><w:r><w:delText>{words(False)}</w:delText></w:r></w:del>",
                lambda: "<w:{0}>{1}</w:{0}>".format(chance.choice(WRAPPERS), inner(depth + 1)),
                lambda: f"<w:sdt><w:sdtContent>{inner(depth + 1)}</w:sdtContent></w:sdt>",
                lambda: RUBY.format(run(words(False)), run(words(True))),
                lambda: f"<w:r><w:pict><w:txbxContent>{block(depth + 1)}</w:txbxContent></w:pict></w:r>",
            ]
        )()

    def block(depth):
        if depth > 1:
            return paragraph(words(True))
        if chance.random() < 0.7:
            return paragraph("".join(inline(depth) for _ in range(3)), chance.choice(["", "", "H", "Own"]))
        rows = [row(block(depth + 1), block(depth + 1)) for _ in range(2)]
        return table(rows[0], chance.choice(["{}", "<w:sdt><w:sdtContent>{}</w:sdtContent></w:sdt>"]).format(rows[1]))

    return paragraph(words(True)) + "".join(block(0) for _ in range(6))


@pytest.mark.parametrize("seed", range(30))
def test_every_word_is_either_kept_or_listed(read, seed):
    body = random_body(random.Random(seed))
    stored = "".join(ElementTree.fromstring(f"<body {WORD}>{body}</body>").itertext()).split()
    document = read(body)
    kept = re.findall(r"[a-z]+\d+", document.text)
    listed = [word for omission in document.omissions for word in omission.text.split()]
    assert Counter(kept) == Counter(word for word in stored if word.startswith("shown"))
    assert Counter(listed) == Counter(word for word in stored if word.startswith("unseen"))
