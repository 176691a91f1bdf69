"""`segue eval`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from segue.cli import options
from segue.cli.messages import usage
from segue.errors import InputError


def evaluate(
    corpus: Annotated[Path, Argument(metavar="CORPUS", help="JSON lines, or a folder of labelled files.")],
    model: Annotated[
        list[str] | None, Option("--model", "-m", metavar="NAME", help="Repeatable. Default: fast.")
    ] = None,
    predictions: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Another tool's boundaries, as JSON lines. Repeatable.")
    ] = None,
    granularity: options.Granularity = None,
    device: options.Device = "cpu",
    split: options.CorpusSplit = options.Split.test,
    layout: Annotated[bool, Option("--layout", help="Show the model paragraphs, speakers and times.")] = False,
    known_count: Annotated[bool, Option("--known-count", help="Tell the model the true count of segments.")] = False,
    json: Annotated[bool, Option("--json", help="Print JSON, with each document's scores.")] = False,
    html: Annotated[bool, Option("--html", help="Print a page of true against predicted boundaries.")] = False,
    output: options.Output = None,
) -> None:
    """Score models or other tools on a labelled corpus."""
    from segue.cutting.limits import check
    from segue.evaluation.corpora import read_corpus
    from segue.evaluation.page import report_page
    from segue.evaluation.report import Report, read_predictions
    from segue.segmenter import load
    from segue.support.files import write_text
    from segue.writers.records import json_line

    with usage():
        check({"granularity": granularity})
        if json and html:
            raise InputError("--json and --html are different outputs; give one of them")
    segmenters = [(name, load(name, device=device)) for name in model or ([] if predictions else ["fast"])]
    report = Report(str(corpus), read_corpus(corpus, split), layout)
    given = [(path.name, read_predictions(path, report.documents)) for path in predictions or ()]
    for name, segmenter in segmenters:
        report.add_model(name, segmenter, granularity, known_count)
    for name, boundaries in given:
        report.add(name, boundaries)
    write_text(output, json_line(report.to_dict()) if json else report_page(report) if html else f"{report}\n")
