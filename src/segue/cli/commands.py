"""The list of commands. Each parses its arguments and prints, and imports the library only once it runs."""

from typing import Annotated

import typer

import segue
from segue.cli.chapters import chapters
from segue.cli.chunk import chunk
from segue.cli.evaluate import evaluate
from segue.cli.inspect import inspect
from segue.cli.plot import plot
from segue.cli.ray import ray
from segue.cli.reproduce import reproduce
from segue.cli.split import split
from segue.cli.track import track
from segue.cli.train import train
from segue.support.outputs import write_output

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
app.command()(split)
app.command()(chapters)
app.command()(chunk)
app.command()(inspect)
app.command()(track)
app.command()(ray)
app.command("eval")(evaluate)
app.command()(train)
app.command()(plot)
app.command()(reproduce)


def _print_version(wanted: bool) -> None:
    if wanted:
        write_output(None, f"segue {segue.__version__}\n")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find where the topic changes in long text and speech transcripts.

    `segue --stream -` is short for `segue split --stream -`.
    """
