"""`segue chapters`."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from segue.cli import options
from segue.cli.messages import usage

Format = StrEnum(
    "Format", ["youtube", "podcast", "ffmetadata", "vtt", "markdown", "html", "text", "outline", "json", "jsonl"]
)


def chapters(
    file: Annotated[str, Argument(metavar="FILE", help="A timed transcript, or a saved segmentation; or -.")],
    format: Annotated[Format | None, Option("--format", "-f", help="Default: by -o's extension, or youtube.")] = None,
    output: options.Output = None,
    model: options.Model = "fast",
    device: options.Device = "cpu",
    granularity: options.Granularity = None,
    count: options.Count = None,
    min_duration: options.MinDuration = None,
    max_duration: options.MaxDuration = None,
    at: options.At = None,
    offset: Annotated[str, Option(metavar="TIME", help="Shift every chapter later; -TIME for earlier.")] = "0",
    min_sentences: options.MinSentences = None,
    max_sentences: options.MaxSentences = None,
    min_words: options.MinWords = None,
    max_words: options.MaxWords = None,
    title_command: options.TitleCommand = None,
    title_timeout: options.TitleTimeout = 30,
    lang: options.Lang = None,
    encoding: options.Encoding = None,
    input_format: options.ReadAs = options.InputFormat.auto,
) -> None:
    """Turn a transcript into titled chapters, ready to publish."""
    given = dict(locals())
    from segue.batch import jobs
    from segue.batch.sources import ReadOptions
    from segue.cli.running import Run
    from segue.cutting import limits
    from segue.segmenter import load
    from segue.support.durations import seconds
    from segue.titles.outside import TitleCommand

    with usage():
        checked = limits.check({name: given[name] for name in limits.Limits.__annotations__})
        titler = None if title_command is None else TitleCommand.parse(title_command, title_timeout)
        shift = -seconds(offset[1:], "offset") if offset[:1] == "-" else seconds(offset.lstrip("+"), "offset")
        read_options = ReadOptions(encoding, input_format, lang=lang)
    chosen = options.output_format(format, output, Format.youtube)
    job = jobs.Chapters(load(model, device=device), read_options, checked, chosen, titler, shift)
    Run(job, output, chosen).over([file], read_options)
