"""Prints errors, warnings and the library's log messages on standard error."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from segue.errors import SegueError, command_line_message
from segue.support.progress import print_message


class _MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print_message(record.getMessage())


_HANDLER = _MessageHandler()


def show_log_messages() -> None:
    """Print what the library logs about its progress. A Python program chooses this for itself."""
    logger = logging.getLogger("segue")
    logger.setLevel(logging.INFO)
    logger.addHandler(_HANDLER)


def _print_labelled(label: str, message: str) -> None:
    line = "".join(character if character.isprintable() else repr(character)[1:-1] for character in message)
    print_message(f"segue: {label}: {line}")


def show_error(error: SegueError, source: str | None = None) -> None:
    """Print an error, after the name of the document that caused it unless the message starts with that name."""
    message = command_line_message(error)
    if source is not None and not message.startswith(source):
        message = f"{source}: {message}"
    _print_labelled("error", message)


def show_warning(message: Warning | str, *_: object, **__: object) -> None:
    _print_labelled("warning", str(message))


@contextmanager
def usage(kind: type[SegueError] = SegueError) -> Iterator[None]:
    """An error in here is in the options, whatever the input, so the exit code is 2."""
    try:
        yield
    except kind as error:
        show_error(error)
        raise typer.Exit(2) from None
