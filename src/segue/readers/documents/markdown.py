"""Finds Markdown's block structure in one pass over the lines.

Only headings, code, tables, list items and front matter matter here. A full parser takes quadratic time on some
quotations, and hundreds of bytes for each character of a table. The tests check that this scanner agrees with one.
"""

import re

from segue.document import Document
from segue.readers.documents.lines import LineScanner, SourceLine, split_lines
from segue.readers.documents.markdown_titles import front_matter_title, plain_title
from segue.text.sentences import SentenceFinder

_HASHES = re.compile(r"(#{1,6})(?:[ \t]|$)")
_UNDERLINE = re.compile(r"=+|-+")
_RULE = re.compile(r"([-*_])(?:[ \t]*\1){2,}")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_ITEM = re.compile(r"(?:[-*+]|(\d{1,9})[.)])(?:[ \t]{1,4}(?=\S)|[ \t]|$)")
_DELIMITER_CELL = re.compile(r"\s*:?-+:?\s*")
_RAW_HTML = re.compile(r"<!--|<(pre|script|style|textarea)(?:[\s>]|$)", re.I)
_FRONT_MATTER_KEY = re.compile(r"[\w\"'][\w \"'.-]{0,80}[:=]|#|\[")
_COMPONENT_START = re.compile(r"<([A-Z][\w.]*)(?:[\s>]|$)")
_COMPONENT_END = re.compile(r"</([A-Z][\w.]*)>")
_SIGNS = re.compile(
    r"(?:\A\ufeff?|\n[ \t\r]{0,8}\n|\r\r)#{1,6} \S|^#{2,6} \S|^ {0,3}```|^\|? ?:?-{3,}:? ?\|"
    r"|\A\ufeff?---\r?\n\w+:",
    re.M,
)


def looks_like_markdown(text: str) -> bool:
    """Say whether a text has a heading, a code fence, a table or front matter."""
    # Looking for one character is many times quicker than looking for several.
    may_have_sign = ("#" in text and "# " in text) or ("`" in text and "```" in text) or "---" in text
    return may_have_sign and _SIGNS.search(text) is not None


def read_markdown(text: str, lang: str | None = None) -> Document:
    """Read Markdown or MDX. The document's text is the string itself."""
    lines = split_lines(text)
    if components := set(_COMPONENT_END.findall(text)):
        _dedent_components(lines, components)
    scanner = _MarkdownScanner(text, lines, SentenceFinder(text, lang))
    front_matter_end = scanner.scan()
    return scanner.document(markdown=True, title=front_matter_title(lines[:front_matter_end]))


def unclosed_fence(text: str) -> str:
    """Give the fence of a code block that is still open at the end of a text, or an empty string."""
    fence = ""
    for line in text.split("\n"):
        fence = _fence_after(line.strip(), fence)
    return fence


def _closes(line: str, fence: str) -> bool:
    return line.startswith(fence) and not line.strip(fence[0])


def _fence_after(line: str, fence: str) -> str:
    """Give the fence that is open after a line, from the one that was open before it."""
    if fence:
        return "" if _closes(line, fence) else fence
    opening = _FENCE.match(line)
    return opening[0] if opening else ""


def _dedent_components(lines: list[SourceLine], names: set[str]) -> None:
    """Remove the indent of the lines inside MDX components such as <Tabs>, where an indent does not mean code."""
    margins: list[int | None] = []  # the indent of each open component's content, or None before its first line
    fence = ""
    for line in lines:
        if not line.text:
            continue
        in_code, fence = bool(fence), _fence_after(line.text, fence)
        if margins and not in_code and _COMPONENT_END.match(line.text):
            margins.pop()
            line.indent = 0
            continue
        if margins:
            margin = margins[-1] = line.indent if margins[-1] is None else margins[-1]
            line.indent = max(0, line.indent - margin)
        opening = _COMPONENT_START.match(line.text)
        if in_code or line.indent >= 4 or opening is None or opening[1] not in names:
            continue
        if not line.text.endswith(("/>", f"</{opening[1]}>")):
            margins.append(None)


