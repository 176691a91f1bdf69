"""Prepares a PowerPoint presentation (.pptx): each slide gets a mark and has its title first."""

from lxml import etree

from segue.readers.documents.builder import DocumentBuilder
from segue.readers.documents.office.package import Element, Package, attribute, discard, sibling_tag, text_of
from segue.readers.documents.office.prepared import LEVEL, LOWER, RAISE, SLIDE, Prepared
from segue.readers.documents.office.symbols import as_shown

_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_TRUE, _FALSE = ("1", "true"), ("0", "false")


def prepare(package: Package, main: str, builder: DocumentBuilder) -> Prepared:
    """Prepare the slides and their speaker's notes. A hidden slide keeps its number, and its text is listed."""
    links = package.relationships(main)
    entries = package.root(main).iterfind("{*}sldIdLst/{*}sldId")
    for number, entry in enumerate(entries, 1):
        link = links.get(attribute(entry, "id"))
        if link is None or (shapes := package.root(link.part).find("{*}cSld/{*}spTree")) is None:
            raise package.archive.damaged(f"slide {number} is missing")
        notes = [package.root(part) for part in package.related(link.part, "notesSlide")]
        for root in [shapes, *notes]:
            if package.root(link.part).get("show") in _FALSE:
                builder.omit("hidden slide", text_of(root), number)
                root.clear()
            _edit_shapes(root, number, builder)
        for part in package.related(link.part, "comments"):
            for comment in package.root(part):
                builder.omit("comment", comment.findtext("{*}text") or text_of(comment), number)
        shapes.insert(0, _slide_mark(shapes))
    return Prepared(package.packed(), "pptx")


def _edit_shapes(root: Element, number: int, builder: DocumentBuilder) -> None:
    for shape in list(root.iter("{*}sp", "{*}grpSp", "{*}graphicFrame")):
        identity, placeholder = shape.find("*/{*}cNvPr"), shape.find("*/{*}nvPr/{*}ph")
        role = "" if placeholder is None else placeholder.get("type")
        if identity is not None and identity.get("hidden") in _TRUE:
            builder.omit("hidden text", text_of(shape), number)
            discard(shape)
        elif role in ("ftr", "dt", "hdr"):  # anydoc leaves these out
            builder.omit("running footer", text_of(shape), number)
        elif role in ("title", "ctrTitle") and shape.getparent() is root:
            root.insert(0, shape)
    for run in root.iter("{*}r"):
        if (properties := run.find("{*}rPr")) is None or (text := run.find("{*}t")) is None or not text.text:
            continue
        for font in properties.iterfind("{*}sym"):  # this font shows only the characters of the private area
            face = font.get("typeface", "")
            text.text = "".join(as_shown(c, face) if "\uf000" <= c <= "\uf0ff" else c for c in text.text)
        if (baseline := properties.get("baseline", "0")).strip("0%."):
            text.text = (LOWER if baseline.startswith("-") else RAISE) + text.text + LEVEL


def _slide_mark(shapes: Element) -> Element:
    shape = etree.Element(sibling_tag(shapes, "sp"))
    element = etree.SubElement(shape, sibling_tag(shapes, "txBody"))
    paragraph = element = etree.SubElement(element, _DRAWING + "p")
    for name in ("r", "t"):
        element = etree.SubElement(element, _DRAWING + name)
    element.text = SLIDE
    etree.SubElement(etree.SubElement(paragraph, _DRAWING + "pPr"), _DRAWING + "buNone")
    return shape
