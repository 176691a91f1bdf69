"""Options that several commands share."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, TypeVar

from typer import Option

from segue.support.outputs import check_output

InputFormat = StrEnum("InputFormat", ["auto", "text", "markdown", "transcript"])
Split = StrEnum("Split", ["train", "dev", "test"])

Model = Annotated[
    str, Option("--model", "-m", metavar="NAME", help="fast, accurate, a model folder, or a method such as bayesseg.")
]
Device = Annotated[str, Option(metavar="NAME", help="Where a model's encoder runs: cpu, cuda, directml or coreml.")]
TrainingDevice = Annotated[str, Option(metavar="NAME", help="Where to train: cpu, cuda, cuda:1 or mps.")]
Lang = Annotated[str | None, Option(metavar="CODE", help="The language, such as de. Default: guessed.")]
# A str and not a Path, which would drop the slash of `folder/` and turn `./-` into `-`.
Output = Annotated[
    str | None, Option("--output", "-o", metavar="FILE", help="Write to this file. Default: -, standard output.")
]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The input's encoding, such as cp1251.")]
ReadAs = Annotated[InputFormat, Option(help="Settle a file that is recognised wrongly.")]
TextField = Annotated[str | None, Option(metavar="NAME", help="Read JSON lines, with the text in this field.")]
CorpusSplit = Annotated[Split, Option(help="For a folder with train, dev and test files.")]

Workers = Annotated[int, Option("--jobs", "-j", metavar="N", min=1, max=1024, help="Processes, for many documents.")]
Resume = Annotated[bool, Option("--resume", help="Go on with an interrupted run to the same -o file.")]

Granularity = Annotated[
    str | None, Option("--granularity", "-g", metavar="LEVEL", help="coarse (1), normal (2), fine (3), or 0 to 4.")
]
Count = Annotated[int | None, Option(metavar="N", help="Exactly this many segments.")]
MinSentences = Annotated[int | None, Option(metavar="N", help="Fewest sentences in a segment.")]
MaxSentences = Annotated[int | None, Option(metavar="N", help="Most sentences in a segment.")]
MinWords = Annotated[int | None, Option(metavar="N", help="Fewest words in a segment.")]
MaxWords = Annotated[int | None, Option(metavar="N", help="Most words in a segment.")]
MinDuration = Annotated[str | None, Option(metavar="TIME", help="Shortest segment: 90, 90s, 5m or 1:30.")]
MaxDuration = Annotated[str | None, Option(metavar="TIME", help="Longest segment.")]
At = Annotated[list[str] | None, Option(metavar="TIME", help="Start a segment at this time. Repeatable.")]

MaxTokens = Annotated[
    int | None, Option(metavar="N", help="Hard cap, with special tokens. Default: 256, unless --max-chars.")
]
TokenizerName = Annotated[
    str | None,
    Option(metavar="NAME", help="Hugging Face name, tokenizer.json or tiktoken encoding. Default: MiniLM's."),
]
MaxChars = Annotated[int | None, Option(metavar="N", help="Hard cap on characters.")]
MinTokens = Annotated[int | None, Option(metavar="N", help="Join shorter chunks where the caps allow.")]
Overlap = Annotated[int | None, Option(metavar="N", help="Tokens repeated from the chunk before, within a topic.")]
PrefixHeadings = Annotated[bool, Option("--prefix-headings", help="Add embed_text: the heading path, then the text.")]

TitleCommand = Annotated[
    str | None,
    Option(metavar="COMMAND", help="A program that reads a segment and prints its title. No shell is used."),
]
TitleTimeout = Annotated[float, Option(metavar="SECONDS", min=0.001, help="Longest wait for one title.")]

_Format = TypeVar("_Format", bound=StrEnum)
_BY_SUFFIX = {".md": "markdown", ".htm": "html", ".ffmeta": "ffmetadata"}


def refuse_overwriting(output: str | None, inputs: Iterable[str | Path]) -> None:
    check_output(output, inputs)


def output_format(given: _Format | None, output: str | Path | None, default: _Format) -> str:
    """Choose the format: the one given, or else the one that the output's extension names, or else the default."""
    suffix = Path(output).suffix.lower() if output else ""
    implied = _BY_SUFFIX.get(suffix, suffix[1:])
    return str(given or (implied if implied in list(type(default)) else default))
