"""The bundled models' accuracy on the test corpora, with and without layout.

python benchmarks/accuracy.py CORPORA CACHE [--model NAME ...] [--corpus NAME ...]

Predictions are kept in the folder CACHE, so an interrupted run goes on where it stopped.
"""

import argparse
import json
import re
import warnings
from functools import cache
from pathlib import Path

import numpy as np

import segue
from segue.evaluation.corpora import read_corpus
from segue.evaluation.metrics import near_pairs
from segue.evaluation.report import Report
from segue.evaluation.significance import interval
from segue.models.bundled import MULTILINGUAL
from segue.models.neural import bundled
from segue.scoring.network.scorer import NeuralScorer
from segue.training.network.contexts import CachedEncoder

UNFAMILIAR_SPEECH = "podcasts threeblue axrp hope-in-source coderefinery oxide".split()
CORPORA = [
    *UNFAMILIAR_SPEECH,
    *"talks-bitcoin podcast-syntax meetings dialseg711 broadcast".split(),
    *"wiki50 clinical cities wiki-en wiki-en-nested textbooks peps blogs elife rules choi news-reuters".split(),
    *"engineering-kiosk vcsum wiki-de wiki-zh news-zh guides".split(),
]
COARSE = ("wiki50", "clinical", "cities")  # their labels are top-level sections


@cache
def segmenter_for(model):
    """Load a bundled model. An encoder's vectors are kept on disk, since they are needed more than once."""
    encoder = bundled(model).open_encoder()
    if encoder is None:
        return segue.load(model)
    return segue.Segmenter(NeuralScorer(bundled(model), CachedEncoder(encoder)), NeuralScorer(bundled(MULTILINGUAL)))


def cached(path, make):
    """Read a JSON file, having first written it from `make()` if it does not exist."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_text(json.dumps(make()))
        path.with_suffix(".part").replace(path)
    return json.loads(path.read_text())


def score(name, documents, layout, models, folder):
    report = Report(name, documents, layout)
    for model in models:
        results = segmenter_for(model).pipe(report.inputs, granularity="coarse" if name in COARSE else None)
        path = folder / f"{bundled(model).id.hash}-{bundled(MULTILINGUAL).id.hash}" / f"{name}-{report.protocol}.json"
        report.add(model, cached(path, lambda results=results: [result.boundaries for result in results]))
    return report


def table(title, headings, rows):
    print(f"\n### {title}\n\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def label(report):
    return f"`{report.name}`, coarse" if report.name in COARSE else f"`{report.name}`"


def mean(systems, metric):
    return np.mean([system.scores[metric] for system in systems])


def summary_row(name, plain, with_layout):
    """Give the mean scores of some corpora. `with_layout` holds their reports with layout, if they have any."""
    cells = [name]
    for number in range(len(plain[0].systems)):
        systems = [report.systems[number] for report in plain]
        cells.append(f"{mean(systems, 'pk'):.1f} / {mean(systems, 'f1_50'):.1f}")
    for number in range(len(plain[0].references)):
        cells.append(f"{mean([report.references[number] for report in plain], 'pk'):.1f}")
    models = zip(*(report.systems for report in with_layout), strict=True)
    return [*cells, " / ".join(f"{mean(systems, 'pk'):.1f}" for systems in models)]


def detail_row(report):
    cells = [label(report)]
    for system in report.systems:
        cells.append("{:.1f}–{:.1f}".format(*interval(system.resamples["pk"])))
        cells.append("{window_diff:.1f} / {f1:.1f} / {count_ratio:.2f}".format(**system.scores))
    return cells


def by_language(documents):
    """Print Pk for each language of `guides`, whose ids begin with their language."""
    groups = {}
    for document in documents:
        groups.setdefault(document.id.split("/")[0], []).append(document)
    pk = {}
    for language, own in groups.items():
        report = Report(language, own)
        report.add_model("fast", segue.load())
        pk[language] = report.scores["pk"]
    others = sorted(pk.keys() - {"en"})
    values = [pk["en"], np.mean([pk[language] for language in others]), *(pk[language] for language in others)]
    headings = ["en", "mean of the others", *others]
    table("Pk of `fast` on `guides`, by language", headings, [[f"{value:.1f}" for value in values]])


def without_punctuation(documents, segmenter):
    """Measure F1 within 50 words when the text is lower-cased, loses its punctuation, and is read as a file is."""
    hits = boundaries = 0
    for document in documents:
        sentences = [re.sub(r"[^\w\s']", "", sentence.lower()).split() for sentence in document.sentences]
        totals = np.cumsum([0, *map(len, sentences)])
        result = segmenter.split(segue.parse(" ".join(word for words in sentences for word in words)))
        found = result.document.word_totals[result.boundaries]
        hits += len(near_pairs(totals[list(document.boundaries)], found, np.arange(totals[-1] + 1)))
        boundaries += len(document.boundaries) + len(found)
    return 200 * hits / boundaries


def main(corpora, folder, models, names):
    warnings.simplefilter("ignore")
    plain, with_layout = {}, {}
    for name in names:
        documents = read_corpus(corpora / name)
        plain[name] = score(name, documents, False, models, folder)
        if any(document.paragraphs for document in documents):
            with_layout[name] = score(name, documents, True, models, folder)

    rows = []
    if plain.keys() >= set(UNFAMILIAR_SPEECH):
        shows = [plain[name] for name in UNFAMILIAR_SPEECH]
        rows.append(summary_row("**unfamiliar speech**: the mean of the next six", shows, []))
    for name, report in plain.items():
        rows.append(summary_row(label(report), [report], [with_layout[name]] if name in with_layout else []))
    headings = ["corpus", *(f"`{model}`: Pk / F1" for model in models), "no boundaries", "evenly spaced", "with layout"]
    table("Pk, and F1 within 50 words", headings, rows)
    headings = [part for model in models for part in (f"`{model}`: Pk, 95%", "WindowDiff / exact F1 / count ratio")]
    table("Other measures, sentences only", ["corpus", *headings], map(detail_row, plain.values()))
    if "guides" in plain:
        by_language(plain["guides"].documents)
    if "podcast-syntax" in plain:
        bare = without_punctuation(plain["podcast-syntax"].documents, segue.load())
        print(f"\nWithout capitals and punctuation, `fast` has F1 {bare:.1f} within 50 words on `podcast-syntax`.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--model", nargs="+", default=["fast"])
    parser.add_argument("--corpus", nargs="+", default=CORPORA)
    options = parser.parse_args()
    main(options.corpora, options.cache, options.model, options.corpus)
