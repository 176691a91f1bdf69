"""The errors that Segue raises, and the warning that it gives."""

import logging
import warnings
from collections.abc import Callable
from typing import NamedTuple


class OptionName(NamedTuple):
    """An option that an error message mentions, with the value that it was given, if that is to be shown.

    Python spells it `max_words=0` and the command line `--max-words 0`, so a message keeps it apart from its text.
    """

    name: str
    value: object = None

    def __str__(self) -> str:
        return self.name if self.value is None else f"{self.name}={self.value}"

    def as_flag(self) -> str:
        """Spell the option as the command line does."""
        flag = "--" + self.name.replace("_", "-")
        return flag if self.value is None else f"{flag} {self.value}"


class SegueError(Exception):
    """The base of every error that Segue raises on purpose. Its message gives the cause and the remedy.

    Args:
        *parts: The pieces of the message, in order: text, the options that it mentions, and other errors.

    Example:
        >>> try:
        ...     segue.read("missing.txt")
        ... except segue.SegueError as error:
        ...     print(error)
        missing.txt: no such file; check the path
    """

    def __init__(self, *parts: object) -> None:
        self._parts = parts
        super().__init__(self._message(str))

    def _message(self, spell: Callable[[OptionName], str]) -> str:
        """Join the parts of the message, writing each option as `spell` does."""
        pieces = []
        for part in self._parts:
            if isinstance(part, OptionName):
                pieces.append(spell(part))
            elif isinstance(part, SegueError):
                pieces.append(part._message(spell))
            else:
                pieces.append(str(part))
        return "".join(pieces)


class InputError(SegueError, ValueError):
    """A file, text, corpus or argument cannot be used.

    Example:
        >>> segue.parse(b"Some bytes.")
        Traceback (most recent call last):
        segue.errors.InputError: expected a str, got bytes: ...
    """


class UsageError(InputError):
    """The arguments are wrong whatever the documents hold. The command exits with 2 for this, and not with 1."""


class LimitError(SegueError, ValueError):
    """A limit is not valid, or the limits cannot all be met.

    Example:
        >>> segue.load().split("One sentence.", count=0)
        Traceback (most recent call last):
        segue.errors.LimitError: count=0 is not valid; give a whole number, 1 or more
    """


class ModelError(SegueError):
    """A model cannot be found or loaded.

    Example:
        >>> segue.load("no-such-model")
        Traceback (most recent call last):
        segue.errors.ModelError: there is no model 'no-such-model': ...
    """


class SegueWarning(UserWarning):
    """The work went on, but it rests on a guess or leaves out part of the input.

    Example:
        To treat every such case as an error:

        >>> import warnings
        >>> with warnings.catch_warnings():
        ...     warnings.simplefilter("error", segue.SegueWarning)
        ...     document = segue.read("examples/lighthouse.txt")
    """


def command_line_message(error: SegueError) -> str:
    """Give an error's message with its options written as flags."""
    return error._message(OptionName.as_flag)


def log_failure(error: SegueError, source: str) -> None:
    """Log the error of a document that is left out while the others go on. It is named if the error does not."""
    if not str(error).lstrip("'").startswith(source[:50]):
        error = SegueError(source, ": ", error)
    logging.getLogger("segue").error(error)


def warn(message: str) -> None:
    """Give a `SegueWarning`."""
    warnings.warn(message, SegueWarning, stacklevel=3)


def missing_extra(need: str, extra: str) -> SegueError:
    """Make the error for a feature whose optional dependencies are not installed."""
    from segue.extras import install_command  # reading the package's metadata is slow to import

    return SegueError(f"{need} needs the '{extra}' extra: run  {install_command(extra)}")
