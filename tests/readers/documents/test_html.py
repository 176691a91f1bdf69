import pytest

import segue

pytest.importorskip("lxml", reason="needs the 'documents' extra")

PROSE = "The keeper climbed the stairs each evening to trim the wick and wind the clockwork that turned the lens."


def page(body):
    return f"<!DOCTYPE html><html><head><title>Lights</title><style>p {{}}</style></head><body>{body}</body></html>"


def test_only_the_main_content_is_read():
    document = segue.parse(
        page(
            "<nav><a href='/'>Home</a></nav><div class='cookie-banner'>Accept all</div><script>track()</script>"
            f"<main><h1>The keeper<a class='headerlink' href='#k'>¶</a></h1><p>{PROSE}</p><p hidden>Draft</p></main>"
            "<aside><a href='/a'>Other stories</a></aside><footer>All rights reserved</footer>"
        )
    )
    assert document.text == f"# The keeper\n\n{PROSE}\n"
    assert document.title == "Lights"


def test_a_wrapper_with_a_misleading_name_is_kept():
    assert PROSE in segue.parse(page(f"<div class='has-sidebar'><p>{PROSE}</p></div><p>End.</p>")).text


def test_lists_tables_and_code_keep_their_structure():
    document = segue.parse(
        page(
            "<ol start='3'><li>Oil<ul><li>Colza</li></ul></li><li>Wick</li></ol>"
            "<table><tr><th>Light</th><th>Range</th></tr><tr><td>A|B</td><td>18</td></tr></table>"
            "<pre><code class='language-c'># not a heading\n  x &lt; 1</code></pre>"
        )
    )
    assert document.text == (
        "3. Oil\n   - Colza\n4. Wick\n\n| Light | Range |\n| --- | --- |\n| A\\|B | 18 |\n\n"
        "```c\n# not a heading\n  x < 1\n```\n"
    )
    assert not document.headings


def test_prose_that_looks_like_markdown_stays_prose():
    document = segue.parse(page(f"<h2>List&lt;T&gt;</h2><p># of lamps</p><p>```</p><p>{PROSE}</p>"))
    assert [heading.title for heading in document.headings] == ["List<T>"]
    assert not document.blocks


@pytest.mark.filterwarnings("ignore:.*was read as cp1251:segue.SegueWarning")
def test_a_declared_encoding_is_followed(tmp_path):
    words = "Смотритель каждый вечер поднимался по лестнице."
    (tmp_path / "a.HTM").write_bytes(f'<html><meta charset="windows-1251"><p>{words}</p>'.encode("cp1251"))
    assert segue.read(tmp_path / "a.HTM").text.strip() == words


def test_an_entity_is_not_followed(tmp_path):
    (tmp_path / "other.txt").write_text("Private words")
    declaration = f'<!DOCTYPE html [<!ENTITY other SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    text = segue.parse(f"{declaration}<html><body><p>{PROSE} &other;</p></body></html>").text
    assert text.strip() == f"{PROSE} &other;"


def test_a_page_that_a_script_fills_is_refused():
    with pytest.raises(segue.InputError, match="holds no text; if a script"):
        segue.parse(page("<div id='app'></div><script>render()</script>"))


def read(body):
    return segue.parse(page(body), format="html")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("2 × 10<sup>−6</sup> m<sup>2</sup> on the 1<sup>st</sup>", "2 × 10^−6 m^2 on the 1st"),
        ("2<sup>n+1</sup>, 101<sub>2</sub> and H<sub>2</sub>O", "2^(n+1), 101_2 and H2O"),
        ("In 1984<a href='#n'><sup>3</sup></a> and 1985<sup>[4]</sup>", "In 1984^3 and 1985[4]"),
        ("10<span style='vertical-align: super'>6</span>", "10^6"),
        ("1<sup>1</sup>⁄<sub>2</sub> cups", "1 1⁄2 cups"),
        ("<sup>2</sup>40 days passed", "2 40 days passed"),
        ("2<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "2 1/2"),
        ("<math><msqrt><msup><mi>x</mi><mn>2</mn></msup><mo>+</mo><mn>1</mn></msqrt></math>", "√(x^2+1)"),
        (
            "<span class=katex><span><math><semantics><mi>x</mi><annotation encoding='application/x-tex'>x^2"
            "</annotation></semantics></math></span><span aria-hidden=true>x2</span></span>",
            "x^2",
        ),
        ("<input type=checkbox checked>Oil <input type=checkbox>Wick", "[x] Oil [ ] Wick"),
        ("Site <input value='Mill Lane'><select><option>A<option selected>B</select>", "Site Mill Lane B"),
        ("<span aria-hidden=true>Lamp</span><span class=x1>Lamp</span>", "Lamp"),
        ("<svg><title>Icon</title><text>North</text><text>12</text></svg>", "North 12"),
        ("<ol reversed><li>Oil<li>Wick<li value=7>Lens</ol>", "3. Oil\n2. Wick\n7. Lens"),
        (
            "<ol type=I start=4><li>Oil<ol style='list-style-type:lower-alpha'><li>Colza</ol></ol>",
            "- IV. Oil\n  - a. Colza",
        ),
        (
            "<x-a><template shadowrootmode=open><h2><slot name=t>None</slot></h2><slot></slot></template>"
            "<p>Body</p><b slot=t>Title</b></x-a>",
            "## Title\n\nBody",
        ),
        (
            "<!--$?--><template id='B:0'></template><p>Loading</p><!--/$--><p>End</p><div hidden id='S:0'>Start</div>",
            "Start\n\nEnd",
        ),
        ("<table><tr><th>Oil<td>4<tr><th>Wick<td>2</table>", "|  |  |\n| --- | --- |\n| Oil | 4 |\n| Wick | 2 |"),
        (
            "<table><tr><td><b>Part</b><td>Count<tr><td>Wick<td>2</table>",
            "| Part | Count |\n| --- | --- |\n| Wick | 2 |",
        ),
    ],
)
def test_plain_text_means_what_the_page_shows(markup, text):
    assert read(markup).text == text + "\n"


