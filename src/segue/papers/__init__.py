"""Reproduces the experiments of Xing et al. (2020) and Yu et al. (2017)."""

import json
import logging
import os
import signal
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, redirect_stderr
from fnmatch import fnmatch
from multiprocessing import active_children, get_context
from pathlib import Path
from typing import Any, get_args

from segue.errors import InputError, SegueError
from segue.papers import experiments, tables
from segue.papers.experiments import Job
from segue.papers.running import Bench
from segue.support.files import write_text
from segue.support.outputs import check_output, write_output
from segue.training import require_training
from segue.training.settings import read_toml

logger = logging.getLogger(__name__)
_FAMILIES = get_args(experiments.Family)


def reproduce(
    corpora: Path, work: Path, preset: str, only: Sequence[str], whole_grids: bool, device: str, workers: int
) -> bool:
    """Run the jobs that have no result yet, write the tables of all the results, and tell whether none failed."""
    path, settings = read_toml(preset, Path(__file__).parent / "presets", "preset")
    if not all(family in _FAMILIES and isinstance(table, dict) for family, table in settings.items()):
        raise InputError(f"{path}: must hold only tables of settings, named {', '.join(_FAMILIES)}")
    bench = Bench(corpora, work, settings, device)
    possible = [job for job in experiments.jobs(whole_grids) if bench.can_run(job)]
    if not possible:
        raise InputError(
            f"{corpora}: has none of the corpora, such as choi or news-reuters; give the folder that holds them"
        )
    chosen = [job for job in possible if not only or any(fnmatch(job.name, p) or p == job.paper for p in only)]
    if not chosen:
        raise InputError(
            f"no job is named like {only[0]!r}; use xing, yu, or a pattern such as '{possible[0].corpus}.*'"
        )
    require_training(device)
    _prepare_folder(bench)
    check_output(work / "results.md", [path])
    waiting = [job for job in chosen if not bench.result(job).exists()]
    logger.info(f"{len(waiting)} of {len(chosen)} jobs remain to be run. Their progress is in {work / 'logs'}.")
    bench.derive_corpora(waiting)
    failures = _run(bench, waiting, workers)
    done = {
        job.name: json.loads(bench.result(job).read_bytes())
        for job in experiments.jobs(True)
        if bench.result(job).exists()
    }
    write_output(work / "results.md", tables.page(done, settings))
    logger.info(f"Wrote {work / 'results.md'}.")
    return not failures


def _prepare_folder(bench: Bench) -> None:
    """Make the output folder and record its preset, so that the results of two presets are never mixed."""
    record, identity = bench.work / "preset.json", json.dumps(bench.preset, sort_keys=True)
    if record.exists() and not _continues(json.loads(record.read_bytes()), bench):
        raise InputError(f"{bench.work}: holds the results of another preset; choose another output folder")
    try:
        for name in ("results", "models", "logs"):
            (bench.work / name).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{bench.work}: cannot be made ({error.strerror}); choose another output folder") from None
    write_text(record, identity)


def _continues(recorded: Mapping[str, Any], bench: Bench) -> bool:
    """Tell whether the preset has the recorded settings for each family of jobs that has a model or a result."""

    def settings(of: Mapping[str, Any], family: str) -> dict[str, Any]:
        return {"skipped_layers": 0, **of.get(family, {})}  # a record that lacks this setting skipped none

    begun = {job.family for job in experiments.jobs(True) if bench.model(job).exists() or bench.result(job).exists()}
    return all(settings(recorded, family) == settings(bench.preset, family) for family in begun if family)


@contextmanager
def _logging_to(path: Path) -> Iterator[None]:
    """Send Segue's log messages, and all else that is printed on standard error, to this file alone."""
    package = logging.getLogger("segue")
    before = package.handlers, package.level, package.propagate
    with path.open("a", encoding="utf-8") as log, redirect_stderr(log):
        package.handlers, package.propagate = [logging.StreamHandler(log)], False
        package.setLevel(logging.INFO)
        try:
            yield
        finally:
            package.handlers, level, package.propagate = before
            package.setLevel(level)


def _run_logged(bench: Bench, job: Job) -> str | None:
    """Run a job with its messages sent to its log, and give the message of its error if it fails."""
    with _logging_to(bench.work / "logs" / f"{job.name}.log"):
        try:
            bench.run(job)
        except (SegueError, RuntimeError) as error:  # torch raises the second when a GPU is full
            return str(error)
    return None


def _run(bench: Bench, jobs: Sequence[Job], workers: int) -> int:
    """Run the jobs, in this process or in a pool of workers, and give the number that failed."""
    failures = 0

    def report(number: int, job: Job, error: str | None) -> bool:
        logger.info(f"[{number}/{len(jobs)}] {job.name}: {'done' if error is None else f'failed: {error}'}")
        return error is not None

    if workers == 1:
        return sum(report(number, job, _run_logged(bench, job)) for number, job in enumerate(jobs, 1))
    for name in ("OMP_NUM_THREADS", "RAYON_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    pool = ProcessPoolExecutor(workers, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN))
    try:
        running = {pool.submit(_run_logged, bench, job): job for job in jobs}
        for number, future in enumerate(as_completed(running), 1):
            failures += report(number, running[future], future.result())
    except BrokenProcessPool:
        raise SegueError("a worker died, perhaps for lack of memory; run the command again with fewer --jobs") from None
    finally:
        for process in active_children():
            process.kill()
        pool.shutdown(cancel_futures=True)
    return failures
