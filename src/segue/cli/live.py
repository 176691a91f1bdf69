"""`segue split --stream`."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from segue.batch.sources import STANDARD_INPUT, ReadOptions
from segue.cli.messages import usage
from segue.cutting.limits import CheckedLimits
from segue.errors import InputError
from segue.readers.live import live_text
from segue.segmenter import Segmenter
from segue.streaming import LOOKAHEAD, check_stream
from segue.support.files import encode, opened, replacing
from segue.writers import plain, records

_UNSUITED = {"output": None, "title_command": None, "text_field": None, "resume": False, "input_format": "auto"}


@dataclass(frozen=True)
class Live:
    file: str
    format: str
    lookahead: int
    limits: CheckedLimits

    @staticmethod
    def of(given: Mapping[str, Any], limits: CheckedLimits, format: str) -> "Live":
        lookahead = LOOKAHEAD if given["lookahead"] is None else given["lookahead"]
        with usage():
            if not given["stream"]:
                raise InputError("--lookahead is for a stream; add --stream, or drop it")
            if len(given["files"]) > 1:
                raise InputError(f"--stream reads one input, not {len(given['files'])}; give one file, or -")
            if format not in ("text", "jsonl"):
                raise InputError(f"--format {format} needs the whole text; with --stream, use text or jsonl")
            for name, default in _UNSUITED.items():
                if given[name] != default:
                    raise InputError(
                        f"--{name.replace('_', '-')} does not go with --stream, which reads plain text or Markdown and "
                        "prints as it goes; drop it"
                    )
            check_stream(lookahead, limits)
        return Live(given["files"][0], format, lookahead, limits)

    def run(self, segmenter: Segmenter, read_options: ReadOptions) -> None:
        name = STANDARD_INPUT if self.file == "-" else self.file

        def pieces() -> Iterator[str]:
            with nullcontext(sys.stdin.buffer) if self.file == "-" else opened(name) as file:
                yield from live_text(file, name, read_options.encoding)

        with replacing(None) as output:
            found = segmenter.stream(pieces(), lang=read_options.lang, lookahead=self.lookahead, **self.limits)
            for index, segment in enumerate(found):
                line = records.line(name, index, segment) if self.format == "jsonl" else plain.alone(index, segment)
                output.write(encode(line))
                output.flush()
