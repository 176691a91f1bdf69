"""The text as Markdown, with a heading over each segment."""

import re

from segue.cutting import layout
from segue.results.segments import SegmentationData
from segue.support.durations import format_time
from segue.writers.plain import one_line, paragraphs, printable

_MARKUP = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_LINE_START = re.compile(r"^[ \t]*(?:([#>=+]|-(?! \w))|(?=\S))", re.M)
_PARAGRAPH_LENGTH = 700  # characters; longer speech is broken at a sentence, for reading


def escape(text: str) -> str:
    """Plain text that a Markdown renderer shows as it is."""
    escaped = _MARKUP.sub(r"\\\g<0>", printable(text))
    return _LINE_START.sub(lambda match: f"\\{match[1]}" if match[1] else "", escaped)


def _heading(title: str) -> str:
    return re.sub(r"(?<!\\)#(?=#*$)", r"\\#", escape(one_line(title)))


def markdown(result: SegmentationData) -> str:
    if result.document.markdown:
        return _keeping_markup(result)
    blocks = []
    for segment, parts in zip(result, paragraphs(result), strict=True):
        time = "" if segment.start_time is None else f"{format_time(segment.start_time)} "
        blocks.append(f"## {time}{_heading(segment.title)}")
        if parts and not time and one_line(parts[0].text) == segment.title:
            parts = parts[1:]
        for speaker, words in parts:
            name = f"**{escape(one_line(speaker))}:** " if speaker else ""
            pieces = _broken_up(words) if time or speaker else [words]
            blocks.append(name + "\n\n".join(map(escape, pieces)))
    return "\n\n".join(blocks) + "\n" * bool(blocks)


def _broken_up(words: str) -> list[str]:
    length = _PARAGRAPH_LENGTH
    pattern = rf"(?:.{{1,{length + 200}}}$|.{{{length // 2},{length}}}[.?!。]\s|.{{1,{length}}}\s|\S+\s?)"
    return [piece.strip() for piece in re.findall(pattern, words, re.S)]


def _keeping_markup(result: SegmentationData) -> str:
    """The source as it is. A segment without a heading of its own gets one a level below its section's."""
    document = result.document
    tops = dict(zip(layout.heading_tops(document).tolist(), document.headings, strict=True))
    blocks, level = [], 1
    headings = iter(document.headings)
    following = next(headings, None)
    fronted = any(block.kind == "front" for block in document.blocks)
    for segment, first in zip(result, result.edges, strict=False):
        while following and following.sentence < first:
            level, following = following.level, next(headings, None)
        own = first in tops and tops[first].title == segment.title
        if not own and not (fronted and first == 0):
            blocks.append(f"{'#' * min(level + 1, 6)} {_heading(segment.title)}")
        blocks.append(printable(segment.text).rstrip().lstrip("\n"))
    return "\n\n".join(blocks) + "\n" * bool(blocks)