class _MarkdownScanner(LineScanner):
    def scan(self) -> int:
        """Record every block, and return the row at which the front matter ends."""
        row = front_matter_end = self._front_matter()
        while row < len(self.lines):
            line = self.lines[row]
            if line.text:
                self.close_items(line.indent)
                row = self._block(row)
            else:
                row += 1
        return front_matter_end

    def _front_matter(self) -> int:
        lines = self.lines
        if len(lines) > 2 and lines[0].text in ("---", "+++") and _FRONT_MATTER_KEY.match(lines[1].text):
            for row in range(2, len(lines)):
                if lines[row].text in (lines[0].text, "...") and not lines[row].indent:
                    return self.add_lines(0, row + 1, "front")
        return 0

    def _block(self, row: int) -> int:
        """Record the block that starts at `row`, and return the row after it."""
        line, margin = self.lines[row], self.margin()
        if line.indent >= margin + 4:
            end = row + 1
            while end < len(self.lines) and (not self.lines[end].text or self.lines[end].indent >= margin + 4):
                end += 1
            return self.add_lines(row, end, "code")
        if _RULE.fullmatch(line.text):
            if not self.starts:
                self.open_block(row)
            return row + 1
        if (hashes := _HASHES.match(line.text)) and not self.items:
            words = line.text[hashes.end() :]
            without_closing_hashes = words.rstrip("#")
            if without_closing_hashes[-1:] in " \t":  # "C#" keeps its sign
                words = without_closing_hashes
            return self.add_heading(row, row + 1, len(hashes[1]), plain_title(words))
        marker = 0
        if item := _ITEM.match(line.text):
            marker = item.end()
            self.open_item(row, line.indent + max(marker, len(item[0].rstrip()) + 1))
        if fence := _FENCE.match(line.text, marker):
            return self.add_lines(row, self._fence_end(row, fence[0]), "code")
        if raw := _RAW_HTML.match(line.text):
            closer = f"</{raw[1].lower()}>" if raw[1] else "-->"
            rest = range(row, len(self.lines))
            end = next((last + 1 for last in rest if closer in self.lines[last].text.lower()), len(self.lines))
            return self.add_lines(row, end, "code")
        if self._starts_table(row):
            end = row + 2
            while end < len(self.lines) and self.lines[end].text and not self._interrupts(end):
                end += 1
            return self.add_lines(row, end, "table")
        return self._paragraph(row, marker)

    def _fence_end(self, row: int, fence: str) -> int:
        margin = self.margin()
        for end in range(row + 1, len(self.lines)):
            line = self.lines[end]
            if line.text and line.indent < margin:
                return end
            if line.indent < margin + 4 and _closes(line.text, fence):
                return end + 1
        return len(self.lines)

    def _starts_table(self, row: int) -> bool:
        if "|" not in self.lines[row].text or row + 1 >= len(self.lines):
            return False
        rule = self.lines[row + 1].text
        return "|" in rule and all(_DELIMITER_CELL.fullmatch(cell) for cell in rule.strip("|").split("|"))

    def _interrupts(self, row: int) -> bool:
        """Say whether a line starts a new block even without a blank line before it."""
        line = self.lines[row]
        if line.text[0].isalpha() or line.indent >= self.margin() + 4:
            return False
        if item := _ITEM.match(line.text):
            in_list = bool(self.items) and line.indent < self.margin()
            return in_list or (item[1] in (None, "1") and item.end() < len(line.text))
        starts = (_HASHES.match, _FENCE.match, _RULE.fullmatch, _RAW_HTML.match)
        return any(start(line.text) for start in starts)

    def _paragraph(self, row: int, marker: int) -> int:
        """Record a paragraph, or a heading if its lines turn out to be underlined."""
        lines, end = self.lines, row + 1
        quoted = lines[row].text.startswith(">")
        while end < len(lines) and lines[end].text:
            line = lines[end]
            if not self.items and not quoted and line.indent < 4 and _UNDERLINE.fullmatch(line.text):
                words = " ".join(above.text for above in lines[row:end])
                return self.add_heading(row, end + 1, 1 if line.text[0] == "=" else 2, plain_title(words))
            if self._interrupts(end) or self._starts_table(end) or (line.text[0] == ">" and not quoted):
                break
            end += 1
        return self.add_prose(row, end, marker)
