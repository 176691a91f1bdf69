"""The output formats of `split`, `chunk` and `inspect`, and the choice among a command's. This loads no numpy."""

import os
from collections.abc import Mapping, Sequence

from segue.errors import OptionName, UsageError
from segue.readers.formats import SUFFIXES
from segue.support.file_kinds import RECORDING_SUFFIXES
from segue.support.files import AnyPath, display_name, shorten
from segue.writers.formats import CHAPTER_FORMATS, OUTPUT_FORMATS, format_names

SPLIT_FORMATS = tuple(name for name in format_names() if name not in CHAPTER_FORMATS)
CHUNK_FORMATS = ("jsonl", "html")
INSPECT_FORMATS = ("text", "json", "jsonl")

# The extensions that promise some format. `check_output` has more to say of a recording's.
_PROMISING_SUFFIXES = SUFFIXES.union(
    *(row.suffixes for row in OUTPUT_FORMATS),
    ".arrow .bz2 .cue .db .doc .edl .gz .jpeg .jpg .ods .odt .parquet .png .pptx .rtf .sqlite .svg .tex .toml .xls "
    ".xlsx .xz .yaml .yml .zip .zst".split(),
).difference([".txt", *RECORDING_SUFFIXES])


def choose_format(given: str | None, output: AnyPath | None, allowed: Sequence[str], default: str) -> str:
    """Choose the format that was given, or else the one that the output's extension names, or else the default."""
    if given is not None and given not in allowed:
        raise UsageError(f"unknown format {shorten(given)}: use one of {', '.join(allowed)}")
    if given is not None:
        return str(given)
    return format_by_extension(
        output, {row.name: row.suffixes for row in OUTPUT_FORMATS if row.name in allowed}, default
    )


def format_by_extension(output: AnyPath | None, suffixes: Mapping[str, Sequence[str]], default: str) -> str:
    """Find the first of these formats that has the output's extension. One that promises another format is refused."""
    suffix = os.path.splitext(output or "")[1].lower()
    chosen = next((name for name in suffixes if suffix in suffixes[name]), None)
    if chosen is None and suffix in _PROMISING_SUFFIXES and not os.path.isdir(output or ""):
        raise UsageError(
            f"{display_name(output or '')}: this command does not write {suffix} files; choose another extension, or "
            "give ",
            OptionName("format"),
            f" with one of {', '.join(suffixes)}",
        )
    return chosen or str(default)
