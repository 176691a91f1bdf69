"""EPUB books: the chapters in reading order, each read as HTML."""

import posixpath
import re
from collections import defaultdict
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree

from segue.document import Document
from segue.errors import InputError, warn
from segue.readers.decoding import decode
from segue.readers.documents.archives import Archive
from segue.readers.documents.builder import DocumentBuilder
from segue.readers.documents.html import parse_html, visible_body
from segue.readers.documents.html.blocks import write_blocks
from segue.readers.documents.html.elements import BLOCKS, HEADINGS, Element, flat_text, text_lengths
from segue.readers.inputs import Input

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
_LONGEST_TITLE = 200  # characters


class _Entry(NamedTuple):
    """An entry of the table of contents. `anchor` is the id to which it points, or empty for the start of a part."""

    title: str
    level: int
    anchor: str


def read_epub(source: Input) -> Document:
    """Read a book. A chapter that has no heading gets its name from the table of contents."""
    archive = Archive(source, "an EPUB")
    root_file = _parse(archive, _CONTAINER).find(".//{*}rootfile")
    if root_file is None:
        raise archive.damaged("it names no package file")
    package_path = root_file.get("full-path", "")
    package = _parse(archive, package_path)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    contents, encrypted = _contents(archive, list(items.values()), package_path), _encrypted_parts(archive)

    builder, missing = DocumentBuilder(), []
    for reference in package.iterfind("{*}spine/{*}itemref"):
        item = items.pop(reference.get("idref"), None)
        if item is None or not re.search("html|svg", item.get("media-type", "html")):
            continue
        path = _resolve(package_path, item.get("href", ""))
        if path in encrypted:
            raise InputError(f"{source.name}: is protected by DRM, so its text cannot be read; use a copy without it")
        if path not in archive.names:
            missing.append(path)
        elif _is_contents(item):
            builder.omit("table of contents", flat_text(_chapter(archive, path, source.name, DocumentBuilder())))
        else:
            body = _chapter(archive, path, source.name, builder)
            _add_headings(body, contents[path])
            write_blocks(body, builder)
    if missing:
        warn(f"{source.name}: lacks {len(missing)} of its chapters, the first being {missing[0]!r}; download it again")
    title = package.findtext("{*}metadata/{*}title")
    return builder.document(source, title, "if its pages are pictures, run OCR on them first")


def _parse(archive: Archive, path: str) -> ElementTree.Element:
    return archive.parse(archive.read_xml(path))


def _resolve(base: str, link: str) -> str:
    """Give the name in the archive of the part that a link in the part `base` points to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(link.partition("#")[0])))


def _is_contents(item: ElementTree.Element) -> bool:
    return "nav" in item.get("properties", "").split()


def _chapter(archive: Archive, path: str, name: str, builder: DocumentBuilder) -> Element:
    """Give what a part shows, with the book's style sheets applied."""
    root = parse_html(decode(archive.read(path), f"{name}, {path}"), name)
    links = [_resolve(path, link.get("href", "")) for link in root.iter("link") if link.get("rel") == "stylesheet"]
    sheets = [archive.read(link).decode("utf-8", "replace") for link in dict.fromkeys(links) if link in archive.names]
    return visible_body(root, builder.omit, sheets)


def _add_headings(body: Element, entries: list[_Entry]) -> None:
    """Make a heading of the paragraph to which each entry points, if it says the same.

    In a part with no headings of its own, an entry that no paragraph repeats is added as a heading.
    """
    if not entries:
        return
    lengths = text_lengths(body)
    elements = list(lengths)
    has_headings = any(lengths[heading] for heading in body.iter(*HEADINGS))
    places = {element.get(key): index for index, element in enumerate(elements) for key in ("name", "id")}
    seen = set()
    for title, level, anchor in entries:
        block = _first_block(elements, places.get(anchor, 0), lengths)
        if block is None or block in seen or block.tag in HEADINGS:
            continue
        seen.add(block)
        tag = f"h{min(level, 6)}"
        if block.tag in ("p", "div") and lengths[block] <= _LONGEST_TITLE and _is_same_title(flat_text(block), title):
            block.tag = tag
        elif not has_headings:
            heading = body.makeelement(tag)
            heading.text = title
            if block is body:
                heading.tail, body.text = body.text, None
                body.insert(0, heading)
            else:
                block.addprevious(heading)


def _first_block(elements: list[Element], start: int, lengths: dict[Element, int]) -> Element | None:
    """Find the innermost block that holds the first words at or after `elements[start]`."""
    for index in range(start, len(elements)):
        element = elements[index]
        if (element.text or "").strip() or (not lengths[element] and (element.tail or "").strip()):
            around = [element, *element.iterancestors()] if lengths[element] else list(element.iterancestors())
            headings = [block for block in around if block.tag in HEADINGS]
            return next((block for block in headings or around if block.tag in BLOCKS), None)
    return None


def _is_same_title(printed: str, listed: str) -> bool:
    """Say whether two titles are the same, but for their case, their punctuation and a chapter's number."""
    shorter, longer = sorted((re.findall(r"\w+", title.casefold()) for title in (printed, listed)), key=len)
    if printed.endswith(".") and len(printed) > len(listed) + 1:  # a sentence that opens with the title's words
        return False
    count = len(shorter)
    return 0 < count >= len(longer) - 8 and shorter in (longer[:count], longer[-count:])


def _contents(archive: Archive, items: list[ElementTree.Element], package_path: str) -> dict[str, list[_Entry]]:
    """List the entries that point into each part, from the table of contents of EPUB 3 or else of EPUB 2."""
    entries = defaultdict(list)
    for item in sorted(items, key=_is_contents, reverse=True):
        path = _resolve(package_path, item.get("href", ""))
        if path not in archive.names:
            continue
        if _is_contents(item):
            links = _navigation_links(parse_html(decode(archive.read(path), path), path))
        elif item.get("media-type") == "application/x-dtbncx+xml":
            links = _ncx_links(_parse(archive, path))
        else:
            continue
        for title, level, link in links:
            entries[_resolve(path, link)].append(_Entry(title, level, unquote(link.partition("#")[2])))
        if entries:
            break
    return entries


def _navigation_links(root: Element) -> list[tuple[str, int, str]]:
    lists = sorted(root.iter("nav"), key=lambda nav: "toc" not in nav.get("epub:type", "").split())
    return [
        (flat_text(link), max(1, len(list(link.iterancestors("li")))), link.get("href", ""))
        for link in (lists[0] if lists else root).iter("a")
    ]


def _ncx_links(root: ElementTree.Element) -> list[tuple[str, int, str]]:
    links, levels = [], dict[ElementTree.Element, int]()
    for point in root.iterfind(".//{*}navPoint"):
        level = levels.get(point, 1)
        levels.update(dict.fromkeys(point, level + 1))
        if (target := point.find("{*}content")) is not None:
            links.append((point.findtext("{*}navLabel/{*}text", ""), level, target.get("src", "")))
    return links


def _encrypted_parts(archive: Archive) -> set[str]:
    """List the encrypted parts. Books without DRM often have their fonts among them."""
    if _ENCRYPTION not in archive.names:
        return set()
    references = _parse(archive, _ENCRYPTION).iterfind(".//{*}CipherReference")
    return {_resolve("", reference.get("URI", "")) for reference in references}
