"""Making edits, and exporting them as Python would."""

import json
from dataclasses import replace

import pytest

import segue

from .actions import boundaries, focused, slide, titles, toggle_boundary, top_of


def test_text_stays_text(page, result):
    assert " ".join(page.locator(".sentence").all_text_contents()).split() == result.text.split()
    assert "</script><!-- <img" in page.locator("#s0").text_content()
    assert page.locator(".speaker").nth(1).text_content() == "<b>Owen"
    assert page.locator("main img, main b").count() == 0
    assert page.locator("#contents bdi").all_text_contents() == [segment.title for segment in result]


def test_without_edits_the_download_is_what_python_writes(page, result, download):
    download(page)
    assert download.data == json.loads(result.format("json"))


def test_edits_by_mouse_export_as_python_would(page, result, download):
    first, second, *rest = result.boundaries
    page.click(f"#merge-{first}")
    page.click(f"#later-{second}")
    page.click("#s2")
    page.get_by_role("button", name="Start a segment here").click()
    page.fill("#title-2", "<b>Mine</b>\u00a0 👍")
    edited = download(page)
    assert edited.boundaries == [2, second + 1, *rest]
    assert [edited[1].title, edited[2].title, edited.text] == ["<b>Mine</b>\u00a0 👍", result[2].title, result.text]
    from_page, from_python = download.data, json.loads(edited.format("json"))
    for section in from_page["sections"] + from_python["sections"]:
        if len(section["subsections"]) > 1:
            del section["title"]  # the page cannot make up a title for a section that has changed
    assert from_page == from_python

    page.click("#copy")
    page.wait_for_selector("#status:text-is('Chapters copied')")
    with pytest.warns(segue.SegueWarning, match="Chapter 1"):
        assert page.evaluate("navigator.clipboard.readText()") == edited.format("youtube")
    warnings = page.locator("#warnings p").all_text_contents()
    assert warnings[-1] == f"0:01 {edited[0].title} is under YouTube's 10 seconds."
    assert warnings[0].startswith(f"0:01 {edited[0].title} has ")
    assert warnings[0].endswith("under the minimum of 12.")


def test_a_list_too_long_for_youtube_gets_pythons_warning(page, download):
    page.fill("#title-0", "é" * 2500)
    with pytest.warns(segue.SegueWarning, match="bytes") as caught:
        download(page).format("youtube")
    assert page.text_content("#warnings") == str(caught[0].message)


