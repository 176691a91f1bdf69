"""Runs a job over many sources, in this process or in several, and gives the outcomes in the sources' order."""

import io
import os
import signal
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from segue.batch.sources import Source
from segue.errors import ModelError, SegueError, SegueWarning
from segue.support.batching import batched
from segue.support.files import encode

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Job = Callable[[Source], Iterable[str]]
_BATCH_SOURCES, _BATCH_BYTES = 32, 100_000
_AHEAD = 4  # batches for each worker that may wait for an earlier, slower one


class Outcome(NamedTuple):
    name: str
    mark: bytes  # the source's
    printed: bytes
    error: SegueError | None
    warnings: list[str]


def attempt(job: Job, source: Source) -> Outcome:
    printed, failure, mark = b"", None, source.mark()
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
    return Outcome(source.name, mark, printed, failure, [str(warning.message) for warning in caught])


def outcomes(job: Job, sources: Iterable[Source], workers: int) -> Iterator[Outcome]:
    """A fault of the model is raised, since it would fail every source."""
    found = (attempt(job, source) for source in sources) if workers == 1 else _spread(job, sources, workers)
    try:
        for outcome in found:
            if isinstance(outcome.error, ModelError):
                raise outcome.error
            yield outcome
    finally:
        found.close()


def _serve(connection: "Connection") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    os.environ.setdefault("RAYON_NUM_THREADS", "1")
    with suppress(EOFError, OSError):  # the parent is gone
        job = connection.recv()
        while True:
            connection.send([attempt(job, source) for source in connection.recv()])


def _spread(job: Job, sources: Iterable[Source], workers: int) -> Generator[Outcome, None, None]:
    """Each worker has a pipe to itself and one batch at a time. So nothing can block, and a death ends its pipe."""
    from multiprocessing import get_context  # not at the top: a run in one process should not wait for it
    from multiprocessing.connection import wait

    context, batches = get_context("spawn"), batched(sources, _BATCH_SOURCES, Source.size, _BATCH_BYTES)
    processes, idle = [], list[Any]()
    busy: dict[Any, tuple[int, str]] = {}  # a batch's number, and its first source
    finished: dict[int, list[Outcome]] = {}
    sent = given = 0
    following, working_on = next(batches, None), ""
    try:
        while following or given < sent:
            try:
                ready: list[Any] = wait(busy) if busy and given not in finished else []
                for connection in ready:
                    number, working_on = busy.pop(connection)
                    finished[number] = connection.recv()
                    idle.append(connection)
                while following and len(busy) < workers and sent - given < _AHEAD * workers:
                    working_on = following[0].name
                    if not idle:
                        ours, theirs = context.Pipe()
                        processes.append(context.Process(target=_serve, args=(theirs,), daemon=True))
                        processes[-1].start()
                        theirs.close()
                        ours.send(job)
                        idle.append(ours)
                    idle[-1].send(following)
                    busy[idle.pop()] = sent, working_on
                    sent, following = sent + 1, next(batches, None)
            except (EOFError, OSError):
                raise SegueError(
                    f"a worker died at or just after {working_on}, perhaps for lack of memory; run the command "
                    "again, with fewer --jobs, and with --resume if it has -o"
                ) from None
            if given in finished:
                yield from finished.pop(given)
                given += 1
    finally:
        for process in processes:
            process.kill()
            process.join()
