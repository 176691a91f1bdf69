"""Writes the page of results in Markdown. A table appears once there is a result to put in it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from segue.evaluation.metrics import scores
from segue.evaluation.significance import p_value, resampled
from segue.papers import experiments, published
from segue.papers.experiments import ADDITIONS, BUNDLED_SLSTM, FULL, FULL_SIZE, NEWS, SEEDS, SEEDS_TRANSFER_TO
from segue.papers.top_level import TOP_LEVEL

_TOLD = ", told the count"
_NAMES = {
    "random": "Random",
    "bayesseg": "BayesSeg",
    "graphseg": "GraphSeg",
    "graphseg-pretrained": "GraphSeg, pretrained word vectors",
    "sector": "Sector",
    "transformer": "hierarchical Transformer",
    "textseg": "TextSeg",
    "words-only": "attention BiLSTM only",
    "bert-only": "frozen encoder only",
    "basic": "Basic",
    "aux": "+ AUX",
    "rsa": "+ RSA",
    FULL: "+ AUX + RSA",
    FULL_SIZE: "+ AUX + RSA, at full size",
    "texttiling": "TextTiling",
    "dp": "DP",
    "ddcrp": "DD-CRP",
    "lm-hmm": "HMM with language models",
    "plsa": "PLSA-DP-CE",
    "dnn": "DNN",
    "wlstm": "WLSTM",
    "slstm": "SLSTM",
    "slstm-openings": "SLSTM-HMM with opening states (ours)",
    BUNDLED_SLSTM: "`slstm`, the bundled SLSTM-HMM",
    "fast": "`fast`",
    "": "HMM",
}


class _Results:
    """Looks up the stored error counts of the jobs that have finished."""

    def __init__(self, done: Mapping[str, Any]) -> None:
        self._done = done

    def get(self, corpus: str, system: str, test: str = "", variant: str = "") -> Any:
        """Give the counts of a system that was trained on `corpus` and scored on `test`, or None if there are none."""
        return self._done.get(f"{corpus}.{system}", {}).get(test or corpus, {}).get(variant)


def _score(counts: Any, measure: str) -> float:
    return float(scores(np.sum(counts, axis=0))[measure])


def _p_value(first: Any, second: Any, measure: str) -> float:
    return p_value(*(scores(resampled(np.array(counts)))[measure] for counts in (first, second)))


def _cell(counts: Any, measure: str, against: Any = None, published_figure: float | None = None) -> str:
    """Write a score, with † if it differs significantly from `against`, and the published figure in brackets."""
    if counts is None:
        return ""
    value = _score(counts, measure)
    mark = "†" if against is not None and _p_value(counts, against, measure) < 0.05 else ""
    return f"{value:.{2 if value < 2 else 1}f}{mark}" + ("" if published_figure is None else f" ({published_figure})")


def _table(title: str, note: str, head: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Write a titled table without its empty rows and columns, or nothing if it has no figures."""
    if rows := [row for row in rows if any(row[1:])]:
        kept = [column for column in range(len(head)) if any(row[column] for row in rows)]
        lines = [f"| {' | '.join(row[column] for column in kept)} |" for row in (head, *rows)]
        yield "\n".join([f"## {title}", "", note, "", lines[0], "|---" * len(kept) + "|", *lines[1:]])


def _xing_table(results: _Results, title: str, pairs: Sequence[tuple[str, str]]) -> Iterator[str]:
    """Write a table of Xing et al.'s systems. Each pair is the corpus trained on and the corpus tested on."""
    rows = [["no boundaries", *(_cell(results.get(a, "random", b, "no boundaries"), "pk") for a, b in pairs)]]
    for system in published.XING:
        cells = [
            _cell(results.get(a, system, b), "pk", results.get(a, "basic", b), published.xing(system, b))
            for a, b in pairs
        ]
        rows.append([_NAMES[system], *cells])
        rows.append([_NAMES[system] + _TOLD, *(_cell(results.get(a, system, b, _TOLD), "pk") for a, b in pairs)])
    note = "Pk; lower is better. In brackets, the published figure. † differs from Basic."
    yield from _table(title, note, ["system", *(f"`{b}`" for _, b in pairs)], rows)


def _seed_table(results: _Results) -> Iterator[str]:
    """Write each addition's Pk with each seed, and their mean. A system appears once all its seeds have been run."""

    def runs(system: str, test: str) -> list[Any]:
        found = [results.get(TOP_LEVEL, experiments.seeded_name(system, seed), test) for seed in SEEDS]
        return found if all(found) else []

    def cells(own: Sequence[Any], basic: Sequence[Any]) -> list[str]:
        if not own:
            return ["", ""]
        # Every run is scored on the same documents, so the Pk of their summed counts is the mean of their Pks.
        mean = _cell(np.sum(own, axis=0), "pk", np.sum(basic, axis=0) if basic else None)
        return [", ".join(_cell(counts, "pk") for counts in own), mean]

    tests = TOP_LEVEL, SEEDS_TRANSFER_TO
    rows = [
        [_NAMES[system], *(cell for test in tests for cell in cells(runs(system, test), runs("basic", test)))]
        for system in ADDITIONS
    ]
    head = ["system", *(name for test in tests for name in (f"`{test}`, each seed", "mean"))]
    note = f"Pk, after training on `{TOP_LEVEL}`. † differs from Basic's mean."
    yield from _table("Xing et al.: three seeds", note, head, rows)


