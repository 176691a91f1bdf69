"""Finding a place, playing from it, and using the page on a phone."""

import wave

import pytest

from .actions import boundaries, focused, toggle_boundary

expect = pytest.importorskip("playwright.sync_api").expect


def silence(path, seconds):
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * int(seconds))
    return path


def test_the_contents_follow_the_reader_and_the_exports_stay_in_reach(show, result):
    page = show(result.recut(count=30).format("html"))
    expect(page.locator("#contents a").last).not_to_be_in_viewport()
    page.locator(".sentence").last.focus()
    page.keyboard.press("Escape")  # this closes the sentence's menu
    expect(page.locator("#contents [aria-current]")).to_be_in_viewport()
    expect(page.locator("#contents a").first).not_to_be_in_viewport()
    expect(page.locator("#download")).to_be_in_viewport()
    last = focused(page)
    page.keyboard.press("Escape")
    assert focused(page) == "copy"
    page.keyboard.press("Escape")
    assert focused(page) == last
    with page.expect_download() as started:
        page.keyboard.press("Control+s")
    assert started.value.suggested_filename.endswith(".segue.json")


def test_a_warning_links_to_its_chapter(page):
    toggle_boundary(page, 41)
    page.click("#s0")
    page.locator("#warnings a").first.click()
    expect(page.locator("#segment-40")).to_be_in_viewport()
    assert focused(page) == "s40"


@pytest.mark.parametrize(("share", "is_wrong"), [(0.5, True), (1.05, False), (2, True)])
def test_a_recording_of_the_wrong_length_says_so(page, result, tmp_path, share, is_wrong):
    page.set_input_files("#media", silence(tmp_path / "talk.wav", share * result[-1].end_time))
    page.wait_for_function("player.readyState > 0")
    assert ("but the transcript ends at" in page.text_content("#wrong-length")) == is_wrong


def test_the_contents_and_the_curve_jump(page, result):
    last = page.locator("section").last
    expect(last).not_to_be_in_viewport()
    page.locator("#contents a").last.click()
    expect(last).to_be_in_viewport()
    page.click("#curve", position={"x": 1, "y": 20})
    expect(page.locator("#s0")).to_be_in_viewport()
    page.click("#curve", position={"x": page.locator("#curve").bounding_box()["width"] - 2, "y": 20})
    expect(last).to_be_in_viewport()
    assert page.locator("#curve .cut").count() == len(result.boundaries)


def test_the_similarity_plot_is_strongest_on_its_diagonal(page):
    page.click("#show-plot")
    strength = "(canvas, x) => canvas.getContext('2d').getImageData(x, 100, 1, 1).data[3]"
    assert page.locator("canvas").evaluate(strength, 100) > page.locator("canvas").evaluate(strength, 600) + 100


def test_a_click_plays_from_there_until_the_player_is_closed(page, result, tmp_path):
    page.set_input_files("#media", silence(tmp_path / "talk.wav", 300))

    def wait_until_played_from(segment):
        script = """time => Array.from({ length: player.played.length }, (_, index) => player.played.start(index))
            .some(start => Math.abs(start - time) < 0.1)"""
        page.wait_for_function(script, arg=segment.start_time, polling=100)

    # These run backwards, so that playing on from one place cannot reach the next.
    page.click(f"#play-{result.boundaries[2]}")
    wait_until_played_from(result[3])
    page.locator("#contents a").nth(2).click()
    wait_until_played_from(result[2])
    width = page.locator("#curve").bounding_box()["width"]
    page.click("#curve", position={"x": width * result[1].start_time / result[-1].end_time, "y": 20})
    wait_until_played_from(result[1])

    page.get_by_role("button", name="Close the player").click()
    page.click("#s3")
    assert page.is_hidden("#player")
    assert page.evaluate("player.paused")
    page.set_input_files("#media", tmp_path / "talk.wav")
    assert page.is_visible("#player")


def test_a_phone_reaches_the_instructions_and_every_control(page, result):
    page.set_viewport_size({"width": 340, "height": 640})
    page.reload()
    page.get_by_text("How to edit").click()
    expect(page.locator("#keys")).to_be_in_viewport()
    page.click("#s15")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    toggle_boundary(page, 15)
    page.get_by_role("button", name="Discard all edits").click()
    assert boundaries(page) == result.boundaries


def test_the_dark_theme_and_screen_readers(page):
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light
    lines = page.locator("body").aria_snapshot().splitlines()
    controls = [line for line in lines if line.strip("- '").startswith(("button", "textbox", "slider", "img"))]
    assert len(controls) > 20
    assert all('"' in line for line in controls)  # each has a name
