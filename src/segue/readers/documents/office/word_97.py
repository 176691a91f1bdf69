"""Prepares a Word 97-2003 document (.doc). The names in brackets are those of Microsoft's specification, [MS-DOC]."""

import io
import re
import struct

import olefile

from segue.errors import InputError
from segue.readers.documents.builder import DocumentBuilder
from segue.readers.documents.office.prepared import Prepared
from segue.readers.inputs import Input

_FIRST_VERSION = 0xC0  # Word 97 (nFib); older files are laid out differently
_FLAGS, _STORY_LENGTHS, _FORMAT_PAGES, _PIECES = 0x0A, 0x4C, 0xFA, 0x1A2  # offsets in the file's header (Fib)
_IS_ENCRYPTED, _HAS_SECOND_TABLE = 0x0100, 0x0200
_PAGE = 512  # bytes
# Codes of character properties (Sprm). The top three bits give the size of the value, or 6 if the value gives it.
_DELETED, _ITALIC, _STRUCK, _SHADOWED, _HIDDEN, _SCRIPT = 0x0800, 0x0836, 0x0837, 0x0839, 0x083C, 0x2A48
_VALUE_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)
_FIELD_CODE = re.compile("\x13[^\x13-\x15]*")


def prepare(source: Input, builder: DocumentBuilder) -> Prepared:
    """Rewrite the formatting that anydoc ignores, and read the text that it does not look for."""
    copy = io.BytesIO(source.data)
    try:
        storage = olefile.OleFileIO(copy)
        stream = bytearray(storage.openstream("WordDocument").read())
        (version,), (flags,) = struct.unpack_from("<H", stream, 2), struct.unpack_from("<H", stream, _FLAGS)
        if flags & _IS_ENCRYPTED:
            return Prepared(source.data, "doc")  # which anydoc reports
        if version < _FIRST_VERSION:
            raise InputError(f"{source.name}: is from Word 95 or earlier; open it in Word and save it as .docx")
        table_name = "1Table" if flags & _HAS_SECOND_TABLE else "0Table"
        table = storage.openstream(table_name).read() if storage.exists(table_name) else b""
        _rewrite_formatting(stream, table)
        _, _, margins, _, comments, _, text_boxes, margin_boxes = _stories(stream, table)
        storage.write_stream("WordDocument", bytes(stream))
    except InputError:
        raise
    except (OSError, ValueError, IndexError, struct.error):
        raise InputError(f"{source.name}: is a damaged Word document; save or download it again") from None
    builder.omit("running header or footer", margins + margin_boxes)
    builder.omit("comment", comments)
    return Prepared(copy.getvalue(), "doc", italic_is_raised=True, text_boxes=text_boxes)


def _section(stream: bytearray, table: bytes, entry: int) -> bytes:
    start, size = struct.unpack_from("<II", stream, entry)
    return table[start : start + size]


def _rewrite_formatting(stream: bytearray, table: bytes) -> None:
    """Give hidden and deleted text to anydoc as struck out, and superscripts as italics. It reports only those."""
    index = _section(stream, table, _FORMAT_PAGES)  # (PlcBteChpx): offsets, and then one page number fewer
    for (number,) in set(struct.iter_unpack("<I", index[len(index) // 2 + 2 :])):
        page = (number & 0x3FFFFF) * _PAGE  # (ChpxFkp)
        runs = stream[page + _PAGE - 1]
        for place in set(stream[page + 4 * runs + 4 : page + 5 * runs + 4]) - {0}:
            position = page + 2 * place + 1
            end = position + stream[position - 1]
            while position + 2 < end:
                code, setting = struct.unpack_from("<HB", stream, position)
                if code in (_HIDDEN, _DELETED) and setting in (1, 0x81):  # on, or the opposite of its style
                    struct.pack_into("<HB", stream, position, _STRUCK, 1)
                elif code == _ITALIC or (code == _SCRIPT and setting == 1):
                    struct.pack_into("<H", stream, position, _SHADOWED if code == _ITALIC else _ITALIC)
                position += 2 + (_VALUE_SIZES[code >> 13] or 1 + setting)


def _stories(stream: bytearray, table: bytes) -> list[str]:
    """Give the text of the body, footnotes, headers, macros, comments, endnotes, text boxes and headers' text boxes."""
    pieces = _section(stream, table, _PIECES)  # (Clx)
    while pieces[:1] == b"\x01":
        pieces = pieces[3 + int.from_bytes(pieces[1:3], "little") :]
    count = max(0, len(pieces) - 9) // 12
    units = bytearray()  # of UTF-16, in which the lengths are counted
    for piece in range(count):
        first, end = struct.unpack_from("<II", pieces, 5 + 4 * piece)
        (place,) = struct.unpack_from("<I", pieces, 11 + 4 * count + 8 * piece)
        if place & 0x40000000:  # a byte for each character
            start = (place & 0x3FFFFFFF) // 2
            units += stream[start : start + end - first].decode("cp1252", "replace").encode("utf-16-le")
        else:
            units += stream[place : place + 2 * (end - first)]
        if len(units) > 2 * len(stream):
            raise ValueError("the pieces overlap")
    stories, start = [], 0
    for length in struct.unpack_from("<8I", stream, _STORY_LENGTHS):
        text = units[start : start + 2 * length].decode("utf-16-le", "replace")
        stories.append(re.sub("[\r\x07]", "\n\n", _FIELD_CODE.sub("", text)))
        start += 2 * length
    return stories
