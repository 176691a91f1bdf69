"""Pk on television captions, by how densely the captioners marked each hour's stories.

python benchmarks/broadcast.py CORPORA [MODEL]

`broadcast` has only a test split, so these figures are for reporting, and nothing may be tuned on them.
"""

import sys
from pathlib import Path

import numpy as np

import segue
from segue.evaluation.metrics import scores

# Each group's name, and its range of sentences per labelled segment.
GROUPS = (("under 20", 0, 20), ("20 to 45", 20, 45), ("45 or more", 45, np.inf), ("all", 0, np.inf))


def main(corpora, model="fast"):
    report = segue.evaluate(segue.load(model), Path(corpora, "broadcast"))
    mean_lengths = np.array([len(hour.sentences) / (len(hour.boundaries) + 1) for hour in report.documents])
    print(
        f"| sentences per labelled segment | hours | Pk, `{model}` | Pk, no boundaries | F1 ±50 words | count ratio |"
    )
    print("|---|---|---|---|---|---|")
    for name, low, high in GROUPS:
        chosen = (low <= mean_lengths) & (mean_lengths < high)
        ours, nothing = (scores(row.counts[chosen].sum(axis=0)) for row in (report.systems[0], report.references[0]))
        figures = f"{ours['pk']:.1f} | {nothing['pk']:.1f} | {ours['f1_50']:.1f} | {ours['count_ratio']:.2f}"
        print(f"| {name} | {chosen.sum()} | {figures} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
