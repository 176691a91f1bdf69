"""Runs a job over the documents that some paths name, and writes one output for them all."""

import io
import logging
import os
import sys
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice

from segue.batch.outcomes import Outcome
from segue.batch.pool import outcomes
from segue.batch.resume import Journal, suffixes_for
from segue.batch.settings import RunSettings
from segue.batch.sources import ReadOptions, Source, Sources, no_documents
from segue.errors import OptionName, SegueError, UsageError, command_line_message, log_failure
from segue.support.files import AnyPath, encode, expand_home
from segue.support.outputs import check_output, is_stream, open_output
from segue.support.progress import progress_bar
from segue.writers.formats import format_named
from segue.writers.markdown import escape
from segue.writers.plain import one_line
from segue.writers.records import json_line

_NO_SETTINGS = RunSettings({}, [])
_PROGRESS_SECONDS = 10.0  # between lines of progress, where there is no terminal to show a bar

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class BatchSummary:
    """What came of writing a `Batch`.

    Attributes:
        documents: How many files and records were opened, those done before a resumed run included.
        failed: How many of them could not be used. Each one's error is logged by the logger "segue".

    Example:
        >>> import os
        >>> segue.Batch(["examples/guide.md", "examples/lighthouse.txt"]).write_chunks(os.devnull)
        BatchSummary(documents=2, failed=0)
    """

    documents: int
    failed: int


class _OnlyDocumentFailed(Exception):
    """Leaves the block that writes the output, so that no file is made or replaced."""


@dataclass(frozen=True)
class Run:
    """A job and where its output goes. A bad document is reported, and the others are still done.

    Attributes:
        job: Turns a document into the text to write.
        output: The file to write. None and "-" mean standard output.
        format: The name of the job's output format, which decides how several documents share the output.
        workers: How many processes to use.
        resume: Whether to go on with an unfinished run to the same output.
        settings: All that the job's output depends on. A run resumes only if this is unchanged.
        other_inputs: The files and folders that the job reads besides the documents, such as a tokenizer.
    """

    job: Callable[[Source], Iterable[str]]
    output: AnyPath | None
    format: str
    workers: int = 1
    resume: bool = False
    settings: RunSettings = _NO_SETTINGS
    other_inputs: Sequence[AnyPath] = ()

    def write(self, paths: Sequence[str], options: ReadOptions) -> BatchSummary:
        """Do the job on every document of these files and folders."""
        named = [path for path in map(expand_home, paths) if path == "-" or not os.path.isdir(path)]
        check_output(self.output, [*named, *self.other_inputs])
        to_stream = is_stream(self.output)
        if self.resume and to_stream:
            raise UsageError(OptionName("resume"), " needs a file to go on with; give one as ", OptionName("output"))
        suffixes = suffixes_for(self.output, self.resume)
        listed = Sources(paths, options, self.output or "-", suffixes)
        sources = iter(listed)
        first_two = list(islice(sources, 2))
        if len(first_two) < 2:
            return self._write_one(first_two)
        if format_named(self.format).many is None:
            raise UsageError(
                OptionName("format", self.format), " holds one document, and there are more; run it once for each"
            )
        sources = chain(first_two, sources)
        if self.output is None or to_stream:
            return self._write_to_stream(sources, listed.count())
        return self._write_to_file(Journal(self.output, self.settings, suffixes), sources, listed.count())

    def _write_one(self, sources: list[Source]) -> BatchSummary:
        try:
            with open_output(self.output) as file:
                for outcome in outcomes(partial(_printed, self.job), sources, among_many=False):
                    if isinstance(outcome.value, SegueError):
                        log_failure(outcome.value, outcome.name)
                        raise _OnlyDocumentFailed
                    file.write(outcome.value)
        except _OnlyDocumentFailed:
            return BatchSummary(1, 1)
        return BatchSummary(len(sources), 0)

    def _write_to_file(self, journal: Journal, sources: Iterator[Source], total: int | None) -> BatchSummary:
        with journal:
            journal.begin(sources, self.resume)
            with closing(self._results(sources, total, journal.progress.done, journal.progress.size == 0)) as results:
                for outcome, printed in results:
                    journal.add(outcome.fingerprint, printed, _has_failed(outcome))
        return BatchSummary(journal.progress.done, journal.progress.failed)

    def _write_to_stream(self, sources: Iterator[Source], total: int | None) -> BatchSummary:
        done = failed = 0
        with open_output(self.output) as file, closing(self._results(sources, total, quiet=file.isatty())) as results:
            for outcome, printed in results:
                file.write(printed)
                file.flush()
                done += 1
                failed += _has_failed(outcome)
        return BatchSummary(done, failed)

    def _results(
        self, sources: Iterator[Source], total: int | None, done: int = 0, is_first: bool = True, quiet: bool = False
    ) -> Generator[tuple[Outcome[bytes], bytes], None, None]:
        """Give each outcome with the bytes to write for it. Progress is shown unless `quiet`.

        `done` sources came before these, and `is_first` says that nothing has been written for them.
        """
        progress = nullcontext(lambda count: None) if quiet else _progress(total, done)
        skipped_in, used = None, done
        with progress as advance, closing(outcomes(partial(_printed, self.job), sources, self.workers)) as results:
            for outcome in results:
                if outcome.skipped_in is not None:
                    skipped_in = skipped_in or outcome.skipped_in
                    yield outcome, b""
                else:
                    printed = self._framed(outcome, is_first)
                    yield outcome, printed
                    is_first = is_first and not printed
                    used += 1
                advance(1)
        if skipped_in is not None and not used:
            raise no_documents(skipped_in)

    def _framed(self, outcome: Outcome[bytes], is_first: bool) -> bytes:
        """Put a document's output under its name. Log an error, and make it a record if the format has records."""
        style = format_named(self.format).many
        if isinstance(outcome.value, SegueError):
            log_failure(outcome.value, outcome.name)
            record = {"source": outcome.name, "error": command_line_message(outcome.value)}
            return encode(json_line(record)) if style == "records" else b""
        if style == "records":
            return outcome.value
        name = one_line(outcome.name)
        title = f"# {escape(name)}" if style == "heading" else f"══ {name} ══"
        gap = "" if is_first else "\n"
        return encode(f"{gap}{title}\n\n") + outcome.value


@contextmanager
def _progress(total: int | None, done: int) -> Iterator[Callable[[int], object]]:
    """Show a bar on a terminal. Anywhere else, log a line now and then."""
    if sys.stderr is not None and sys.stderr.isatty():
        with progress_bar("segue", "documents", total, done) as advance:
            yield advance
        return
    began = logged = time.monotonic()
    new = 0

    def log(count: int) -> None:
        nonlocal logged, new
        new += count
        now = time.monotonic()
        if now - logged > _PROGRESS_SECONDS:
            logged = now
            of_total = "" if total is None else f" of {total:,}"
            _logger.info("%s", f"segue: {done + new:,}{of_total} documents, {new / (now - began):,.1f} a second")

    yield log


def _printed(job: Callable[[Source], Iterable[str]], source: Source) -> bytes:
    buffer = io.BytesIO()
    buffer.writelines(map(encode, job(source)))
    return buffer.getvalue()


def _has_failed(outcome: Outcome[bytes]) -> bool:
    return isinstance(outcome.value, SegueError) and outcome.skipped_in is None
