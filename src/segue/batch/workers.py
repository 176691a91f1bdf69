"""Spreads a job over worker processes, which end when the run does, however it ends."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, NamedTuple

from segue.batch.outcomes import Outcome, Value, attempt
from segue.batch.sources import Source
from segue.errors import OptionName, SegueError
from segue.support.batching import batched
from segue.support.progress import hide_progress_bars

_BATCH_SOURCES, _BATCH_BYTES = 32, 100_000
# For each worker, this much may be sent ahead of the output, so that one slow document does not idle the others.
_FEWEST_AHEAD, _MOST_AHEAD, _BYTES_AHEAD = 2, 32, 4_000_000
_CHECK_SECONDS = 1.0
_MOST_ON_WINDOWS = 61  # the limit of ProcessPoolExecutor there

_job: Callable[[Source], Any]  # set once in each worker, so that it is not sent with every batch


class _Task(NamedTuple):
    first: str  # the name of the batch's first source
    size: int
    future: Future[list[Outcome[Any]]]


def in_workers(
    job: Callable[[Source], Value], sources: Iterable[Source], workers: int
) -> Generator[Outcome[Value], None, None]:
    """Give each source's outcome in order, reading only a little ahead."""
    if sys.platform == "win32":
        workers = min(workers, _MOST_ON_WINDOWS)
    sources = iter(sources)
    # The first sources go one to a batch, so that even a few documents are shared out.
    first = [[source] for source in islice(sources, _FEWEST_AHEAD * workers)]
    if not first:
        return
    workers = min(workers, len(first))
    batches = chain(first, batched(sources, _BATCH_SOURCES, Source.size, _BATCH_BYTES))
    context = multiprocessing.get_context("fork" if _can_fork() else "spawn")
    executor = ProcessPoolExecutor(workers, context, initializer=_start_worker, initargs=(job,))
    tasks: deque[_Task] = deque()
    waiting_for = first[0][0].name
    try:
        while True:
            while _has_room(tasks, workers) and (batch := next(batches, None)):
                tasks.append(_Task(batch[0].name, sum(map(Source.size, batch)), _submit(executor, batch)))
            if not tasks:
                break
            waiting_for, _, future = tasks.popleft()
            yield from _result(executor, future)
    except BrokenProcessPool:
        raise SegueError(
            f"a worker died at or just after {waiting_for}, perhaps for lack of memory; run it again with fewer ",
            OptionName("jobs"),
            ", and with ",
            OptionName("resume"),
            " if the output is a file",
        ) from None
    finally:
        _stop(executor)


def _can_fork() -> bool:
    """Tell whether it is safe to fork, which needs a process with one thread. Only Linux lets us count them.

    A forked worker starts at once, whereas a spawned one has to start Python and import everything again.
    """
    try:
        return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1
    except OSError:
        return False


def _has_room(tasks: deque[_Task], workers: int) -> bool:
    if len(tasks) < _FEWEST_AHEAD * workers:
        return True
    return len(tasks) < _MOST_AHEAD * workers and sum(task.size for task in tasks) < _BYTES_AHEAD * workers


def _submit(executor: ProcessPoolExecutor, batch: list[Source]) -> Future[list[Outcome[Any]]]:
    try:
        with _signals_held():  # submitting may start a worker, which inherits the hold until it is ready
            return executor.submit(_attempt_batch, batch)
    except OSError as error:
        raise SegueError(f"a worker could not be started ({error.strerror}); use fewer ", OptionName("jobs")) from None


@contextmanager
def _signals_held() -> Iterator[None]:
    """Delay Ctrl-C and SIGTERM until the block ends."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


# An executor waits for ever if a worker dies while it is sending a result, and before Python 3.14 it has no way to
# kill its workers. The next two functions use its private attributes to make up for both.


def _result(executor: Any, future: Future[list[Outcome[Any]]]) -> list[Outcome[Any]]:
    while not wait([future], _CHECK_SECONDS).done:
        if not all(process.is_alive() for process in list(executor._processes.values())):
            raise BrokenProcessPool
    return future.result()


def _stop(executor: Any) -> None:
    with _signals_held():
        processes = list(executor._processes.values())
        for process in processes:
            process.kill()
        executor._result_queue._writer.close()  # so that a result that was cut short ends in an error
        executor.shutdown()
        for process in processes:
            process.join()


def _start_worker(job: Callable[[Source], Any]) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    if sys.platform != "win32":
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        if callable(signal.getsignal(signal.SIGHUP)):
            signal.signal(signal.SIGHUP, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT, signal.SIGTERM})
    os.environ.setdefault("RAYON_NUM_THREADS", "1")
    hide_progress_bars()
    gc.freeze()  # collecting would touch, and so copy, the memory that is shared with the parent
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Wait for the parent to die. An executor's workers would otherwise outlive one that was killed."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _attempt_batch(batch: list[Source]) -> list[Outcome[Any]]:
    return [attempt(_job, source) for source in batch]
