"""Prepares a file of Rich Text Format."""

import re

import anydoc

from segue.errors import InputError
from segue.readers.documents.builder import DocumentBuilder
from segue.readers.documents.office.prepared import Prepared
from segue.readers.inputs import Input

_TOKEN = re.compile(rb"\\([a-z]{1,32})(-?\d{1,10})?|\\.|[{}]", re.S)
# anydoc reports strikes and italics. Hidden and deleted text is given to it as the one, and superscripts as the other.
_REWRITTEN = {b"v": b"strike", b"deleted": b"strike", b"super": b"i", b"nosupersub": b"i0", b"i": b"ul"}
_REWRITTEN[b"shptxt"] = rb"shptxt\line"  # or a text box would run on from the word before it
_OMITTED = {b"annotation": "comment"} | {
    margin.encode() + side: f"running {margin}" for margin in ("header", "footer") for side in (b"", b"l", b"r", b"f")
}


def prepare(source: Input, builder: DocumentBuilder) -> Prepared:
    """Rewrite the control words that anydoc ignores, and refuse a file that is cut short."""
    data = source.data[source.data.index(b"{") :]
    code_page = re.search(rb"\\ansicpg\d+", data[:1000])
    opening = rb"{\rtf1\ansi" + (code_page[0] if code_page else b"") + b" "
    pieces, copied, position = [], 0, 0
    groups: list[tuple[str, int] | None] = []  # for an open group that is left out, the reason and where it starts
    while (groups or not position) and (token := _TOKEN.search(data, position)):
        word, position = token[1], token.end()
        if token[0] == b"{":
            groups.append(None)
        elif token[0] == b"}":
            if omitted := groups.pop():
                builder.omit(omitted[0], _plain_text(opening + data[omitted[1] : position]))
        elif word == b"bin":  # a space, and then so many bytes of any value
            position += 1 + max(0, int(token[2] or 0))
        elif word in _OMITTED and not any(groups[-20:]):
            groups[-1] = (_OMITTED[word], position)
        elif word in _REWRITTEN:
            pieces += [data[copied : token.start(1)], _REWRITTEN[word]]
            copied = token.end(1)
    if groups:
        raise InputError(f"{source.name}: is an RTF document that is cut short; save or download it again")
    return Prepared(b"".join([*pieces, data[copied:]]), "rtf", italic_is_raised=True)


def _plain_text(data: bytes) -> str:
    return re.sub(r"[*\\|]|---", "", anydoc.to_markdown_bytes(data, "rtf", ocr="reject"))
