"""The one loop over documents: it runs a job on each, in this process or in several, and keeps their order."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing

from segue.batch.folders import report_unread
from segue.batch.outcomes import Outcome, Value, attempt
from segue.batch.own_output import OwnOutputError
from segue.batch.sources import Source
from segue.errors import ModelError, warn


def outcomes(
    job: Callable[[Source], Value], sources: Iterable[Source], workers: int = 1, among_many: bool = True
) -> Generator[Outcome[Value], None, None]:
    """Give each source's outcome, after its warnings, which name the source if it is `among_many`.

    A bad document stops nothing, but a fault of the model is raised, because it would fail every source. The files in
    a folder that turn out to be no documents are counted in one message at the end.
    """
    if workers == 1:
        results = (attempt(job, source) for source in sources)
    else:
        from segue.batch.workers import in_workers  # a run in one process should not wait for this import

        results = in_workers(job, sources, workers)
    unread: dict[tuple[str, str], str] = {}
    with closing(results):
        for outcome in results:
            if isinstance(outcome.value, ModelError):
                raise outcome.value
            if outcome.skipped_in is None:
                for message in outcome.warnings:
                    warn(f"{outcome.name}: {message}" if among_many and outcome.name not in message else message)
            elif isinstance(outcome.value, OwnOutputError):
                unread[outcome.skipped_in, outcome.value.file] = "that Segue wrote"
            else:
                unread[outcome.skipped_in, outcome.name] = "whose content is not a document or a transcript"
            yield outcome
    report_unread(unread)
