"""What the commands that run a job over many documents share."""

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import typer

from segue.batch import released, run
from segue.batch.resume import Settings
from segue.batch.sources import ReadOptions
from segue.cli.messages import BAD_INPUT
from segue.segmenter import Segmenter


class Run(run.Run):
    """A run whose bad documents decide the exit code."""

    def over(self, files: Sequence[str], read_options: ReadOptions) -> None:
        """Write the output, and exit with 1 if any document failed."""
        if self.write(files, read_options).failed:
            raise typer.Exit(BAD_INPUT)


def prepare_for_workers(workers: int) -> None:
    """Keep the tokenizer from starting threads, so that workers can be forked. Call this before loading anything."""
    if workers > 1:
        os.environ.setdefault("RAYON_NUM_THREADS", "1")
        os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")


def released_settings(command: Callable[..., None], arguments: Mapping[str, Any], segmenter: Segmenter) -> Settings:
    """Describe a command's arguments as the journals of Segue 0.1.0 did."""
    parameters = inspect.signature(command).parameters
    changed = [name for name, value in arguments.items() if value != parameters[name].default]
    return released.settings(command.__name__, arguments, changed, segmenter._method.id)
