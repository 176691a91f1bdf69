"""Writes anydoc's blocks through the document builder."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import anydoc

from segue.readers.documents.builder import DocumentBuilder, one_line, superscript
from segue.readers.documents.office.headings import Part, settle_headings, settle_slide_titles
from segue.readers.documents.office.prepared import INSERT, LEVEL, LOWER, RAISE, SLIDE, Prepared
from segue.readers.documents.spreadsheet import write_sheet

_SHEETS, _SLIDES = ("xlsx", "ods"), ("pptx", "ppt", "odp")
_SCRIPT = re.compile(f"([{RAISE}{LOWER}])([^{RAISE}{LOWER}{LEVEL}]*){LEVEL}")
_ADJOINING_SCRIPTS = re.compile(f"([{RAISE}{LOWER}])[^{RAISE}{LOWER}{LEVEL}]*(?:{LEVEL}\\1[^{RAISE}{LOWER}{LEVEL}]*)+")
_SCRIPT_MARK = re.compile(f"[{RAISE}{LOWER}{LEVEL}]")
_EXPONENT = re.compile(r"[-−–+]?\d[\d,.]*\s*")
_LONGEST_CELL = 1000  # characters; a table with a longer cell and no header only lays out the page
_ROMAN = tuple(
    zip((1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1), "m cm d cd c xc l xl x ix v iv i".split(), strict=True)
)


def write_document(
    parsed: anydoc.Document, prepared: Prepared, inserts: Sequence[str], builder: DocumentBuilder
) -> list[int]:
    """Write the body and then the notes. Give the offset at which each slide starts, if there are slides."""
    reader = _BlockReader(prepared, builder)
    parts = list(reader.parts(parsed.blocks))
    if prepared.format in _SLIDES:
        settle_slide_titles(parts)
    elif prepared.format not in _SHEETS:
        settle_headings(parts, prepared.font_sizes)
    parts.append(Part("paragraph", prepared.text_boxes))
    parts += reader.notes(parsed.notes)
    slide_starts = []
    for part in parts:
        if part.text == SLIDE:
            slide_starts.append(builder.length and builder.length + len("\n\n"))
        elif part.text.startswith(INSERT) and part.text[1:].isdecimal() and int(part.text[1:]) < len(inserts):
            builder.markdown(inserts[int(part.text[1:])])
        else:
            _write(part, builder)
    return slide_starts


def _write(part: Part, builder: DocumentBuilder) -> None:
    match part.kind:
        case "heading":
            builder.heading(part.level, part.title)
        case "paragraph":
            builder.paragraph(part.text)
        case "code":
            builder.code(part.text)
        case "table":
            builder.table(part.rows, part.has_header)
        case "sheet":
            write_sheet(part.rows, builder)
        case "item":
            builder.open_item(part.text)
        case "end of item":
            builder.close_item()


class _BlockReader:
    """Flattens nested blocks into parts. What it leaves out is listed in the builder."""

    def __init__(self, prepared: Prepared, builder: DocumentBuilder) -> None:
        self._prepared, self._builder = prepared, builder
        self._note_numbers: dict[str, int] = {}  # by the note's id, in order of first mention
        self._struck_as = "struck-out, deleted or hidden text" if prepared.italic_is_raised else "struck-out text"

    def parts(self, blocks: Iterable[anydoc.Block]) -> Iterator[Part]:
        for block in blocks:
            if (kind := block.kind) in ("heading", "paragraph"):
                yield self._line(block.content or [], block.level or 0)
            elif kind == "code_block":
                yield Part("code", _with_scripts(block.text or ""))
            elif kind == "math":
                yield Part("paragraph", f"$${block.text}$$")
            elif kind == "block_quote":
                yield from self.parts(block.blocks or [])
            elif items := block.list:
                for number, item in enumerate(items.items, items.start):
                    label = "-" if items.marker == "bullet" else item.marker_label or _label(items.marker, number)
                    yield from (Part("item", label.strip() or "-"), *self.parts(item.blocks), Part("end of item"))
            elif table := block.table:
                yield from self._table(table)

    def notes(self, notes: Iterable[anydoc.Note]) -> Iterator[Part]:
        """Give each footnote and endnote, after the number that marks it in the text."""
        for note in sorted(notes, key=lambda note: self._note_numbers.get(note.id, 0)):
            parts = list(self.parts(note.blocks))
            if note.id not in self._note_numbers:
                self._builder.omit("note that nothing refers to", _flat(parts))
            elif parts and parts[0].kind == "paragraph":
                parts[0].text = f"[{self._note_numbers[note.id]}] {parts[0].text}"
                yield from parts
            else:
                yield from (Part("paragraph", f"[{self._note_numbers[note.id]}]"), *parts)

    def _line(self, content: list[anydoc.Inline], level: int) -> Part:
        text, title, is_bold = "", "", True
        for (is_struck, is_italic), group in groupby(_without_links(content), _strike_and_italics):
            inlines = list(group)
            pieces = [self._text(inline) for inline in inlines]
            if is_struck:
                self._builder.omit(self._struck_as, _with_scripts("".join(pieces)))
                continue
            if is_italic and self._prepared.italic_is_raised and _EXPONENT.fullmatch("".join(pieces)):
                pieces = [RAISE + piece + LEVEL for piece in pieces]
            for inline, piece in zip(inlines, pieces, strict=True):
                text += piece
                if inline.kind != "note_ref":
                    title += piece
                    is_bold = is_bold and (not piece.strip() or bool(inline.style and inline.style.bold))
        text, title = _with_scripts(text).strip(), one_line(_with_scripts(title))
        return Part("heading" if level else "paragraph", text, title, level, is_bold)

    def _text(self, inline: anydoc.Inline) -> str:
        match inline.kind:
            case "line_break":
                return "\n"
            case "math":
                return f"${inline.text}$"
            case "checkbox":
                return "[x] " if inline.checked else "[ ] "
            case "note_ref":
                return f"[{self._note_numbers.setdefault(inline.note_id or '', len(self._note_numbers) + 1)}]"
            case "image":
                self._builder.omit("picture's description", inline.alt or "")
        return inline.text or ""

    def _cell(self, slot: anydoc.CellSlot) -> list[Part]:
        """A merged cell's content stands in its first row and column, and its other slots are empty."""
        return list(self.parts(cell.blocks)) if (cell := slot.cell) else []

    def _table(self, table: anydoc.Table) -> Iterator[Part]:
        if self._prepared.format in _SHEETS:
            yield Part("sheet", rows=[[_flat(self._cell(slot)) for slot in row] for row in table.grid])
            return
        cells = [[self._cell(slot) for slot in row] for row in table.grid]
        rows = [[_flat(cell) for cell in row] for row in cells]
        parts = [part for row in cells for cell in row for part in cell]
        if _is_layout(rows, parts, has_header=table.header_rows > 0):
            yield from parts
        else:
            yield Part("table", rows=rows, has_header=not _is_labelled_down(cells))


