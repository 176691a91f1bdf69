"""The output formats of `split`, `chunk` and `inspect`, and the choice among a command's. This loads no numpy."""

import os
from collections.abc import Sequence

from segue.errors import UsageError
from segue.support.files import AnyPath, shorten
from segue.writers.formats import format_for_suffix, format_names

SPLIT_FORMATS = tuple(format_names(timed=False))
CHUNK_FORMATS = ("jsonl", "html")
INSPECT_FORMATS = ("text", "json", "jsonl")


def choose_format(given: str | None, output: AnyPath | None, allowed: Sequence[str], default: str) -> str:
    """Choose the format that was given, or else the one that the output's extension names, or else the default."""
    if given is not None and given not in allowed:
        raise UsageError(f"unknown format {shorten(given)}: use one of {', '.join(allowed)}")
    if given is not None:
        return str(given)
    implied = None if output is None else format_for_suffix(os.path.splitext(output)[1])
    return implied.name if implied and implied.name in allowed else str(default)
