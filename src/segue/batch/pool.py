"""Runs a job over many sources, in this process or in several, and gives the outcomes in the sources' order."""

import io
import warnings
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from typing import NamedTuple

from segue.batch.sources import Source
from segue.errors import ModelError, SegueError, SegueWarning
from segue.support.files import encode

Job = Callable[[Source], Iterable[str]]  # from a document to the text that is written for it


class Outcome(NamedTuple):
    """What came of one source: the bytes to write or an error, and any warnings."""

    name: str
    fingerprint: bytes
    printed: bytes
    error: SegueError | None
    warnings: list[str]
    skipped_in: str | None = None  # the folder, if the error only shows that the file is no document


def attempt(job: Job, source: Source) -> Outcome:
    """Run a job on one source, and keep its error and warnings so that they can be reported in order."""
    printed, failure, fingerprint = b"", None, source.fingerprint()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", SegueWarning)
        try:
            buffer = io.BytesIO()
            buffer.writelines(map(encode, job(source)))
            printed = buffer.getvalue()
        except SegueError as error:
            failure = error
        except MemoryError:
            failure = SegueError("out of memory; split it into smaller documents")
    messages = [str(warning.message) for warning in caught]
    skipped_in = source.folder if source.is_skipped_for(failure) else None
    return Outcome(source.name, fingerprint, printed, failure, messages, skipped_in)


def outcomes(job: Job, sources: Iterable[Source], workers: int) -> Generator[Outcome, None, None]:
    """Give each source's outcome. A fault of the model is raised, because it would fail every source."""
    if workers == 1:
        results = (attempt(job, source) for source in sources)
    else:
        from segue.batch.workers import in_workers  # a run in one process should not wait for this import

        results = in_workers(job, sources, workers)
    with closing(results):
        for outcome in results:
            if isinstance(outcome.error, ModelError):
                raise outcome.error
            yield outcome
