"""No action on the page loses an edit."""

import json
import random

import segue

from .actions import boundaries, drag_slider, slide, titles, toggle_boundary

# What the page of version 0.1.0 stored after a merge, a move, a new boundary and a new title.
VERSION_1_RECORD = {
    "state": {"level": 4, "added": [32, 3], "removed": [19, 31], "titles": {"3": "Mine", "32": "Moved"}},
    "past": [
        {"level": 4, "added": [], "removed": [], "titles": {}},
        {"level": 4, "added": [], "removed": [19], "titles": {}},
    ],
}


def test_edits_survive_the_slider_and_a_reload(page, result):
    removed, renamed = result.boundaries[:2]
    page.click(f"#merge-{removed}")
    page.fill(f"#title-{renamed}", "Kept")
    toggle_boundary(page, 3)
    slide(page, "End")
    assert removed not in boundaries(page)
    slide(page, "Home")
    page.reload()
    assert boundaries(page) == [3, renamed]
    assert page.input_value(f"#title-{renamed}") == "Kept"
    page.click("#reset")
    assert boundaries(page) == result.boundaries
    page.click("#undo")
    assert boundaries(page) == [3, renamed]


def test_two_tabs_share_their_edits(page, result):
    second = page.context.new_page()
    # This tab hears nothing of the other, as in a browser that sends no storage events between files.
    second.add_init_script(
        "for (const type of ['storage', 'focus']) addEventListener(type, event => event.stopImmediatePropagation())"
    )
    second.goto(page.url)
    page.fill("#title-0", "From the first")
    second.wait_for_function("localStorage.length > 0")
    assert titles(second) == result.titles
    toggle_boundary(second, 3)
    page.wait_for_selector("#segment-3")
    page.reload()
    for tab in (page, second):
        assert (boundaries(tab), titles(tab)[0]) == ([3, *result.boundaries], "From the first")


def test_edits_pass_to_another_person_in_the_json(page, show, result, download):
    removed, moved, renamed, _ = result.boundaries
    page.click(f"#merge-{removed}")
    page.click(f"#later-{moved}")
    page.fill(f"#title-{renamed}", "Kept")
    toggle_boundary(page, 3)
    edited = download(page)
    marks = {"added": [3, moved + 1], "removed": [removed, moved], "renamed": [renamed]}
    assert download.data["edits"] == marks

    page.evaluate("localStorage.clear()")
    page = show(edited.format("html"))
    assert (boundaries(page), titles(page)) == (edited.boundaries, edited.titles)
    for key in ("ArrowRight", "End", "Home"):
        slide(page, key)
        shown = dict(zip(boundaries(page), titles(page)[1:], strict=True))
        assert (shown[3], shown[moved + 1], shown[renamed]) == (edited[1].title, result[2].title, "Kept")
        assert not shown.keys() & {removed, moved}
    download(page)
    assert download.data["edits"] == marks


def test_edits_in_a_download_of_the_first_release_survive_the_slider(show, root):
    page = show(segue.Segmentation.load(root / "tests/data/segmentation-v1-edited.json").format("html"))
    for key in ("ArrowRight", "End", "Home"):
        slide(page, key)
        shown = dict(zip(boundaries(page), titles(page)[1:], strict=True))
        assert (shown[3], shown[30]) == ("Mine", "Drip irrigation and water butts")
        assert not shown.keys() & {17, 29}


def test_edits_that_the_first_release_stored_for_this_page_are_taken_over(page):
    page.evaluate("record => localStorage.setItem(`segue:${data.id}`, record)", json.dumps(VERSION_1_RECORD))
    page.reload()
    assert (boundaries(page), titles(page)[1]) == ([3, 12, 32, 40], "Mine")
    page.click("#undo")
    page.reload()
    assert boundaries(page) == [12, 31, 40]
    assert json.loads(page.evaluate("localStorage.getItem(`segue:${data.id}`)")) == VERSION_1_RECORD


