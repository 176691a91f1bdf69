"""Writes the scores of one or more corpora as text, JSON, Markdown, CSV or LaTeX."""

import csv
import io
import re
from collections.abc import Sequence
from typing import Any

from segue.evaluation.labels import THRESHOLD
from segue.evaluation.metrics import METRICS, WINDOW_METRICS, scores
from segue.evaluation.scored import ScoredCorpus, System
from segue.evaluation.significance import interval
from segue.writers.markdown import escape as escape_markdown
from segue.writers.plain import one_line
from segue.writers.records import json_line

HEADINGS = {
    "pk": "Pk",
    "window_diff": "WindowDiff",
    "boundary_similarity": "B",
    "f1": "F1",
    "f1_50": "F1 ±50 words",
    "count_ratio": "count ratio",
}
SIGNIFICANT = 0.05
_TOO_MANY = 1.2  # times the true number of segments
_DIRECTIONS = "Lower Pk and WindowDiff are better; higher B (Boundary Similarity) and F1 are better."
_EVEN_SPACING = "Even spacing is told each document's true count."
_LATEX_SPECIALS = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after the end of a row, a bracket or a star would be read as an argument
    "*": "{*}",
    "±": r"$\pm$",
    "†": r"$^\dagger$",
}


def figure(metric: str, value: float) -> str:
    """Round a score for display."""
    return f"{value:.2f}" if metric == "count_ratio" else f"{value:.1f}"


def with_interval(system: System, metric: str) -> str:
    """Write a score with its 95% interval in brackets. A single document gives no interval."""
    value = figure(metric, system.scores[metric])
    if len(system.counts) == 1:
        return value
    low, high = interval(system.resamples[metric])
    return f"{value} ({figure(metric, low)}–{figure(metric, high)})"


def describe_window(report: ScoredCorpus) -> str:
    """Say which k was used for Pk and WindowDiff."""
    if report.settings.k == "document":
        return "half of each document's mean segment length"
    if report.settings.k == "corpus":
        return f"{report.window}, half of the corpus's mean segment length"
    return str(report.window)


def describe_average(report: ScoredCorpus) -> str:
    """Say how the documents' scores were combined."""
    return "pooled over documents" if report.settings.average == "pooled" else "averaged by document"


def summary(report: ScoredCorpus) -> str:
    """Describe a report's corpus and settings in one line."""
    settings, size = report.settings, len(report.documents)
    facts = ["1 document" if size == 1 else f"{size:,} documents", report.protocol]
    if settings.split is not None:
        facts.append(f"{settings.split} split")
    if settings.granularity is not None:
        facts.append(f"granularity {settings.granularity}")
    if settings.threshold != THRESHOLD:
        facts.append(f"threshold {settings.threshold:g}")
    return f"{one_line(report.name)}: {', '.join(facts)}"


def _method(report: ScoredCorpus) -> str:
    return f"Scores are {describe_average(report)}, and k is {describe_window(report)}."


def text_tables(reports: Sequence[ScoredCorpus]) -> str:
    """Write a table for each corpus, for a terminal."""
    return "\n".join(map(_text_table, reports))


