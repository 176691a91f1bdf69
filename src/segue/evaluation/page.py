"""A report as a page: true against predicted boundaries, the worst documents first."""

from collections.abc import Sequence
from html import escape

import numpy as np

from segue.document import Document
from segue.evaluation.metrics import TOLERANCE, near_pairs, scores
from segue.evaluation.report import Report
from segue.support.arrays import Ints
from segue.writers.page import frame

_DETAILED, _SHOWN = 100, 2000  # documents whose mistakes are quoted, and that are drawn at all
_QUOTED = 110  # characters on each side of a boundary
_KINDS = {"exact": "exact", "near": "near miss", "missed": "missed", "extra": "false cut"}


def report_page(report: Report) -> str:
    header, *rows = report.table()
    table = "".join(
        f'<tr><th scope="row">{escape(name)}</th>{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'
        for name, *cells in rows
    )
    columns = "".join(f'<th scope="col">{name or "System"}</th>' for name in header)
    order = np.argsort(-scores(report.systems[0].counts)["pk"], kind="stable")
    articles = "".join(_article(report, index, rank < _DETAILED) for rank, index in enumerate(order[:_SHOWN]))
    left_out = f" The {_SHOWN:,} worst are drawn." * (len(order) > _SHOWN)
    body = f"""<main>
<h1>{escape(report.name)}</h1>
<div class="soft">{len(order):,} documents, {report.protocol}. In brackets: 95% bootstrap intervals.</div>
<div class="card scroll" tabindex="0"><table><thead><tr>{columns}</tr></thead><tbody>{table}</tbody></table></div>
<h2>Documents, worst Pk first</h2>
<p class="soft">True boundaries stand above the line, predicted ones below it: <b class="exact">exact</b>;
<b class="near">near miss</b>, within {TOLERANCE} words and joined to its partner;
<b class="missed">missed or false</b>, dashed.{left_out}</p>
{articles}</main>
"""
    return frame(report.name, "report.css", body)


def _article(report: Report, index: int, detailed: bool) -> str:
    truth, document = report.documents[index], report.inputs[index]
    parts = [f'<article class="card"><h3 dir="auto">{escape(truth.id)}</h3>']
    for system in report.systems:
        marks = _marks(truth.boundaries, system.boundaries[index], document.word_totals)
        counted = ", ".join(f"{name}: {sum(m[0] == kind for m in marks)}" for kind, name in _KINDS.items())
        pk = float(scores(system.counts[index])["pk"])
        parts.append(f'<div class="soft">{escape(system.name)} · Pk {pk:.1f} · {counted}</div>')
        parts.append(_strip(marks, len(document), counted))
        if detailed and (wrong := [_quote(document, *mark) for mark in marks if mark[0] != "exact"]):
            parts.append(
                f'<details><summary class="soft">Read the mistakes</summary><ul>{"".join(wrong)}</ul></details>'
            )
    return "".join(parts) + "</article>\n"


def _marks(true: Sequence[int], predicted: Sequence[int], words: Ints) -> list[tuple[str, int, int]]:
    """Each boundary's kind, with its true and its predicted place; the two are equal but for a near miss."""
    exact = set(true) & set(predicted)
    missed, extra = set(true) - exact, set(predicted) - exact
    near = near_pairs(sorted(missed), sorted(extra), words)
    marks = [("near", a, b) for a, b in near] + [("exact", a, a) for a in exact]
    marks += [("missed", a, a) for a in missed - {a for a, _ in near}]
    marks += [("extra", b, b) for b in extra - {b for _, b in near}]
    return sorted(marks, key=lambda mark: mark[1:])


def _strip(marks: list[tuple[str, int, int]], size: int, label: str) -> str:
    paths = ['<path class="middle" d="M0,22H1000"/>']
    for kind, true, predicted in marks:
        above, below = f"{1000 * true / size:.1f}", f"{1000 * predicted / size:.1f}"
        shape = {"missed": f"M{above},2V22", "extra": f"M{below},22V42"}.get(kind, f"M{above},2V17L{below},27V42")
        paths.append(f'<path class="{kind}" fill="none" d="{shape}"><title>{_KINDS[kind]}</title></path>')
    opening = f'<svg class="strip" viewBox="0 0 1000 44" preserveAspectRatio="none" role="img" aria-label="{label}">'
    return f"{opening}{''.join(paths)}</svg>"


def _quote(document: Document, kind: str, true: int, predicted: int) -> str:
    offset = document.edges[predicted]
    before, after = document.text[max(0, offset - _QUOTED) : offset], document.text[offset : offset + _QUOTED]
    place = f"sentence {predicted}" + f", for {true}" * (kind == "near")
    return (
        f'<li><b class="{kind}">{_KINDS[kind]}</b> <span class="soft">{place}</span> '
        f'<bdi>…{escape(before)}<b class="{kind}">▌</b>{escape(after)}…</bdi></li>'
    )
