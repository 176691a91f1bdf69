"""The accuracy tables of the docs: every test corpus, both protocols, both models, and the peers.

python benchmarks/accuracy.py CORPORA CACHE

Predictions are kept in the folder CACHE, so an interrupted run goes on where it stopped.
"""

import json
import re
import sys
import warnings
from functools import cache
from pathlib import Path

import numpy as np
import peers

import segue
from segue.evaluation.corpora import read_corpus, split_files
from segue.evaluation.metrics import near_pairs
from segue.evaluation.report import Report
from segue.evaluation.significance import interval
from segue.models.bundled import MULTILINGUAL
from segue.models.neural import bundled
from segue.scoring.neural.scorer import NeuralScorer
from segue.training.data import sampled
from segue.training.static.contexts import CachedEncoder

CORPORA = """wiki50 clinical wiki-en wiki-en-nested textbooks peps rules choi news-reuters talks-bitcoin
podcast-syntax podcasts meetings dialseg711 broadcast wiki-de wiki-zh news-zh guides""".split()
COARSE = ("wiki50", "clinical")  # their labels are top-level sections
TUNING_SENTENCES = 4000


@cache
def segmenter_for(model):
    if model == "fast":
        return segue.load()
    return segue.Segmenter(NeuralScorer(bundled(model), CachedEncoder()), NeuralScorer(bundled(MULTILINGUAL)))


def kept(path, make):
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_text(json.dumps(make()))
        path.with_suffix(".part").replace(path)
    return json.loads(path.read_text())


def run_peer(peer, documents, settings):
    """For each setting, each document's boundaries."""
    found = [[peer(d.sentences, d.document().lang, *setting) for setting in settings] for d in documents]
    return list(zip(*found, strict=True))


def peer_results(peer, corpora, name, documents):
    """At its default, and at the threshold with the best Pk on this corpus's dev split, or else on wiki-en's."""
    function, thresholds = peers.SEGMENTERS[peer]
    dev = read_corpus(corpora / (name if "dev" in split_files(corpora / name) else "wiki-en"), "dev")
    tuning = Report(name, [dev[index] for index in sampled(dev, TUNING_SENTENCES, seed=0)])
    for threshold, found in zip(thresholds, run_peer(function, tuning.documents, [*zip(thresholds)]), strict=True):
        tuning.add(threshold, found)
    return run_peer(function, documents, [(), (min(tuning.systems, key=lambda system: system.scores["pk"]).name,)])


def at_paragraphs(boundaries, document):
    """The peers take no layout, so each of their cuts is moved to the nearest paragraph or turn."""
    starts = np.array(document.paragraphs or boundaries)
    return sorted({int(starts[np.abs(starts - boundary).argmin()]) for boundary in boundaries})


def reports(corpora, name, folder):
    documents = read_corpus(corpora / name)
    for layout in (False, True)[: 1 + any(document.paragraphs for document in documents)]:
        report = Report(name, documents, layout)
        for model in ("fast", "accurate"):
            results = segmenter_for(model).pipe(report.inputs, granularity="coarse" if name in COARSE else None)
            path = folder / bundled(model).id.hash / f"{name}-{report.protocol}.json"
            report.add(model, kept(path, lambda results=results: [result.boundaries for result in results]))
        for peer in peers.SEGMENTERS:
            for found in kept(folder / peer / f"{name}.json", lambda p=peer: peer_results(p, corpora, name, documents)):
                report.add(peer, list(map(at_paragraphs, found, documents)) if layout else found)
        yield report


def table(title, headings, rows):
    print(f"\n### {title}\n\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    print(*(f"| {' | '.join(row)} |" for row in rows), sep="\n")


def label(report):
    return f"`{report.name}`{', coarse' * (report.name in COARSE)}"


def pk_row(report):
    """The best is in bold."""
    values = [f"{system.scores['pk']:.1f}" for system in report.systems[:2] + report.references + report.systems[2:]]
    cells = [f"**{value}**" if value == min(values, key=float) else value for value in values]
    return [label(report), *cells[:4], *(" / ".join(cells[first : first + 2]) for first in range(4, len(cells), 2))]


def detail_row(report):
    cells = [label(report)]
    for system in report.systems[:2]:
        cells.append("{:.1f}–{:.1f}".format(*interval(system.resamples["pk"])))
        cells.append("{window_diff:.1f} / {f1:.1f} / {f1_50:.1f} / {count_ratio:.2f}".format(**system.scores))
    return cells


def by_language(report):
    """The ids of `guides` begin with their language."""
    languages = np.array([document.id.split("/")[0] for document in report.documents])
    counts = report.systems[0].counts
    pk = {
        lang: 100 * counts[languages == lang, 1].sum() / counts[languages == lang, 0].sum() for lang in set(languages)
    }
    others = sorted(pk.keys() - {"en"})
    values = [pk["en"], np.mean([pk[lang] for lang in others]), *(pk[lang] for lang in others)]
    table(
        "Pk of `fast` on `guides`, by language", ["en", "mean of the others", *others], [[f"{v:.1f}" for v in values]]
    )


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


def main(corpora, folder):
    warnings.simplefilter("ignore")
    peers.check_texttiling("\n\n".join(read_corpus(corpora / "choi", "dev")[0].sentences))
    done = [report for name in CORPORA for report in reports(corpora, name, folder)]
    plain = [report for report in done if not report.with_layout]
    headings = ["corpus", "`fast`", "`accurate`", "no boundaries", "evenly spaced", *peers.SEGMENTERS]
    table("Pk, sentences only", headings, map(pk_row, plain))
    table("Pk, with layout", headings, (pk_row(report) for report in done if report.with_layout))
    others = "WindowDiff / F1 / F1 ±50 words / count ratio"
    headings = ["corpus", "`fast`: Pk, 95%", others, "`accurate`: Pk, 95%", others]
    table("Other measures, sentences only", headings, map(detail_row, plain))
    by_language(plain[-1])
    bare = without_punctuation(read_corpus(corpora / "podcast-syntax"), segue.load())
    print(f"\nWithout capitals and punctuation, `fast` has F1 ±50 words of {bare:.1f} on `podcast-syntax`.")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
