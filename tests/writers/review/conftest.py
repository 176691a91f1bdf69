import itertools
import json
import os
import shutil

import numpy as np
import pytest

import segue

HOSTILE = "&lt;/script&gt;&lt;!-- &lt;img src=x onerror=alert(1)&gt; 👨‍👩‍👧 𝒳 is fine. مرحبا بالعالم هذا نص. Hello and"


@pytest.fixture(scope="package")
def browser():
    """One browser for this folder. It must stop afterwards, because Playwright holds the thread's event loop."""
    sync_api = pytest.importorskip("playwright.sync_api")
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs Chromium on the PATH, or named in CHROMIUM")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(scope="package")
def shared_tab(browser):
    """One tab, which is cheaper to reuse than to open. Script errors, dialogs and requests are noted as trouble."""
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], offline=True)
    context.set_default_timeout(60_000)
    trouble = []

    def refuse(dialog):
        trouble.append(dialog.message)
        dialog.dismiss()

    def check(request):
        if not request.url.endswith(".review.html") and not request.url.startswith("blob:"):
            trouble.append(request.url)

    context.on("weberror", lambda event: trouble.append(event.error))
    context.on("dialog", refuse)
    context.on("request", check)
    yield context.new_page(), trouble
    context.close()


@pytest.fixture
def show(shared_tab, tmp_path):
    """Opens the HTML of a page. Each test starts with empty storage, and fails on any trouble."""
    tab, trouble = shared_tab
    numbers = itertools.count()
    trouble.clear()
    tab.set_viewport_size({"width": 1000, "height": 640})

    def run(content):
        path = tmp_path / f"{next(numbers)}.review.html"
        path.write_text(content, "utf-8")
        tab.goto(path.as_uri())
        return tab

    yield run
    for other in tab.context.pages[1:]:
        other.close()
    tab.emulate_media(color_scheme="light")
    tab.evaluate("localStorage.clear()")
    assert trouble == []


@pytest.fixture(scope="package")
def result(segmenter, talk_path):
    """Five chapters of a talk that holds markup, emoji and right-to-left text. The cuts do not depend on the model."""
    content = talk_path.read_text("utf-8").replace("Hello and", HOSTILE).replace("Owen>", "&lt;b&gt;Owen>")
    scored = segmenter.split(segue.parse(content))
    gains = np.full(len(scored.document), -10.0)
    gains[[19, 31, 40, 12, 25, 46, 6, 35, 16]] = [4, 3, 2, 1, -1, -2, -3, -4, -5]
    return scored._copy(evidence=scored._evidence._replace(gains=gains)).recut(count=5, min_duration=12)


@pytest.fixture(scope="package")
def html(result):
    return result.format("html")


@pytest.fixture
def page(show, html):
    return show(html)


@pytest.fixture
def download(tmp_path):
    """Clicks Download JSON and loads the file. `download.path` is that file, and `download.data` its parsed JSON."""

    def run(page):
        with page.expect_download() as started:
            page.click("#download")
        started.value.save_as(run.path)
        run.data = json.loads(run.path.read_text("utf-8"))
        return segue.Segmentation.load(run.path)

    run.path = tmp_path / "edited.json"
    return run
