"""Compares the Pk of a live stream with that of splitting the whole document, on text with no layout.

python benchmarks/streaming.py CORPORA
"""

import sys
from pathlib import Path

import numpy as np

import segue
from segue.evaluation.corpora import read_corpus
from segue.evaluation.metrics import scores, tally


def pk(documents, split):
    """Score a way of splitting text. Segue finds the sentences itself, so each cut is moved to the nearest true one."""
    tallies = []
    for labelled in documents:
        document = labelled.document()
        cuts = {int(abs(document.starts - segment.start).argmin()) for segment in split(document.text)}
        tallies.append(tally(labelled.boundaries, sorted(cuts - {0}), document.word_totals))
    return scores(np.sum(tallies, axis=0))["pk"]


def main(corpora):
    segmenter, documents = segue.load(), read_corpus(Path(corpora, "news-reuters"))
    streams = [lambda text, n=n: segmenter.stream([text], lookahead=n) for n in (32, 16, 8)]
    print("| whole document | look-ahead 32 | 16 | 8 |\n|---|---|---|---|")
    print(f"| {' | '.join(f'{pk(documents, split):.1f}' for split in (segmenter.split, *streams))} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
