"""Collects the blocks of a converted file, writes them as Markdown, and reads that as a document."""

import re
from collections.abc import Sequence
from dataclasses import replace

from segue.document import Document, Omission
from segue.errors import InputError
from segue.readers.documents.markdown import read_markdown
from segue.readers.inputs import Input

# The start of a line of prose that Markdown would take for a heading, a fence, a rule or raw HTML.
_LOOKS_LIKE_MARKUP = re.compile(
    r"^(?=#{1,6}(?: |$)|```|~~~|[-=+|:*_ ]+$|<!--|</?(?-i:[A-Z])|<(?:pre|script|style|textarea)\b)", re.M | re.I
)
_TYPED_RULE = re.compile(r"^[-=*_][-=*_ ]+$", re.M)
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\xad\u200b\ufeff]")
_MARKDOWN_MARKER = re.compile(r"[-*+]|\d{1,9}[.)]")
_ORDINAL_ENDING = re.compile(r"st|nd|rd|th|[eè]?res?|ers?|[eè]mes?|[eoaºª]s?", re.I)
_DEEPEST_INDENT = 40  # columns; items that are nested more deeply are written at this depth


def one_line(text: str) -> str:
    """Fold a text's white space into single spaces, and drop characters that are never shown."""
    return " ".join(_INVISIBLE.sub("", text).split())


def superscript(before: str, raised: str) -> str:
    """Write raised text so that it cannot be taken for more of the word or number `before` it: 10⁶ becomes 10^6.

    An ordinal's ending, a mark such as "*" and a reference in brackets need no sign.
    """
    text = raised.strip()
    is_ordinal = _ORDINAL_ENDING.fullmatch(text) and (before[-1:].isdigit() or len(text) > 1)
    if is_ordinal or not any(map(str.isalnum, text)) or text[0] == "[":
        return raised
    if not before.strip():  # the number of a note or a verse
        return text + " "
    if re.search(r"[^\W\d]{2} \w", text):  # a remark
        return " " + raised
    if text[0] != "(" and re.search(r"\w ?[-+−*/=] ?\w", text):
        text = f"({text})"
    return "^" + text + raised[len(raised.rstrip()) :]


class DocumentBuilder:
    """Writes headings, paragraphs, lists, code and tables as Markdown, with no inline markup.

    Attributes:
        length: The number of characters written so far.
        block_start: The offset at which the last block was written.
    """

    def __init__(self) -> None:
        self.length = self.block_start = 0
        self._pieces: list[str] = []
        self._titles: dict[int, str] = {}  # by the offset of the heading
        self._indents = [0]  # the column at which the text of each open list item starts
        self._marker = ""  # the bullet or number of an item whose text has not come yet
        self._after_item = False
        self._omissions: list[Omission] = []

    def omit(self, reason: str, text: str, page: int | None = None) -> None:
        """Record that some text of the file is left out, and what it was taken for. Blank text is not recorded."""
        if words := one_line(text):
            self._omissions.append(Omission(reason, words, page))

    def open_item(self, marker: str) -> None:
        """Start a list item, with a marker such as "-", "3." or "(b)". Blocks belong to it until `close_item`."""
        outer = self._indents[-1]
        if self._marker:  # the outer item has no text of its own, so this one takes its place
            outer = self._indents[-1] = self._indents[-2]
        outer = min(outer, _DEEPEST_INDENT)
        # Markdown has only bullets and whole numbers, so any other label follows a bullet.
        marker, label = (marker, "") if _MARKDOWN_MARKER.fullmatch(marker) else ("-", marker + " ")
        self._marker = " " * outer + marker + " " + label
        self._indents.append(outer + len(marker) + 1)

    def close_item(self) -> None:
        """End the innermost list item."""
        self._indents.pop()
        self._marker = ""

    def heading(self, level: int, text: str) -> None:
        """Write a heading. It stands outside any list."""
        if title := one_line(text):
            self._marker, self._indents = "", [0] * len(self._indents)
            self._write(["#" * min(level, 6) + " " + title])
            self._titles[self.block_start] = title

    def paragraph(self, text: str) -> None:
        """Write a paragraph. Its line breaks are kept, and a blank line or a row of dashes starts another paragraph."""
        lines = "\n".join([one_line(line) for line in text.split("\n")])
        for part in _LOOKS_LIKE_MARKUP.sub(r"\\", _TYPED_RULE.sub("", lines)).split("\n\n"):
            if part := part.strip():
                self._write(part.split("\n"))

    def code(self, text: str, language: str = "") -> None:
        """Write a block of code, between fences that are longer than any run of backticks in it."""
        text = _INVISIBLE.sub("", text).replace("\xa0", " ").rstrip().lstrip("\r\n")
        if text:
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", text))])
            self._write([fence + language, *re.split(r"\r\n?|\n", text), fence])

    def table(self, rows: Sequence[Sequence[str]], has_header: bool = True) -> None:
        """Write a table, without its empty rows. If the first row is no header, an empty one is put above it."""
        cleaned = [[one_line(cell).replace("|", "\\|") for cell in row] for row in rows]
        cleaned = [row for row in cleaned if any(row)]
        if cleaned:
            header, *body = cleaned if has_header else [[], *cleaned]
            width = max(map(len, cleaned))
            header += [""] * (width - len(header))
            self._write(["| " + " | ".join(row) + " |" for row in [header, ["---"] * width, *body]])

    def markdown(self, text: str) -> None:
        """Write text that is Markdown already."""
        if text.strip():
            self._write([text.strip("\r\n").rstrip()])

    def _write(self, lines: list[str]) -> None:
        indent = " " * self._indents[-1]
        block = "\n".join([(self._marker or indent) + lines[0], *(indent + line for line in lines[1:])])
        if self._pieces:
            self._pieces.append("\n" if self._marker and self._after_item else "\n\n")
            self.length += len(self._pieces[-1])
        self._pieces.append(block)
        self.block_start = self.length
        self.length += len(block)
        self._after_item, self._marker = bool(indent), ""

    def document(self, source: Input, title: str | None = None, if_empty: str = "check the file") -> Document:
        """Make the document. `if_empty` is the remedy that the error gives when nothing has been written."""
        if not self._pieces:
            raise InputError(f"{source.name}: holds no text; {if_empty}")
        document = read_markdown("".join(self._pieces) + "\n", source.lang)
        # The titles are plain text already: "List<T>" has no tag to remove.
        headings = tuple(
            heading._replace(title=self._titles.get(document.edges[heading.sentence], heading.title))
            for heading in document.headings
        )
        title = one_line(title or "") or document.title
        return replace(document, headings=headings, title=title, omissions=tuple(self._omissions))
