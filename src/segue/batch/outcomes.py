"""What comes of running a job on one source, in a form that can be sent from a worker process."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from segue.batch.sources import Source
from segue.errors import SegueError, SegueWarning

Value = TypeVar("Value")


@dataclass(frozen=True)
class Outcome(Generic[Value]):
    """A job's value or its error, with any warnings."""

    name: str
    fingerprint: bytes
    value: Value | SegueError
    warnings: list[str]
    skipped_in: str | None  # the folder, if the error only shows that the file is no document


def attempt(job: Callable[[Source], Value], source: Source) -> Outcome[Value]:
    """Run a job on one source, and keep its error and warnings so that they can be reported in order."""
    fingerprint, skipped_in = source.fingerprint(), None
    value: Value | SegueError
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", SegueWarning)
        try:
            value = job(source)
        except SegueError as error:
            value, skipped_in = error, source.folder if source.is_skipped_for(error) else None
        except MemoryError:
            value = SegueError("out of memory; split it into smaller documents")
    return Outcome(source.name, fingerprint, value, [str(warning.message) for warning in caught], skipped_in)
