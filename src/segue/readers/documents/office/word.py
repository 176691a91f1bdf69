"""Prepares a Word document (.docx): what Word shows is kept, and the rest is taken out and listed."""

import re

from lxml import etree

from segue.readers.documents.builder import DocumentBuilder, one_line
from segue.readers.documents.office.package import (
    Element,
    Package,
    attribute,
    discard,
    name_of,
    remove,
    replace_with,
    sibling_tag,
    text_of,
)
from segue.readers.documents.office.prepared import INSERT, LEVEL, SCRIPT_MARKS, Prepared
from segue.readers.documents.office.symbols import as_shown
from segue.readers.documents.office.word_styles import Styles, is_on, value
from segue.readers.inputs import Input

_OMITTED_PARTS = {"header": "running header", "footer": "running footer", "comments": "comment"}
_CONTENTS_STYLE = re.compile(r"toc (?:\d|heading)")
_HEADING_STYLE = re.compile(r"heading \d|title")
_CODE_STYLE = re.compile(r"\b(?:code|preformatted|verbatim)\b")
_CODE_FONT = re.compile(r"courier|consolas|menlo|monaco|\bmono\b|\bcode\b|lucida console", re.I)
_OWN_CODE_STYLE = "SegueCode"


def prepare(package: Package, main: str, builder: DocumentBuilder) -> Prepared:
    """Prepare the body and the notes, with tracked changes accepted."""
    beside_main = main[: main.rfind("/") + 1] + "styles.xml"
    styles_part = [*package.related(main, "styles"), beside_main][0]
    root = package.root(main)
    package.parts.setdefault(styles_part, etree.tostring(etree.Element(sibling_tag(root, "styles"))))
    editor = _Editor(Styles(package.root(styles_part)), builder)
    for part in [main, *package.related(main, "footnotes", "endnotes")]:
        editor.edit(package.root(part))
    editor.restyle_code(package.root(styles_part))
    for kind, reason in _OMITTED_PARTS.items():
        for part in package.related(main, kind):
            _drop_fallbacks(package.root(part))
            for element in package.root(part) if kind == "comments" else [package.root(part)]:
                builder.omit(reason, text_of(element))
    inserts = _inserts(package, main)
    return Prepared(package.packed(), "docx", font_sizes=editor.font_sizes, inserts=inserts)


class _Editor:
    def __init__(self, styles: Styles, builder: DocumentBuilder) -> None:
        self.font_sizes: dict[str, float] = {}
        self._styles, self._builder = styles, builder
        self._in_code_style: list[Element] = []
        self._in_code_font: list[Element] = []
        self._paragraphs = 0

    def edit(self, root: Element) -> None:
        """Rewrite one part."""
        _drop_fallbacks(root)
        self._accept_changes(root)
        for wrapper in reversed(list(root.iter("{*}sdt", "{*}customXml"))):  # anydoc finds no rows inside these
            if rows := [*wrapper.iterfind("{*}tr"), *wrapper.iterfind("{*}sdtContent/{*}tr")]:
                replace_with(wrapper, rows)
        for ruby in list(root.iter("{*}ruby")):
            self._builder.omit("pronunciation guide", "".join(map(text_of, ruby.iterfind("{*}rt"))))
            replace_with(ruby, ruby.findall("{*}rubyBase//{*}t"))
        for field in list(root.iter("{*}ffData")):
            _spell_out_choice(field)
        for paragraph in list(root.iter(sibling_tag(root, "p"))):
            self._edit_paragraph(paragraph)

    def _omit(self, element: Element, reason: str) -> None:
        self._builder.omit(reason, text_of(element))
        discard(element)

    def _accept_changes(self, root: Element) -> None:
        for change in list(root.iter("{*}del", "{*}moveFrom")):
            if (parent := change.getparent()) is None:
                continue
            if name_of(parent) == "trPr" and (row := parent.getparent()) is not None:
                self._omit(row, "deleted text")
            elif name_of(change) == "moveFrom" and len(change):  # its text now stands elsewhere
                remove(change)
            elif len(change):
                self._omit(change, "deleted text")

    def _edit_paragraph(self, paragraph: Element) -> None:
        names = self._styles.names(paragraph)
        if any(map(_CONTENTS_STYLE.fullmatch, names[:1])):
            self._omit(paragraph, "table of contents")
            return
        inherited, fonts, sizes, hidden = self._styles.of_paragraph(paragraph), [], [0.0], ""
        for run in list(paragraph.iter(sibling_tag(paragraph, "r"))):
            if next(run.iterancestors(paragraph.tag), None) is not paragraph:  # it is in a text box
                continue
            properties = self._styles.of_run(run, inherited)
            if is_on(properties.get("vanish")) and run.find("{*}fldChar") is None:
                hidden += text_of(run)
                run.clear()
                continue
            font = attribute(properties.get("rFonts"), "ascii")
            if _edit_run(run, font, attribute(properties.get("vertAlign"), "val")):
                fonts.append(font)
                sizes.append(float(size) if (size := attribute(properties.get("sz"), "val")).isdecimal() else 0)
        self._builder.omit("hidden text", hidden)
        words = one_line(text_of(paragraph))
        if not words and any(is_on(paragraph.find("{*}pPr/{*}rPr/{*}" + mark)) for mark in ("vanish", "del")):
            remove(paragraph)  # or it would take a number in its list
        elif attribute(paragraph.find("{*}pPr/{*}framePr"), "dropCap") in ("drop", "margin"):
            _join_to_next(paragraph)
        elif not any(map(_HEADING_STYLE.fullmatch, names)):
            self.font_sizes[words] = max(sizes)
            self._paragraphs += bool(words)
            if "subtitle" in names:
                _set(paragraph, "outlineLvl", "9")  # 9 means body text
            elif any(map(_CODE_STYLE.search, names)):
                self._in_code_style.append(paragraph)
            elif fonts and all(map(_CODE_FONT.search, fonts)):
                self._in_code_font.append(paragraph)

    def restyle_code(self, styles: Element) -> None:
        """Give all code the one style that anydoc knows it by."""
        style = etree.SubElement(
            styles, sibling_tag(styles, "style"), {sibling_tag(styles, "styleId"): _OWN_CODE_STYLE}
        )
        etree.SubElement(style, sibling_tag(styles, "name"), {sibling_tag(styles, "val"): "Source Code"})
        is_body_font = 2 * len(self._in_code_font) >= self._paragraphs
        for paragraph in self._in_code_style + ([] if is_body_font else self._in_code_font):
            _set(paragraph, "pStyle", _OWN_CODE_STYLE)


