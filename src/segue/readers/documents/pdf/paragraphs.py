"""Groups lines into paragraphs, code and tables."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise
from typing import Literal, NamedTuple

from segue.readers.documents.pdf.layout import BULLET, NUMBER, Line, Style
from segue.readers.documents.pdf.tables import table_end

_REFERENCE = re.compile(r"\[\d{1,3}\] ")
_CONTENTS_ENTRY = re.compile(r"\.{4} ?\d+$")
_CAPTION = re.compile(r"(?:fig(?:ure)?|table)\.? ?\d", re.I)
_MOST_INTERRUPTIONS = 30  # footnotes, captions and the like, between the two parts of a paragraph
_USUAL_SPACING = 1.3  # font sizes between baselines, where a document gives no evidence
_WIDEST_SPACING = 2.5


class Block(NamedTuple):
    """Lines that belong together. Headings and list items are still prose here."""

    kind: Literal["prose", "code", "table"]
    lines: list[Line]


def find_blocks(lines: list[Line], body: Style) -> list[Block]:
    """Group lines that are in reading order.

    A paragraph may go on in the next column or on the next page. Footnotes that lie between its parts follow it.
    """
    spacings, blocks, first = _line_spacings(lines), list[Block](), 0
    last: Block | None = None  # the block that took the line before
    while first < len(lines):
        line, end = lines[first], first + 1
        goes_on = last is not None and last.kind == "prose" and _continues(last.lines, line, spacings)
        is_code = line.style.monospaced and not body.monospaced
        if line.cells:
            blocks.append(last := Block("table", [line]))
        elif is_code and not (goes_on and _is_full(lines[first - 1], line) and not lines[first - 1].ends_sentence):
            while (
                end < len(lines) and lines[end].style.monospaced and not (lines[end].opens_column or lines[end].cells)
            ):
                end += 1
            blocks.append(last := Block("code", lines[first:end]))
        elif (after_table := table_end(lines, first)) > first:
            end = after_table
            blocks.append(last := Block("table", lines[first:end]))
        elif last := (last if goes_on else _interrupted(blocks, line, body, spacings)):
            last.lines.append(line)
        else:
            blocks.append(last := Block("prose", [line]))
        first = end
    return blocks


def _interrupted(blocks: list[Block], line: Line, body: Style, spacings: dict[float, float]) -> Block | None:
    """Find the paragraph in an earlier column that a line goes on with, past footnotes, tables and captions."""
    if line.style.size > 1.05 * body.size:
        return None
    has_turned = line.opens_column
    for block in reversed(blocks[-_MOST_INTERRUPTIONS:]):
        opening, above = block.lines[0], block.lines[-1]
        is_note = above.style.size < 0.95 * line.style.size or above.is_sideways
        if not (is_note or block.kind == "table" or _CAPTION.match(opening.text)):
            is_plain = line.text[0].islower() or (line.opens_column and not line.style.bold and len(block.lines) > 1)
            if not (has_turned and is_plain and block.kind == "prose" and line.page - above.page <= 1):
                return None
            return block if _continues(block.lines, replace(line, opens_column=True), spacings) else None
        has_turned = has_turned or (opening.opens_column and not opening.is_sideways)
    return None


def _line_spacings(lines: list[Line]) -> dict[float, float]:
    """Find, for each font size, the usual distance between the lines of one paragraph."""
    gaps: dict[float, Counter[float]] = defaultdict(Counter)
    for above, line in pairwise(lines):
        size, gap = line.style.size, line.baseline - above.baseline
        is_wrapped = _is_full(above, line) and not above.ends_sentence
        if above.style.size == size and not line.opens_column and is_wrapped and size < gap < _WIDEST_SPACING * size:
            gaps[size][round(gap, 1)] += 1
    return {size: counts.most_common(1)[0][0] for size, counts in gaps.items()}


def _is_full(line: Line, following: Line) -> bool:
    """Say whether a line has too little room left for the first word of the next."""
    word = following.text.partition(" ")[0]
    word_width = (following.runs[0].right - following.left) * min(len(word) / len(following.runs[0].text), 1)
    return line.right + word_width + 0.12 * (line.column_right - line.column_left) > line.column_right


def _continues(paragraph: list[Line], line: Line, spacings: dict[float, float]) -> bool:
    """Say whether a line goes on with a paragraph."""
    above, size = paragraph[-1], line.style.size
    if abs(above.style.size - size) > 0.08 * size and above.style.monospaced == line.style.monospaced:
        return False
    if line.is_sideways != above.is_sideways or (line.has_label and (paragraph[0].has_label or above.ends_sentence)):
        return False
    if (line.has_label and line.runs[1].left - line.runs[0].right > 1.2 * size) or _CONTENTS_ENTRY.search(above.text):
        return False
    ended, is_full, is_lower = above.ends_sentence, _is_full(above, line), line.text[0].islower()
    if BULLET.match(line.text) or NUMBER.match(line.text) or _REFERENCE.match(line.text):
        in_list = BULLET.match(paragraph[0].text) or NUMBER.match(paragraph[0].text)
        # A wrapped line may begin with a number or a dash by chance.
        if ended or in_list or not is_full or not (line.text[0].isdigit() or line.text[0] in "-–*["):
            return False
    if above.style.bold != line.style.bold and not (is_full and not ended and (is_lower or line.style.bold)):
        return False
    if line.opens_column:
        return not ended and (is_lower or (is_full and len(above.text) > 25 and not line.style.bold))
    gap = line.baseline - above.baseline
    spacing = max(spacings.get(size, _USUAL_SPACING * size), 1.1 * size)
    if gap > spacing + 0.3 * size:
        return False
    if not ended:
        is_centred = abs(above.left + above.right - line.left - line.right) < 2 * size and above.left != line.left
        return is_full or is_lower or (is_centred and line.style.bold) or _is_block_line(paragraph, line)
    is_indented = line.left > above.left + 0.7 * size and not _has_marker(above)
    return is_lower or (is_full and not is_indented)


def _has_marker(line: Line) -> bool:
    return bool(BULLET.match(line.text) or NUMBER.match(line.text)) or line.has_label


def _is_block_line(paragraph: list[Line], line: Line) -> bool:
    """Say whether the last line is full in a block that is narrower than its column, such as an abstract."""
    above = paragraph[-1]
    right = max(other.right for other in [*paragraph[-3:], line])
    return len(above.text) > 45 and above.right > right - 0.15 * (right - above.left)
