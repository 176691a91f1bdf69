"""The JSON in which Docling saves a document (a `DoclingDocument`), with its headings, tables and pages."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from segue.document import Document
from segue.errors import InputError
from segue.readers.documents.builder import DocumentBuilder, one_line, superscript
from segue.readers.inputs import Input
from segue.results.json_reading import parse_json
from segue.support.files import shorten

Item = dict[str, Any]

_OMITTED_LABELS = {"page_header": "running header", "page_footer": "running footer"}
_OMITTED_LAYERS = {"furniture": "page furniture", "background": "watermark", "invisible": "hidden text"}
_BOXES = {"checkbox_selected": "[x] ", "checkbox_unselected": "[ ] "}
_HEADINGS = ("title", "section_header", "field_heading")
_TABLES = ("table", "document_index")
_MOST_PAGES, _MOST_CELLS = 100_000, 4_000_000


def read_docling(source: Input) -> Document:
    """Read the body in its reading order. The reply of Docling's server, which wraps the document, is read too."""
    data = parse_json(source.text.removeprefix("\ufeff"), source.name)
    try:
        data = data if "body" in data else data["document"]["json_content"]
        if not str(data.get("version", "1.")).startswith("1."):
            raise InputError(
                f"{source.name}: is in version {shorten(data['version'])} of Docling's format, and Segue reads "
                "version 1; export it as Markdown"
            )
        writer = _Writer(data)
        writer.write_all()
    except InputError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
        raise InputError(f"{source.name}: is not a whole Docling document; export it again as JSON") from None
    document = writer.builder.document(source, if_empty="convert the file again with Docling's OCR turned on")
    return replace(document, page_starts=tuple(min(start, len(document.text)) for start in writer.page_starts) or None)