def _drop_fallbacks(root: Element) -> None:
    """Keep one of the two copies that Word saves of a text box, so that nothing is listed twice."""
    for fallback in list(root.iter("{*}Fallback")):
        if (choice := fallback.getprevious()) is not None and choice.find(".//{*}txbxContent") is not None:
            choice.attrib.pop("Requires", "")
            remove(fallback)


def _edit_run(run: Element, font: str, alignment: str) -> bool:
    """Write symbols as text, and mark superscripts and subscripts. Say whether the run has any words."""
    for child in run.iterchildren("{*}t", "{*}sym", "{*}noBreakHyphen"):
        if name_of(child) == "noBreakHyphen":
            text = "-"
        elif name_of(child) == "sym":
            code = attribute(child, "char")
            is_valid = re.fullmatch(r"(?i)[0-9a-cef][\da-f]{3}|[\da-f]{2}", code) and 0x20 <= int(code, 16) < 0xFFFE
            text = as_shown(chr(int(code, 16)), attribute(child, "font")) if is_valid else ""
        else:
            text = as_shown(child.text or "", font)
        child.tag = sibling_tag(run, "t")
        child.text = SCRIPT_MARKS[alignment] + text + LEVEL if alignment in SCRIPT_MARKS else text
    return any((child.text or "").strip() for child in run.iterchildren("{*}t"))


def _spell_out_choice(field: Element) -> None:
    """Write the state of an old-style check box or drop-down list, which has no text of its own."""
    if (box := field.find("{*}checkBox")) is not None:
        state = box.find("{*}checked")
        shown = "☒" if is_on(box.find("{*}default") if state is None else state) else "☐"
    elif (menu := field.find("{*}ddList")) is not None:
        entries = {str(index): attribute(entry, "val") for index, entry in enumerate(menu.iterfind("{*}listEntry"))}
        shown = entries.get(value(menu, "result") or value(menu, "default") or "0", "")
    else:
        return
    if (start := field.getparent()) is not None:
        text = etree.Element(sibling_tag(field, "t"))
        text.text = shown
        start.addprevious(text)
        remove(field)


def _join_to_next(drop_capital: Element) -> None:
    if (following := next(drop_capital.itersiblings(drop_capital.tag), None)) is not None:
        start = int(following.find("{*}pPr") is not None)
        following[start:start] = [child for child in drop_capital if name_of(child) != "pPr"]
        remove(drop_capital)


def _set(paragraph: Element, name: str, setting: str) -> None:
    """Set one of a paragraph's properties."""
    element = paragraph
    for tag in (sibling_tag(paragraph, "pPr"), sibling_tag(paragraph, name)):
        found = element.find(tag)
        element = etree.SubElement(element, tag) if found is None else found
    element.set(sibling_tag(paragraph, "val"), setting)


def _inserts(package: Package, main: str) -> list[Input]:
    """Find the files that Word merges into the body when it opens it, and leave a mark in the place of each."""
    inserts: list[Input] = []
    links, source = package.relationships(main), package.source
    for chunk in list(package.root(main).iter("{*}altChunk")):
        if link := links.get(attribute(chunk, "id")):
            chunk.clear()
            chunk.tag = sibling_tag(chunk, "p")
            run = etree.SubElement(chunk, sibling_tag(chunk, "r"))
            etree.SubElement(run, sibling_tag(chunk, "t")).text = f"{INSERT}{len(inserts)}"
            inserts.append(Input(f"{source.name}, {link.part}", data=package.archive.read(link.part)))
    return inserts
