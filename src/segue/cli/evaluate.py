"""`segue eval`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from segue.batch.formats import format_by_extension
from segue.cli import language_model, options
from segue.cli.messages import usage
from segue.errors import UsageError
from segue.evaluation.formats import REPORT_FORMATS

Format = StrEnum("Format", list(REPORT_FORMATS))  # type: ignore[misc]
Labels = StrEnum("Labels", ["boundaries", "starts", "ends", "lengths", "probabilities", "segment_ids", "chunks"])
Average = StrEnum("Average", ["pooled", "documents"])
_PLACEHOLDER = "{corpus}"


def evaluate(
    corpora: Annotated[
        list[Path], Argument(metavar="CORPUS...", help="Files or folders of labelled documents. Each is scored apart.")
    ],
    model: Annotated[
        list[str] | None, Option("--model", "-m", metavar="NAME", help="A model to score. Repeatable. Default: fast.")
    ] = None,
    predictions: Annotated[
        list[str] | None,
        Option(
            metavar="FILE",
            help=f"Another tool's labels, as JSON lines. Repeatable. {_PLACEHOLDER} stands for each corpus's name.",
        ),
    ] = None,
    chapters: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="The published chapter list of a transcript, or a folder of them. One per CORPUS."),
    ] = None,
    labels: Annotated[
        Labels, Option(help="How lists of labels are written: starts and ends are 0/1 vectors.")
    ] = Labels.boundaries,
    predicted_labels: Annotated[
        Labels | None, Option(metavar="FORM", help="How the predictions are written, if that differs from --labels.")
    ] = None,
    threshold: Annotated[
        float, Option(metavar="P", help="The lowest predicted probability that makes a boundary.")
    ] = 0.5,
    average: Annotated[
        Average, Option(help="Pool the errors of all documents, or take the mean of their scores.")
    ] = Average.pooled,
    k: Annotated[
        str,
        Option(
            "--k",
            "-k",
            metavar="K",
            help="The window of Pk and WindowDiff: a number of sentences, or half the mean segment length of each "
            "document or of the corpus.",
        ),
    ] = "document",
    granularity: options.Granularity = None,
    device: options.Device = "cpu",
    llm: language_model.Address = None,
    llm_model: language_model.Name = None,
    llm_instructions: language_model.Instructions = None,
    title_timeout: language_model.Timeout = None,
    split: options.CorpusSplit = options.Split.test,
    layout: Annotated[bool, Option("--layout", help="Show the model paragraphs, speakers and times.")] = False,
    known_count: Annotated[bool, Option("--known-count", help="Tell the model the true count of segments.")] = False,
    format: Annotated[Format | None, Option("--format", "-f", help="Default: by -o's extension, or text.")] = None,
    json: Annotated[bool, Option("--json", help="Short for --format json, which has each document's scores.")] = False,
    html: Annotated[bool, Option("--html", help="Short for --format html, which shows the mistakes.")] = False,
    output: options.Output = None,
) -> None:
    """Score models or other tools on labelled corpora."""
    arguments = dict(locals())
    from segue.batch.jobs import model_files
    from segue.evaluation.corpora import corpus_files
    from segue.evaluation.report import format_reports, open_report
    from segue.evaluation.scored import Settings
    from segue.support.outputs import check_output, write_output

    choices: dict[str, Any] = {"average": str(average), "k": int(k) if k.isdecimal() and len(k) < 20 else k}
    with usage():
        settings = Settings(str(split), granularity, known_count, threshold=threshold, **choices)
    chosen = _chosen_format(format, json, html, output)
    if chapters and len(chapters) != len(corpora):
        raise UsageError(f"--chapters was given {len(chapters)} times for {len(corpora)} corpora; give one for each")
    prediction_files = _prediction_files(predictions or [], corpora)
    inputs = [file for path in [*corpora, *(chapters or ())] for file in corpus_files(path)]
    inputs += [file for files in prediction_files for _, file in files]
    check_output(output, [*inputs, *model_files(*model or ())])

    if language_model.MODEL not in (model or ()):
        language_model.refuse_unused_server(arguments)
    default_models = [] if predictions else ["fast"]
    segmenters = [(name, language_model.load_model(name, arguments)) for name in model or default_models]
    form: Any = str(labels)
    predicted_form: Any = str(predicted_labels or labels)
    reports = []
    # Every corpus and file of predictions is read before any model runs, so that a mistake shows at once.
    for index, corpus in enumerate(corpora):
        report = open_report(corpus, settings, layout, form, chapters[index] if chapters else None)
        for name, path in prediction_files[index]:
            report.add_predictor(name, path, predicted_form)
        reports.append(report)
    for report in reports:
        given, report.systems = report.systems, []
        for name, segmenter in segmenters:
            report.add_predictor(name, segmenter)
        report.systems += given
    write_output(output, format_reports(reports, chosen))


def _chosen_format(format: str | None, json: bool, html: bool, output: str | None) -> str:
    """Take the format from the flags, or else from the output's extension."""
    asked = {name for name, given in (("json", json), ("html", html), (str(format), format)) if given}
    if len(asked) > 1:
        raise UsageError(f"{' and '.join(sorted(asked))} are different outputs; ask for one of them")
    if asked:
        return asked.pop()
    return format_by_extension(output, {name: row.suffixes for name, row in REPORT_FORMATS.items()}, "text")


def _prediction_files(patterns: list[str], corpora: list[Path]) -> list[list[tuple[str, Path]]]:
    """List, for each corpus, the name and the file of each system that has predictions."""
    # A corpus's name has no extensions: that of data/choi.jsonl.xz is choi.
    names = [corpus.absolute().name if corpus.is_dir() else corpus.name.partition(".")[0] for corpus in corpora]
    if patterns and len(set(names)) < len(names):
        raise UsageError("two corpora have the same name, so their predictions cannot be told apart; rename one")
    for pattern in patterns:
        if len(corpora) > 1 and _PLACEHOLDER not in pattern:
            raise UsageError(
                f"--predictions {pattern} is one file for {len(corpora)} corpora; put {_PLACEHOLDER} where each "
                f"corpus's name goes, as in  --predictions 'mine/{_PLACEHOLDER}.jsonl'"
            )
    systems = [Path(pattern).name for pattern in patterns]
    if len(set(systems)) < len(set(patterns)) or any(_PLACEHOLDER in system for system in systems):
        systems = patterns  # the files' names alone would not tell the systems apart
    return [
        [(system, Path(pattern.replace(_PLACEHOLDER, name))) for system, pattern in zip(systems, patterns, strict=True)]
        for name in names
    ]
