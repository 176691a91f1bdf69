"""Web pages: the main content, without scripts or navigation. EPUB and e-mail are read through HTML too.

`assembly` arranges a page as a browser would, `visibility` leaves out what is not seen, `formulas` and `notation`
put into plain text what is shown by other means, `content` finds the main content, and `blocks` writes it.
"""

import re
from collections.abc import Sequence

from segue.document import Document
from segue.errors import InputError, missing_extra
from segue.readers.documents.builder import DocumentBuilder
from segue.readers.inputs import Input

try:
    from lxml import etree
except ImportError as error:
    raise missing_extra("Reading HTML, Word or EPUB", "documents") from error

from segue.readers.documents.html.assembly import assemble
from segue.readers.documents.html.blocks import write_blocks
from segue.readers.documents.html.content import main_content
from segue.readers.documents.html.elements import Element, Omit
from segue.readers.documents.html.formulas import write_formulas
from segue.readers.documents.html.notation import rewrite_notation
from segue.readers.documents.html.styles import Styles
from segue.readers.documents.html.visibility import remove_unseen

# XHTML may close any element in its opening tag. To an HTML parser, <script/> would hide the rest of the page.
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-z][a-z0-9:]*+)(\s[^<>]*)?/>")
_DOCTYPE_SUBSET = re.compile(r"<!DOCTYPE[^<>\[]*+\[[^\]]*+\]\s*+>", re.I)
_CLOSING_ROOT = re.compile(r"</(?:body|html)\s*+>", re.I)  # browsers show what follows these; the parser drops it
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:0*+(?:[0-8]|1[124-9]|2[0-9]|3[01]));")


def parse_html(markup: str, name: str) -> Element:
    """Parse a page or a fragment. Nothing is fetched or expanded."""
    if "http://www.w3.org/1999/xhtml" in markup[:2000]:
        markup = _SELF_CLOSED.sub(r"<\1\2></\1>", markup)
    markup = _DOCTYPE_SUBSET.sub("", markup[:10_000], count=1) + markup[10_000:]
    markup = _CONTROL.sub(" ", _CLOSING_ROOT.sub("", markup))
    parser = etree.HTMLParser(encoding="utf-8", remove_pis=True, no_network=True, huge_tree=True)
    root = etree.fromstring(markup.encode("utf-8", "replace") or b" ", parser)
    if any("depth" in entry.message for entry in parser.error_log):
        raise InputError(f"{name}: its elements are nested over 2,048 deep; save the page as text or Markdown")
    return etree.Element("html") if root is None else root


def visible_body(root: Element, omit: Omit, linked_sheets: Sequence[str] = ()) -> Element:
    """Give a page's body, holding only what a browser shows. `linked_sheets` are style sheets from other files."""
    body = root.find("body")
    if body is None:
        return etree.Element("body")
    sheets = [sheet.text or "" for sheet in root.iter("style") if sheet.get("media", "all") in ("all", "screen", "")]
    styles = Styles([*linked_sheets, *sheets])
    assemble(root, omit)
    write_formulas(body)
    remove_unseen(body, styles, omit)
    rewrite_notation(body, styles)
    return body


def write_html(markup: str, name: str, builder: DocumentBuilder, whole: bool = False) -> str | None:
    """Write a page's main content, or the `whole` of what it shows, and return its title."""
    root = parse_html(markup, name)
    body = visible_body(root, builder.omit)
    for element in [body] if whole else main_content(body, builder.omit):
        write_blocks(element, builder)
    return root.findtext("head/title")


def read_html(source: Input) -> Document:
    """Read the main content of a web page."""
    builder = DocumentBuilder()
    title = write_html(source.text, source.name, builder)
    return builder.document(source, title, "if a script fills the page, save it from a browser after it has loaded")