def _text_table(report: ScoredCorpus) -> str:
    rows = [["", *HEADINGS.values()]]
    for system in report.systems + report.references:
        rows.append([one_line(system.name), *(with_interval(system, metric) for metric in METRICS)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [summary(report), ""]
    lines += ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    lines += ["", _DIRECTIONS, _method(report), _EVEN_SPACING]
    if len(report.documents) > 1:
        lines.append("In brackets: 95% bootstrap intervals over documents.")
        for system, against, p_values in report.comparisons():
            lines.append(
                f"{one_line(system.name)} against {one_line(against.name)}, paired bootstrap: "
                f"p = {p_values['pk']:.3f} for Pk, p = {p_values['f1_50']:.3f} for F1 ±50 words."
            )
    return "\n".join([*lines, *_granularity_hint(report)]) + "\n"


def _granularity_hint(report: ScoredCorpus) -> list[str]:
    """Point out that a model loses to no boundaries by cutting more often than a corpus that states no granularity."""
    is_set = report.settings.granularity is not None or report.settings.known_count
    models, nothing = [system.scores for system in report.systems if system.model], report.references[0].scores
    if is_set or not any(own["count_ratio"] > _TOO_MANY and own["pk"] > nothing["pk"] for own in models):
        return []
    return ["The model cuts more often than the labels. For top-level sections, set the granularity to coarse."]


def report_data(report: ScoredCorpus) -> dict[str, Any]:
    """Gather everything that a report knows, in types that JSON can hold."""

    def described(system: System) -> dict[str, Any]:
        by_document = {metric: values.tolist() for metric, values in scores(system.counts).items()}
        documents = [
            {"id": document.id, **{metric: by_document[metric][row] for metric in METRICS}, "boundaries": list(found)}
            for row, (document, found) in enumerate(zip(report.documents, system.boundaries, strict=True))
        ]
        intervals = {metric: list(interval(system.resamples[metric])) for metric in METRICS}
        model = {} if system.model is None else {"model": system.model._asdict()}
        return {"name": system.name, **model, **system.scores, "intervals": intervals, "documents": documents}

    return {
        "version": 1,
        "corpus": report.name,
        "protocol": report.protocol,
        "settings": dict(vars(report.settings)),
        "systems": [described(system) for system in report.systems + report.references],
        "comparisons": [
            {"system": system.name, "against": against.name, "p_values": p_values}
            for system, against, p_values in report.comparisons()
        ],
    }


def json_lines(reports: Sequence[ScoredCorpus]) -> str:
    """Write one line of JSON for each corpus."""
    return "".join(json_line(report_data(report)) for report in reports)


def _with_p_values(report: ScoredCorpus) -> list[tuple[System, dict[str, float]]]:
    """List every row of a report with its p-values against the first system, where it was tested against it."""
    tested = report.comparisons() if len(report.documents) > 1 else []
    p_values = {id(comparison.system): comparison.p_values for comparison in tested}
    return [(system, p_values.get(id(system), {})) for system in report.systems + report.references]


def csv_table(reports: Sequence[ScoredCorpus]) -> str:
    """Write a row for each corpus and system, with the intervals and p-values in columns of their own."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    extras = [f"{metric}_{part}" for metric in METRICS for part in ("low", "high", "p")]
    writer.writerow(["corpus", "system", *METRICS, "documents", "split", "protocol", "average", "k", *extras])
    for report in reports:
        settings = report.settings
        facts = [len(report.documents), settings.split, report.protocol, settings.average, report.window or settings.k]
        for system, p_values in _with_p_values(report):
            row = [_csv_text(report.name), _csv_text(system.name)]
            row += [f"{system.scores[metric]:.4f}" for metric in METRICS]
            uncertainty = []
            for metric in METRICS:
                low, high = interval(system.resamples[metric])
                uncertainty += [f"{low:.4f}", f"{high:.4f}", f"{p_values[metric]:.4f}" if p_values else ""]
            writer.writerow([*row, *facts, *uncertainty])
    return output.getvalue()


def _csv_text(name: str) -> str:
    """Put an apostrophe before a name that a spreadsheet would run as a formula."""
    return re.sub(r"^(?=[=+@-])", "'", one_line(name))


def _paper_rows(report: ScoredCorpus) -> list[list[str]]:
    """Give a report's rows as a paper prints them: without intervals, and with † for a significant difference."""
    rows = []
    for system, p_values in _with_p_values(report):
        row = [one_line(report.name), one_line(system.name)]
        for metric in METRICS:
            mark = "†" if p_values.get(metric, 1) < SIGNIFICANT else ""
            row.append(figure(metric, system.scores[metric]) + mark)
        rows.append(row)
    return rows


def _paper_notes(reports: Sequence[ScoredCorpus]) -> list[str]:
    """Give the sentences that a reader needs beside a table for a paper."""
    methods = [_method(report) for report in reports]
    if len(set(methods)) == 1:
        notes = [methods[0], *(f"{summary(report)}." for report in reports)]
    else:
        notes = [f"{summary(report)}. {method}" for report, method in zip(reports, methods, strict=True)]
    notes += [_DIRECTIONS, _EVEN_SPACING]
    if any(len(report.systems) > 1 for report in reports):
        notes.append(f"† differs from the corpus's first system (paired bootstrap, p < {SIGNIFICANT}).")
    return notes


def _headings_with_arrows(down: str, up: str) -> list[str]:
    arrows = {metric: down if metric in WINDOW_METRICS else up for metric in METRICS if metric != "count_ratio"}
    return ["corpus", "system", *(heading + arrows.get(metric, "") for metric, heading in HEADINGS.items())]


def markdown_table(reports: Sequence[ScoredCorpus]) -> str:
    """Write one Markdown table for all the corpora, with its notes below it."""
    rows = [_headings_with_arrows(" ↓", " ↑"), ["---", "---", *["---:"] * len(METRICS)]]
    for report in reports:
        for corpus, system, *figures in _paper_rows(report):
            rows.append([escape_markdown(corpus), escape_markdown(system), *figures])
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    return table + "\n" + "".join(f"{escape_markdown(note)}\n" for note in _paper_notes(reports))


def latex_table(reports: Sequence[ScoredCorpus]) -> str:
    """Write one LaTeX table for all the corpora, with its notes as the caption. It needs no packages."""
    headings = [heading.replace("±", r"$\pm$") for heading in _headings_with_arrows(r" $\downarrow$", r" $\uparrow$")]
    lines = [r"\begin{table*}", r"\centering", r"\begin{tabular}{ll" + "r" * len(METRICS) + "}", r"\hline"]
    lines += [" & ".join(headings) + r" \\", r"\hline"]
    for report in reports:
        lines += [" & ".join(map(_latex_text, row)) + r" \\" for row in _paper_rows(report)]
        lines.append(r"\hline")
    caption = _latex_text(" ".join(_paper_notes(reports)))
    return "\n".join([*lines, r"\end{tabular}", rf"\caption{{{caption}}}", r"\end{table*}"]) + "\n"


def _latex_text(text: str) -> str:
    return "".join(_LATEX_SPECIALS.get(character, character) for character in text)
