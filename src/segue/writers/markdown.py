"""The text as Markdown, with a heading over each segment."""

import re
from bisect import bisect_left, bisect_right

from segue.cutting import layout
from segue.segmentation import Segmentation
from segue.support.durations import format_time
from segue.text.sentences import ends_sentence
from segue.writers.plain import one_line, paragraphs, printable

_MARKUP = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_LINE_START = re.compile(r"^[ \t]*(?:([#>=+]|-(?! \w))|(?=\S))", re.M)
_SHORTEST_PARAGRAPH, _LONGEST_PARAGRAPH = 300, 800  # characters, in a long turn that is broken up


def escape(text: str) -> str:
    """Escape plain text, so that a Markdown renderer shows it as it is."""
    escaped = _MARKUP.sub(r"\\\g<0>", printable(text))
    return _LINE_START.sub(lambda match: f"\\{match[1]}" if match[1] else "", escaped)


def _heading(title: str) -> str:
    return re.sub(r"(?<!\\)#(?=#*$)", r"\\#", escape(one_line(title)))


def markdown(result: Segmentation) -> str:
    if result.document.markdown:
        return _keeping_markup(result)
    blocks = []
    is_speech = result.document.sentence_times is not None or result.document.speakers is not None
    for segment, parts in zip(result, paragraphs(result), strict=True):
        time = "" if segment.start_time is None else f"{format_time(segment.start_time)} "
        blocks.append(f"## {time}{_heading(segment.title)}")
        if parts and not time and one_line(parts[0].text) == segment.title:
            parts = parts[1:]
        for part in parts:
            name = f"**{escape(one_line(part.speaker))}:** " if part.speaker else ""
            pieces = _broken_up(result, part.first, part.end) if is_speech else [part.text]
            blocks.append(name + "\n\n".join(map(escape, pieces)))
    return _joined(blocks)


def _broken_up(result: Segmentation, first: int, end: int) -> list[str]:
    """Divide a long turn into paragraphs, at the sentences where a change of topic is likeliest."""
    text, offsets = result.document.text, result.document.edges
    pieces = []
    while offsets[end] - offsets[first] > _LONGEST_PARAGRAPH and end - first > 1:
        latest_offset = min(offsets[first] + _LONGEST_PARAGRAPH, offsets[end] - _SHORTEST_PARAGRAPH)
        latest = max(first + 1, bisect_right(offsets, latest_offset) - 1)
        earliest = min(latest, bisect_left(offsets, offsets[first] + _SHORTEST_PARAGRAPH))
        # A sentence that was too long may have been divided, so one that follows a full stop is preferred.
        cut = max(
            range(earliest, latest + 1),
            key=lambda row: (ends_sentence(text[offsets[row - 1] : offsets[row]]), result._evidence.probabilities[row]),
        )
        pieces.append(text[offsets[first] : offsets[cut]].strip())
        first = cut
    return [*pieces, text[offsets[first] : offsets[end]].strip()]


def _keeping_markup(result: Segmentation) -> str:
    """Write the source as it is. A segment without a heading of its own gets one a level below its section's."""
    document = result.document
    tops = dict(zip(layout.heading_tops(document).tolist(), document.headings, strict=True))
    blocks, level = [], 1
    headings = iter(document.headings)
    following = next(headings, None)
    fronted = any(block.kind == "front" for block in document.blocks)
    for segment, first in zip(result, result._edges, strict=False):
        while following and following.sentence < first:
            level, following = following.level, next(headings, None)
        own = first in tops and tops[first].title == segment.title
        if not own and not (fronted and first == 0):
            blocks.append(f"{'#' * min(level + 1, 6)} {_heading(segment.title)}")
        blocks.append(printable(segment.text).rstrip().lstrip("\n"))
    return _joined(blocks)


def _joined(blocks: list[str]) -> str:
    return "\n\n".join(blocks) + "\n" if blocks else ""
