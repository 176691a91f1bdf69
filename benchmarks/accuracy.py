"""The accuracy tables of the docs.

python benchmarks/accuracy.py CORPORA [SPLIT] [MODEL]
"""

import re
import sys
from pathlib import Path

import numpy as np

import segue
from segue.evaluation.corpora import read_corpus, split_files
from segue.evaluation.metrics import near_pairs
from segue.evaluation.report import Report
from segue.evaluation.significance import interval

CORPORA = """wiki-en wiki-en-nested textbooks peps choi news-reuters talks-bitcoin podcast-syntax podcasts
meetings wiki-de wiki-zh news-zh dialseg711 broadcast""".split()


def row(name, documents, segmenter):
    report = Report(name, documents)
    report.add_model("segue", segmenter)
    ours, (nothing, even) = report.scores, (system.scores for system in report.references)
    low, high = interval(report.systems[0].resamples["pk"])
    cells = [f"{ours['pk']:.1f} ({low:.1f}–{high:.1f})", f"{nothing['pk']:.1f}", f"{even['pk']:.1f}"]
    cells += [f"{ours[metric]:.1f}" for metric in ("window_diff", "f1", "f1_50")] + [f"{ours['count_ratio']:.2f}"]
    if any(document.paragraphs for document in documents):
        laid_out = Report(name, documents, with_layout=True)
        laid_out.add_model("segue", segmenter)
        cells.append("{pk:.1f} / {f1_50:.1f} / {count_ratio:.2f}".format(**laid_out.scores))
    else:
        cells.append("")
    return f"| `{name}` | {' | '.join(cells)} |"


def without_punctuation(documents, segmenter):
    """F1 within 50 words, when the text is lower-cased, loses its punctuation, and is read from a file."""
    hits = boundaries = 0
    for document in documents:
        sentences = [re.sub(r"[^\w\s']", "", sentence.lower()).split() for sentence in document.sentences]
        totals = np.cumsum([0, *map(len, sentences)])
        result = segmenter.split(segue.parse(" ".join(word for words in sentences for word in words)))
        found = result.document.word_totals[result.boundaries]
        hits += len(near_pairs(totals[list(document.boundaries)], found, np.arange(totals[-1] + 1)))
        boundaries += len(document.boundaries) + len(found)
    return 200 * hits / boundaries


def main(corpora, split="test", model="fast"):
    segmenter = segue.load(model)
    print("| corpus | Pk (95%) | Pk, no boundaries | Pk, evenly spaced | WindowDiff | F1 | F1 ±50 words |", end="")
    print(" count ratio | with layout: Pk / F1 ±50 / ratio |\n" + "|---" * 9 + "|")
    for name in CORPORA:
        if split in split_files(Path(corpora, name)):
            print(row(name, read_corpus(Path(corpora, name), split), segmenter), flush=True)
    bare = without_punctuation(read_corpus(Path(corpora, "podcast-syntax"), split), segmenter)
    print(f"\npodcast-syntax without capitals and punctuation: F1 ±50 words {bare:.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
