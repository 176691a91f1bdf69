"""The `segue` command. A command parses and prints; it imports the library only once it runs."""

import os
import sys
import warnings
from typing import Annotated

import typer

import segue
from segue.cli.chapters import chapters
from segue.cli.chunk import chunk
from segue.cli.evaluate import evaluate
from segue.cli.messages import show_error, show_log_messages, show_warning
from segue.cli.plot import plot
from segue.cli.ray import ray
from segue.cli.reproduce import reproduce
from segue.cli.split import split
from segue.cli.track import track
from segue.cli.train import train
from segue.errors import SegueError, SegueWarning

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
app.command()(track)
app.command()(ray)
app.command("eval")(evaluate)
app.command()(train)
app.command()(plot)
app.command()(reproduce)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"segue {segue.__version__}")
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


def main() -> None:
    # The matrices are small: more threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    show_log_messages()
    with warnings.catch_warnings():
        warnings.simplefilter("always", SegueWarning)
        warnings.showwarning = show_warning
        try:
            app(["split"] * (sys.argv[1:2] == ["--stream"]) + sys.argv[1:], prog_name="segue")
        except SegueError as error:
            show_error(error)
            sys.exit(1)
        except MemoryError:
            show_error(SegueError("out of memory; split the input into smaller files"))
            sys.exit(1)
        except KeyboardInterrupt:
            sys.exit(130)
