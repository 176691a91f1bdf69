"""Writes reports as a web page: the settings, the scores, the paired tests, and each document's mistakes."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from segue.document import Document
from segue.evaluation.metrics import METRICS, TOLERANCE, WINDOW_METRICS, near_pairs, scores
from segue.evaluation.scored import Comparison, ScoredCorpus
from segue.evaluation.significance import RESAMPLES
from segue.evaluation.tables import HEADINGS, SIGNIFICANT, describe_average, describe_window, with_interval
from segue.support.arrays import Ints
from segue.writers.review.assets import frame

_MAX_DRAWN = 2000  # documents of a corpus that are drawn
_MAX_QUOTED = 100  # documents of a corpus whose mistakes are also quoted
_QUOTE_LENGTH = 110  # characters on each side of a boundary
_KINDS = {"exact": "exact", "near": "near miss", "missed": "missed", "extra": "false cut"}


class _Mark(NamedTuple):
    """A true boundary, a predicted one, or a matched pair. The two positions differ only for a near miss."""

    kind: str
    true: int
    predicted: int


def report_page(reports: Sequence[ScoredCorpus]) -> str:
    """Write one page, with the scores of every corpus first and their documents after them."""
    sections = [*map(_overview, reports), *map(_documents, reports)]
    body = "".join(f"<section>\n{section}</section>\n" for section in sections)
    return frame(", ".join(report.name for report in reports), "report.css", f"<main>\n{body}</main>\n")


def _overview(report: ScoredCorpus) -> str:
    settings = "".join(f"<dt>{term}</dt><dd>{escape(value)}</dd>" for term, value in _settings(report))
    rows = [
        (system.name, [with_interval(system, metric) for metric in METRICS])
        for system in report.systems + report.references
    ]
    caption = "Scores" if len(report.documents) == 1 else "Scores, with 95% bootstrap intervals in brackets"
    return f"""<h1>{escape(report.name)}</h1>
<dl class="settings">{settings}</dl>
{_table(caption, rows)}
<p class="soft">B is Boundary Similarity. The count ratio is predicted segments over true ones, and the other scores
are percentages. Even spacing is told each document's true count.</p>
{_paired_tests(report)}"""


def _settings(report: ScoredCorpus) -> list[tuple[str, str]]:
    settings = report.settings
    split = "" if settings.split is None else f", from the {settings.split} split"
    rows = [
        ("Documents", f"{len(report.documents):,}{split}"),
        ("Models see", "sentences, paragraphs, speakers and times" if report.with_layout else "sentences only"),
        ("Granularity", str("normal" if settings.granularity is None else settings.granularity)),
        ("True count", "told to the models" if settings.known_count else "not told to the models"),
        ("Scores", describe_average(report)),
        ("Window, k", describe_window(report)),
    ]
    weights = [f"{system.model.name} ({system.model.hash})" for system in report.systems if system.model]
    return [*rows, ("Weights", ", ".join(weights))] if weights else rows


def _better(metric: str) -> str:
    if metric == "count_ratio":
        return "1 is best"
    return "lower is better" if metric in WINDOW_METRICS else "higher is better"


def _table(caption: str, rows: Iterable[tuple[str, list[str]]]) -> str:
    """Write a table with a column for each metric. The caption and the cells are HTML, and the rows' names are text."""
    columns = "".join(
        f'<th scope="col">{HEADINGS[metric]} <span class="soft">{_better(metric)}</span></th>' for metric in METRICS
    )
    body = ""
    for name, cells in rows:
        body += f'<tr><th scope="row">{escape(name)}</th>' + "".join(map(_cell, METRICS, cells)) + "</tr>"
    return (
        f'<div class="card scores"><table><caption>{caption}</caption>'
        f'<thead><tr><th scope="col">System</th>{columns}</tr></thead><tbody>{body}</tbody></table></div>'
    )


def _cell(metric: str, content: str) -> str:
    """Write a cell that may wrap only after its score. On a narrow screen it also shows its metric."""
    score, _, rest = content.partition(" ")
    return f'<td data-metric="{HEADINGS[metric]}">{score} <span class="soft">{rest}</span></td>'


def _paired_tests(report: ScoredCorpus) -> str:
    if len(report.systems) < 2 or len(report.documents) < 2:
        return ""
    rows = [(test.system.name, [_difference(test, metric) for metric in METRICS]) for test in report.comparisons()]
    return f"""{_table(f"Difference from {escape(report.systems[0].name)}, with its paired test", rows)}
<p class="soft">The test is a two-sided paired bootstrap over {RESAMPLES:,} resamples of the documents. A difference
with p below {SIGNIFICANT} is in bold.</p>
"""


