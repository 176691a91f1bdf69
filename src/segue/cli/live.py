"""`segue split --stream`, and what `segue track --stream` shares with it."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from segue.batch.sources import STANDARD_INPUT, ReadOptions
from segue.cli.messages import usage
from segue.cli.stopping import Stop, stopping
from segue.cutting.limits import Limits
from segue.errors import InputError, OptionName, UsageError
from segue.readers import read
from segue.readers.formats import SUFFIXES
from segue.readers.live import live_text
from segue.results.segments import Segment
from segue.segmenter import Segmenter
from segue.streaming import LOOKAHEAD, MAX_DELAY, StreamOptions
from segue.support.files import encode, expand_home, opened, standard_input
from segue.support.outputs import check_output, is_stream, open_output
from segue.tracking import writing
from segue.tracking.threads import origin_of
from segue.tracking.watching import watch
from segue.writers import records

_NEED_WHOLE_FILES = (
    "text_field",
    "resume",
    "whisper_model",
    "whisper_names",
    "top",
    "titles",
    "llm",
    "summaries",
    "title_command",
)


@dataclass(frozen=True)
class Live:
    """The checked options of a stream."""

    file: str
    format: str
    options: StreamOptions
    output: str | None
    like: str | None
    threshold: float | None

    @staticmethod
    def of(given: Mapping[str, Any], limits: Limits, format: str) -> "Live":
        """Check a command's options, which `given` holds by name."""
        if not given["stream"]:
            name = next(name for name in ("lookahead", "max_delay", "like") if given[name] is not None)
            raise UsageError(OptionName(name), " is for a stream; add --stream, or leave it out")
        if len(given["files"]) != 1:
            raise UsageError(f"--stream reads one input, not {len(given['files'])}; give one file, or -")
        if format not in ("text", "jsonl"):
            raise UsageError(f"--format {format} needs the whole text; with --stream, use text or jsonl")
        for name in _NEED_WHOLE_FILES:
            if given.get(name):
                raise UsageError(OptionName(name), " does not work with --stream; leave one of them out")
        if not is_stream(given["output"]):
            raise UsageError("-o writes a file only once it is whole, and a stream may never end; redirect with >")
        lookahead = LOOKAHEAD if given["lookahead"] is None else given["lookahead"]
        with usage():
            options = StreamOptions.of(lookahead, given["max_delay"] or MAX_DELAY, limits)
        file = expand_home(given["files"][0])
        check_output(given["output"], [file, *example_files(given["like"])])
        return Live(file, format, options, given["output"], given["like"], given.get("threshold"))

    @property
    def name(self) -> str:
        """What the output and the messages call the input."""
        return STANDARD_INPUT if self.file == "-" else self.file

    def run(self, segmenter: Segmenter, read_options: ReadOptions) -> None:
        """Print every segment, or with --like every segment that matches."""
        like = None if self.like is None else read_example(self.like, read_options.encoding)

        def entries(segments: Iterator[Segment]) -> Iterator[str]:
            if like is not None:
                write = writing.match_line if self.format == "jsonl" else writing.match_text
                return map(write, watch(segments, like=like, threshold=self.threshold))
            if self.format == "jsonl":
                return (records.line(self.name, origin_of(segment)[1], segment) for segment in segments)
            return (writing.segment_text(index, segment) for index, segment in enumerate(segments))

        self.print(segmenter, read_options, entries)

    def print(
        self, segmenter: Segmenter, read_options: ReadOptions, entries: Callable[[Iterator[Segment]], Iterator[str]]
    ) -> None:
        """Write each entry at once. Ctrl-C or a request to terminate ends the input, which closes its open segments."""
        with stopping() as stop, open_output(self.output) as output:
            remaining = entries(self._segments(segmenter, read_options, stop))
            for entry in remaining:
                try:
                    output.write(encode(entry))
                    output.flush()
                except OSError:  # Ctrl-C stops the program that reads the output too, but a state file still counts
                    stop.is_asked = True
                    deque(remaining, maxlen=0)
                    raise

    def _segments(self, segmenter: Segmenter, read_options: ReadOptions, stop: Stop) -> Iterator[Segment]:
        def pieces() -> Iterator[str]:
            with standard_input() if self.file == "-" else opened(self.file) as file:
                yield from live_text(stop.input(file), self.name, read_options.encoding)

        lookahead, max_delay, limits = self.options
        reading: dict[str, Any] = {"lang": read_options.lang, "format": read_options.format, "source": self.name}
        return segmenter.stream(pieces(), lookahead=lookahead, max_delay=max_delay, **reading, **limits)


def example_files(like: str | None) -> list[str]:
    """List the file that --like names, if it names one."""
    if like is None:
        return []
    path = expand_home(like)
    return [path] if os.path.exists(path) and not os.path.isdir(path) else []


def read_example(like: str, encoding: str | None) -> str:
    """Give the text of --like: that of the file that it names, or else the words themselves."""
    for path in example_files(like):
        return read(path, encoding=encoding).text
    has_extension = os.path.splitext(like)[1].lower() in SUFFIXES
    if has_extension or like.startswith(("/", "./", "../", "~/")):  # a mistyped path must not be searched for
        raise InputError(f"{like}: no such file; check the path, or give --like the words to look for")
    return like
