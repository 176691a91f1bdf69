"""Runs a job over a command's sources and writes what it prints."""

from collections.abc import Callable, Sequence
from itertools import chain, islice
from pathlib import Path

import typer

from segue.cli.messages import complain, usage
from segue.errors import InputError, ModelError, SegueError
from segue.files import encode, replacing
from segue.sources import Reading, Source, sources
from segue.writers.markdown import escape
from segue.writers.plain import one_line


def run(job: Callable[[Source], str], files: Sequence[str], reading: Reading, output: Path | None, format: str) -> None:
    """A bad document is reported and the rest are done; the exit code is then 1."""
    listed = sources(files, reading, skip=output)
    first_two = list(islice(listed, 2))
    several = len(first_two) > 1
    with usage():
        if several and format not in ("text", "markdown", "json", "jsonl"):
            raise InputError(f"--format {format} holds one document, and there are more; run it once for each")
        if output and output.exists() and any(Path(f).exists() and output.samefile(f) for f in files):
            raise InputError(f"{output}: is both an input and the output; choose another name for -o")
    done = failed = 0
    with replacing(output) as file:
        for source in chain(first_two, listed):
            try:
                printed = job(source)
            except ModelError:
                raise
            except SegueError as error:
                complain(error, source.name)
                failed += 1
                continue
            if several and format in ("text", "markdown"):
                name = one_line(source.name)
                title = f"══ {name} ══" if format == "text" else f"# {escape(name)}"
                printed = "\n" * bool(done) + f"{title}\n\n{printed}"
            file.write(encode(printed))
            file.flush()
            done += 1
        if failed and not done:
            raise typer.Exit(1)  # from inside, so that no file is made or replaced
    if failed:
        raise typer.Exit(1)
