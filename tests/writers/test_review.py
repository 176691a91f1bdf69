"""The review page, in headless Chromium."""

import json
import os
import shutil
import wave

import pytest

import segue
from segue.writers.chapters import chapters_of, youtube_faults

sync_api = pytest.importorskip("playwright.sync_api")
expect = sync_api.expect
HOSTILE = "&lt;/script&gt;&lt;!-- &lt;img src=x onerror=alert(1)&gt; 👨‍👩‍👧 𝒳 is fine. مرحبا بالعالم هذا نص. Hello and"


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs Chromium on the PATH, or named in CHROMIUM")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(scope="module")
def result(segmenter, talk_path):
    content = talk_path.read_text("utf-8").replace("Hello and", HOSTILE).replace("Owen>", "&lt;b&gt;Owen>")
    return segmenter.split(segue.parse(content), count=5, min_duration=12)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page, and fails the test on any script error, dialog or request."""
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], offline=True)
    context.set_default_timeout(15_000)
    page, trouble = context.new_page(), []
    page.on("pageerror", trouble.append)
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda r: r.url.endswith("review.html") or r.url.startswith("blob:") or trouble.append(r.url))

    def run(content):
        (tmp_path / "review.html").write_text(content, "utf-8")
        page.goto((tmp_path / "review.html").as_uri())
        return page

    yield run
    context.close()
    assert trouble == []


@pytest.fixture
def page(show, result):
    return show(result.format("html"))


@pytest.fixture
def download(tmp_path):
    def run(page):
        with page.expect_download() as started:
            page.get_by_role("button", name="Download JSON").click()
        started.value.save_as(tmp_path / "edited.json")
        return segue.Segmentation.load(tmp_path / "edited.json")

    return run


def boundaries(page):
    return page.eval_on_selector_all("section", "all => all.slice(1).map(s => +s.id.split('-')[1])")


def test_text_stays_text(page, result):
    assert " ".join(page.locator(".sentence").all_text_contents()).split() == result.text.split()
    assert "</script><!-- <img" in page.locator("#s0").text_content()
    assert page.locator(".speaker").nth(1).text_content() == "<b>Owen"
    assert page.locator("main img, main b").count() == 0
    assert page.locator("#contents bdi").all_text_contents() == [segment.title for segment in result]


def test_without_edits_the_download_is_what_python_writes(page, result, download, tmp_path):
    download(page)
    assert json.loads((tmp_path / "edited.json").read_text("utf-8")) == json.loads(result.format("json"))


def test_edits_by_mouse_export_as_python_would(page, result, download, tmp_path):
    first, second, *rest = result.boundaries
    page.click(f"#merge-{first}")
    page.click(f"#later-{second}")
    page.click("#s2")
    page.get_by_role("button", name="Start a segment here").click()
    page.fill("#title-2", "<b>Mine</b>\u00a0 👍")
    edited = download(page)
    assert edited.boundaries == [2, second + 1, *rest]
    assert [edited[1].title, edited[2].title, edited.text] == ["<b>Mine</b>\u00a0 👍", result[2].title, result.text]
    pages, pythons = json.loads((tmp_path / "edited.json").read_text("utf-8")), json.loads(edited.format("json"))
    for section in pages["sections"] + pythons["sections"]:
        if len(section["subsections"]) > 1:
            del section["title"]  # the page cannot make up a title for a section that has changed
    assert pages == pythons
    page.click("#copy")
    expect(page.locator("#status")).to_have_text("Chapters copied")
    with pytest.warns(segue.SegueWarning, match="Chapter 1"):
        assert page.evaluate("navigator.clipboard.readText()") == edited.format("youtube")
    warnings = page.locator("#warnings").text_content()
    assert warnings.endswith(" ".join(youtube_faults(chapters_of(edited))))
    assert "Segment 1 has" in warnings
    assert "under the minimum of 12" in warnings


def test_edits_by_keyboard_with_undo(page, result):
    page.focus("#title-0")
    for key in ("Enter", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert boundaries(page) == [3, *result.boundaries]
    assert "count asked for is 5" in page.locator("#warnings").text_content()
    page.focus("#earlier-3")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    assert boundaries(page) == [1, *result.boundaries]
    page.focus("#title-1")
    page.keyboard.type("Typed")
    for _ in range(4):
        page.keyboard.press("Control+z")
    assert boundaries(page) == result.boundaries
    assert page.locator("#warnings").text_content() == ""
    page.keyboard.press("Control+Shift+z")
    assert boundaries(page) == [3, *result.boundaries]


def test_the_slider_steps_through_pythons_cuts(page, result):
    page.focus("#level")
    page.keyboard.press("ArrowRight")
    assert boundaries(page) == result.recut(count=6, min_duration=12).boundaries
    page.keyboard.press("Home")
    assert boundaries(page) == []


def test_edits_survive_the_slider_and_a_reload(page, result):
    removed, renamed = result.boundaries[:2]
    page.click(f"#merge-{removed}")
    page.fill(f"#title-{renamed}", "Kept")
    page.focus("#s3")
    page.keyboard.press("Enter")
    page.locator("#level").press("End")
    assert removed not in boundaries(page)
    page.locator("#level").press("Home")
    page.reload()
    assert boundaries(page) == [3, renamed]
    assert page.input_value(f"#title-{renamed}") == "Kept"
    page.click("#reset")
    assert boundaries(page) == result.boundaries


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


def test_the_dot_plot_is_strongest_on_its_diagonal(page):
    page.click("#show-plot")
    alpha = "(c, x) => c.getContext('2d').getImageData(x, 100, 1, 1).data[3]"
    assert page.locator("canvas").evaluate(alpha, 100) > page.locator("canvas").evaluate(alpha, 600) + 100


def test_a_click_plays_from_there(page, result, tmp_path):
    with wave.open(str(tmp_path / "talk.wav"), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * 300)
    page.set_input_files("#media", tmp_path / "talk.wav")
    page.click(f"#play-{result.boundaries[2]}")
    page.wait_for_function("() => player.played.length > 0")
    assert page.evaluate("player.played.start(0)") == pytest.approx(result[3].start_time, abs=0.1)


def test_a_phone_the_dark_and_screen_readers(page):
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 340, "height": 640})
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    controls = [
        line
        for line in page.locator("body").aria_snapshot().splitlines()
        if line.strip("- ").startswith(("button", "textbox", "slider", "img"))
    ]
    assert len(controls) > 20
    assert all('"' in line for line in controls)


def test_chunks_may_start_inside_a_sentence(show, cli, talk, talk_path, download):
    page = show(cli("chunk", talk_path, "--max-tokens", 20, "--format", "html")[1])
    assert [segment.text for segment in download(page)] == [chunk.text for chunk in talk.chunks(max_tokens=20)]
    assert page.locator("#warnings").text_content() == ""
    for _ in range(2):
        page.locator(".merge").first.click()
    assert "tokens, over the maximum of 20" in page.locator("#warnings").text_content()


@pytest.mark.parametrize("text", ["", "One sentence."])
def test_a_page_of_almost_nothing(show, segmenter, download, text):
    page = show(segmenter.split(text).format("html"))
    assert download(page).text == text
    expect(page.locator("#copy")).to_be_hidden()
