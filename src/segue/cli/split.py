"""`segue split`."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from segue.cli import options
from segue.cli.messages import usage

Format = StrEnum("Format", ["text", "outline", "json", "jsonl", "markdown", "html"])


def split(
    files: Annotated[list[str], Argument(metavar="FILE...", help="Files or folders; - is standard input.")],
    format: Annotated[Format | None, Option("--format", "-f", help="Default: by -o's extension, or text.")] = None,
    output: options.Output = None,
    model: options.Model = "fast",
    device: options.Device = "cpu",
    granularity: options.Granularity = None,
    count: options.Count = None,
    min_sentences: options.MinSentences = None,
    max_sentences: options.MaxSentences = None,
    min_words: options.MinWords = None,
    max_words: options.MaxWords = None,
    min_duration: options.MinDuration = None,
    max_duration: options.MaxDuration = None,
    at: options.At = None,
    stream: Annotated[bool, Option("--stream", help="Print each segment of live text once it is certain.")] = False,
    lookahead: Annotated[
        int | None, Option(metavar="N", help="With --stream, the most sentences to wait for. Default: 32.")
    ] = None,
    title_command: options.TitleCommand = None,
    title_timeout: options.TitleTimeout = 30,
    text_field: options.TextField = None,
    workers: options.Workers = 1,
    resume: options.Resume = False,
    lang: options.Lang = None,
    encoding: options.Encoding = None,
    input_format: options.ReadAs = options.InputFormat.auto,
) -> None:
    """Cut text, Markdown or transcripts where the topic changes."""
    given = dict(locals())
    from segue.batch import jobs
    from segue.batch.sources import ReadOptions
    from segue.cli.running import Run
    from segue.cutting import limits
    from segue.segmenter import load
    from segue.titles.outside import TitleCommand

    with usage():
        checked = limits.check({name: given[name] for name in limits.Limits.__annotations__})
        titler = None if title_command is None else TitleCommand.parse(title_command, title_timeout)
        read_options = ReadOptions(encoding, input_format, text_field, lang)
    chosen = options.output_format(format, output, Format.text)
    if stream or lookahead is not None:
        from segue.cli.live import Live

        Live.of(given, checked, chosen).run(load(model, device=device), read_options)
        return
    job = jobs.Split(load(model, device=device), read_options, checked, chosen, titler)
    Run(job, output, chosen, workers, resume, jobs.settings(given, job.segmenter)).over(files, read_options)
