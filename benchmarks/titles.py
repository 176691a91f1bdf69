"""Similarity of our titles to the corpora's own, on their true segments, beside two baselines.

python benchmarks/titles.py CORPORA [SPLIT]
"""

import re
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
from minilm import MiniLM
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from segue.evaluation.corpora import read_corpus
from segue.evaluation.significance import interval, resampled
from segue.titles import make_titles

CORPORA = ("talks-bitcoin", "podcast-syntax", "podcasts", "meetings", "textbooks", "wiki-en")
MOST_SEGMENTS = 1500


def word_f1(title, truth):
    found, wanted = (
        {w.removesuffix("s") for w in re.findall(r"\w+", t.lower()) if w not in ENGLISH_STOP_WORDS}
        for t in (title, truth)
    )
    return 2 * len(found & wanted) / max(1, len(found) + len(wanted))


def titled_segments(corpus, split):
    rows = []
    for document in read_corpus(corpus, split):
        edges = [0, *document.boundaries, len(document.sentences)]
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


def main(corpora, split="test"):
    embed = MiniLM()
    print("| corpus | titles | Segue | first six words | top three TF-IDF terms | cosine over TF-IDF's, 95% |")
    print("|---|---|---|---|---|---|")
    for name in CORPORA:
        truths, texts, ours = titled_segments(Path(corpora, name), split)
        systems = ours, [" ".join(text.split()[:6]) for text in texts], top_terms(texts)
        cosines = [100 * (embed(titles) * embed(truths)).sum(axis=1) for titles in systems]
        overlaps = [100 * np.mean(list(map(word_f1, titles, truths))) for titles in systems]
        cells = " | ".join(f"{c.mean():.1f} / {f:.1f}" for c, f in zip(cosines, overlaps, strict=True))
        low, high = interval(resampled((cosines[0] - cosines[2])[:, None]) / len(truths))
        print(f"| `{name}` | {len(truths):,} | {cells} | {low:+.1f} to {high:+.1f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
