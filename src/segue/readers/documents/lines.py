"""What the scanners of Markdown and reStructuredText share: lines, and the layout that is found in them."""

import re
from dataclasses import dataclass, field

import numpy as np

from segue.document import Block, BlockKind, Document, Heading
from segue.text.sentences import SentenceFinder

_LONE_RETURN = re.compile(r"\r(?!\n)")


@dataclass(slots=True)
class SourceLine:
    """One line of a text."""

    start: int
    end: int  # before its line break
    indent: int  # in columns
    text: str  # without the white space around it


def with_line_feeds(text: str) -> str:
    """Replace each carriage return that stands alone, so that every line ends in a line feed at the same offset."""
    return _LONE_RETURN.sub("\n", text) if "\r" in text else text


def split_lines(text: str) -> list[SourceLine]:
    """Split a text at its line breaks, of any platform."""
    lines, start = [], 0
    for whole in with_line_feeds(text).split("\n"):
        raw = whole.lstrip("\ufeff")
        indent = 0
        if raw.startswith((" ", "\t")):
            indent = len(raw[: len(raw) - len(raw.lstrip(" \t"))].expandtabs(4))
        lines.append(SourceLine(start, start + len(whole.removesuffix("\r")), indent, raw.strip()))
        start += len(whole) + 1
    if lines[-1].start < len(text):  # the scanners may look one line ahead
        lines.append(SourceLine(len(text), len(text), 0, ""))
    return lines


@dataclass
class LineScanner:
    """Records the sentences, paragraphs, headings and blocks that a subclass finds. A `row` indexes `lines`."""

    text: str
    lines: list[SourceLine]
    finder: SentenceFinder
    starts: list[int] = field(default_factory=list)
    paragraphs: list[int] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    items: list[tuple[int, int]] = field(default_factory=list)  # each open list item's indent and first sentence

    def margin(self) -> int:
        """Give the column at which the text of the innermost open list item starts."""
        return self.items[-1][0] if self.items else 0

    def open_item(self, row: int, indent: int) -> None:
        """Start a list item whose text is indented to the column `indent`."""
        if self.starts and not self.items and not self.lines[row - 1].text:
            self.paragraphs.append(len(self.starts))
        self.items.append((indent, len(self.starts)))

    def close_items(self, indent: int) -> None:
        """End the list items that a line with this indent lies outside of."""
        while self.items and indent < self.items[-1][0]:
            first = self.items.pop()[1]
            if len(self.starts) - first > 1:
                self.blocks.append(Block(first, len(self.starts), "item"))

    def open_block(self, row: int) -> None:
        """Start a sentence at a line, and outside a list also a paragraph."""
        if self.starts and not self.items:
            self.paragraphs.append(len(self.starts))
        self.starts.append(self.lines[row].start)

    def add_lines(self, row: int, end: int, kind: BlockKind) -> int:
        """Record a block in which each line is one sentence, and return the row after it."""
        first = len(self.starts)
        self.open_block(row)
        self.starts += [line.start for line in self.lines[row + 1 : end] if line.text]
        self.blocks.append(Block(first, len(self.starts), kind))
        return end

    def add_prose(self, row: int, end: int, marker: int) -> int:
        """Record a paragraph, after a list marker of this length, and return the row after it."""
        self.open_block(row)
        first = self.lines[row]
        content = self.text.index(first.text[0], first.start) + marker
        self.starts += self.finder.later_starts(content, self.lines[end - 1].end)
        return end

    def add_heading(self, row: int, end: int, level: int, title: str) -> int:
        """Record a heading, and return the row after it."""
        self.headings.append(Heading(len(self.starts), level, title))
        self.open_block(row)
        return end

    def document(self, markdown: bool, title: str | None = None) -> Document:
        """Make the document from all that has been recorded."""
        self.close_items(-1)
        return Document(
            self.text,
            np.array([0, *self.starts[1:]] if self.text else [], np.int64),
            np.array(self.paragraphs, np.int64),
            tuple(self.headings),
            tuple(sorted(self.blocks, key=lambda block: (block.first, -block.end))),
            markdown=markdown,
            lang=self.finder.lang,
            title=title,
        )
