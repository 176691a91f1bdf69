"""Runs a job over a command's sources and writes what it prints."""

import os
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import typer

from segue.batch.pool import Job, Outcome, outcomes
from segue.batch.resume import Journal
from segue.batch.sources import ReadOptions, Source, sources
from segue.cli.messages import show_error, show_warning, usage
from segue.errors import InputError
from segue.support.files import as_path, encode
from segue.support.outputs import check_output, is_stream, open_output
from segue.writers.markdown import escape
from segue.writers.plain import one_line
from segue.writers.records import json_line

_TITLED, _RECORDS = ("text", "outline", "markdown"), ("json", "jsonl")


@dataclass(frozen=True)
class Run:
    """A bad document is reported and the rest are done; the exit code is then 1."""

    job: Job
    output: str | None
    format: str
    workers: int = 1
    resume: bool = False
    settings: str = ""  # all that the output depends on, but for the sources

    def over(self, files: Sequence[str], read_options: ReadOptions) -> None:
        check_output(self.output, [file for file in files if not os.path.isdir(file)])
        output = None if self.output is None or is_stream(self.output) else as_path(self.output)
        listed = sources(files, read_options, skip=output)
        first_two = list(islice(listed, 2))
        listed = chain(first_two, listed)
        to_file = output is not None
        with usage():
            if len(first_two) > 1 and self.format not in _TITLED + _RECORDS:
                raise InputError(f"--format {self.format} holds one document, and there are more; run it once for each")
            if self.resume and not to_file:
                raise InputError("--resume needs a file to go on with; give one with -o")
        if len(first_two) < 2:
            failed = self._one(listed)
        elif output and to_file:
            failed = self._to_file(listed, output)
        else:
            failed = self._to_stream(listed)
        if failed:
            raise typer.Exit(1)

    def _one(self, listed: Iterator[Source]) -> bool:
        with open_output(self.output) as file:
            for outcome in outcomes(self.job, listed, 1):
                _report(outcome)
                if outcome.error:
                    raise typer.Exit(1)  # from inside, so that no file is made or replaced
                file.write(outcome.printed)
        return False

    def _to_file(self, listed: Iterator[Source], output: Path) -> bool:
        with Journal(output, self.settings) as journal:
            journal.begin(listed, self.resume)
            for outcome, printed in self._many(listed, journal.done, journal.failed):
                journal.add(outcome.mark, printed, outcome.error is not None)
        return journal.failed > 0

    def _to_stream(self, listed: Iterator[Source]) -> bool:
        failed = False
        with open_output(self.output) as file:
            for outcome, printed in self._many(listed, 0, 0):
                file.write(printed)
                file.flush()
                failed |= outcome.error is not None
        return failed

    def _many(self, listed: Iterator[Source], done: int, failed: int) -> Iterator[tuple[Outcome, bytes]]:
        """What to write for each source. Progress is shown every few seconds."""
        first, began = done, time.monotonic()
        shown, pause = began, 2 if sys.stderr.isatty() else 10
        for outcome in outcomes(self.job, listed, self.workers):
            _report(outcome)
            yield outcome, self._framed(outcome, later=done > failed)
            done, failed = done + 1, failed + (outcome.error is not None)
            if (now := time.monotonic()) - shown > pause:
                rate, shown = (done - first) / (now - began), now
                print(f"segue: {done:,} documents, {failed:,} failed, {rate:,.1f} a second", file=sys.stderr)

    def _framed(self, outcome: Outcome, later: bool) -> bytes:
        if self.format in _RECORDS and outcome.error:
            return encode(json_line({"source": outcome.name, "error": str(outcome.error)}))
        if self.format in _RECORDS or outcome.error:
            return outcome.printed
        name = one_line(outcome.name)
        title = f"# {escape(name)}" if self.format == "markdown" else f"══ {name} ══"
        return encode("\n" * later + f"{title}\n\n") + outcome.printed


def _report(outcome: Outcome) -> None:
    for message in outcome.warnings:
        show_warning(message)
    if outcome.error:
        show_error(outcome.error, outcome.name)
