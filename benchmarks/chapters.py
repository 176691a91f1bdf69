"""Compares the default chapters with the model's plain topic cuts, on shows that no model trains on.

python benchmarks/chapters.py CORPORA [--model NAME] [--split dev] [--layout] [--tune] [--corpus NAME ...]

Each document's evidence is kept under ~/.cache/segue by the model's hash, so only the first run scores anything.
`--tune` tries the constants of `segue.chapters.sizes` one at a time, always on the dev splits.
"""

import argparse
import hashlib
import warnings
from pathlib import Path

import numpy as np

import segue
from segue.chapters import sizes as chapter_sizes
from segue.evaluation.corpora import read_corpus
from segue.evaluation.metrics import scores, tally
from segue.evidence import Evidence
from segue.support.cache import cache_folder

UNFAMILIAR = "podcasts threeblue axrp hope-in-source coderefinery oxide engineering-kiosk vcsum".split()
TRIALS = {
    "USUAL_COUNT": (9, 10, 11, 12, 13),
    "PRIOR_WEIGHT": (0.5, 0.7, 0.85, 1),
    "CUT_COST": (0.1, 0.14, 0.17, 0.22),
    "SEPARATION_WEIGHT": (0.3, 0.5, 0.8),
    "LONG_COST": (0.05, 0.1, 0.2, 0.3),
    "SHORT_COST": (0, 0.01, 0.03),
}


def evidence_for(segmenter, documents, name):
    """Score the documents, or load their evidence from an earlier run with the same weights and text."""
    weights = segmenter.split("A sample.", lang=documents[0].lang).model.hash
    text = hashlib.sha256("".join(document.text for document in documents).encode()).hexdigest()[:12]
    path = cache_folder("chapter-benchmark") / f"{weights}-{name}-{text}.npz"
    if not path.exists():
        arrays = [np.stack(result._evidence[:3]) for result in segmenter.pipe(documents)]
        np.savez(path.with_suffix(".part.npz"), *arrays)
        path.with_suffix(".part.npz").replace(path)
    with np.load(path) as saved:
        return [Evidence(*saved[f"arr_{index}"]) for index in range(len(documents))]


def load_corpus(segmenter, folder, split, layout):
    """List each document with its evidence and its true boundaries."""
    labelled = read_corpus(folder, split)
    documents = [document.document(layout) for document in labelled]
    evidence = evidence_for(segmenter, documents, f"{folder.name}-{split}-{'layout' if layout else 'sentences'}")
    return list(zip(documents, evidence, [document.boundaries for document in labelled], strict=True))


def measure(corpora, gains_of):
    """Give a row of Pk, F1 within 50 words and the count ratio for each corpus."""
    rows = []
    for corpus in corpora.values():
        counts = [
            tally(true, np.flatnonzero(gains_of(document, evidence) > 0).tolist(), document.word_totals)
            for document, evidence, true in corpus
        ]
        pooled = scores(np.sum(counts, axis=0))
        rows.append([pooled["pk"], pooled["f1_50"], pooled["count_ratio"]])
    return np.array(rows)


def topic_gains(document, evidence):
    return evidence.gains


def report(corpora):
    rows = np.hstack([measure(corpora, topic_gains), measure(corpora, chapter_sizes.chapter_gains)])
    print("| corpus | topics: Pk | F1 ±50 words | count ratio | chapters: Pk | F1 ±50 words | count ratio |")
    print("|---" * 7 + "|")
    labels = [*(f"`{name}`" for name in corpora), "mean"]
    for label, row in zip(labels, [*rows, rows.mean(axis=0)], strict=True):
        print("| {} | {:.1f} | {:.1f} | {:.2f} | {:.1f} | {:.1f} | {:.2f} |".format(label, *row))


def tune(corpora):
    """Keep the value of each constant that gives the best F1, less three times any rise in Pk."""
    plain_pk = measure(corpora, topic_gains)[:, 0].mean()
    for name, values in TRIALS.items():
        merits = {}
        for value in values:
            setattr(chapter_sizes, name, value)
            pk, f1, _ = measure(corpora, chapter_sizes.chapter_gains).mean(axis=0)
            merits[value] = f1 - 3 * max(0, pk - plain_pk)
            print(f"  {name} {value}: Pk {pk:.2f}, F1 {f1:.2f}")
        setattr(chapter_sizes, name, max(merits, key=merits.get))
        print(f"{name} = {getattr(chapter_sizes, name)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--model", default="accurate")
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--layout", action="store_true", help="show the model the turns, speakers and times too")
    parser.add_argument("--tune", action="store_true")
    parser.add_argument("--corpus", nargs="+", default=UNFAMILIAR)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    segmenter, split = segue.load(options.model), "dev" if options.tune else options.split
    corpora = {name: load_corpus(segmenter, options.corpora / name, split, options.layout) for name in options.corpus}
    if options.tune:
        tune(corpora)
    report(corpora)


if __name__ == "__main__":
    main()