def _difference(test: Comparison, metric: str) -> str:
    change, p_value = test.system.scores[metric] - test.against.scores[metric], test.p_values[metric]
    digits = 2 if metric == "count_ratio" else 1
    text = f"{change:+.{digits}f}".replace("-", "−")
    return (f"<b>{text}</b>" if p_value < SIGNIFICANT else text) + f" p = {p_value:.3f}"


def _documents(report: ScoredCorpus) -> str:
    order = np.argsort(-scores(report.systems[0].counts)["pk"], kind="stable")
    articles = "".join(_article(report, index, rank < _MAX_QUOTED) for rank, index in enumerate(order[:_MAX_DRAWN]))
    left_out = f" The {_MAX_DRAWN:,} worst are drawn." if len(order) > _MAX_DRAWN else ""
    return f"""<h2>Documents of {escape(report.name)}, worst Pk first</h2>
<p class="soft">True boundaries stand above the line, predicted ones below it: <b class="exact">exact</b>;
<b class="near">near miss</b>, within {TOLERANCE} words and joined to its partner;
<b class="missed">missed or false</b>, dashed.{left_out}</p>
{articles}"""


def _article(report: ScoredCorpus, index: int, with_quotes: bool) -> str:
    truth, document = report.documents[index], report.inputs[index]
    parts = [f'<article class="card"><h3 dir="auto">{escape(truth.id)}</h3>']
    for system in report.systems:
        marks = _marks(truth.boundaries, system.boundaries[index], document.word_totals)
        counted = ", ".join(f"{name}: {sum(mark.kind == kind for mark in marks)}" for kind, name in _KINDS.items())
        pk = float(scores(system.counts[index])["pk"])
        parts.append(f'<div class="soft">{escape(system.name)} · Pk {pk:.1f} · {counted}</div>')
        parts.append(_strip(marks, len(document), counted))
        mistakes = [mark for mark in marks if mark.kind != "exact"]
        if with_quotes and mistakes:
            quotes = "".join(_quote(document, mark) for mark in mistakes)
            parts.append(f'<details><summary class="soft">Read the mistakes</summary><ul>{quotes}</ul></details>')
    return "".join(parts) + "</article>\n"


def _marks(true: Sequence[int], predicted: Sequence[int], word_totals: Ints) -> list[_Mark]:
    """Classify every true and predicted boundary of a document, in order of position."""
    exact = set(true) & set(predicted)
    missed, extra = set(true) - exact, set(predicted) - exact
    marks = [_Mark("exact", boundary, boundary) for boundary in exact]
    for true_boundary, predicted_boundary in near_pairs(sorted(missed), sorted(extra), word_totals):
        marks.append(_Mark("near", true_boundary, predicted_boundary))
        missed.remove(true_boundary)
        extra.remove(predicted_boundary)
    marks += [_Mark("missed", boundary, boundary) for boundary in missed]
    marks += [_Mark("extra", boundary, boundary) for boundary in extra]
    return sorted(marks, key=lambda mark: (mark.true, mark.predicted))


def _strip(marks: list[_Mark], size: int, label: str) -> str:
    """Draw a document as a line, with true boundaries above it and predicted ones below."""
    paths = ['<path class="middle" d="M0,22H1000"/>']
    for kind, true, predicted in marks:
        above, below = f"{1000 * true / size:.1f}", f"{1000 * predicted / size:.1f}"
        shape = {"missed": f"M{above},2V22", "extra": f"M{below},22V42"}.get(kind, f"M{above},2V17L{below},27V42")
        paths.append(f'<path class="{kind}" fill="none" d="{shape}"><title>{_KINDS[kind]}</title></path>')
    opening = f'<svg class="strip" viewBox="0 0 1000 44" preserveAspectRatio="none" role="img" aria-label="{label}">'
    return f"{opening}{''.join(paths)}</svg>"


def _quote(document: Document, mark: _Mark) -> str:
    offset = document.edges[mark.predicted]
    before = document.text[max(0, offset - _QUOTE_LENGTH) : offset]
    after = document.text[offset : offset + _QUOTE_LENGTH]
    place = f"sentence {mark.predicted}"
    if mark.kind == "near":
        place += f", instead of {mark.true}"
    return (
        f'<li><b class="{mark.kind}">{_KINDS[mark.kind]}</b> <span class="soft">{place}</span> '
        f'<bdi>…{escape(before)}<b class="{mark.kind}">▌</b>{escape(after)}…</bdi></li>'
    )
