"""The one place where the command reports errors, warnings and log messages, and chooses its exit code."""

import logging
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from segue.errors import SegueError, SegueWarning, UsageError, command_line_message
from segue.support.files import display_name
from segue.support.progress import discard_writes, print_message

BAD_INPUT, BAD_USAGE = 1, 2


class _MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if isinstance(record.msg, SegueError):
            show_error(record.msg)
        elif record.levelno >= logging.WARNING:
            show_warning(record.getMessage())
        else:
            print_message(record.getMessage())


_HANDLER = _MessageHandler()


@contextmanager
def reporting() -> Iterator[None]:
    """Run a command so that whatever stops it gives one short message and the right exit code."""
    _fill_closed_descriptors()
    logger = logging.getLogger("segue")
    logger.setLevel(logging.INFO)
    logger.addHandler(_HANDLER)
    with warnings.catch_warnings(), _exiting_on_signals():
        warnings.simplefilter("always", SegueWarning)
        warnings.showwarning = show_warning
        try:
            yield
        except UsageError as error:
            _fail(error, BAD_USAGE)
        except SegueError as error:
            _fail(error, BAD_INPUT)
        except MemoryError:
            _fail(SegueError("out of memory; split the input into smaller files"), BAD_INPUT)
        except OSError as error:
            where = f"{display_name(error.filename)}: " if error.filename else ""
            cause = error.strerror or error
            _fail(SegueError(f"{where}{cause}; check the paths, their permissions and the room on the disk"), BAD_INPUT)


def _fail(error: SegueError, status: int) -> NoReturn:
    show_error(error)
    try:
        if sys.stdout is not None:
            sys.stdout.flush()
    except OSError:
        discard_writes(sys.stdout.fileno())
    sys.exit(status)


def _fill_closed_descriptors() -> None:
    """Open the null device in place of each closed standard stream.

    Otherwise the next file opened would take the stream's number, and a library's message could land in the
    output. `sys.stdin` and `sys.stdout` stay None, so that a command that needs one of them can say so.
    """
    if None not in (sys.stdin, sys.stdout, sys.stderr):
        return
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    if sys.stderr is None:
        sys.stderr = os.fdopen(descriptor, "w")
    else:
        os.close(descriptor)


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """Turn a request to terminate into `SystemExit`, so that drafts are removed and journals are saved."""

    def stop(number: int, frame: object) -> None:
        sys.exit(128 + number)

    handled = []
    if threading.current_thread() is threading.main_thread():
        for name in ("SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            if number is not None and signal.getsignal(number) == signal.SIG_DFL:  # nohup ignores SIGHUP
                signal.signal(number, stop)
                handled.append(number)
    try:
        yield
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)


def _print_labelled(label: str, message: str) -> None:
    line = "".join(character if character.isprintable() else repr(character)[1:-1] for character in message)
    print_message(f"segue: {label}: {line}")


def show_error(error: SegueError, source: str | None = None) -> None:
    """Print an error, after the name of the document that caused it unless the message starts with that name."""
    message = command_line_message(error)
    if source is not None and not message.startswith((source, display_name(source))):
        message = f"{display_name(source)}: {message}"
    _print_labelled("error", message)


def show_warning(message: Warning | str, *_: object, **__: object) -> None:
    """Print a warning on one line. This stands in for `warnings.showwarning`."""
    _print_labelled("warning", str(message))


@contextmanager
def usage(kind: type[SegueError] = SegueError) -> Iterator[None]:
    """Mark a block that checks options, so that an error of this kind in it exits with 2."""
    try:
        yield
    except kind as error:
        raise UsageError(error) from None
