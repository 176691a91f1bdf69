"""Other libraries' accuracy on the test corpora, at their defaults and with their thresholds tuned.

python benchmarks/peer_accuracy.py CORPORA CACHE CORPUS ...

Predictions are kept in the folder CACHE, so an interrupted run goes on where it stopped.
"""

import sys
import warnings
from functools import partial
from pathlib import Path

import peers
from accuracy import cached, table

from segue.evaluation.corpora import read_corpus, split_files
from segue.evaluation.report import Report
from segue.training.data import sampled

TUNING_SENTENCES = 4000


def run_peer(function, documents, settings):
    """Give each document's boundaries, for each setting."""
    found = [[function(d.sentences, d.document().lang, *setting) for setting in settings] for d in documents]
    return list(zip(*found, strict=True))


def default_and_tuned(peer, corpora, name, documents):
    """Run a peer at its default, and at its best threshold on this corpus's dev split, or else on wiki-en's."""
    function, thresholds = peers.SEGMENTERS[peer]
    dev = read_corpus(corpora / (name if "dev" in split_files(corpora / name) else "wiki-en"), "dev")
    tuning = Report(name, [dev[index] for index in sampled(dev, TUNING_SENTENCES, seed=0)])
    settings = [(threshold,) for threshold in thresholds]
    for threshold, found in zip(thresholds, run_peer(function, tuning.documents, settings), strict=True):
        tuning.add(threshold, found)
    best = min(tuning.systems, key=lambda system: system.scores["pk"]).name
    return run_peer(function, documents, [(), (best,)])


def row(corpora, folder, name):
    documents, cells = read_corpus(corpora / name), [f"`{name}`"]
    for peer in peers.SEGMENTERS:
        report = Report(name, documents)
        for found in cached(folder / peer / f"{name}.json", partial(default_and_tuned, peer, corpora, name, documents)):
            report.add(peer, found)
        cells.append(" / ".join(f"{system.scores['pk']:.1f}" for system in report.systems))
    return cells


def main(corpora, folder, names):
    warnings.simplefilter("ignore")
    peers.check_texttiling("\n\n".join(read_corpus(corpora / "choi", "dev")[0].sentences))
    table("Peers", ["corpus", *peers.SEGMENTERS], (row(corpora, folder, name) for name in names))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
