from markdown_it import MarkdownIt

import segue

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def test_plain_text_stays_text(segmenter):
    text = "Use <b>tags</b>, *stars*, _lines_ and `ticks`.\n# no heading\n===\n\n"
    text += "    [a](b) &amp; ~~x~~ \\ snake_case.\n\n> ```"
    result = segmenter.split(segue.parse(text, format="text"), count=1).retitle(lambda _: "<i>A</i>\nC #")
    tokens = PARSER.parse(result.format("markdown"))
    inline = [child for token in tokens for child in token.children or ()]
    assert {token.tag for token in tokens} == {"h2", "p", ""}
    assert {child.type for child in inline} <= {"text", "softbreak"}
    assert " ".join(child.content for child in inline).split() == ["<i>A</i>", "C", "#", *text.split()]


def test_a_transcript_has_times_speakers_and_every_word(talk):
    written = talk.format("markdown")
    assert written.startswith(f"## 0:01 {talk[0].title}\n\n**Nadia:** Hello and welcome")
    spoken = [line.split(":** ")[-1] for line in written.splitlines() if not line.startswith("## ")]
    assert " ".join(spoken).split() == talk.text.split()


def test_markdown_keeps_its_markup_and_gains_headings_only_where_it_has_none(segmenter, guide, article):
    assert segmenter.split(guide).format("markdown") == guide
    result = segmenter.split(f"## Top\n\n{article}")
    assert [line for line in result.format("markdown").splitlines() if line[:1] == "#"] == [
        "## Top",
        *(f"### {segment.title}" for segment in result[1:]),
    ]


def test_a_notebook_shows_escaped_text(segmenter):
    shown = segmenter.split("<script>alert(1)</script> is text.")._repr_html_()
    assert "&lt;script&gt;alert(1)" in shown
    assert "<script" not in shown


def test_a_long_turn_is_broken_up_where_sentences_end(segmenter, article):
    document = segue.parse(f"00:00.000 --> 05:00.000\n{' '.join(article.split())}\n")
    paragraphs = segmenter.split(document, count=1).format("markdown").strip().split("\n\n")[1:]
    assert len(paragraphs) > 3
    assert all(200 < len(paragraph) <= 800 and paragraph.endswith(".") for paragraph in paragraphs)
