"""Finds reStructuredText's block structure in one pass over the lines.

The document's text is the file itself, as for Markdown, so offsets point into the source and no directive is run.
"""

import re

from segue.document import Document
from segue.readers.documents.lines import LineScanner, split_lines
from segue.readers.inputs import Input
from segue.text.sentences import SentenceFinder

_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1+")
_ITEM = re.compile(r"(?:[-*+•]|\(?(?:\d{1,9}|#)[.)]|:[^:`]{1,60}:)[ \t]+(?=\S)")  # a field such as ":param x:" too
_EXPLICIT_MARKUP = re.compile(r"\.\.(?:\s+|$)(?:([\w:+.-]+)::|(\[[^\]]+\]))?")  # a directive, a footnote or a comment
_GRID_BORDER = re.compile(r"\+[-=][-=+]*\+")
_SIMPLE_BORDER = re.compile(r"=+(?: +=+)+")
_ROLE = re.compile(r"(?::[\w:+.-]+:)?`~?([^`<]*?)\s*(?:<[^`]*>)?`_{0,2}")
_LITERAL = re.compile(r"``(.+?)``")
_EMPHASIS = re.compile(r"(?<![\w\\])(\*{1,2})(?=\S)([^*]+)\1")
# The content of these directives is not prose. That of any other, such as a note or a function's entry, is.
_LITERAL_DIRECTIVES = frozenset(
    "code code-block sourcecode parsed-literal literalinclude include raw math doctest testcode testsetup testoutput "
    "ipython plot graphviz digraph mermaid productionlist toctree autosummary index meta image csv-table "
    "list-table".split()
)
_LONGEST_TITLE = 300  # characters


def read_rst(source: Input) -> Document:
    """Read reStructuredText. Code, comments and directives that hold no prose are kept as blocks of lines."""
    text = source.text
    scanner = _RstScanner(text, split_lines(text), SentenceFinder(text, source.lang))
    scanner.scan()
    return scanner.document(markdown=False)


def _plain_title(words: str) -> str:
    pieces = _LITERAL.split(words)  # every second piece is a literal, which stays as it is
    for index in range(0, len(pieces), 2):
        bare = _EMPHASIS.sub(r"\2", _ROLE.sub(r"\1", pieces[index]))
        pieces[index] = re.sub(r"\\(.)", r"\1", bare)
    return " ".join("".join(pieces).split())


class _RstScanner(LineScanner):
    def scan(self) -> None:
        # A heading's level is the order in which its style of underline and overline first appears.
        self._styles: list[tuple[str, bool]] = []
        row = 0
        while row < len(self.lines):
            if self.lines[row].text:
                self.close_items(self.lines[row].indent)
                row = self._block(row)
            else:
                row += 1

    def _text(self, row: int) -> str:
        return self.lines[row].text if row < len(self.lines) else ""

    def _blank_row(self, row: int) -> int:
        while self._text(row):
            row += 1
        return row

    def _next_row(self, row: int) -> int:
        while row < len(self.lines) and not self.lines[row].text:
            row += 1
        return row

    def _indented_end(self, row: int, indent: int) -> int:
        """Find the first row from `row` on that is not blank and not indented beyond `indent`."""
        while row < len(self.lines) and (not self.lines[row].text or self.lines[row].indent > indent):
            row += 1
        return row

    def _block(self, row: int) -> int:
        """Record the block that starts at `row`, and return the row after it."""
        line = self.lines[row]
        if end := self._heading(row, row):
            return end
        if markup := _EXPLICIT_MARKUP.match(line.text):
            return self._explicit_markup(row, markup)
        if _GRID_BORDER.fullmatch(line.text):
            return self.add_lines(row, self._blank_row(row), "table")
        if _SIMPLE_BORDER.fullmatch(line.text):
            return self.add_lines(row, self._simple_table_end(row), "table")
        if line.text.startswith(">>>"):
            return self.add_lines(row, self._blank_row(row), "code")
        if self.starts and len(line.text) > 3 and _ADORNMENT.fullmatch(line.text):  # a transition
            return row + 1
        marker = 0
        if item := _ITEM.match(line.text):
            marker = item.end()
            self.open_item(row, line.indent + 1)
        return self._paragraph(row, marker)

    def _heading(self, start: int, row: int) -> int:
        """Record a heading at `row` whose sentence starts at `start`, and return the row after it, or else 0."""
        overlined = bool(_ADORNMENT.fullmatch(self._text(row))) and self._text(row + 2) == self._text(row)
        title_row = row + 1 if overlined else row
        title, underline = self._text(title_row), self._text(title_row + 1)
        if not _ADORNMENT.fullmatch(underline) or not 0 < len(title) <= _LONGEST_TITLE or _ADORNMENT.fullmatch(title):
            return 0
        if self.lines[row].indent or self.lines[title_row + 1].indent or len(underline) < min(len(title), 4):
            return 0
        style = (underline[0], overlined)
        if style not in self._styles:
            self._styles.append(style)
        return self.add_heading(start, title_row + 2, min(self._styles.index(style) + 1, 6), _plain_title(title))

    def _explicit_markup(self, row: int, markup: re.Match[str]) -> int:
        line, directive = self.lines[row], markup[1]
        if markup[2]:
            return self._paragraph(row, markup.end())
        if line.text.startswith(".. _") and (end := self._heading(row, self._next_row(row + 1))):
            return end  # a label belongs to the heading below it
        if directive is None or directive.lower() in _LITERAL_DIRECTIVES:
            return self.add_lines(row, self._indented_end(row + 1, line.indent), "code")
        end = row + 1
        while self._text(end) and self.lines[end].indent > line.indent:
            end += 1
        self.open_item(row, line.indent + 1)  # so that it stays with its content
        return self.add_prose(row, end, markup.end())

    def _simple_table_end(self, row: int) -> int:
        """Find the end of a table between borders such as "=== ===". Its rows may have blank lines between them."""
        end = self._blank_row(row)
        while not _SIMPLE_BORDER.fullmatch(self._text(end - 1)):
            following = self._next_row(end)
            if "  " not in self._text(following):
                break
            end = self._blank_row(following)
        return end

    def _paragraph(self, row: int, marker: int) -> int:
        first, end = self.lines[row], row + 1
        while self._text(end):
            line = self.lines[end]
            if (marker and _ITEM.match(line.text)) or line.text.startswith(".. "):
                break
            end += 1
        self.add_prose(row, end, marker)
        following = self._next_row(end)
        if self._text(end - 1).endswith("::"):  # the indented lines after it are a literal block
            indent = self.lines[end - 1].indent if end - row > 1 else first.indent + marker
            if following < len(self.lines) and self.lines[following].indent > indent:
                return self.add_lines(following, self._indented_end(following, indent), "code")
        return end
