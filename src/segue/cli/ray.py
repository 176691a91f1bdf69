"""`segue ray`."""

import sys
from typing import Annotated, cast

from typer import Argument, Exit, Option

from segue.cli import options
from segue.cli.messages import usage
from segue.errors import LimitError


def ray(
    files: Annotated[list[str], Argument(metavar="FILE...", help="Parquet or JSON lines: files, folders or URIs.")],
    output: Annotated[str, Option("--output", "-o", metavar="FOLDER", help="A new folder or URI, for Parquet.")],
    address: Annotated[
        str | None, Option(metavar="HOST:PORT", help="The cluster, or auto. Default: start Ray on this machine.")
    ] = None,
    text_field: Annotated[str, Option(metavar="NAME", help="The column or field that holds the text.")] = "text",
    segments: Annotated[bool, Option("--segments", help="Write segments with titles, and not chunks.")] = False,
    granularity: options.Granularity = None,
    max_tokens: options.MaxTokens = None,
    tokenizer: options.TokenizerName = None,
    max_chars: options.MaxChars = None,
    min_tokens: options.MinTokens = None,
    overlap: options.Overlap = None,
    prefix_headings: options.PrefixHeadings = False,
    model: options.Model = "fast",
    lang: options.Lang = None,
) -> None:
    """Chunk or split very many documents with Ray Data, into Parquet."""
    given = dict(locals())
    from segue.chunks.options import ChunkOptions
    from segue.integrations import ray, ray_job

    caps = cast(ChunkOptions, {name: given[name] for name in ChunkOptions.__annotations__})
    job: ray.Batches
    with usage(LimitError):
        if segments and any(caps.values()):
            raise LimitError("--segments takes no options of chunks; drop it, or them")
        if granularity and not segments:
            raise LimitError("--granularity is for segments; add --segments, or drop it")
        if segments:
            job = ray.SegueRaySplitter(model=model, text_field=text_field, lang=lang, granularity=granularity)
        else:
            job = ray.SegueRayChunker(model=model, text_field=text_field, lang=lang, **caps)
    rows, failed = ray_job.run(job, files, output, address)
    print(f"segue: wrote {rows:,} rows; {failed:,} of them report a bad document in `error`", file=sys.stderr)
    if failed:
        raise Exit(1)
