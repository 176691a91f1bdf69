"""`segue inspect`."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Option

from segue.batch.formats import INSPECT_FORMATS, choose_format
from segue.cli import options
from segue.cli.messages import usage

if TYPE_CHECKING:
    Format = str
else:
    Format = StrEnum("Format", INSPECT_FORMATS)


def inspect(
    files: options.Files,
    format: Annotated[Format | None, Option("--format", "-f", help=options.format_help("text"))] = None,
    output: options.Output = None,
    text_field: options.TextField = None,
    lang: options.Lang = None,
    encoding: options.Encoding = None,
    input_format: options.ReadAs = options.InputFormat.auto,
    whisper_model: options.WhisperModel = None,
    whisper_names: options.WhisperNames = None,
) -> None:
    """Show how a file is read: its format, language, words, times, speakers, headings, and what was left out."""
    from segue.batch.jobs import Inspect
    from segue.batch.sources import ReadOptions
    from segue.cli.running import CommandRun

    with usage():
        read_options = ReadOptions(encoding, input_format, text_field, lang, whisper_model, whisper_names)
    chosen = choose_format(format, output, INSPECT_FORMATS, "text")
    CommandRun(Inspect(read_options, chosen), output, chosen).over(files, read_options)
