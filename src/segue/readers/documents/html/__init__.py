"""Web pages: the main content, without scripts or navigation. Word, EPUB and e-mail are read through HTML too."""

import re

from segue.document import Document
from segue.errors import InputError, missing_extra
from segue.readers.documents.builder import DocumentBuilder
from segue.readers.inputs import Input

try:
    from lxml import etree
except ImportError as error:
    raise missing_extra("Reading HTML, Word or EPUB", "documents") from error

from segue.readers.documents.html.blocks import write_blocks
from segue.readers.documents.html.content import Element, main_content, remove_unseen

# XHTML may close any element in its opening tag. To an HTML parser, <script/> would hide the rest of the page.
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-z][a-z0-9]*+)(\s[^<>]*)?/>")
_DOCTYPE_SUBSET = re.compile(r"<!DOCTYPE[^<>\[]*+\[[^\]]*+\]\s*+>", re.I)
_CLOSING_ROOT = re.compile(r"</(?:body|html)\s*+>", re.I)  # browsers show what follows these; the parser drops it
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:0*+(?:[0-8]|1[124-9]|2[0-9]|3[01]));")


def parse_html(markup: str, name: str) -> Element:
    """Parse a page or a fragment, and remove what a browser would not show. Nothing is fetched or expanded."""
    if "http://www.w3.org/1999/xhtml" in markup[:2000]:
        markup = _SELF_CLOSED.sub(r"<\1\2></\1>", markup)
    markup = _DOCTYPE_SUBSET.sub("", markup[:10_000], count=1) + markup[10_000:]
    markup = _CONTROL.sub(" ", _CLOSING_ROOT.sub("", markup))
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
    root = etree.fromstring(markup.encode("utf-8", "replace") or b" ", parser)
    if any("depth" in entry.message for entry in parser.error_log):
        raise InputError(f"{name}: its elements are nested over 2,048 deep; save the page as text or Markdown")
    if root is None:
        return etree.Element("html")
    remove_unseen(root)
    return root


def read_html(source: Input) -> Document:
    """Read the main content of a web page."""
    root = parse_html(source.text, source.name)
    title = root.findtext("head/title")
    builder = DocumentBuilder()
    for element in main_content(root):
        write_blocks(element, builder)
    return builder.document(source, title, "if a script fills the page, save it from a browser after it has loaded")
