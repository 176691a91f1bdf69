"""How often a cut of a given confidence has a true boundary within 50 words.

python benchmarks/calibration.py CORPORA PLOT [MODEL ...]
"""

import sys
from pathlib import Path

import numpy as np
from accuracy import UNFAMILIAR_SPEECH, segmenter_for
from matplotlib.figure import Figure

from segue.evaluation.corpora import read_corpus
from segue.evaluation.metrics import TOLERANCE

KINDS = {
    "written text": "wiki-en wiki-en-nested textbooks peps choi news-reuters wiki-de wiki-zh news-zh".split(),
    "speech": [*UNFAMILIAR_SPEECH, "talks-bitcoin", "podcast-syntax", "meetings"],
}
BINS = 10


def outcomes(segmenter, documents):
    """Yield the confidence of each cut at the default granularity, and whether the cut was right."""
    for document in documents:
        result = segmenter.split_sentences(document.sentences)
        places = result.document.word_totals
        for segment, first in zip(result[1:], result.boundaries, strict=True):
            yield (
                segment.confidence,
                any(abs(places[first] - places[true]) <= TOLERANCE for true in document.boundaries),
            )


def binned(pairs):
    """Give each bin's number of cuts, mean confidence and share of right cuts, and the expected calibration error."""
    confidence, right = np.array(pairs, float).T
    bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
    cuts = np.bincount(bins, minlength=BINS)
    said, found = (np.bincount(bins, values, BINS) / np.maximum(cuts, 1) for values in (confidence, right))
    return cuts, said, found, cuts @ np.abs(said - found) / cuts.sum()


def main(corpora, plot, *models):
    figure = Figure((8, 4), layout="constrained")
    print("| text | model | cuts | expected calibration error | worst corpus |\n|---|---|---|---|---|")
    for axes, (kind, names) in zip(figure.subplots(1, 2, sharey=True), KINDS.items(), strict=True):
        axes.plot([0, 1], [0, 1], color="0.7", linestyle=":")
        for model in models or ["fast"]:
            found = {n: list(outcomes(segmenter_for(model), read_corpus(Path(corpora, n)))) for n in names}
            cuts, said, right, error = binned([pair for pairs in found.values() for pair in pairs])
            worst, name = max((binned(pairs)[3], name) for name, pairs in found.items())
            print(f"| {kind} | `{model}` | {cuts.sum():,} | {error:.3f} | `{name}`, {worst:.3f} |", flush=True)
            axes.plot(said[cuts >= 30], right[cuts >= 30], marker="o", label=model)
        axes.set(title=kind, xlabel="confidence", xlim=(0, 1), ylim=(0, 1))
    figure.axes[0].set_ylabel("share with a true boundary within 50 words")
    figure.axes[0].legend()
    figure.savefig(plot, dpi=110)


if __name__ == "__main__":
    main(*sys.argv[1:])
