"""Writes segments as plain text for a terminal. The other writers share its helpers."""

import re
import textwrap
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from segue.results.segments import Segment
from segue.segmentation import Segmentation
from segue.support.durations import format_time

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_WIDTH = 100


def printable(text: str) -> str:
    """Replace the control characters that a terminal would obey."""
    return _CONTROL.sub("\ufffd", re.sub(r"\r\n?|\x0c", "\n", text))


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


class Paragraph(NamedTuple):
    """A paragraph or a turn, which is sentences `first` to `end` - 1."""

    speaker: str | None
    text: str
    first: int
    end: int


def paragraphs(result: Segmentation) -> Iterator[list[Paragraph]]:
    """Yield the paragraphs or turns of each segment."""
    document, opens = result.document, result.document.paragraphs.tolist()
    for first, end in pairwise(result._edges):
        rows = [first, *opens[bisect_right(opens, first) : bisect_left(opens, end)], end]
        yield [
            Paragraph(document.speakers[a] if document.speakers else None, text, a, b)
            for a, b in pairwise(rows)
            if (text := document.text[document.edges[a] : document.edges[b]].rstrip())
        ]


def heading(number: int, segment: Segment, facts: list[str]) -> str:
    topical = [f"topic: {one_line(segment.topic)} ({segment.topic_probability:.2f})"] if segment.topic else []
    line = " · ".join([*facts, f"confidence {segment.confidence:.2f}", *topical])
    return f"── {number}. {one_line(segment.title)}\n   {line}"


def place(segment: Segment) -> str:
    return (
        f"characters {segment.start}–{segment.end}" if segment.start_time is None else format_time(segment.start_time)
    )


def text(result: Segmentation) -> Iterator[str]:
    speech = result.document.sentence_times is not None or result.document.speakers is not None
    rows = zip(result, pairwise(result._edges), paragraphs(result), strict=True)
    for number, (segment, (first, end), parts) in enumerate(rows, 1):
        facts = [f"sentences {first + 1}–{end}", f"characters {segment.start}–{segment.end}"]
        if segment.start_time is not None and segment.end_time is not None:
            facts[0] = f"{format_time(segment.start_time)}–{format_time(segment.end_time)}"
        blocks = [heading(number, segment, facts)]
        for speaker, words, _, _ in parts:
            spoken = f"{speaker}: {words}" if speaker else words
            blocks.append(textwrap.fill(one_line(spoken), _WIDTH) if speech else printable(words))
        gap = "\n" if number > 1 else ""
        yield gap + "\n\n".join(blocks) + "\n"


def outline(result: Segmentation) -> str:
    """Write a line for each section, and under it for each of its subsections if it has several."""

    def line(label: str, segment: Segment) -> str:
        return f"{label} {one_line(segment.title)} ({place(segment)})\n"

    lines = []
    for number, section in enumerate(result.outline(), 1):
        lines.append(line(f"{number}.", section))
        if len(section.subsections) > 1:
            lines += [line(f"   {number}.{inner}.", part) for inner, part in enumerate(section.subsections, 1)]
    return "".join(lines)
