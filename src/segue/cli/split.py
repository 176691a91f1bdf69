"""`segue split`."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from segue.cli import options
from segue.cli.messages import usage

Format = StrEnum("Format", ["text", "json", "jsonl", "markdown", "html"])


def split(
    files: Annotated[list[str], Argument(metavar="FILE...", help="Files or folders; - is standard input.")],
    format: Annotated[Format | None, Option("--format", "-f", help="Default: by -o's extension, or text.")] = None,
    output: options.Output = None,
    model: options.Model = "fast",
    count: options.Count = None,
    min_sentences: options.MinSentences = None,
    max_sentences: options.MaxSentences = None,
    min_words: options.MinWords = None,
    max_words: options.MaxWords = None,
    min_duration: options.MinDuration = None,
    max_duration: options.MaxDuration = None,
    at: options.At = None,
    title_command: options.TitleCommand = None,
    title_timeout: options.TitleTimeout = 30,
    text_field: options.TextField = None,
    encoding: options.Encoding = None,
    input_format: options.ReadAs = options.InputFormat.auto,
) -> None:
    """Cut text, Markdown or transcripts where the topic changes."""
    given = dict(locals())
    from segue import jobs, limits
    from segue.cli.running import run
    from segue.segmenter import load
    from segue.sources import Reading
    from segue.titles.outside import TitleCommand

    with usage():
        checked = limits.check({name: given[name] for name in limits.Limits.__annotations__})
        titler = None if title_command is None else TitleCommand.parse(title_command, title_timeout)
    reading, chosen = Reading(encoding, input_format, text_field), options.output_format(format, output, Format.text)
    run(jobs.Split(load(model), reading, checked, chosen, titler), files, reading, output, chosen)
