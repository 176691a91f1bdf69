"""`segue track`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from segue.cli import options
from segue.cli.messages import show_error, usage
from segue.errors import InputError, ModelError, SegueError

Format = StrEnum("Format", ["text", "jsonl"])


def track(
    files: Annotated[list[str], Argument(metavar="FILE...", help="Files or folders, earliest first.")],
    like: Annotated[
        Path | None, Option(metavar="FILE", help="Rank the segments by how well they match this text.")
    ] = None,
    top: Annotated[int | None, Option(metavar="N", min=1, help="Print only the first N threads or matches.")] = None,
    threshold: Annotated[
        float | None, Option(metavar="SCORE", help="To join a thread; higher is stricter. Default: about 0.1.")
    ] = None,
    format: Annotated[Format | None, Option("--format", "-f", help="Default: by -o's extension, or text.")] = None,
    output: options.Output = None,
    model: options.Model = "fast",
    device: options.Device = "cpu",
    granularity: options.Granularity = None,
    text_field: options.TextField = None,
    lang: options.Lang = None,
    encoding: options.Encoding = None,
    input_format: options.ReadAs = options.InputFormat.auto,
) -> None:
    """Group the segments of many files into threads about one story."""
    from segue.batch import jobs
    from segue.batch.sources import ReadOptions, sources
    from segue.cutting import limits
    from segue.readers import read
    from segue.segmenter import load
    from segue.support.files import write_text
    from segue.tracking import threads as tracking
    from segue.writers import threads

    with usage():
        checked, read_options = (
            limits.check({"granularity": granularity}),
            ReadOptions(encoding, input_format, text_field, lang),
        )
        tracking.check_threshold(threshold)
        if like and threshold:
            raise InputError("--threshold is for threads, and --like ranks every segment; use --top instead")
        options.refuse_overwriting(output, [*files, *filter(None, [like])])
    example = read(like, encoding=encoding).text if like else None
    segmenter, results, failed = load(model, device=device), [], False
    for source in sources(files, read_options, skip=output):
        try:
            results.append(jobs.segmented(source.read(read_options)[0], segmenter, checked))
        except ModelError:
            raise
        except SegueError as error:
            show_error(error, source.name)
            failed = True
    as_text = options.output_format(format, output, Format.text) == Format.text
    if example is None:
        found = tracking.track(results, threshold=threshold)[:top]
        printed = threads.threads_text(found) if as_text else threads.thread_lines(found)
    else:
        ranked = tracking.rank(results, like=example)[:top]
        printed = threads.ranking_text(ranked) if as_text else threads.ranking_lines(ranked)
    if results or not failed:
        write_text(output, printed)
    if failed:
        raise Exit(1)
