"""`segue ray`."""

import os
from typing import Annotated, cast

from typer import Argument, Exit, Option

from segue.cli import options
from segue.cli.messages import BAD_INPUT, usage
from segue.errors import LimitError
from segue.support.progress import print_message


def ray(
    files: Annotated[list[str], Argument(metavar="FILE...", help="Files, folders or URIs of Parquet or JSON lines.")],
    output: Annotated[str, Option("--output", "-o", metavar="FOLDER", help="Write Parquet to this new folder or URI.")],
    address: Annotated[
        str | None, Option(metavar="HOST:PORT", help="Join this cluster, or auto. By default Ray is started here.")
    ] = None,
    text_field: Annotated[str, Option(metavar="NAME", help="The column or field that holds the text.")] = "text",
    segments: Annotated[bool, Option("--segments", help="Write titled segments, rather than chunks.")] = False,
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
    """Chunk or split very many documents on a Ray cluster, and write Parquet."""
    arguments = dict(locals())
    if address in (None, "", "local"):
        # Despite its name, this keeps a Ray on any system to the loopback address. Ray reads it when it is imported.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    from segue.chunks.options import ChunkKeywords
    from segue.integrations import ray, ray_job

    caps = cast(ChunkKeywords, {name: arguments[name] for name in ChunkKeywords.__annotations__})
    job: ray.RayTransform
    with usage(LimitError):
        if segments and any(caps.values()):
            raise LimitError("--segments does not go with the options for chunks; leave out one or the other")
        if granularity and not segments:
            raise LimitError("--granularity applies only to segments; add --segments, or leave it out")
        if segments:
            job = ray.SegueRaySplitter(model=model, text_field=text_field, lang=lang, granularity=granularity)
        else:
            job = ray.SegueRayChunker(model=model, text_field=text_field, lang=lang, **caps)
    rows, failed = ray_job.run(job, files, output, address)
    print_message(f"segue: wrote {rows:,} rows; {failed:,} of them report a bad document in the column `error`")
    if failed:
        raise Exit(BAD_INPUT)
