"""Prepares an Excel workbook (.xlsx), and lists the hidden cells that anydoc leaves out."""

import re

from segue.readers.documents.builder import DocumentBuilder
from segue.readers.documents.office.package import Element, Package, attribute, text_of
from segue.readers.documents.office.prepared import LEVEL, LOWER, RAISE, SCRIPT_MARKS, Prepared

_TRUE = ("1", "true")
_NEEDS_EDITING = re.compile(rb"hidden=.[1t]|vertAlign")


def prepare(package: Package, main: str, builder: DocumentBuilder) -> Prepared:
    """Prepare the sheets. Rows and columns that are only folded or filtered away are kept."""
    strings = []
    for part in package.related(main, "sharedStrings"):
        _mark_scripts(package.root(part))
        strings = [_plain(entry) for entry in package.root(part)]
    links, text_boxes = package.relationships(main), []
    for sheet in package.root(main).iterfind("{*}sheets/{*}sheet"):
        if (link := links.get(attribute(sheet, "id"))) is None:
            raise package.archive.damaged(f"its sheet {sheet.get('name')!r} is missing")
        if sheet.get("state") in ("hidden", "veryHidden"):
            cells = list(package.root(link.part).iter("{*}c"))
            builder.omit("hidden sheet", f"{sheet.get('name')}: {_values(cells, strings)}")
            continue
        if _NEEDS_EDITING.search(package.parts.get(link.part, b"")):  # a large sheet is costly to parse twice
            _mark_scripts(package.root(link.part))
            filters = (package.parts.get(part, b"") for part in [link.part, *package.related(link.part, "table")])
            hidden = _hidden_cells(package.root(link.part), any(b"filterColumn" in data for data in filters))
            builder.omit("hidden cells", _values(hidden, strings))
        for part in package.related(link.part, "comments"):
            for comment in package.root(part).iter("{*}comment"):
                builder.omit("comment", text_of(comment))
        for part in package.related(link.part, "drawing"):
            shapes = package.root(part).iter("{*}sp")
            text_boxes += [text_of(shape) for shape in shapes if shape.find("*/{*}cNvPr[@hidden='1']") is None]
    return Prepared(package.packed(), "xlsx", text_boxes="\n\n".join(text_boxes))


def _mark_scripts(root: Element) -> None:
    for alignment in root.iter("{*}vertAlign"):
        run = next(alignment.iterancestors("{*}r"), None)
        if run is not None and (mark := SCRIPT_MARKS.get(alignment.get("val", ""))):
            for text in run.iterfind("{*}t"):
                text.text = mark + (text.text or "") + LEVEL


def _plain(element: Element) -> str:
    return re.sub(f"[{RAISE}{LOWER}{LEVEL}]", "", text_of(element))


def _hidden_cells(sheet: Element, is_filtered: bool) -> list[Element]:
    """Show what is folded or filtered away, and give the cells that stay hidden."""
    cells, columns = [], []
    for line in sheet.iter("{*}row", "{*}col"):
        if line.get("hidden") not in _TRUE:
            continue
        is_row = line.tag.endswith("row")
        if line.get("outlineLevel", "0") != "0" or (is_row and is_filtered):
            line.set("hidden", "0")
        elif is_row:
            cells += list(line)
        elif (first := line.get("min", "")).isdecimal() and (last := line.get("max", "")).isdecimal():
            columns.append(range(int(first), int(last) + 1))
    for row in sheet.iter("{*}row") if columns else ():
        if row.get("hidden") not in _TRUE:
            cells += [cell for cell in row if any(_column(cell) in hidden for hidden in columns)]
    return cells


def _column(cell: Element) -> int:
    """Give the column, counted from 1, of a cell whose reference is such as "AB12"."""
    number = 0
    for letter in cell.get("r", "")[:3].rstrip("0123456789"):
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def _values(cells: list[Element], strings: list[str]) -> str:
    values = []
    for cell in cells:
        stored = cell.findtext("{*}v") or _plain(cell)
        is_shared = cell.get("t") == "s" and stored.isdecimal() and int(stored) < len(strings)
        values.append(strings[int(stored)] if is_shared else stored)
    return " ".join(values)