def _without_links(content: list[anydoc.Inline]) -> Iterator[anydoc.Inline]:
    for inline in content:
        yield from _without_links(inline.content or []) if inline.kind == "link" else [inline]


def _strike_and_italics(inline: anydoc.Inline) -> tuple[bool, bool]:
    return (style.strike, style.italic) if (style := inline.style) else (False, False)


def _with_scripts(text: str) -> str:
    """Write marked superscripts and subscripts so that they cannot be taken for more of the number before them."""

    def written(script: re.Match[str]) -> str:
        before = script.string[max(0, script.start() - 20) : script.start()]
        if script[1] == RAISE:
            return superscript(before, script[2])
        return "_" + script[2] if before[-1:].isdigit() and script[2][:1].isdigit() else script[2]

    if LEVEL not in text:
        return text
    text = _ADJOINING_SCRIPTS.sub(lambda run: run[0].replace(LEVEL + run[1], ""), text)
    return _SCRIPT_MARK.sub("", _SCRIPT.sub(written, text))


def _flat(parts: list[Part]) -> str:
    """Give the text of a cell on one line."""
    texts = (" ".join(map(" ".join, part.rows)) or part.text for part in parts if part != Part("item", "-"))
    return one_line(" ".join(texts))


def _is_layout(rows: list[list[str]], parts: list[Part], has_header: bool) -> bool:
    """Say whether a table only lays out the page, so that its cells are better read one after another."""
    if sum(map(any, rows)) < 2 or max(sum(map(bool, row)) for row in rows) < 2:
        return True
    if any(part.kind in ("table", "code") or part.text.startswith(INSERT) for part in parts):
        return True
    has_long_cell = any(len(text) > _LONGEST_CELL for row in rows for text in row)
    return not has_header and (has_long_cell or any(part.kind == "heading" for part in parts))


def _is_labelled_down(cells: list[list[list[Part]]]) -> bool:
    """Say whether a table has its labels in bold down its first column, and none across its first row."""

    def is_bold(cell: list[Part]) -> bool:
        return all(part.is_bold for part in cell if part.text)

    first_row, first_column = cells[0][1:], [row[0] for row in cells if row]
    return all(map(is_bold, first_column)) and any(map(_flat, first_column[:1])) and not all(map(is_bold, first_row))


def _label(marker: str, number: int) -> str:
    """Write an item's number in its list's style, such as "c." or "IV."."""
    label = ""
    if marker.endswith("alpha") and 0 < number < 800:
        label = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)  # Word goes on with aa, bb, cc
    elif marker.endswith("roman") and number < 4000:
        rest = number
        for worth, letters in _ROMAN:
            label, rest = label + letters * (rest // worth), rest % worth
    return f"{(label.upper() if marker.startswith('upper') else label) or number}."