def test_a_record_of_version_2_without_its_opening_state_is_taken_over_and_offered(page, show, result):
    empty = {"step": 4, "added": [], "removed": [], "titles": {}, "moved": {}, "accepted": []}
    moved = {"added": [32], "removed": [31], "moved": {"32": {"title": "Moved", "startsTopic": True}}}
    state = empty | moved | {"titles": {"12": "Mine"}}
    record = {"version": 2, "state": state, "past": [{"state": empty, "action": "an edit"}], "future": []}
    text = json.dumps(record | {"textId": page.evaluate("data.textId")})
    page.evaluate("text => localStorage.setItem(`segue2:segments:${data.id}`, text)", text)
    page.reload()
    assert (boundaries(page), titles(page)[1::2]) == ([12, 19, 32, 40], ["Mine", "Moved"])
    page = show(result.recut(count=2).format("html"))
    page.get_by_role("button", name="Apply these edits").click()
    assert (boundaries(page), titles(page)[1::2]) == ([12, 19, 32], ["Mine", "Moved"])


def test_edits_of_other_pages_are_offered(page, show, result, segmenter, article):
    page.fill("#title-0", "From the page of five")
    page = show(segmenter.split(article).format("html"))
    assert page.is_hidden("#other-pages")

    page.evaluate("record => localStorage.setItem('segue:of-another-model', record)", json.dumps(VERSION_1_RECORD))
    page.evaluate("localStorage.setItem('segue:not-a-record', '[1')")
    page = show(result.recut(count=2).format("html"))
    assert boundaries(page) == [19]
    for _ in range(2):
        page.get_by_role("button", name="Apply these edits").first.click()
    assert (boundaries(page), titles(page)) == ([3, 32], ["From the page of five", "Mine", "Moved"])
    assert page.is_hidden("#other-pages")


def test_a_page_from_a_download_is_not_offered_its_own_past(page, show, result, download):
    moved, renamed = result.boundaries[:2]
    for generation, title in enumerate(("Old", "Newer", "Newest")):
        page.click(f"#later-{moved + generation}")
        page.fill(f"#title-{renamed}", title)
        assert page.is_hidden("#other-pages")
        page = show(download(page).format("html"))
        assert page.is_hidden("#other-pages")


def test_only_the_edits_that_a_download_lacks_are_offered(page, show, result, download):
    moved, renamed, removed, _ = result.boundaries
    page.click(f"#later-{moved}")
    page.fill(f"#title-{renamed}", "Old")
    second = download(page).format("html")
    page.click(f"#later-{moved + 1}")
    page.fill(f"#title-{renamed}", "Also old")
    page.click(f"#merge-{removed}")

    page = show(second)
    page.click(f"#later-{moved + 1}")
    page.click(f"#later-{moved + 2}")
    page.fill(f"#title-{renamed}", "Newer")
    assert "0 added, 1 removed, 0 titles" in page.text_content("#offers")
    page.get_by_role("button", name="Apply these edits").click()
    assert (boundaries(page), titles(page)[2]) == ([moved + 3, renamed, 40], "Newer")
    assert page.is_hidden("#other-pages")


def test_the_first_page_can_catch_up_with_a_later_one(page, show, html, result, download):
    moved, *others = result.boundaries
    page.click(f"#later-{moved}")
    page = show(download(page).format("html"))
    page.click(f"#later-{moved + 1}")
    page = show(html)
    page.click("#other-pages summary")
    page.get_by_role("button", name="Apply these edits").click()
    assert (boundaries(page), titles(page)) == ([moved + 2, *others], result.titles)


def test_a_cut_from_the_slider_does_not_come_back_as_an_edit(page, show, download):
    slide(page, "ArrowRight")
    page = show(download(page).format("html"))
    assert len(boundaries(page)) == 5
    assert page.locator("section.edited").count() == 0


