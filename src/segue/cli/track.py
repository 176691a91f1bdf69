"""`segue track`."""

from collections.abc import Iterator
from enum import StrEnum
from os.path import exists, isdir, realpath
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from segue.batch.formats import choose_format
from segue.cli import options
from segue.cli.messages import BAD_INPUT, show_error, usage
from segue.errors import SegueError, UsageError

if TYPE_CHECKING:
    from segue.batch.sources import ReadOptions
    from segue.cli.live import Live
    from segue.results.segments import Segment
    from segue.segmenter import Segmenter

Format = StrEnum("Format", ["text", "jsonl"])


def track(
    files: Annotated[
        list[str] | None, Argument(metavar="FILE...", help="Files or folders, earliest first. - is standard input.")
    ] = None,
    like: Annotated[
        str | None, Option(metavar="WORDS|FILE", help="Rank the segments by how well they match these words or text.")
    ] = None,
    top: Annotated[
        int | None, Option(metavar="N", min=1, help="Print only the N biggest threads, or the N best matches.")
    ] = None,
    threshold: Annotated[
        float | None,
        Option(metavar="SCORE", help="The score from 0 to 1 that is needed to join a thread, or to match in a stream."),
    ] = None,
    state: Annotated[
        str | None, Option(metavar="FILE", help="Keep the threads in this file, so that later runs add to them.")
    ] = None,
    stream: Annotated[
        bool, Option("--stream", help="Follow live text or captions, and report each segment as soon as it is final.")
    ] = False,
    lookahead: options.Lookahead = None,
    max_delay: options.MaxDelay = None,
    format: Annotated[Format | None, Option("--format", "-f", help=options.format_help("text"))] = None,
    output: options.Output = None,
    model: options.Model = "fast",
    device: options.Device = "cpu",
    granularity: options.Granularity = None,
    min_duration: options.MinDuration = None,
    max_duration: options.MaxDuration = None,
    text_field: options.TextField = None,
    lang: options.Lang = None,
    encoding: options.Encoding = None,
    input_format: options.ReadAs = options.InputFormat.auto,
) -> None:
    """Group the segments of many files into threads about one story, or find those that match an example."""
    files = files or []
    arguments = dict(locals())
    from segue.batch import jobs
    from segue.batch.pool import outcomes
    from segue.batch.sources import ReadOptions, no_documents, sources
    from segue.cli.live import Live, example_files, read_example
    from segue.cutting.limits import Limits
    from segue.segmenter import load
    from segue.support.outputs import write_output
    from segue.tracking import threads as tracking
    from segue.tracking import writing as writer

    with usage():
        limits = Limits({name: arguments[name] for name in ("granularity", "min_duration", "max_duration")})
        read_options = ReadOptions(encoding, input_format, text_field, lang)
        tracking.check_threshold(threshold)
    chosen = choose_format(format, output, list(Format), "text")
    if like is not None and state is not None:
        raise UsageError("--state keeps threads, and --like makes none; leave one of them out")
    _check_files(files, output, state, [*example_files(like), *map(str, jobs.model_files(model))])
    if stream or lookahead is not None or max_delay is not None:
        _follow(Live.of(arguments, limits, chosen), load(model, device=device), read_options, state)
        return
    if like is not None and threshold is not None:
        raise UsageError("--threshold is for threads and streams, and --like ranks every segment; use --top instead")

    example = None if like is None else read_example(like, encoding)
    segmenter, results, failed = load(model, device=device), [], False
    found = sources(files, read_options, skip=output)
    found = (source for source in found if state is None or not _is_same_file(source.name, state))
    skipped_in = None
    for outcome in outcomes(lambda source: jobs.segmented(source.read(read_options)[0], segmenter, limits), found):
        if not isinstance(outcome.value, SegueError):
            results.append(outcome.value)
        elif outcome.skipped_in is None:
            show_error(outcome.value, outcome.name)
            failed = True
        else:
            skipped_in = skipped_in or outcome.skipped_in
    if failed and not results:
        raise Exit(BAD_INPUT)
    if skipped_in is not None and not results:
        raise no_documents(skipped_in)
    if example is None:
        threads = tracking.track(results, threshold=threshold, state=state, top=top)
        write_output(output, writer.threads_text(threads) if chosen == "text" else writer.thread_lines(threads))
    else:
        ranked = tracking.rank(results, like=example)[:top]
        write_output(output, writer.ranking_text(ranked) if chosen == "text" else writer.ranking_lines(ranked))
    if failed:
        raise Exit(BAD_INPUT)


def _is_same_file(first: str, second: str) -> bool:
    """Compare two paths, neither of which needs to exist."""
    from segue.support.files import expand_home

    return "\0" not in first + second and realpath(expand_home(first)) == realpath(expand_home(second))


def _check_files(files: list[str], output: str | None, state: str | None, other_inputs: list[str]) -> None:
    """Refuse, before any model runs, an output that would replace something or a state file that cannot be used."""
    from segue.support.files import expand_home
    from segue.support.outputs import check_output
    from segue.tracking.state import check_state
    from segue.tracking.tracker import tracker_for

    if not files and (state is None or not exists(expand_home(state))):
        raise UsageError("there is nothing to track; give files, or a --state file that exists to print its threads")
    # The listing of a folder makes its own check, so that an output may lie beside the documents.
    inputs = [*(name for name in files if not isdir(expand_home(name))), *other_inputs]
    if state is not None:
        if output is not None and _is_same_file(output, state):
            raise UsageError(f"{output}: is both the state file and the output; choose another name for one")
        check_output(state, inputs)
        check_state(state)
        with tracker_for(state):  # which reads it
            pass
        inputs.append(state)
    check_output(output, inputs)


def _follow(live: "Live", segmenter: "Segmenter", read_options: "ReadOptions", state: str | None) -> None:
    """Report the segments of a stream that match --like, or else add each to the threads of the state file."""
    from segue.tracking import writing as writer
    from segue.tracking.threads import track as add_to_threads

    if live.like is not None:
        live.run(segmenter, read_options)
        return
    if state is None:
        raise UsageError("--stream needs --like, to report the segments that match, or --state, to thread them")

    def entries(segments: Iterator["Segment"]) -> Iterator[str]:
        for segment in segments:
            threads = add_to_threads([segment], threshold=live.threshold, state=state)
            write = writer.latest_text if live.format == "text" else writer.latest_line
            yield write(threads[0])

    live.print(segmenter, read_options, entries)
