"""Progress bars for long work. They appear on standard error, and only when it is a terminal."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_DELAY_SECONDS = 1.0  # work that ends sooner shows no bar
_hidden = False


def hide_progress_bars() -> None:
    """Show no bars from this process. A worker calls this, so that it does not draw over its parent's bar."""
    global _hidden
    _hidden = True


@contextmanager
def progress_bar(
    description: str, unit: str, total: float | None = None, done: float = 0, at_once: bool = False
) -> Iterator[Callable[[float], object]]:
    """Show a bar while the block runs, and give the function that advances it by some number of units.

    The bar appears `at_once` for work whose first step may be long, and otherwise after a second.
    """
    if _hidden or sys.stderr is None or not sys.stderr.isatty():
        yield lambda amount: None
        return
    from tqdm import tqdm  # imported here because it would slow the start of every run in a pipe

    tqdm.monitor_interval = 0  # its monitor is a thread, and a process with threads cannot fork its workers
    with tqdm(
        desc=description,
        miniters=0,
        unit=f" {unit}",
        total=total,
        initial=done,
        delay=0 if at_once else _DELAY_SECONDS,
        leave=False,
    ) as bar:
        yield bar.update


def print_message(line: str) -> None:
    """Print a line on standard error, above any progress bar. If that cannot be written, the work goes on."""
    if sys.stderr is None:
        return
    try:
        if sys.stderr.isatty():
            from tqdm import tqdm

            tqdm.write(line, file=sys.stderr)
        else:
            print(line, file=sys.stderr, flush=True)
    except OSError:
        discard_writes(sys.stderr.fileno())


def print_at_terminal(line: str) -> None:
    """Print a line that is of use only to someone who is watching."""
    if sys.stderr is not None and sys.stderr.isatty():
        print_message(line)


def discard_writes(descriptor: int) -> None:
    """Point a failed standard stream at the null device, so that Python does not fail on it again at exit."""
    null = os.open(os.devnull, os.O_WRONLY)
    os.dup2(null, descriptor)
    os.close(null)
