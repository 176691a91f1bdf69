"""PDFs that have a text layer.

A PDF holds only positioned letters, so its structure is worked out in steps. `pages` turns each page into runs of
the words that it shows, with its ruled tables. `margins` drops running headers and footers, `columns` puts the lines
in reading order, `tables` and `paragraphs` group them into blocks, and this module writes those.
"""

import re
from dataclasses import replace

from segue.document import Document, Omission
from segue.errors import InputError, warn
from segue.readers.documents.builder import DocumentBuilder
from segue.readers.documents.pdf.columns import lines_in_order
from segue.readers.documents.pdf.headings import heading_levels
from segue.readers.documents.pdf.hyphens import LineJoiner
from segue.readers.documents.pdf.layout import BULLET, NUMBER, Line, Page, Style, body_style
from segue.readers.documents.pdf.margins import remove_running_text
from segue.readers.documents.pdf.pages import read_pages
from segue.readers.documents.pdf.paragraphs import Block, find_blocks
from segue.readers.documents.pdf.tables import table_rows
from segue.readers.inputs import Input

_OCR = "run OCR on it first, with OCRmyPDF for example, or convert it with Docling, whose JSON Segue reads"
_FEWEST_CHARACTERS = 200  # of text on each page, in a file that is more than its scans
_UNKNOWN_IN_WORD = re.compile(r"\ufffd[a-z]{2}|[a-z]{2}\ufffd")
_TICKS = ("[x]", "[ ]", *"□✓✔✗✘☐☑☒")  # markers that say something, and so are kept after the bullet


def read_pdf(source: Input) -> Document:
    """Read a PDF's text layer, and record where each page starts."""
    pages = read_pages(source)
    body = body_style(pages)
    remove_running_text(pages, body)
    _check_text_layer(pages, source.name)
    lines = [line for page in pages for line in lines_in_order(page)]
    blocks = find_blocks(lines, body)
    writer = _BlockWriter(LineJoiner(line.text for line in lines))
    levels = heading_levels(blocks, pages, body)
    for index, block in enumerate(blocks):
        writer.write(block, levels.get(index), body)
    document = writer.builder.document(source)
    pages_without_text = [len(document.text)] * (len(pages) - len(writer.page_starts))
    omissions = [Omission("scanned page", "", page.index + 1) for page in pages if page.is_scan]
    omissions += [omission for page in pages for omission in page.omissions]
    return replace(document, page_starts=(*writer.page_starts, *pages_without_text), omissions=tuple(omissions))


def _check_text_layer(pages: list[Page], name: str) -> None:
    """Refuse a PDF whose text cannot be read, and warn of single pages that are scans."""
    texts = [" ".join(run.text for runs in (page.runs, *page.sideways) for run in runs) for page in pages]
    scans = [page.index + 1 for page in pages if page.is_scan]
    if not any(texts) or (len(scans) == len(pages) and max(map(len, texts)) < _FEWEST_CHARACTERS):
        raise InputError(f"{name}: is a scanned or empty PDF, with no text layer; {_OCR}")
    if scans:
        listed = ", ".join(map(str, scans[:10])) + (", …" if len(scans) > 10 else "")
        warn(f"{name}: has scanned pages with no text layer ({listed}); to read them, {_OCR}")
    unknown = sum(text.count("\ufffd") for text in texts) / sum(map(len, texts))
    if unknown > 0.3:
        raise InputError(f"{name}: its fonts do not say which letters they show; {_OCR}")
    if unknown > 0.02 or any(map(_UNKNOWN_IN_WORD.search, texts)):
        count = sum(text.count("\ufffd") for text in texts)
        warn(f"{name}: its fonts do not name {count:,} of its letters, which were read as U+FFFD; {_OCR}")


class _BlockWriter:
    def __init__(self, joiner: LineJoiner) -> None:
        self.builder = DocumentBuilder()
        self.page_starts: list[int] = []
        self._joiner = joiner
        self._item_lefts: list[float] = []  # where the marker of each open list item stands
        self._header: list[str] = []  # of the last block, if that was a table
        self._table_page = 0

    def write(self, block: Block, level: int | None, body: Style) -> None:
        first = block.lines[0]
        pieces = self._joiner.pieces([line.text for line in block.lines])
        text = "".join(pieces)
        marker = None if level or block.kind != "prose" else BULLET.match(text) or NUMBER.match(text)
        self._close_items(first, is_item=marker is not None, body=body)
        if level:
            self.builder.heading(level, text)
        elif block.kind == "table":
            self._write_table(block)
        elif block.kind == "code":
            self.builder.code(_code_text(block.lines))
        elif marker:
            self.builder.open_item(marker[0].strip() if marker.re is NUMBER else "-")
            self._item_lefts.append(first.left - first.column_left)
            self.builder.paragraph(text if text.startswith(_TICKS) else text[marker.end() :])
        else:
            self.builder.paragraph(text)
        if block.kind != "table":
            self._header = []
        self._start_page(first.page, self.builder.block_start)
        # Only a paragraph goes on over a page break. It is the last thing written, so offsets count from the end.
        remaining = len(text)
        for line, piece in zip(block.lines, pieces, strict=True):
            self._start_page(line.page, self.builder.length - remaining)
            remaining -= len(piece)

    def _write_table(self, block: Block) -> None:
        """Write a table. One that goes on from the page before has no header, unless that is printed again."""
        first = block.lines[0]
        cells = first.cells or table_rows(block.lines)
        rows = [["".join(self._joiner.pieces(cell)) for cell in row] for row in cells]
        goes_on = first.page > self._table_page and len(rows[0]) == len(self._header)
        self.builder.table(rows, has_header=not goes_on or rows[0] == self._header)
        self._header, self._table_page = self._header if goes_on else rows[0], first.page

    def _close_items(self, line: Line, is_item: bool, body: Style) -> None:
        """End the open list items, except those that a new item is indented under."""
        indent = line.left - line.column_left
        while self._item_lefts and not (is_item and indent > self._item_lefts[-1] + body.size):
            self._item_lefts.pop()
            self.builder.close_item()

    def _start_page(self, index: int, offset: int) -> None:
        while len(self.page_starts) <= index:
            self.page_starts.append(offset)


def _code_text(lines: list[Line]) -> str:
    """Rebuild the indents and blank lines of code from where its runs stand."""
    left, rows = min(line.left for line in lines), []
    for index, line in enumerate(lines):
        if index and line.baseline - lines[index - 1].baseline > 1.9 * line.style.size:
            rows.append("")
        row = ""
        for run in line.runs:
            character_width = max((run.right - run.left) / len(run.text), 1.0)
            column = min(round((run.left - left) / character_width), 200)
            row = row.ljust(max(column, len(row) + bool(row))) + run.text
        rows.append(row)
    return "\n".join(rows)
