"""The XML parts of an Office or OpenDocument file, which can be edited and packed again."""

import io
import posixpath
import re
import zipfile
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from segue.readers.documents.archives import Archive
from segue.readers.inputs import Input

Element = etree._Element

_XML_SUFFIXES = (".xml", ".rels", ".vml")
_BINARY_SHEET = re.compile(r"xl/(?:worksheets/)?(?!vba)[^/]+\.bin")


class Relationship(NamedTuple):
    """A link from one part to another. Its kind is the last word of its type, such as "styles"."""

    kind: str
    part: str


class Package:
    """The parts that hold text. They have passed the archive's checks, and anydoc is given no others."""

    def __init__(self, source: Input) -> None:
        self.source = source
        self.archive = archive = Archive(source, "an office document")
        self.parts = {name: archive.read_xml(name) for name in archive.names if name.lower().endswith(_XML_SUFFIXES)}
        self.parts |= {name: archive.read(name) for name in archive.names if _BINARY_SHEET.fullmatch(name)}
        self._roots: dict[str, Element] = {}

    def root(self, part: str) -> Element:
        """Parse a part. Changes to its elements go into `packed`."""
        if part not in self._roots:
            if part not in self.parts:
                raise self.archive.damaged(f"it has no part {part!r}")
            parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
            try:
                self._roots[part] = etree.fromstring(self.parts[part].lstrip(b" \t\r\n"), parser)
            except etree.XMLSyntaxError:
                raise self.archive.damaged(f"its part {part!r} is not valid XML, or is nested too deeply") from None
        return self._roots[part]

    def relationships(self, part: str) -> dict[str, Relationship]:
        """Give a part's links to the other parts of the archive, by their ids."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", name + ".rels")
        found = {}
        for link in self.root(listing) if listing in self.parts else ():
            target = posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", "")))).lstrip("/")
            if target in self.archive.names:
                found[link.get("Id", "")] = Relationship(link.get("Type", "").rpartition("/")[2], target)
        return found

    def related(self, part: str, *kinds: str) -> list[str]:
        """List the parts of these kinds that a part links to."""
        return sorted({link.part for link in self.relationships(part).values() if link.kind in kinds})

    def main_part(self) -> str:
        """Name the part that holds the document, the list of slides or the list of sheets."""
        usual = (name for name in ("ppt/presentation.xml", "xl/workbook.xml") if name in self.parts)
        return [*self.related("", "officeDocument"), *usual, "word/document.xml"][0]

    def packed(self) -> bytes:
        """Pack the parts as they now are."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as copy:
            for name, data in self.parts.items():
                copy.writestr(
                    name, etree.tostring(self._roots[name], encoding="utf-8") if name in self._roots else data
                )
        return packed.getvalue()


def name_of(element: Element) -> str:
    """Give an element's name without its namespace, in which Office's strict and transitional formats differ."""
    return element.tag.rpartition("}")[2]


def sibling_tag(element: Element, name: str) -> str:
    """Give the tag or attribute of this name in an element's namespace."""
    return element.tag[: element.tag.find("}") + 1] + name


def attribute(element: Element | None, name: str) -> str:
    """Read an attribute in any namespace. One that is missing, or whose element is, reads as an empty string."""
    if element is None:
        return ""
    return next((str(value) for key, value in element.items() if str(key).endswith("}" + name)), "")


def text_of(element: Element) -> str:
    """Give the text of Office's runs within an element, with a space where a paragraph or a line ends."""
    found = element.iter("{*}t", "{*}delText", "{*}p", "{*}br", "{*}tab")
    return "".join(inner.text or "" if name_of(inner) in ("t", "delText") else " " for inner in found)


def remove(element: Element) -> None:
    """Take an element out of its tree. The text that follows it stays."""
    if (parent := element.getparent()) is None:
        return
    if element.tail and (before := element.getprevious()) is not None:
        before.tail = (before.tail or "") + element.tail
    elif element.tail:
        parent.text = (parent.text or "") + element.tail
    parent.remove(element)


def discard(element: Element) -> None:
    """Remove an element and empty all that is in it, so that a walk that is under way finds no text there again."""
    remove(element)
    for inner in list(element.iter()):
        inner.clear()


def replace_with(element: Element, others: list[Element]) -> None:
    """Put other elements in the place of one."""
    for other in others:
        element.addprevious(other)
    remove(element)
