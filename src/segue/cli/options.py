"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, TypeVar

from typer import Option

InputFormat = StrEnum("InputFormat", ["auto", "text", "markdown", "transcript"])

Model = Annotated[str, Option("--model", "-m", metavar="NAME", help="'fast', or a model folder.")]
Output = Annotated[Path | None, Option("--output", "-o", help="Write to this file, whole or not at all.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The input's encoding, such as cp1251.")]
ReadAs = Annotated[InputFormat, Option(help="Settle a file that is recognised wrongly.")]
TextField = Annotated[str | None, Option(metavar="NAME", help="Read JSON lines, with the text in this field.")]

Count = Annotated[int | None, Option(metavar="N", help="Exactly this many segments.")]
MinSentences = Annotated[int | None, Option(metavar="N", help="Fewest sentences in a segment.")]
MaxSentences = Annotated[int | None, Option(metavar="N", help="Most sentences in a segment.")]
MinWords = Annotated[int | None, Option(metavar="N", help="Fewest words in a segment.")]
MaxWords = Annotated[int | None, Option(metavar="N", help="Most words in a segment.")]
MinDuration = Annotated[str | None, Option(metavar="TIME", help="Shortest segment: 90, 90s, 5m or 1:30.")]
MaxDuration = Annotated[str | None, Option(metavar="TIME", help="Longest segment.")]
At = Annotated[list[str] | None, Option(metavar="TIME", help="Start a segment at this time. Repeatable.")]

TitleCommand = Annotated[
    str | None,
    Option(metavar="COMMAND", help="A program that reads a segment and prints its title. No shell is used."),
]
TitleTimeout = Annotated[float, Option(metavar="SECONDS", min=0.001, help="Longest wait for one title.")]

_Format = TypeVar("_Format", bound=StrEnum)
_BY_SUFFIX = {".md": "markdown", ".htm": "html", ".ffmeta": "ffmetadata"}


def output_format(given: _Format | None, output: Path | None, default: _Format) -> str:
    """Without --format, the output file's extension decides where it names a format of the command."""
    suffix = output.suffix.lower() if output else ""
    implied = _BY_SUFFIX.get(suffix, suffix[1:])
    return str(given or (implied if implied in list(type(default)) else default))
