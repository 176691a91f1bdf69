"""`segue reproduce`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from segue.cli import options
from segue.errors import UsageError


def reproduce(
    corpora: Annotated[Path, Argument(metavar="CORPORA", help="A folder of corpora. Missing ones are skipped.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="Where to keep the results.")],
    preset: Annotated[str, Option(metavar="NAME", help="small, paper, or a TOML file.")] = "small",
    only: Annotated[
        list[str] | None, Option(metavar="JOBS", help="xing, yu, or a pattern such as 'choi.*'. Repeatable.")
    ] = None,
    whole_grids: Annotated[bool, Option("--whole-grids", help="Run all 16 LSTM sizes, not just 4.")] = False,
    device: options.TrainingDevice = "cpu",
    workers: Annotated[int, Option("--jobs", "-j", metavar="N", min=1, max=1024, help="Jobs to run at once.")] = 1,
) -> None:
    """Run the two papers' experiments. Run the same command again to resume."""
    from segue import papers
    from segue.support.files import as_path

    if str(output) == "-":
        raise UsageError("reproduce writes a folder of models and results, not standard output; give -o a folder")
    if not papers.reproduce(as_path(corpora), as_path(output), preset, only or (), whole_grids, device, workers):
        raise typer.Exit(1)