def test_edits_by_keyboard_with_undo(page, result):
    page.focus("#title-0")
    for key in ("Enter", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert boundaries(page) == [3, *result.boundaries]
    assert "count asked for is 5" in page.text_content("#warnings")
    page.focus("#earlier-3")
    for _ in range(3):  # the third press has nowhere to go, and must not reach another button
        page.keyboard.press("Enter")
    assert boundaries(page) == [1, *result.boundaries]
    page.focus("#title-1")
    page.keyboard.type("Typed")
    for _ in range(4):
        page.keyboard.press("Control+z")
    assert boundaries(page) == result.boundaries
    assert page.text_content("#warnings") == ""
    page.keyboard.press("Control+Shift+z")
    assert boundaries(page) == [3, *result.boundaries]


def test_a_new_segment_gets_a_title_and_the_focus(page, result):
    for sentence in (3, 8, 22, 28, 44, 52):
        toggle_boundary(page, sentence)
        assert focused(page) == f"title-{sentence}"
        title = page.input_value(f"#title-{sentence}")
        assert title
        assert titles(page).count(title) == 1
        assert not result.document.sentences[sentence].startswith(title)
    page.keyboard.type("Mine")
    assert page.input_value("#title-52") == "Mine"


def test_escape_cancels_typing(page, result):
    page.fill("#title-0", "Kept")
    page.press("#title-0", "Enter")
    page.press("#title-0", "x")
    page.keyboard.press("Escape")
    assert titles(page)[0] == "Kept"
    page.reload()
    assert titles(page)[0] == "Kept"
    page.click("#undo")
    assert titles(page) == result.titles


def test_the_page_does_not_say_where_its_file_lies(result):
    for path in ("/home/ann/secret/talk.vtt", "C:\\Users\\ann\\secret\\talk.vtt"):
        html = result._with_document(replace(result.document, source=path)).format("html")
        assert "secret" not in html
        assert '"source":"talk.vtt"' in html


def test_the_slider_steps_through_pythons_cuts(page, result):
    slide(page, "ArrowRight")
    finer = result.recut(count=6, min_duration=12)
    assert (boundaries(page), titles(page)) == (finer.boundaries, finer.titles)
    slide(page, "Home")
    assert boundaries(page) == []


def test_one_click_moves_a_boundary_by_a_paragraph_or_to_any_sentence(page, result):
    first, second, *rest = result.boundaries
    paragraph = next(start for start in result.document.paragraphs.tolist() if start > first)
    assert first + 1 < paragraph < second
    page.click(f"#paragraph-later-{first}")
    assert boundaries(page) == [paragraph, second, *rest]
    page.click("#s5")
    page.get_by_role("button", name="Move the boundary below to here").click()
    assert boundaries(page) == [5, second, *rest]
    page.click("#s9")
    page.get_by_role("button", name="Move the boundary above to here").click()
    assert (boundaries(page), titles(page)) == ([9, second, *rest], result.titles)


@pytest.mark.parametrize(("action", "position", "shift"), [("earlier", 0, -7), ("later", -1, 7)])
def test_a_button_stays_under_the_pointer(page, result, action, position, shift):
    start = result.boundaries[position]
    page.hover(f"#{action}-{start}")
    for _ in range(abs(shift)):
        page.mouse.down()
        page.mouse.up()
    assert boundaries(page)[position] == start + shift


def test_undo_says_what_it_undid_and_keeps_the_focus(page):
    toggle_boundary(page, 3)
    page.fill("#title-3", "Mine")
    page.press("#undo", "Enter")
    assert page.text_content("#status") == "Undid the title “Mine”"
    page.keyboard.press("Enter")
    assert page.text_content("#status").startswith("Undid adding the boundary at 0:")
    assert page.is_disabled("#undo")
    assert focused(page) == "undo"
    page.keyboard.press("Control+y")
    page.press("#title-3", "Control+z")
    assert focused(page) == "s3"


def test_the_slider_keeps_the_reading_place(page):
    page.evaluate("scrollBy(0, s31.getBoundingClientRect().top - bar.offsetHeight - 5)")
    before = top_of(page, "#s31")
    for key in ("End", "ArrowLeft", "Home", "End"):
        slide(page, key)
        assert top_of(page, "#s31") == pytest.approx(before, abs=2)


def test_summaries_and_pages_are_shown_and_exported(show, result, download):
    starts = result.document.edges
    paged = result._with_document(replace(result.document, page_starts=(0, starts[5], starts[19] - 4)))
    summarised = paged._with_summaries([f"<i>Summary</i> {number}" for number in range(5)])
    page = show(summarised.format("html"))
    assert page.locator(".summary span").all_text_contents() == [segment.summary for segment in summarised]
    facts = page.locator(".facts").all_text_contents()
    assert ("pages 1–2" in facts[0], "pages 2–3" in facts[1], "page 3" in facts[2]) == (True, True, True)
    assert page.eval_on_selector_all("[data-page]", "all => all.map(span => span.id)") == ["s0", "s5", "s19"]
    assert download(page) == summarised
    assert download.data == json.loads(summarised.format("json"))

    page.click("#later-19")
    assert [segment.summary for segment in download(page)] == [segment.summary for segment in summarised]
    slide(page, "Home")
    assert all(segment.summary != "<i>Summary</i> 4" for segment in download(page))


@pytest.mark.parametrize("text", ["", "One sentence."])
def test_a_page_of_almost_nothing(show, segmenter, download, text):
    page = show(segmenter.split(text).format("html"))
    assert download(page).text == text
    assert page.is_hidden("#copy")
