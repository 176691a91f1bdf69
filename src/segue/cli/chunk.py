"""`segue chunk`."""

from enum import StrEnum
from typing import Annotated, cast

from typer import Argument, Option

from segue.cli import options
from segue.cli.messages import usage
from segue.errors import LimitError

Format = StrEnum("Format", ["jsonl", "html"])


def chunk(
    files: Annotated[list[str], Argument(metavar="FILE...", help="Files or folders; - is standard input.")],
    max_tokens: options.MaxTokens = None,
    tokenizer: options.TokenizerName = None,
    max_chars: options.MaxChars = None,
    min_tokens: options.MinTokens = None,
    overlap: options.Overlap = None,
    prefix_headings: options.PrefixHeadings = False,
    text_field: options.TextField = None,
    workers: options.Workers = 1,
    resume: options.Resume = False,
    format: Annotated[Format | None, Option("--format", "-f", help="Default: by -o's extension, or jsonl.")] = None,
    output: options.Output = None,
    model: options.Model = "fast",
    device: options.Device = "cpu",
    lang: options.Lang = None,
    encoding: options.Encoding = None,
    input_format: options.ReadAs = options.InputFormat.auto,
) -> None:
    """Make retrieval chunks that follow topics and never pass a cap."""
    given = dict(locals())
    from segue.batch import jobs
    from segue.batch.sources import ReadOptions
    from segue.chunks.options import ChunkLimits, ChunkOptions
    from segue.cli.running import Run
    from segue.segmenter import load

    with usage(LimitError):
        caps = ChunkLimits.of(cast(ChunkOptions, {name: given[name] for name in ChunkOptions.__annotations__}))
    with usage():
        read_options = ReadOptions(encoding, input_format, text_field, lang)
    chosen = options.output_format(format, output, Format.jsonl)
    job = jobs.Chunks(load(model, device=device), read_options, caps, chosen)
    Run(job, output, chosen, workers, resume, jobs.settings(given, job.segmenter)).over(files, read_options)
