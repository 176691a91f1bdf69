"""Compares a live stream with splitting the whole document: in Pk, and in processor time.

python benchmarks/streaming.py CORPORA [SPLIT [MODEL]]

The documents are given as running text with no layout. The cost is measured on the first of them, joined into one
long text, and is the least of three runs.
"""

import sys
import time
from pathlib import Path

import numpy as np

import segue
from segue.evaluation.corpora import read_corpus
from segue.evaluation.metrics import scores, tally

MOST_SENTENCES, TIMED_CHARACTERS = 15_000, 200_000  # of each corpus


def pk(documents, split):
    """Score a way of splitting text. Segue finds the sentences itself, so each cut is moved to the nearest true one."""
    tallies = []
    for labelled in documents:
        document = labelled.document()
        cuts = {int(abs(document.starts - segment.start).argmin()) for segment in split(document.text)}
        tallies.append(tally(labelled.boundaries, sorted(cuts - {0}), document.word_totals))
    return scores(np.sum(tallies, axis=0))["pk"]


def cost(segmenter, text):
    """Give the time of a stream as a multiple of that of a split. The two take turns, so that both meet one load."""
    runs = []
    for _ in range(3):
        start = time.process_time()
        segmenter.split(text)
        middle = time.process_time()
        list(segmenter.stream([text]))
        runs.append((middle - start, time.process_time() - middle))
    whole, live = np.min(runs, axis=0)
    return live / whole


def main(corpora, split="test", model="fast"):
    segmenter = segue.load(model)
    streams = [lambda text, n=n: segmenter.stream([text], lookahead=n) for n in (32, 16)]
    print("| corpus | documents | Pk, whole | Pk, look-ahead 32 | Pk, look-ahead 16 | cost, in splits |")
    print("|---|---|---|---|---|---|")
    for name in ("news-reuters", "podcasts"):
        documents = read_corpus(Path(corpora, name), split)
        documents = documents[: np.cumsum([len(one.sentences) for one in documents]).searchsorted(MOST_SENTENCES)]
        figures = [pk(documents, way) for way in (segmenter.split, *streams)]
        figures.append(cost(segmenter, "\n\n".join(one.document().text for one in documents)[:TIMED_CHARACTERS]))
        print(f"| `{name}` | {len(documents)} | {' | '.join(f'{figure:.1f}' for figure in figures)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
