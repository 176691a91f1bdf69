"""Turns HTML elements into headings, paragraphs, lists, code and tables."""

import re
from dataclasses import dataclass, field

from lxml import etree

from segue.readers.documents.builder import DocumentBuilder
from segue.readers.documents.html.content import HEADINGS, Element, text_of

_BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details dir div dl dt fieldset figcaption figure footer "
    "form header hgroup hr legend li main menu nav ol p pre section summary table tbody td tfoot th thead tr ul "
    "h1 h2 h3 h4 h5 h6".split()
)
_LINE_BREAKS = str.maketrans("\r\n", "  ")
_LANGUAGE = re.compile(r"\b(?:language|lang)-([\w+#-]{1,20})")
_LONGEST_CELL = 1000  # characters; a table with a longer cell and no header only lays out the page
_WIDEST_SPAN = 30  # columns that one cell may cover
_LONGEST_HEADING = 400  # characters; a longer one is a paragraph in a heading's style


def write_blocks(root: Element, builder: DocumentBuilder) -> None:
    """Write an element and all that is in it."""
    _Walker(builder).walk(root)


@dataclass
class _Walker:
    builder: DocumentBuilder
    words: list[str] = field(default_factory=list)  # the pieces of the paragraph that is being gathered
    numbers: list[int | None] = field(default_factory=list)  # each open list's next number, or None for bullets

    def walk(self, root: Element) -> None:
        events = etree.iterwalk(root, events=("start", "end"))
        for event, element in events:
            if element.tag in _BLOCKS:
                self._end_paragraph()
            if event == "end":
                self._close(element)
                if element.tail and element is not root:
                    self.words.append(element.tail.translate(_LINE_BREAKS))
            elif self._write_whole(element):
                events.skip_subtree()
            else:
                self._open(element)
        self._end_paragraph()

    def _end_paragraph(self) -> None:
        if self.words:
            self.builder.paragraph("".join(self.words))
            self.words.clear()

    def _write_whole(self, element: Element) -> bool:
        """Write a heading, code or a table of data, and say whether the element was one of these."""
        if element.tag in HEADINGS and len(title := _flat_text(element)) <= _LONGEST_HEADING:
            self.builder.heading(int(element.tag[1]), title)
        elif element.tag == "pre":
            names = " ".join(part.get("class") or "" for part in (element, *list(element)[:1]))
            language = _LANGUAGE.search(names)
            self.builder.code(_code_text(element), language[1] if language else "")
        elif element.tag == "table" and (rows := _data_rows(element)):
            for caption in element.iterchildren("caption"):
                self.builder.paragraph(_flat_text(caption))
            self.builder.table(rows)
        else:
            return False
        return True

    def _open(self, element: Element) -> None:
        if element.tag == "br":
            self.words.append("\n")
        elif element.tag == "ol":
            self.numbers.append(_whole_number(element.get("start"), 1, 10**8))
        elif element.tag == "ul":
            self.numbers.append(None)
        elif element.tag == "li" and self.numbers and (number := self.numbers[-1]) is not None:
            self.builder.open_item(f"{number}.")
            self.numbers[-1] = number + 1
        elif element.tag == "li":
            self.builder.open_item("-")
        elif element.tag == "sup" and (element.text or "")[:1].isdigit() and "".join(self.words[-1:])[-1:].isdigit():
            self.words.append("^")  # or 10⁶ would read as 106
        if element.text:
            self.words.append(element.text.translate(_LINE_BREAKS))

    def _close(self, element: Element) -> None:
        if element.tag in ("ol", "ul"):
            self.numbers.pop()
        elif element.tag == "li":
            self.builder.close_item()


def _whole_number(value: str | None, default: int, most: int) -> int:
    value = (value or "").strip()
    return min(int(value), most) if value.isdecimal() and len(value) < 10 else default


def _flat_text(element: Element) -> str:
    """Give an element's text on one line, with a space wherever a block or a line ends."""
    if not len(element):
        return " ".join((element.text or "").split())
    pieces = []
    for event, inner in etree.iterwalk(element, events=("start", "end")):
        if inner.tag in _BLOCKS or inner.tag == "br":
            pieces.append(" ")
        if event == "start":
            pieces.append(inner.text or "")
        elif inner is not element:
            pieces.append(inner.tail or "")
    return " ".join("".join(pieces).split())


def _code_text(element: Element) -> str:
    """Give the text of a <pre>, whose lines may be marked by elements and not by line breaks."""
    for line_end in element.iter("br", "div"):
        if line_end.tag == "br" or not (line_end.tail or "").startswith("\n"):
            ends_with_break = any(last.tag in ("br", "div") for last in list(line_end)[-1:])
            if not ends_with_break and not text_of(line_end).endswith("\n"):
                line_end.tail = "\n" + (line_end.tail or "")
    return text_of(element)


def _data_rows(table: Element) -> list[list[str]] | None:
    """Give the cells of a table of data, or None for a table that only lays out the page."""
    if table.get("role") == "presentation" or next(table.iterdescendants("table", "pre"), None) is not None:
        return None
    rows = [list(row.iterchildren("td", "th")) for row in table.iter("tr")]
    texts = [[_flat_text(cell) for cell in row] for row in rows]
    if sum(map(any, texts)) < 2 or max(sum(map(bool, row)) for row in texts) < 2:
        return None
    if next(table.iter("th"), None) is None:
        has_long_cell = any(len(text) > _LONGEST_CELL for row in texts for text in row)
        if has_long_cell or next(table.iter(*HEADINGS), None) is not None:
            return None
    # Careless markup may leave text outside the cells, which a table of cells would lose.
    kept = [text for row in texts for text in row] + [text_of(caption) for caption in table.iterchildren("caption")]
    if len("".join("".join(kept).split())) < len("".join(text_of(table).split())):
        return None
    return _aligned(rows, texts)


def _aligned(rows: list[list[Element]], texts: list[list[str]]) -> list[list[str]]:
    """Put empty cells where a merged cell covers several columns or rows, so that the others keep their columns."""
    aligned = []
    covered_until: dict[int, int] = {}  # for each column, the row at which a cell from above stops covering it
    for index, (row, row_texts) in enumerate(zip(rows, texts, strict=True)):
        cells: list[str] = []
        for cell, text in zip(row, row_texts, strict=True):
            while covered_until.get(len(cells), 0) > index:
                cells.append("")
            height = _whole_number(cell.get("rowspan"), 1, len(rows))
            for column in range(max(1, _whole_number(cell.get("colspan"), 1, _WIDEST_SPAN))):
                if height > 1 and len(cells) < 10 * _WIDEST_SPAN:
                    covered_until[len(cells)] = index + height
                cells.append("" if column else text)
        aligned.append(cells)
    return aligned
