"""What the commands that run a job over many documents share."""

import os
from collections.abc import Sequence

import typer

from segue.batch import run
from segue.batch.sources import ReadOptions
from segue.cli.messages import BAD_INPUT


class CommandRun(run.Run):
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
