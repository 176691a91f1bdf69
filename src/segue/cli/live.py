"""`segue split --stream`, and what `segue track --stream` shares with it."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from segue.batch.sources import STANDARD_INPUT, ReadOptions
from segue.cli.messages import usage
from segue.cutting.limits import Limits
from segue.errors import InputError, OptionName, UsageError
from segue.readers import read
from segue.readers.formats import SUFFIXES
from segue.readers.live import live_text
from segue.results.segments import Segment
from segue.segmenter import Segmenter
from segue.streaming import LOOKAHEAD, check_stream
from segue.support.files import encode, expand_home, opened, standard_input
from segue.support.outputs import check_output, is_stream, open_output
from segue.tracking.watching import watch
from segue.writers import records, threads

_NEED_WHOLE_FILES = ("text_field", "resume", "whisper_model", "top", "titles", "llm", "summaries", "title_command")


@dataclass(frozen=True)
class Live:
    """The checked options of a stream."""

    file: str
    format: str
    lookahead: int
    limits: Limits
    output: str | None
    like: str | None
    threshold: float | None

    @staticmethod
    def of(given: Mapping[str, Any], limits: Limits, format: str) -> "Live":
        """Check a command's options, which `given` holds by name."""
        if not given["stream"]:
            name = "like" if given["lookahead"] is None else "lookahead"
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
            check_stream(lookahead, limits)
        file = expand_home(given["files"][0])
        check_output(given["output"], [file, *example_files(given["like"])])
        return Live(file, format, lookahead, limits, given["output"], given["like"], given.get("threshold"))

    def segments(self, segmenter: Segmenter, read_options: ReadOptions) -> Iterator[Segment]:
        """Read the input as it arrives, and give each segment once it is final."""

        def pieces() -> Iterator[str]:
            with standard_input() if self.file == "-" else opened(self.file) as file:
                yield from live_text(file, self.name, read_options.encoding)

        reading: dict[str, Any] = {"lang": read_options.lang, "format": read_options.format, "source": self.name}
        return segmenter.stream(pieces(), lookahead=self.lookahead, **reading, **self.limits)

    @property
    def name(self) -> str:
        """What the output and the messages call the input."""
        return STANDARD_INPUT if self.file == "-" else self.file

    def run(self, segmenter: Segmenter, read_options: ReadOptions) -> None:
        """Print every segment, or with --like every segment that matches."""
        segments = self.segments(segmenter, read_options)
        if self.like is not None:
            matches = watch(segments, like=read_example(self.like, read_options.encoding), threshold=self.threshold)
            write = threads.match_line if self.format == "jsonl" else threads.match_text
            self.print(map(write, matches))
        elif self.format == "jsonl":
            self.print(records.line(self.name, index, segment) for index, segment in enumerate(segments))
        else:
            self.print(threads.segment_text(index, segment) for index, segment in enumerate(segments))

    def print(self, entries: Iterable[str]) -> None:
        """Write each entry at once, so that whoever reads the output need not wait for the next."""
        with open_output(self.output) as output:
            for entry in entries:
                output.write(encode(entry))
                output.flush()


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