@pytest.mark.parametrize(
    ("markup", "reason"),
    [
        ("<s>Old words</s>", "struck-out text"),
        ("<style>.was {text-decoration: line-through}</style><span class=was>Old words</span>", "struck-out text"),
        ("<style>.x, .y {display: none}</style><p class=y>Old words</p>", "hidden text"),
        ("<article hidden>Old words</article>", "hidden text"),
        ("<p style='font-size:0'>Old words</p>", "hidden text"),
        ("<p style='opacity: 0'>Old words</p>", "hidden text"),
        ("<p style='position:absolute;left:-9999px'>Old words</p>", "hidden text"),
        ("<p style='color:#eee;background:#eee'>Old words</p>", "hidden text"),
        ("<div style='max-height:0;overflow:hidden'>Old words</div>", "hidden text"),
        ("<span class=sr-only>Old words</span>", "text for screen readers"),
        ("<div class=share><a href=/a>Old words</a></div>", "promotion"),
        ("<div id=cookies>Old <button>words</button></div>", "pop-up"),
        ("<footer>Old words</footer>", "page footer"),
    ],
)
def test_what_is_left_out_is_listed(markup, reason):
    document = read(f"<p>{PROSE}</p>{markup}")
    assert document.text == PROSE + "\n"
    assert sorted(" ".join(omission.text for omission in document.omissions).split()) == ["Old", "words"]
    assert document.omissions[-1].reason == reason


@pytest.mark.parametrize(
    "markup",
    [
        "<button class=accordion>Why</button><div style='display:none'>{}</div>",
        "<a data-toggle=collapse href=#a>Why</a><p>See:</p><div id=a hidden>{}</div>",
        "<dl class=faq><dt>Why</dt><dd style='display:none'>{}</dd></dl>",
        "<details><summary>Why</summary>{}</details>",
        "<style>.a {{display:none}} @media (min-width:9em) {{.b {{display:block}}}}</style><p class='a b'>Why {}</p>",
        "<style>@media print {{.a {{display:none}}}}</style><p class=a>Why {}</p>",
        "<section class=social-impact><h2>Why</h2><p>{}</p></section>",
        "<div class=share-price>Why {}</div>",
        "<div id=comments><h2>Why comments</h2><p>{}</p></div>",
        "<aside>Why {}</aside>",
    ],
)
def test_what_is_only_folded_or_badly_named_is_kept(markup):
    words = "the lamp is lit at dusk and put out at dawn"
    text = read(f"<main><h1>Lamps</h1><p>{PROSE}</p>{markup.format(words)}<p>{PROSE}</p></main>").text
    assert "Why" in text
    assert words in text


def test_comments_under_an_article_are_left_out():
    comments = "<div class=comment><p>I climbed those stairs as a child, and I remember them well.</p></div>" * 30
    document = read(f"<div>{f'<p>{PROSE}</p>' * 8}</div><div id=comments>{comments}</div>")
    assert "child" not in document.text
    assert [omission.reason for omission in document.omissions] == ["comments"]


def test_headings_that_were_left_open_are_still_headings():
    document = read("".join(f"<h2>Part {number}<div>{PROSE}" for number in range(6)))
    assert [heading.title for heading in document.headings][:5] == [f"Part {number}" for number in range(5)]
