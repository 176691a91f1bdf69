"""Word documents (.docx), which mammoth converts to HTML."""

import io
import re
import zipfile
from collections import Counter
from typing import Any
from xml.etree import ElementTree

from segue.document import Document
from segue.errors import missing_extra, warn
from segue.readers.documents.archives import Archive
from segue.readers.documents.builder import DocumentBuilder
from segue.readers.documents.html import parse_html
from segue.readers.documents.html.blocks import write_blocks
from segue.readers.inputs import Input
from segue.text.sentences import ends_sentence

try:
    import mammoth
    from mammoth import documents, transforms
except ImportError as error:
    raise missing_extra("Reading a Word document", "documents") from error

# Each paragraph's style is renamed to one of these, or to "heading 1" and so on, which mammoth knows.
_STYLE_MAP = """
p[style-name='code'] => pre:separator('\\n')
p[style-name='contents'] => !
"""
_HEADING_STYLE = re.compile(r"heading ([1-9])")
_CONTENTS_STYLE = re.compile(r"toc (?:\d|heading)")
_CODE_STYLE = re.compile(r"\b(?:code|preformatted|verbatim)\b")
_CODE_FONT = re.compile(r"courier|consolas|menlo|monaco|\bmono\b|\bcode\b|lucida console", re.I)
_CLOCK_TIME = re.compile(r"\d:\d\d")
_LONGEST_HEADING = 80  # characters of a bold line that may be a heading


def read_word(source: Input) -> Document:
    """Read a Word document's body, tables and footnotes, with tracked changes accepted."""
    archive = Archive(source, "a Word document")
    parts = {name: archive.read_xml(name) for name in archive.names if name.endswith((".xml", ".rels"))}
    styles = _style_names(archive.parse(parts["word/styles.xml"])) if "word/styles.xml" in parts else {}
    checked = io.BytesIO()  # mammoth is given only the parts that have passed the archive's checks
    with zipfile.ZipFile(checked, "w") as copy:
        for name, data in parts.items():
            copy.writestr(name, data)
    try:
        converted = mammoth.convert_to_html(
            checked,
            style_map=_STYLE_MAP,
            include_embedded_style_map=False,
            external_file_access=False,
            convert_image=lambda image: [],
            transform_document=lambda document: _restyle(document, styles),
        )
    except Exception as error:  # mammoth raises whatever a damaged file leads it into
        raise archive.damaged(str(error)[:100] or type(error).__name__) from None
    if any("oMath" in message.message for message in converted.messages):
        warn(f"{source.name}: its equations were left out; to keep their symbols, save the document as a PDF")
    builder = DocumentBuilder()
    write_blocks(parse_html(converted.value, source.name), builder)
    return builder.document(source, if_empty="if it holds only pictures of text, run OCR on them first")


def _style_names(styles: ElementTree.Element) -> dict[str, str]:
    """Map the ids of the styles for headings, code and the table of contents to the names that mammoth is given.

    A template's own heading styles are known by their outline level, or by the style that they are based on.
    """

    def value(style: ElementTree.Element, path: str) -> str:
        element = style.find(path)
        return "" if element is None else _attribute(element, "val")

    by_id = {_attribute(style, "styleId"): style for style in styles.findall("{*}style")}
    names = {}
    for style_id, style in by_id.items():
        for _ in range(10):  # styles may be based on each other in a circle
            name, level = value(style, "{*}name").lower(), value(style, "{*}pPr/{*}outlineLvl")
            if _CONTENTS_STYLE.fullmatch(name):
                names[style_id] = "contents"
            elif heading := _HEADING_STYLE.fullmatch(name):
                names[style_id] = f"heading {min(int(heading[1]), 6)}"
            elif name == "title":
                names[style_id] = "heading 1"
            elif level.isdecimal() and int(level) < 9:  # levels count from 0, and 9 means body text
                names[style_id] = f"heading {min(int(level) + 1, 6)}"
            elif _CODE_STYLE.search(name):
                names[style_id] = "code"
            elif not level and name != "subtitle" and (base := by_id.get(value(style, "{*}basedOn"))) is not None:
                style = base
                continue
            break
    return names


def _attribute(element: ElementTree.Element, name: str) -> str:
    """Read an attribute in any namespace, since Word's strict and transitional formats use different ones."""
    return next((value for key, value in element.attrib.items() if key.endswith("}" + name)), "")


def _text(element: Any) -> str:
    return "".join(text.value for text in transforms.get_descendants_of_type(element, documents.Text))


def _runs(paragraph: Any) -> list[Any]:
    return [run for run in transforms.get_descendants_of_type(paragraph, documents.Run) if _text(run).strip()]


def _restyle(document: Any, styles: dict[str, str]) -> Any:
    """Name the style of each paragraph of the body by what it is, also where the author formatted it by hand."""
    paragraphs = [child for child in document.children if isinstance(child, documents.Paragraph)]
    names = [styles.get(paragraph.style_id) for paragraph in paragraphs]
    in_code_font = []
    for index, paragraph in enumerate(paragraphs):
        runs = _runs(paragraph)
        if runs and names[index] is None and all(_CODE_FONT.search(run.font or "") for run in runs):
            in_code_font.append(index)
    if 2 * len(in_code_font) < sum(bool(_text(paragraph)) for paragraph in paragraphs):  # or it is the body's font
        for index in in_code_font:
            names[index] = "code"
    if sum(name.startswith("heading") for name in names if name) < 2:
        for index, level in _bold_headings(paragraphs).items():
            names[index] = names[index] or f"heading {level}"
    for paragraph, name in zip(paragraphs, names, strict=True):
        if name:
            paragraph.style_id, paragraph.style_name, paragraph.numbering = None, name, None
    return document


def _bold_headings(paragraphs: list[Any]) -> dict[int, int]:
    """Find short bold lines that serve as headings, and rank them by size. Speakers' names repeat, and are not."""
    texts = [_text(paragraph).strip() for paragraph in paragraphs]
    counts, sizes = Counter(texts), {}
    for index, (paragraph, text) in enumerate(zip(paragraphs, texts, strict=True)):
        if not 0 < len(text) <= _LONGEST_HEADING or counts[text] > 1 or ends_sentence(text) or _CLOCK_TIME.search(text):
            continue
        runs = _runs(paragraph)
        if all(run.is_bold for run in runs):
            sizes[index] = max(run.font_size or 0 for run in runs)
    if 2 * len(sizes) > sum(map(bool, texts)) + 1:
        return {}
    ranked = sorted(set(sizes.values()), reverse=True)
    return {index: min(ranked.index(size) + 1, 6) for index, size in sizes.items()}