class _Writer:
    def __init__(self, data: Item) -> None:
        self.builder = DocumentBuilder()
        self.page_starts: list[int] = []
        self._data = data
        self._seen: set[str] = set()  # a caption is both a child of its table and listed by it, and is written once
        self._has_title = any(item["label"] == "title" for item in data.get("texts", ()))
        self._cells = 0

    def write_all(self) -> None:
        for root in (self._data["body"], self._data.get("furniture") or {}):
            for item in self._take(root.get("children")):
                self._write(item, is_furniture=root is not self._data["body"])
        for collection in ("tables", "texts"):  # whatever the reading order misses
            indices = range(len(self._data.get(collection, ())))
            for item in self._take([{"$ref": f"#/{collection}/{index}"} for index in indices]):
                self._write(item)
        self._turn_to(max(map(int, self._data.get("pages") or [0])), self._next_offset())

    def _take(self, references: list[Item] | None) -> Iterator[Item]:
        """Give the items that references such as `{"$ref": "#/texts/3"}` name, unless they were given before."""
        for reference in references or ():
            if (path := reference.get("$ref") or reference["cref"]) not in self._seen:
                self._seen.add(path)
                _, collection, index = path.split("/")
                yield self._data[collection][int(index)]

    def _next_offset(self) -> int:
        return self.builder.length and self.builder.length + len("\n\n")

    def _turn_to(self, page: int | None, offset: int) -> None:
        if (page or 0) > _MOST_PAGES:
            raise ValueError(page)
        self.page_starts += [offset] * ((page or 0) - len(self.page_starts))

    def _write(self, item: Item, is_furniture: bool = False) -> None:
        label, builder = item.get("label"), self.builder
        if reason := _omitted_as(item) or ("page furniture" if is_furniture else None):
            builder.omit(reason, self._flat(item, whole=True), _page(item))
            return
        length, page = builder.length, _page(item)
        if "text" not in item and label != "inline":
            self._turn_to(page, self._next_offset())
        for caption in self._take(item.get("captions")):
            self._write(caption)
        if label == "list_item":
            marker = (item.get("marker") or "").strip()
            builder.open_item(marker if any(map(str.isalnum, marker)) else item.get("number", "-"))
        if label == "inline":
            page = page or self._first_page(item)
            builder.paragraph(self._flat(item))
        elif label in _HEADINGS:
            title = _text(item) or " ".join(map(self._flat, self._take(item.get("children", [])[:1])))
            builder.heading(1 if label == "title" else max(1, item.get("level", 1)) + self._has_title, title)
        elif label == "code":
            builder.code(item["text"])
        elif label == "sheet" or item.get("name", "").startswith("sheet: "):
            builder.heading(1, item.get("name", "").removeprefix("sheet: "))
        elif label in _TABLES:
            cells = item["data"].get("table_cells", [])
            is_marked = any(cell.get("column_header") or cell.get("row_header") for cell in cells)
            builder.table(self._rows(item), not is_marked or any(cell.get("column_header") for cell in cells))
        elif "graph" in item:
            builder.paragraph(_fields(item["graph"]))
        else:
            builder.paragraph(self._shown(item, ""))
        if builder.length > length:
            self._note_pages(item, page, builder.block_start if "text" in item or label == "inline" else length)
        children = list(self._take(item.get("children")))
        for number, child in enumerate((child for child in children if child.get("label") == "list_item"), 1):
            if child.get("enumerated") or label == "ordered_list":
                child["number"] = f"{number}."
        for child in [*children, *self._take(item.get("footnotes"))]:
            self._write(child)
        if label == "list_item":
            builder.close_item()

    def _first_page(self, group: Item) -> int | None:
        _, collection, index = (group.get("children") or [{}])[0].get("$ref", "#//").split("/")
        return _page(self._data[collection][int(index)]) if collection else None

    def _note_pages(self, item: Item, page: int | None, start: int) -> None:
        """Record the page on which a block starts, and where in a paragraph each further page does."""
        self._turn_to(page, start)
        for place in item.get("prov", [])[1:] if "text" in item else ():
            offset = min(start + place["charspan"][0], self.builder.length)
            self._turn_to(place["page_no"], max([offset, *self.page_starts[-1:]]))

    def _shown(self, item: Item, before: str) -> str:
        """Give an item's own text, as it is to be written after the text `before` it."""
        text, formatting = _text(item), item.get("formatting") or {}
        if formatting.get("strikethrough"):
            self.builder.omit("struck-out text", text, _page(item))
            return ""
        return superscript(before, text) if formatting.get("script") == "super" else text

    def _flat(self, item: Item, whole: bool = False, before: str = "") -> str:
        """Give the text of an item and of all that is in it, on one line. `whole` takes in what is never shown."""
        if not whole and (reason := _omitted_as(item)):
            self.builder.omit(reason, self._flat(item, whole=True), _page(item))
            return ""
        text = " ".join(map(" ".join, self._rows(item))) if item.get("label") in _TABLES else self._shown(item, before)
        for child in self._take(item.get("children")):
            piece = self._flat(child, whole, text[-20:])
            is_lowered = (child.get("formatting") or {}).get("script") == "sub" and not text[-1:].isdigit()
            text += piece if is_lowered or piece.startswith(tuple("^.,;:!?)")) or text.endswith("(") else " " + piece
        return one_line(text)

    def _rows(self, table: Item) -> list[list[str]]:
        """Lay out a table's cells. A merged cell's text stands in its first row and column."""
        cells = table["data"].get("table_cells", [])
        height = max((cell["start_row_offset_idx"] + 1 for cell in cells), default=0)
        width = max((cell["start_col_offset_idx"] + 1 for cell in cells), default=0)
        self._cells += height * width
        if self._cells > _MOST_CELLS:
            raise ValueError(self._cells)
        rows = [[""] * width for _ in range(height)]
        for cell in cells:
            row, column = rows[cell["start_row_offset_idx"]], cell["start_col_offset_idx"]
            text = " ".join(map(self._flat, self._take([cell["ref"]]))) if cell.get("ref") else ""
            if (text := text or cell["text"]) != row[column]:
                row[column] = f"{row[column]} {text}".strip()
        return rows


def _page(item: Item) -> int | None:
    return int(item["prov"][0]["page_no"]) if item.get("prov") else None


def _omitted_as(item: Item) -> str | None:
    """Give the reason for leaving an item out, or None. Docling's layer of notes holds speaker's notes, which stay."""
    if item.get("label") == "comment_section":
        return "comment"
    return _OMITTED_LABELS.get(item.get("label", "")) or _OMITTED_LAYERS.get(item.get("content_layer", ""))


def _text(item: Item) -> str:
    if item.get("label") == "formula" and item.get("text"):
        return f"${item['text']}$"
    text: str = item.get("text") or item.get("orig", "")  # a formula has only `orig`, unless LaTeX was asked for
    return _BOXES.get(item.get("label", ""), "") + text


def _fields(graph: Item) -> str:
    """Write a form's keys and values, a cell on each line. A cell that repeats an item of the body is not written."""
    return "\n".join(cell["text"] for cell in graph.get("cells", ()) if not cell.get("item_ref"))
