"""Markdown's block structure, in one pass over the lines.

Only headings, code, tables, list items and front matter matter here. A full parser spends quadratic time
on some quotations and hundreds of bytes a character on tables; the tests hold this one equal to it.
"""

import html
import re
from dataclasses import dataclass, field

import numpy as np

from segue.document import Block, BlockKind, Document, Heading
from segue.text.sentences import SentenceFinder

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|[\r\n]|\Z)")
_ATX = re.compile(r"(#{1,6})(?:[ \t]|$)")
_UNDERLINE = re.compile(r"=+|-+")
_BREAK = re.compile(r"([-*_])(?:[ \t]*\1){2,}")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_ITEM = re.compile(r"(?:[-*+]|(\d{1,9})[.)])(?:[ \t]{1,4}(?=\S)|[ \t]|$)")
_DELIMITER_CELL = re.compile(r"\s*:?-+:?\s*")
_RAW_HTML = re.compile(r"<!--|<(pre|script|style|textarea)(?:[\s>]|$)", re.I)
_FRONT_KEY = re.compile(r"[\w\"'][\w \"'.-]{0,80}[:=]|#|\[")
_CODE = re.compile(r"`([^`]+)`")
_LINK = re.compile(r"!?\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])")
_EMPHASIS = re.compile(r"(?<![\w\\])(\*{1,3}|_{1,3})(?=\S)([^*]{1,200}?)(?<=\S)\1(?!\w)")
_SIGNS = re.compile(
    r"(?:\A\ufeff?|\n[ \t\r]{0,8}\n|\r\r)#{1,6} \S|^#{2,6} \S|^ {0,3}```|^\|? ?:?-{3,}:? ?\|"
    r"|\A\ufeff?---\r?\n\w+:",
    re.M,
)


def looks_like_markdown(text: str) -> bool:
    return any(sign in text for sign in ("# ", "```", "---")) and _SIGNS.search(text) is not None


@dataclass(slots=True)
class _Line:
    start: int
    end: int
    indent: int
    text: str  # stripped


