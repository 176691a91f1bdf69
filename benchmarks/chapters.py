"""Compares the default chapters with the model's plain topic cuts, on shows that no model trains on.

python benchmarks/chapters.py CORPORA [--model NAME] [--split dev] [--layout] [--tune] [--corpus NAME ...]

The encoder's vectors are kept under ~/.cache/segue, so only the first run is slow. `--tune` changes the model's
constants one at a time, always on the dev splits, and prints the best for `chapters` in its config.
"""

import argparse
import json
import warnings
from pathlib import Path

import numpy as np
from accuracy import UNFAMILIAR_SPEECH, segmenter_for, table

from segue.chapters.sizes import chapter_gains, follows_question
from segue.evaluation.corpora import read_corpus
from segue.evaluation.metrics import scores, tally
from segue.models.neural import bundled

SHOWS = [*UNFAMILIAR_SPEECH, "engineering-kiosk", "vcsum"]
LABELLED = "chaptered-shows"  # dev episodes whose chapters are model-labelled, with strengths
GRANULARITIES = {"coarse": 1, "normal": 2, "fine": 3}  # each is compared with the chapters up to that strength
TRIALS = {
    "usual_count": (11, 13, 15),
    "count_growth": (0.1, 0.2, 0.35),
    "short_growth": (0.6, 0.85, 1),
    "prior_weight": (0.4, 0.6, 0.85),
    "exact_share": (0.3, 0.45, 0.7),
    "cut_cost": (0.06, 0.12, 0.18),
    "separation_weight": (1, 1.45, 2),
    "long_cost": (0.2, 0.35, 0.5),
    "short_cost": (0, 0.02, 0.04),
}
F1_WEIGHT = 0.25  # in tuning, a point of F1 is worth this much of a point of Pk


def scored(segmenter, folder, split, layout):
    """List each labelled document with the model's result."""
    labelled = read_corpus(folder, split)
    return list(zip(labelled, segmenter.pipe(document.document(layout) for document in labelled), strict=True))


def cuts(result, constants, granularity=2):
    """Give the starts of the chapters that these constants make or, with no constants, the model's topic cuts."""
    gains = result._evidence.gains if constants is None else chapter_gains(result.document, result._evidence, constants)
    return np.flatnonzero(gains > 2 - granularity).tolist()


def measure(corpus, constants, granularity=None):
    """Give Pk, F1 within 50 words and the count ratio. A granularity is scored against the strengths up to it."""
    counts = []
    for labelled, result in corpus:
        true = labelled.boundaries
        if granularity:
            true = [first for first, strength in zip(true, labelled.levels, strict=True) if strength <= granularity]
        counts.append(tally(true, cuts(result, constants, granularity or 2), result.document.word_totals))
    pooled = scores(np.sum(counts, axis=0))
    return [pooled["pk"], pooled["f1_50"], pooled["count_ratio"]]


def cells(pk, f1, count_ratio):
    return [f"{pk:.1f}", f"{f1:.1f}", f"{count_ratio:.2f}"]


def report(corpora, labelled, constants):
    headings = ["topics: Pk", "F1 ±50 words", "count ratio", "chapters: Pk", "F1 ±50 words", "count ratio"]
    found = {f"`{name}`": [measure(own, None), measure(own, constants)] for name, own in corpora.items()}
    found["mean"] = np.mean(list(found.values()), axis=0)
    rows = [[name, *cells(*topics), *cells(*chapters)] for name, (topics, chapters) in found.items()]
    table("Against the makers' chapters", ["corpus", *headings], rows)
    if not labelled:
        return
    rows = [
        [f"`{name}`", *cells(*measure(labelled, None, level)), *cells(*measure(labelled, constants, level))]
        for name, level in GRANULARITIES.items()
    ]
    table(f"Against the model-labelled strengths of `{LABELLED}`", ["granularity", *headings], rows)
    starts = [
        (first in document.boundaries, answers[first])
        for document, result in labelled
        for answers in [follows_question(result.document)]
        for first in cuts(result, constants)
    ]
    exact, answering = np.mean(starts, axis=0)
    print(f"\n{exact:.1%} of the chapters start on a labelled sentence, and {answering:.1%} straight after a question.")


def tune(corpora, constants):
    """Give each constant in turn the value that does best on Pk and F1 together."""

    def error(trial):
        pk, f1, _ = np.mean([measure(corpus, trial) for corpus in corpora.values()], axis=0)
        return pk - F1_WEIGHT * f1

    for name, values in TRIALS.items():
        constants = min((constants._replace(**{name: value}) for value in values), key=error)
    print(json.dumps({"chapters": constants._asdict()}, indent=2))
    return constants


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--model", default="accurate", choices=["fast", "accurate"])
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--layout", action="store_true", help="show the model the turns, speakers and times too")
    parser.add_argument("--tune", action="store_true")
    parser.add_argument("--corpus", nargs="+", default=SHOWS)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    segmenter, split = segmenter_for(options.model), "dev" if options.tune else options.split
    corpora = {name: scored(segmenter, options.corpora / name, split, options.layout) for name in options.corpus}
    has_labelled = (options.corpora / LABELLED).is_dir()
    labelled = scored(segmenter, options.corpora / LABELLED, "dev", options.layout) if has_labelled else []
    constants = bundled(options.model).chapters
    report(corpora, labelled, tune(corpora, constants) if options.tune else constants)


if __name__ == "__main__":
    main()
