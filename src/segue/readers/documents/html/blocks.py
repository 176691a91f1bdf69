"""Turns HTML elements into headings, paragraphs, lists, code and tables."""

import re
from dataclasses import dataclass, field

from lxml import etree

from segue.readers.documents.builder import DocumentBuilder
from segue.readers.documents.html.elements import BLOCKS, HEADINGS, Element, flat_text, text_of

_LINE_BREAKS = str.maketrans("\r\n", "  ")
_LANGUAGE = re.compile(r"\b(?:language|lang)-([\w+#-]{1,20})")
_LONGEST_CELL = 1000  # characters; a table with a longer cell and no header only lays out the page
_WIDEST_SPAN = 30  # columns that one cell may cover
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5}
_ROMAN |= {"iv": 4, "i": 1}
_LONGEST_HEADING = 400  # characters; a longer one is a paragraph in a heading's style


def write_blocks(root: Element, builder: DocumentBuilder) -> None:
    """Write an element and all that is in it."""
    _Walker(builder).walk(root)


@dataclass
class _Numbering:
    """The labels of an ordered list."""

    kind: str  # HTML's `type`: "1", "a", "A", "i" or "I"
    number: int  # of the next item
    step: int

    @staticmethod
    def of(ordered: Element) -> "_Numbering":
        is_reversed = ordered.get("reversed") is not None
        first = len(ordered.findall("li")) if is_reversed else 1
        start = _whole_number(ordered.get("start"), first, 10**8)
        return _Numbering(ordered.get("type", "1"), start, -1 if is_reversed else 1)

    def label(self, item: Element) -> str:
        number, kind = _whole_number(item.get("value"), self.number, 10**8), item.get("type", self.kind)
        self.number = number + self.step
        if kind not in ("a", "A", "i", "I") or not 0 < number < 4000:
            return f"{number}."
        label = ""
        if kind in "aA":
            while number:
                number, letter = divmod(number - 1, 26)
                label = chr(ord("a") + letter) + label
        else:
            for letters, value in _ROMAN.items():
                count, number = divmod(number, value)
                label += letters * count
        return (label.upper() if kind.isupper() else label) + "."


@dataclass
class _Walker:
    builder: DocumentBuilder
    words: list[str] = field(default_factory=list)  # the pieces of the paragraph that is being gathered
    lists: list[_Numbering | None] = field(default_factory=list)  # the open ones; None stands for bullets
    level: int = 0  # of a heading that was left open, and so holds other blocks after its own words

    def walk(self, root: Element) -> None:
        events = etree.iterwalk(root, events=("start", "end"))
        for event, element in events:
            if element.tag in BLOCKS:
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
            text = "".join(self.words)
            if self.level and len(text) <= _LONGEST_HEADING:
                self.builder.heading(self.level, text)
            else:
                self.builder.paragraph(text)
            self.level = 0 if text.strip() else self.level
            self.words.clear()

    def _write_whole(self, element: Element) -> bool:
        """Write a heading, code or a table of data, and say whether the element was one of these."""
        if element.tag in HEADINGS:
            # Looking for an inner heading first keeps nested ones from being measured again and again.
            has_inner = next(element.iterdescendants(*HEADINGS), None) is not None
            if has_inner or len(title := flat_text(element)) > _LONGEST_HEADING:
                self.level = int(element.tag[1])
                return False
            self.builder.heading(int(element.tag[1]), title)
        elif element.tag == "pre":
            names = " ".join(part.get("class") or "" for part in (element, *list(element)[:1]))
            language = _LANGUAGE.search(names)
            self.builder.code(_code_text(element), language[1] if language else "")
        elif element.tag == "table" and (rows := _data_rows(element)):
            for caption in element.iterchildren("caption"):
                self.builder.paragraph(flat_text(caption))
            self.builder.table(rows, _has_header(element))
        else:
            return False
        return True

    def _open(self, element: Element) -> None:
        if element.tag == "br":
            self.words.append("\n")
        elif element.tag == "ol":
            self.lists.append(_Numbering.of(element))
        elif element.tag == "ul":
            self.lists.append(None)
        elif element.tag == "li":
            numbering = self.lists[-1] if self.lists else None
            self.builder.open_item(numbering.label(element) if numbering else "-")
        if element.text:
            self.words.append(element.text.translate(_LINE_BREAKS))

    def _close(self, element: Element) -> None:
        if element.tag in ("ol", "ul"):
            self.lists.pop()
        elif element.tag == "li":
            self.builder.close_item()
        elif element.tag in HEADINGS:
            self.level = 0


def _whole_number(value: str | None, default: int, most: int) -> int:
    value = (value or "").strip()
    return min(int(value), most) if value.isdecimal() and len(value) < 10 else default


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
    texts = [[flat_text(cell) for cell in row] for row in rows]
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


def _has_header(table: Element) -> bool:
    """Say whether a table's first row is marked as its header, or is set differently from the rows below."""
    first, *others = [row for row in table.iter("tr") if text_of(row).strip()][:3]
    if next(first.iterancestors("thead"), None) is not None or all(cell.tag == "th" for cell in first):
        return True
    return all(_setting(first) - _setting(row) for row in others)


def _setting(row: Element) -> set[tuple[object, ...]]:
    """Sum up how a row is set: the tags and styles in it, and how many of its cells are header cells."""
    parts = [part for part in row.iter() if part.tag not in ("a", "br", "sup", "sub")]
    setting: set[tuple[object, ...]] = {(part.tag, *map(part.get, ("class", "style", "bgcolor"))) for part in parts}
    return setting | {(len(row.findall("th")),)}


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