@dataclass
class _Scanner:
    text: str
    lines: list[_Line]
    finder: SentenceFinder
    starts: list[int] = field(default_factory=list)
    paragraphs: list[int] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    items: list[tuple[int, int]] = field(default_factory=list)  # open ones: content's indent, first sentence

    def scan(self) -> None:
        row = self._front_matter()
        while row < len(self.lines):
            line = self.lines[row]
            if line.text:
                self._close_items(line.indent)
                row = self._block(row)
            else:
                row += 1
        self._close_items(-1)

    def _close_items(self, indent: int) -> None:
        while self.items and indent < self.items[-1][0]:
            first = self.items.pop()[1]
            if len(self.starts) - first > 1:
                self.blocks.append(Block(first, len(self.starts), "item"))

    def _margin(self) -> int:
        return self.items[-1][0] if self.items else 0

    def _open(self, row: int) -> None:
        if self.starts and not self.items:
            self.paragraphs.append(len(self.starts))
        self.starts.append(self.lines[row].start)

    def _by_line(self, row: int, end: int, kind: BlockKind) -> int:
        first = len(self.starts)
        self._open(row)
        self.starts += [line.start for line in self.lines[row + 1 : end] if line.text]
        self.blocks.append(Block(first, len(self.starts), kind))
        return end

    def _front_matter(self) -> int:
        lines = self.lines
        if len(lines) > 2 and lines[0].text in ("---", "+++") and _FRONT_KEY.match(lines[1].text):
            for row in range(2, len(lines)):
                if lines[row].text in (lines[0].text, "...") and not lines[row].indent:
                    return self._by_line(0, row + 1, "front")
        return 0

    def _block(self, row: int) -> int:
        """Take the block that starts at `row`, and return the row after it."""
        line, margin = self.lines[row], self._margin()
        if line.indent >= margin + 4:
            end = row + 1
            while end < len(self.lines) and (not self.lines[end].text or self.lines[end].indent >= margin + 4):
                end += 1
            return self._by_line(row, end, "code")
        if _BREAK.fullmatch(line.text):
            if not self.starts:
                self._open(row)
            return row + 1
        if (atx := _ATX.match(line.text)) and not self.items:
            words = line.text[atx.end() :]
            bare = words.rstrip("#")
            return self._heading(row, row + 1, len(atx[1]), bare if bare[-1:] in " \t" else words)
        marker = 0
        if item := _ITEM.match(line.text):
            marker = item.end()
            if self.starts and not self.items and not self.lines[row - 1].text:
                self.paragraphs.append(len(self.starts))
            self.items.append((line.indent + max(marker, len(item[0].rstrip()) + 1), len(self.starts)))
        if fence := _FENCE.match(line.text, marker):
            return self._by_line(row, self._fence_end(row, fence[0]), "code")
        if raw := _RAW_HTML.match(line.text):
            closer = f"</{raw[1].lower()}>" if raw[1] else "-->"
            rest = range(row, len(self.lines))
            end = next((r + 1 for r in rest if closer in self.lines[r].text.lower()), len(self.lines))
            return self._by_line(row, end, "code")
        if self._starts_table(row):
            end = row + 2
            while end < len(self.lines) and self.lines[end].text and not self._interrupts(end):
                end += 1
            return self._by_line(row, end, "table")
        return self._paragraph(row, marker)

    def _fence_end(self, row: int, fence: str) -> int:
        margin = self._margin()
        for end in range(row + 1, len(self.lines)):
            line = self.lines[end]
            if line.text and line.indent < margin:
                return end
            if line.indent < margin + 4 and line.text.startswith(fence) and not line.text.strip(fence[0]):
                return end + 1
        return len(self.lines)

    def _starts_table(self, row: int) -> bool:
        if "|" not in self.lines[row].text or row + 1 >= len(self.lines):
            return False
        rule = self.lines[row + 1].text
        return "|" in rule and all(_DELIMITER_CELL.fullmatch(cell) for cell in rule.strip("|").split("|"))

    def _interrupts(self, row: int) -> bool:
        line = self.lines[row]
        if line.indent >= self._margin() + 4 or line.text[0].isalpha():
            return False
        if item := _ITEM.match(line.text):
            in_list = bool(self.items) and line.indent < self._margin()
            return in_list or (item[1] in (None, "1") and item.end() < len(line.text))
        starts = (_ATX.match, _FENCE.match, _BREAK.fullmatch, _RAW_HTML.match)
        return any(start(line.text) for start in starts)

    def _paragraph(self, row: int, marker: int) -> int:
        lines, end = self.lines, row + 1
        quoted = lines[row].text.startswith(">")
        while end < len(lines) and lines[end].text:
            line = lines[end]
            if not self.items and not quoted and line.indent < 4 and _UNDERLINE.fullmatch(line.text):
                words = " ".join(above.text for above in lines[row:end])
                return self._heading(row, end + 1, 1 if line.text[0] == "=" else 2, words)
            if self._interrupts(end) or self._starts_table(end) or (line.text[0] == ">" and not quoted):
                break
            end += 1
        self._open(row)
        first = lines[row]
        content = self.text.index(first.text[0], first.start) + marker
        self.starts += self.finder.later_starts(content, lines[end - 1].end)
        return end

    def _heading(self, row: int, end: int, level: int, words: str) -> int:
        self.headings.append(Heading(len(self.starts), level, _plain(words)))
        self._open(row)
        return end


def _plain(words: str) -> str:
    """A heading's words without their inline markup."""
    line = " ".join(words[:2000].replace("\0", "").split())
    code = iter(_CODE.findall(line))  # it stays as it is, so a NUL holds its place meanwhile
    bare = _EMPHASIS.sub(r"\2", _LINK.sub(r"\1", _CODE.sub("\0", line)))
    unescaped = html.unescape(re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", bare))
    return re.sub("\0", lambda _: next(code, " "), unescaped).strip()


def read_markdown(text: str, lang: str | None = None) -> Document:
    lines = []
    for match in _LINE.finditer(text):
        raw = match[1].lstrip("\ufeff")
        margin = raw[: len(raw) - len(raw.lstrip(" \t"))]
        lines.append(_Line(match.start(), match.end(1), len(margin.expandtabs(4)), raw.strip()))
    scanner = _Scanner(text, lines, SentenceFinder(text, lang))
    scanner.scan()
    starts = np.array([0, *scanner.starts[1:]] if text else [], np.int64)
    blocks = tuple(sorted(scanner.blocks, key=lambda block: (block.first, -block.end)))
    paragraphs = np.array(scanner.paragraphs, np.int64)
    return Document(text, starts, paragraphs, tuple(scanner.headings), blocks, markdown=True, lang=scanner.finder.lang)
