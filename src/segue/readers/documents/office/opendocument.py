"""Prepares an OpenDocument text, presentation or spreadsheet (.odt, .odp, .ods)."""

from collections.abc import Iterable, Iterator

import anydoc
from lxml import etree

from segue.readers.documents.builder import DocumentBuilder
from segue.readers.documents.office.package import Element, Package, attribute, discard, name_of, replace_with
from segue.readers.documents.office.prepared import LEVEL, LOWER, RAISE, SLIDE, Prepared

_TEXT, _DRAWING = (f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("text", "drawing"))
_MANIFEST = "META-INF/manifest.xml"
_OMITTED = {
    "annotation": "comment",
    "deletion": "deleted text",
    "ruby-text": "pronunciation guide",
    "table-of-content": "table of contents",
}
_WRAPPERS = ("numbered-paragraph", "table-index", "object-index", "user-index")  # anydoc finds no text inside these
_LONGEST_CHAIN = 10  # styles may be based on each other in a circle


def prepare(package: Package, builder: DocumentBuilder) -> Prepared:
    """Prepare the content, with tracked changes accepted."""
    if _MANIFEST in package.parts and package.root(_MANIFEST).find(".//{*}encryption-data") is not None:
        raise anydoc.EncryptedError
    content = package.root("content.xml")
    roots = [package.root(part) for part in ("styles.xml", "content.xml") if part in package.parts]
    styles = _style_settings(roots)
    if content.find("{*}body/{*}text") is not None:
        for margin in roots[0].iterfind("{*}master-styles/*/*"):
            if name_of(margin).startswith(("header", "footer")):
                builder.omit("running " + name_of(margin)[:6], _text_of(margin))
    for table in content.iterfind("{*}body/{*}spreadsheet/{*}table"):
        builder.omit("hidden cells", _empty_hidden_columns(table))
    for element in content.findall("{*}body//*"):
        name, settings = name_of(element), styles.get(attribute(element, "style-name"), {})
        if reason := _OMITTED.get(name) or _hidden_as(element, settings):
            builder.omit(reason, _text_of(element))
            if name == "page":  # a hidden slide keeps its number
                element.addprevious(etree.Element(element.tag))
            discard(element)
        elif name in _WRAPPERS:
            replace_with(element, list(element))
        elif name == "span" and (position := settings.get("text-position", "0").split(" ")[0]).strip("0%."):
            element.text = (LOWER if position.startswith(("sub", "-")) else RAISE) + (element.text or "")
            etree.SubElement(element, _TEXT + "span").text = LEVEL
    for drawing in content.findall("{*}body/{*}text/*"):  # one that is anchored to a page stands outside any paragraph
        if drawing.tag.startswith(_DRAWING):
            drawing.addprevious(paragraph := etree.Element(_TEXT + "p"))
            paragraph.append(drawing)
    for slide in content.findall("{*}body/{*}presentation/{*}page"):
        slide.addprevious(mark := etree.Element(slide.tag))
        etree.SubElement(etree.SubElement(mark, _DRAWING + "rect"), _TEXT + "p").text = SLIDE
    return Prepared(package.packed(), _format_of(content))


def _format_of(content: Element) -> anydoc.Format:
    if content.find("{*}body/{*}spreadsheet") is not None:
        return "ods"
    return "odt" if content.find("{*}body/{*}presentation") is None else "odp"


def _style_settings(roots: list[Element]) -> dict[str, dict[str, str]]:
    """Give each style's settings by their names, with those that it inherits."""
    by_name = {attribute(style, "name"): style for root in roots for style in root.iter("{*}style")}
    settings = {}
    for name, style in by_name.items():
        chain = [style]
        while len(chain) < _LONGEST_CHAIN and (parent := attribute(chain[-1], "parent-style-name")) in by_name:
            chain.append(by_name[parent])
        groups = [group for link in reversed(chain) for group in link]
        settings[name] = {str(key).rpartition("}")[2]: str(value) for group in groups for key, value in group.items()}
    return settings


def _hidden_as(element: Element, settings: dict[str, str]) -> str | None:
    """Give the reason for leaving out an element that is not shown, or None."""
    name = name_of(element)
    if name == "page" and settings.get("visibility") == "hidden":
        return "hidden slide"
    if name == "table" and settings.get("display") == "false":
        return "hidden sheet"
    if name == "table-row" and attribute(element, "visibility") == "collapse":
        return None if next(element.iterancestors("{*}table-row-group"), None) is not None else "hidden cells"
    if name == "frame" and attribute(element, "class") in ("header", "footer", "date-time"):
        return "running footer"
    if name in ("p", "h", "span", "section") and "none" in (settings.get("display"), attribute(element, "display")):
        return "hidden text"
    return "hidden text" if name == "hidden-text" and attribute(element, "is-hidden") == "true" else None


def _empty_hidden_columns(table: Element) -> str:
    """Empty the cells of the columns that are hidden, and not just folded away. Give the text that they held."""
    hidden = [
        span
        for column, span in _with_columns(table.iter("{*}table-column"))
        if attribute(column, "visibility") == "collapse" and not list(column.iterancestors("{*}table-column-group"))
    ]
    texts = []
    for row in table.iter("{*}table-row") if hidden else ():
        for cell, span in _with_columns(row):
            if any(span.start in columns and span.stop <= columns.stop for columns in hidden):
                texts.append(_text_of(cell))
                repeats = {key: value for key, value in cell.items() if str(key).endswith(("repeated", "spanned"))}
                cell.clear()
                cell.attrib.update(repeats)
    return " ".join(texts)


def _with_columns(elements: Iterable[Element]) -> Iterator[tuple[Element, range]]:
    """Give each cell of a row, or each definition of columns, with the columns that it stands for."""
    end = 0
    for element in elements:
        repeats = attribute(element, "number-columns-repeated")[:9]
        start, end = end, end + (int(repeats) if repeats.isdecimal() else 1)
        yield element, range(start, end)


def _text_of(element: Element) -> str:
    paragraphs = list(element.iter(_TEXT + "p", _TEXT + "h")) or [element]
    return " ".join(etree.tostring(part, method="text", encoding="unicode", with_tail=False) for part in paragraphs)
