"""How long the review page of a three-hour transcript takes to write, to open and to edit.

python benchmarks/page.py CORPORA
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import segue
from segue.evaluation.corpora import read_corpus

WORDS_A_SECOND = 3  # brisk talk
PAINTED = "() => new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"


def three_hours(corpora):
    cues, clock = ["WEBVTT\n"], 0.0
    for document in read_corpus(Path(corpora, "podcasts"), "dev"):
        for sentence, speaker in zip(document.sentences, document.speakers, strict=True):
            start, clock = clock, clock + len(sentence.split()) / WORDS_A_SECOND
            cues.append(f"{start:.3f} --> {clock:.3f}\n<v {speaker}>{sentence}\n")
            if clock > 3 * 3600:
                return "\n".join(cues)
    raise SystemExit("the corpus holds under three hours")


def main(corpora):
    content, began = three_hours(corpora), time.perf_counter()
    result = segue.load().split(segue.parse(content))
    html = result.format("html")
    print(
        f"{len(result.document):,} sentences, {len(html) / 1e6:.1f} MB: written in {time.perf_counter() - began:.1f} s"
    )
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        Path(folder, "review.html").write_text(html, "utf-8")
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"]).new_page()
        page.goto(Path(folder, "review.html").as_uri())
        print(f"painted {page.evaluate(PAINTED) / 1000:.2f} s after navigation")
        before = page.evaluate(
            "() => { const now = performance.now(); document.querySelector('.merge').click(); return now }"
        )
        print(f"an edit painted in {(page.evaluate(PAINTED) - before) / 1000:.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
