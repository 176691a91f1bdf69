"""Tracking beside TF-IDF, on Wikipedia sections scattered across files. A thread is an article.

python benchmarks/tracking.py CORPORA [SPLIT]

Mean average precision takes each true section as the example. Threads are scored by B-cubed F1, both over the true
sections and over the segments that `fast` finds in the files, where each belongs to the article with most of its text.
"""

import random
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

import segue
from segue.evaluation.corpora import read_corpus
from segue.tracking.similarity import SimilarityIndex
from segue.tracking.threads import widened

SECTIONS_A_FILE = 8


def mean_average_precision(similarities, articles):
    np.fill_diagonal(similarities, -np.inf)
    hits = articles[np.argsort(-similarities, axis=1)[:, :-1]] == articles[:, None]
    hits = hits[hits.any(axis=1)]
    return 100 * ((hits * hits.cumsum(axis=1) / np.arange(1, len(articles))).sum(axis=1) / hits.sum(axis=1)).mean()


def b_cubed(results, owners):
    """`owners` has the article of each sentence of each file."""
    pairs = []
    for number, thread in enumerate(segue.track(results)):
        for match in thread:
            rows = slice(*results[match.document].edges[match.index : match.index + 2])
            pairs.append((number, Counter(owners[match.document][rows]).most_common(1)[0][0]))
    both, threads, articles = Counter(pairs), Counter(t for t, _ in pairs), Counter(a for _, a in pairs)
    precision, recall = np.mean([(both[t, a] / threads[t], both[t, a] / articles[a]) for t, a in pairs], axis=0)
    return 200 * precision * recall / (precision + recall)


def measure(documents):
    sections = [
        (document.sentences[first:end], article)
        for article, document in enumerate(documents)
        for first, end in pairwise([0, *document.boundaries, len(document.sentences)])
    ]
    random.Random(0).shuffle(sections)
    texts, articles = [" ".join(own) for own, _ in sections], np.array([article for _, article in sections])
    counted = TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(texts)
    likeness = SimilarityIndex(texts, "en")
    files = [sections[first : first + SECTIONS_A_FILE] for first in range(0, len(sections), SECTIONS_A_FILE)]
    found = [segue.load().split_sentences([s for own, _ in file for s in own]) for file in files]
    true = [
        result.with_boundaries(np.cumsum([len(own) for own, _ in file[:-1]]).tolist())
        for result, file in zip(found, files, strict=True)
    ]
    owners = [[article for own, article in file for _ in own] for file in files]
    return (
        mean_average_precision((counted @ counted.T).toarray(), articles),
        mean_average_precision(np.array([widened(likeness, row) for row in range(len(texts))]), articles),
        b_cubed(true, owners),
        b_cubed(found, owners),
    )


def main(corpora, split="test"):
    documents = read_corpus(Path(corpora, "wiki-en"), split)
    print("| articles | MAP, TF-IDF | MAP, Segue | threads' F1, true sections | threads' F1, `fast`'s segments |")
    print("|---|---|---|---|---|")
    for size, samples in ((5, 20), (50, 4), (500, 1)):
        scores = np.mean([measure(documents[n * size : (n + 1) * size]) for n in range(samples)], axis=0)
        print(f"| {size} | {' | '.join(f'{score:.1f}' for score in scores)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
