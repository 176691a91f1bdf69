"""EPUB books: the chapters in reading order, each read as HTML."""

import posixpath
from urllib.parse import unquote
from xml.etree import ElementTree

from segue.document import Document
from segue.errors import InputError, warn
from segue.readers.decoding import decode
from segue.readers.documents.archives import Archive
from segue.readers.documents.builder import DocumentBuilder, one_line
from segue.readers.documents.html import parse_html
from segue.readers.documents.html.blocks import write_blocks
from segue.readers.documents.html.content import HEADINGS, Element, text_of
from segue.readers.inputs import Input

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"


def read_epub(source: Input) -> Document:
    """Read a book. A chapter that has no heading gets its name from the table of contents."""
    archive = Archive(source, "an EPUB")
    root_file = _parse(archive, _CONTAINER).find(".//{*}rootfile")
    if root_file is None:
        raise archive.damaged("it names no package file")
    package_path = root_file.get("full-path", "")
    package = _parse(archive, package_path)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    names, encrypted = _chapter_names(archive, list(items.values()), package_path), _encrypted_parts(archive)

    builder, missing = DocumentBuilder(), []
    for reference in package.iterfind("{*}spine/{*}itemref"):
        item = items.pop(reference.get("idref"), None)
        if item is None or "html" not in item.get("media-type", "html") or _is_contents(item):
            continue
        path = _resolve(package_path, item.get("href", ""))
        if path in encrypted:
            raise InputError(f"{source.name}: is protected by DRM, so its text cannot be read; use a copy without it")
        if path not in archive.names:
            missing.append(path)
        elif (body := _chapter(archive, path, source.name)) is not None:
            has_heading = any(text_of(heading).strip() for heading in body.iter(*HEADINGS))
            if path in names and not has_heading and text_of(body).strip():
                _add_heading(body, names[path], builder)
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


def _chapter(archive: Archive, path: str, name: str) -> Element | None:
    return parse_html(decode(archive.read(path), f"{name}, {path}"), name).find("body")


def _add_heading(body: Element, title: str, builder: DocumentBuilder) -> None:
    """Make a chapter's first paragraph its heading if it says the same as `title`; otherwise write `title`."""
    first = next((paragraph for paragraph in body.iter("p") if text_of(paragraph).strip()), None)
    if first is not None and one_line(text_of(first)).casefold() == one_line(title).casefold():
        first.tag = "h1"
    else:
        builder.heading(1, title)


def _chapter_names(archive: Archive, items: list[ElementTree.Element], package_path: str) -> dict[str, str]:
    """Map each chapter's part to its first entry in the table of contents, of EPUB 3 or of EPUB 2."""
    names: dict[str, str] = {}
    for item in items:
        path = _resolve(package_path, item.get("href", ""))
        if path not in archive.names:
            continue
        if item.get("media-type") == "application/x-dtbncx+xml":
            for point in _parse(archive, path).iterfind(".//{*}navPoint"):
                if (target := point.find("{*}content")) is not None:
                    label = point.findtext("{*}navLabel/{*}text", "")
                    names.setdefault(_resolve(path, target.get("src", "")), label)
        elif _is_contents(item) and (body := _chapter(archive, path, path)) is not None:
            contents = next(body.iter("nav"), body)
            for link in contents.iter("a"):
                names.setdefault(_resolve(path, link.get("href") or ""), text_of(link))
    return names


def _encrypted_parts(archive: Archive) -> set[str]:
    """List the encrypted parts. Books without DRM often have their fonts among them."""
    if _ENCRYPTION not in archive.names:
        return set()
    references = _parse(archive, _ENCRYPTION).iterfind(".//{*}CipherReference")
    return {_resolve("", reference.get("URI", "")) for reference in references}