def _subset_table(results: _Results) -> Iterator[str]:
    """Write the table of the untrained methods on each of Choi's subsets."""
    by_system: dict[str, dict[str, list[Any]]] = {}
    for system in ("bayesseg", "graphseg", "graphseg-pretrained"):
        if subsets := results.get("choi", system, variant=experiments.SUBSETS):
            for subset, counts in zip(subsets, results.get("choi", system), strict=True):
                by_system.setdefault(system, {}).setdefault(subset, []).append(counts)
    documents = {name: len(rows) for own in by_system.values() for name, rows in own.items()}
    names = sorted(documents, key=lambda name: [part.zfill(4) for part in name.split("-")])
    rows = [[_NAMES[system], *(_cell(own.get(name), "pk") for name in names)] for system, own in by_system.items()]
    note = "Pk. A subset is named by the sentences in its segments, with its number of test documents in brackets."
    head = ["system", *(f"{name} ({documents[name]})" for name in names)]
    yield from _table("Untrained methods on the subsets of `choi`", note, head, rows)


def _yu_tables(results: _Results) -> Iterator[str]:
    """Write the tables of Yu et al.'s systems, of their grids, and of their topic labels."""

    def row(name: str, system: str, variant: str = "") -> list[str]:
        found = [results.get(corpus, system, variant=variant) for corpus in NEWS]
        f1s = [_cell(own, "f1_50", results.get(corpus, "slstm")) for corpus, own in zip(NEWS, found, strict=True)]
        published_figure = published.YU.get((system, variant), "") if any(f1s) else ""
        return [name, *f1s, str(published_figure), *(_cell(own, "pk") for own in found)]

    rows = [row("evenly spaced, told the count", "fast", "evenly spaced")]
    rows += [row(_NAMES[system], system) for system in ("texttiling", "dp", "bayesseg", "ddcrp", "lm-hmm", "plsa")]
    for network in ("dnn", "wlstm", "slstm"):
        rows += [row(f"{_NAMES[network]}-{_NAMES[way]}", network, way) for way in ("texttiling", "dp", "")]
    head = ["system", *(f"F1, `{c}`" for c in NEWS), "F1 published, TDT2", *(f"Pk, `{c}`" for c in NEWS)]
    note = "F1 within 50 words, where higher is better, and Pk. † differs from SLSTM-HMM."
    yield from _table(
        "Yu et al.: stories",
        note,
        head,
        rows + [row(_NAMES[name], name) for name in ("slstm-openings", BUNDLED_SLSTM, "fast")],
    )

    grid = [
        [
            f"{_NAMES[network]}, {topics} topics",
            *(
                _cell(results.get(NEWS[0], experiments.grid_name(network, topics, n)), "f1_50")
                for n in experiments.CELLS
            ),
        ]
        for network in ("slstm", "wlstm")
        for topics in experiments.TOPICS
    ]
    note = f"F1 within 50 words on `{NEWS[0]}`, with the HMM. The published grids span 72.7 to 78.9."
    yield from _table("Yu et al.: topics by cells", note, ["", *(f"{n} cells" for n in experiments.CELLS)], grid)

    found = {name: results.get(NEWS[0], name, variant="topics") for name in ("lm-hmm", "plsa", "dnn", "wlstm", "slstm")}
    if any(found.values()):
        one = next(filter(None, found.values()))
        note = (
            f"The topic given to each of the {one['stories']} true stories of `{NEWS[0]}` that have categories,\n"
            f"against its first, of {one['categories']}. One topic for all would have a purity of "
            f"{one['commonest']:.2f} and an NMI of 0."
        )
        rows = [[_NAMES[name], f"{own['purity']:.2f}", f"{own['nmi']:.2f}"] for name, own in found.items() if own]
        yield from _table("Topic labels", note, ["model", "purity", "NMI"], rows)


def page(done: Mapping[str, Any], preset: Mapping[str, Mapping[str, Any]]) -> str:
    """Write the whole page. `done` holds the result of each finished job, by the job's name."""
    results = _Results(done)
    listed = [
        f"{family}: " + ", ".join(f"`{k} = {v}`" for k, v in own.items()) for family, own in preset.items() if own
    ]
    parts = [
        "# The papers' experiments",
        "Written by `segue reproduce`; [Papers](papers.md) has the method, and what the figures say. They are on test\n"
        "splits unless a table says otherwise. † marks p < 0.05 in a two-sided paired bootstrap over documents.",
        "The preset overrules these settings of the recipes:\n\n" + "\n".join(f"- {line}" for line in listed)
        if listed
        else "Every recipe is at its own sizes.",
        *_xing_table(results, "Xing et al.: in one domain", [(corpus, corpus) for corpus in experiments.IN_DOMAIN]),
        *_subset_table(results),
    ]
    for source in experiments.TRANSFER_FROM:
        parts += _xing_table(
            results, f"Xing et al.: transfer from `{source}`", [(source, t) for t in experiments.TRANSFER_TO]
        )
    parts += _seed_table(results)
    parts += _xing_table(
        results, "Xing et al.: other languages", [(corpus, corpus) for corpus in experiments.LANGUAGES]
    )
    return "\n\n".join([*parts, *_yu_tables(results)]) + "\n"
