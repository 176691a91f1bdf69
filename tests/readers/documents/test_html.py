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
