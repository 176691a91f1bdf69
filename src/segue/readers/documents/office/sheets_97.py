"""Prepares an Excel 97-2003 workbook (.xls). The names in brackets are those of Microsoft's specification, [MS-XLS]."""

import io
import struct
from collections import Counter
from collections.abc import Iterator

import anydoc
import olefile

from segue.errors import InputError
from segue.readers.documents.builder import DocumentBuilder
from segue.readers.documents.office.prepared import Prepared
from segue.readers.inputs import Input

_PASSWORD, _FILTER_MODE, _SHEET_START = 0x002F, 0x009B, 0x0809  # types of record (FilePass, FilterMode, BOF)
_SHEET, _ROW, _COLUMNS = 0x0085, 0x0208, 0x007D  # (BoundSheet8, Row, ColInfo)
# For each record that can hide something: the offset of its flags, the bits that hide, and those of a level of folding.
_FLAGS = {_SHEET: (4, 0x0003, 0), _ROW: (12, 0x0020, 0x0007), _COLUMNS: (8, 0x0001, 0x0700)}


def prepare(source: Input, builder: DocumentBuilder) -> Prepared:
    """Show what is only folded or filtered away, and list what stays hidden."""
    try:
        shown, whole = _with_shown(source.data, everything=False), _with_shown(source.data, everything=True)
    except (OSError, ValueError, IndexError, struct.error):
        raise InputError(f"{source.name}: is a damaged Excel workbook; save or download it again") from None
    if whole != shown:
        builder.omit("hidden cells", " ".join((_words(whole) - _words(shown)).elements()))
    return Prepared(shown, "xlsx")  # anydoc has one name for all of Excel's formats


def _with_shown(data: bytes, everything: bool) -> bytes:
    copy = io.BytesIO(data)
    storage = olefile.OleFileIO(copy)
    if not storage.exists("Workbook"):
        return data
    stream, is_filtered = bytearray(storage.openstream("Workbook").read()), False
    for kind, start in _records(stream):
        if kind == _PASSWORD:
            return data
        if kind in (_SHEET_START, _FILTER_MODE):
            is_filtered = kind == _FILTER_MODE
        elif kind in _FLAGS:
            offset, hidden, folded = _FLAGS[kind]
            (flags,) = struct.unpack_from("<H", stream, start + offset)
            if everything or flags & folded or (kind == _ROW and is_filtered):
                struct.pack_into("<H", stream, start + offset, flags & ~hidden)
    storage.write_stream("Workbook", bytes(stream))
    return copy.getvalue()


def _records(stream: bytearray) -> Iterator[tuple[int, int]]:
    """Give each record's type, and the offset of its content."""
    position = 0
    while position + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, position)
        yield kind, position + 4
        position += 4 + size


def _words(data: bytes) -> Counter[str]:
    words = anydoc.to_markdown_bytes(data, "xlsx", ocr="reject").split()
    return Counter(word for word in words if any(map(str.isalnum, word)))
