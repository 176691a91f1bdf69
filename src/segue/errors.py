"""What Segue raises and warns."""

import warnings


class SegueError(Exception):
    """Base of every error that Segue raises on purpose. The message gives the cause and the remedy."""


class InputError(SegueError, ValueError):
    """A file, text, corpus or argument cannot be used."""


class LimitError(SegueError, ValueError):
    """Limits are invalid, or cannot all be met."""


class ModelError(SegueError):
    """A model cannot be found or loaded."""


class SegueWarning(UserWarning):
    """The work went on, but on a guess or without part of the input."""


def warn(message: str) -> None:
    warnings.warn(message, SegueWarning, stacklevel=3)


def missing_extra(need: str, extra: str) -> SegueError:
    return SegueError(f"{need} needs the '{extra}' extra: run  pip install \".[{extra}]\"  in your clone of Segue")
