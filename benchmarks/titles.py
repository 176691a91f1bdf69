"""Compares our titles with the corpora's own, on their true segments.

python benchmarks/titles.py CORPORA [SPLIT]                  the phrases, beside two baselines
python benchmarks/titles.py CORPORA [SPLIT] --written FILE   writes 100 default chapters to FILE, to be rated
"""

import argparse
import json
import random
import re
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
from minilm import MiniLM
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

import segue
from segue.chapters.sizes import chapter_gains
from segue.evaluation.corpora import read_corpus
from segue.evaluation.significance import interval, resampled
from segue.titles import make_titles
from segue.titles.written.writer import bundled_writer, write_titles

CORPORA = ("talks-bitcoin", "podcast-syntax", "podcasts", "meetings", "textbooks", "wiki-en")
UNFAMILIAR = ("podcasts", "threeblue", "axrp", "hope-in-source", "coderefinery", "oxide")
MOST_SEGMENTS = 1500
RUNS, RUN_LENGTH = 25, 4  # consecutive chapters, so that the rule against repeats applies


def word_f1(title, truth):
    found, wanted = (
        {w.removesuffix("s") for w in re.findall(r"\w+", t.lower()) if w not in ENGLISH_STOP_WORDS}
        for t in (title, truth)
    )
    return 2 * len(found & wanted) / max(1, len(found) + len(wanted))


def edges_of(document):
    return [0, *document.boundaries, len(document.sentences)]


def titled_segments(corpus, split):
    rows = []
    for document in read_corpus(corpus, split):
        edges = edges_of(document)
        texts = [" ".join(document.sentences[first:end]) for first, end in pairwise(edges)]
        ours = make_titles(document.document(), edges, {})
        rows += [row for row in zip(document.titles, texts, ours, strict=True) if row[0]]
        if len(rows) >= MOST_SEGMENTS:
            break
    return zip(*rows, strict=True)


def top_terms(texts):
    vectorizer = TfidfVectorizer(stop_words="english")
    weights, terms = vectorizer.fit_transform(texts), vectorizer.get_feature_names_out()
    return [" ".join(terms[row.indices[np.argsort(-row.data, kind="stable")[:3]]]) for row in weights]


def table_cells(embed, systems, truths):
    """Give each system's cosine and word F1, then the interval of the first one's lead in cosine over the last."""
    cosines = [100 * (embed(titles) * embed(truths)).sum(axis=1) for titles in systems]
    overlaps = [100 * np.mean(list(map(word_f1, titles, truths))) for titles in systems]
    cells = " | ".join(f"{c.mean():.1f} / {f:.1f}" for c, f in zip(cosines, overlaps, strict=True))
    low, high = interval(resampled((cosines[0] - cosines[-1])[:, None]) / len(truths))
    return f"{len(truths):,} | {cells} | {low:+.1f} to {high:+.1f}"


def score_phrases(corpora, split):
    embed = MiniLM()
    print("| corpus | titles | Segue | first six words | top three TF-IDF terms | cosine over TF-IDF's, 95% |")
    print("|---|---|---|---|---|---|")
    for name in CORPORA:
        truths, texts, ours = titled_segments(corpora / name, split)
        systems = ours, [" ".join(text.split()[:6]) for text in texts], top_terms(texts)
        print(f"| `{name}` | {table_cells(embed, systems, truths)} |", flush=True)


def sampled_runs(corpora, split):
    """Yield runs of default chapters, each from another episode, taking the unfamiliar shows in turn."""
    rng, segmenter = random.Random(0), segue.load("accurate")
    shows = {name: list(read_corpus(corpora / name, split)) for name in UNFAMILIAR}
    for documents in shows.values():
        rng.shuffle(documents)
    for number in range(RUNS):
        name, edges = UNFAMILIAR[number % len(UNFAMILIAR)], []
        while len(edges) <= RUN_LENGTH:
            labelled = shows[name].pop()
            document = labelled.document(with_layout=True)
            gains = chapter_gains(document, segmenter.split(document)._evidence, segmenter._chapter_constants(document))
            edges = [0, *np.flatnonzero(gains > 0).tolist(), len(document)]
        start = rng.randrange(len(edges) - RUN_LENGTH)
        yield f"{name}/{labelled.id}", document, edges, range(start, start + RUN_LENGTH)


def write_sample(corpora, split, output):
    """Write each sampled chapter's text, with its written title and its phrase."""
    rows, seconds = [], 0.0
    bundled_writer()
    for name, document, edges, run in sampled_runs(corpora, split):
        phrases = make_titles(document, edges, {})
        others = set(range(len(phrases))) - set(run)
        began = time.process_time()
        written = write_titles(document, edges, ["" if i in others else t for i, t in enumerate(phrases)], others)
        seconds += time.process_time() - began
        for index in run:
            text = " ".join(document.text[document.edges[edges[index]] : document.edges[edges[index + 1]]].split())
            place = {"episode": name, "chapter": index + 1, "of": len(phrases)}
            rows.append(place | {"text": text, "written": written[index], "phrase": phrases[index]})
    output.write_text(json.dumps(rows, indent=1), "utf-8")
    print(f"{len(rows)} chapters; a written title takes {seconds / len(rows):.1f} seconds of one core")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("split", nargs="?", default="test")
    parser.add_argument("--written", type=Path, metavar="FILE")
    arguments = parser.parse_args()
    if arguments.written:
        write_sample(arguments.corpora, arguments.split, arguments.written)
    else:
        score_phrases(arguments.corpora, arguments.split)
