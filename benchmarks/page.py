"""What the review page costs: writing it, beside splitting the same text, and opening and editing it in a browser.

python benchmarks/page.py CORPORA [--no-browser]
"""

import argparse
import shutil
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import segue
from segue.evaluation.corpora import read_corpus

WORDS_A_SECOND = 3  # brisk talk
PAINTED = "() => new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
MERGE = "() => { const now = performance.now(); document.querySelector('.merge').click(); return now }"


def transcript(documents, hours):
    """Join podcasts into one WebVTT file of this length."""
    cues, clock = ["WEBVTT\n"], 0.0
    for document in documents:
        for sentence, speaker in zip(document.sentences, document.speakers, strict=True):
            start, clock = clock, clock + len(sentence.split()) / WORDS_A_SECOND
            cues.append(f"{start:.3f} --> {clock:.3f}\n<v {speaker}>{sentence}\n")
            if clock > hours * 3600:
                return "\n".join(cues)
    raise SystemExit(f"the corpus holds under {hours} hours")


def articles(documents, characters):
    """Join articles into one plain text of this length."""
    paragraphs = [
        " ".join(document.sentences[first:end])
        for document in documents
        for first, end in pairwise([0, *document.paragraphs, len(document.sentences)])
    ]
    return "\n\n".join(paragraphs)[:characters]


def processor_seconds(content, finish, repeats=2):
    """Time reading and splitting the content, and then `finish`. Give the best of the repeats."""
    best = float("inf")
    for _ in range(repeats):
        began = time.process_time()
        finish(segue.load().split(segue.parse(content)))
        best = min(best, time.process_time() - began)
    return best


def compare(texts):
    print("| text | cuts alone | cuts and titles | the page | page / cuts and titles |\n|---|---|---|---|---|")
    for name, content in texts.items():
        cuts = processor_seconds(content, len)
        titled = processor_seconds(content, lambda result: result.titles)
        page = processor_seconds(content, lambda result: result.format("html"))
        print(f"| {name} | {cuts:.2f} s | {titled:.2f} s | {page:.2f} s | {page / titled:.1f} |", flush=True)


def in_browser(content):
    from playwright.sync_api import sync_playwright

    result = segue.load().split(segue.parse(content))
    html = result.format("html")
    print(f"\n{len(result.document):,} sentences make a page of {len(html) / 1e6:.1f} MB")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        Path(folder, "review.html").write_text(html, "utf-8")
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"]).new_page()
        page.goto(Path(folder, "review.html").as_uri())
        print(f"painted {page.evaluate(PAINTED) / 1000:.2f} s after navigation")
        before = page.evaluate(MERGE)
        print(f"an edit painted in {(page.evaluate(PAINTED) - before) / 1000:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--no-browser", action="store_true")
    options = parser.parse_args()
    podcasts, wiki = (read_corpus(options.corpora / name, "dev") for name in ("podcasts", "wiki-en"))
    texts = {
        "a transcript of one hour": transcript(podcasts, 1),
        "a transcript of three hours": transcript(podcasts, 3),
        "2 MB of articles": articles(wiki, 2_000_000),
    }
    compare(texts)
    if not options.no_browser:
        in_browser(texts["a transcript of three hours"])


if __name__ == "__main__":
    main()