def test_an_emptied_title_is_segues_again_after_a_move_or_a_download(page, show, result, download):
    moved, renamed = result.boundaries[0], result.boundaries[2]
    for first in (moved, renamed):
        page.fill(f"#title-{first}", f"Mine {first}")
    page.click(f"#later-{moved}")
    page.fill(f"#title-{moved + 1}", "")
    page.keyboard.press("Enter")
    assert titles(page)[1] == result[1].title
    edited = download(page)
    page = show(edited.format("html"))
    assert titles(page) == edited.titles
    page.fill(f"#title-{renamed}", "")
    page.keyboard.press("Enter")
    assert titles(page)[3] == result[3].title


def test_undoing_a_drag_leaves_an_earlier_rename(page, result):
    opening = int(page.input_value("#level"))
    drag_slider(page, opening + 2, opening)
    assert page.is_disabled("#undo")
    page.fill("#title-0", "Kept")
    drag_slider(page, opening + 1, opening + 2)
    page.click("#undo")
    assert (boundaries(page), titles(page)[0]) == (result.boundaries, "Kept")


def test_retyping_a_title_at_a_fewer_step_keeps_the_chapter(page, result):
    first = result.boundaries[0]
    page.fill(f"#title-{first}", "Old")
    slide(page, "Home")
    page.press(f"#title-{first}", "End")
    for _ in range(4):
        page.keyboard.press("Backspace")
    assert (boundaries(page), titles(page)[1]) == ([first], "")
    page.keyboard.type("New")
    assert (boundaries(page), titles(page)[1]) == ([first], "New")
    page.fill(f"#title-{first}", "")
    page.keyboard.press("Tab")
    assert (boundaries(page), titles(page)[1]) == ([first], result[1].title)


def test_more_keeps_clear_of_a_hand_made_cut(page, result):
    slide(page, "ArrowRight")
    assert 25 in boundaries(page)
    slide(page, "ArrowLeft")
    toggle_boundary(page, 24)
    assert boundaries(page) == [12, 19, 24, 31, 40]
    times = result.document.time_edges
    for key in ("ArrowRight", "ArrowRight", "End"):
        slide(page, key)
        assert [cut for cut in boundaries(page) if abs(times[cut] - times[24]) < 12] == [24]
    assert len(boundaries(page)) > 5


def test_each_edit_changes_only_its_own_boundary(page, result):
    """Edits close to the model's cuts, at any step, never make another boundary appear or vanish."""
    rng = random.Random(0)
    steps = int(page.get_attribute("#level", "max")) + 1
    moves = [[rng.randrange(steps), rng.randrange(1, len(result.document))] for _ in range(150)]
    script = """moves => moves.map(([step, sentence]) => {
        editor.slideTo(step);
        const before = segmenting.firsts(editHistory.state);
        if (before.includes(sentence)) editor.remove(sentence);
        else editor.add(sentence);
        return [before, segmenting.firsts(editHistory.state)];
    })"""
    for (_, sentence), (before, after) in zip(moves, page.evaluate(script, moves), strict=True):
        assert set(before) ^ set(after) == {sentence}


def test_code_and_tables_keep_their_lines(show, segmenter, guide):
    result = segmenter.split(guide)
    sentences = result.document.sentences
    page = show(result.format("html"))

    def lines():
        return [line.strip() for block in page.locator("p.code").all_inner_texts() for line in block.splitlines()]

    before = lines()
    assert {"cd tidewatch", "| Saltby | 12 | 3.1 m |"} <= set(before)
    for start in ("cd tidewatch", "| Saltby"):
        sentence = next(index for index, text in enumerate(sentences) if text.startswith(start))
        toggle_boundary(page, sentence)
        page.click("#undo")
        toggle_boundary(page, sentence)
        page.click(f"#merge-{sentence}")
    slide(page, "End", "Home")
    assert lines() == before


def test_a_browser_that_cannot_store_says_so(page, result):
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    toggle_boundary(page, 25)
    toggle_boundary(page, 6)
    assert boundaries(page) == sorted([6, 25, *result.boundaries])
    assert "cannot keep your edits" in page.text_content("#warnings")
