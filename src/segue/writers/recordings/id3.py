"""Puts chapters into an MP3 file's ID3 tag, as the ID3v2 Chapter Frame Addendum describes.

FFmpeg can do this too, but it rewrites the whole tag and drops or changes the frames that it does not know, such as
ratings, links and lyrics. Here the other frames and the sound are copied byte for byte.
"""

import re
import shutil
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from segue.errors import InputError
from segue.writers.chapter_list import Chapter

_HEADER_BYTES = 10  # of the tag, and of each frame
_UNSYNCHRONISED, _EXTENDED_HEADER, _FOOTER = 0x80, 0x40, 0x10  # the tag's flags
_FRAME_UNSYNCHRONISED = 0x02
_TOP_LEVEL, _ORDERED = 0x02, 0x01  # a table of contents' flags
_NO_BYTE_OFFSET = 0xFFFFFFFF
_MOST_CHAPTERS = 255  # a table of contents counts its entries in one byte
_LATEST_MILLISECONDS = 2**32 - 1
_USUAL_VERSION = 3  # more players read ID3v2.3 than ID3v2.4
_FRAME_NAME = re.compile(rb"[A-Z0-9]{3}[A-Z0-9 ]")
# The frames of ID3v2.2, which has no chapters, and their names in ID3v2.3.
_RENAMED = dict(
    pair.encode().split(b":")
    for pair in """BUF:RBUF CNT:PCNT COM:COMM CRA:AENC ETC:ETCO EQU:EQUA GEO:GEOB IPL:IPLS MCI:MCDI MLL:MLLT PCS:PCST
    PIC:APIC POP:POPM REV:RVRB RVA:RVAD SLT:SYLT STC:SYTC TAL:TALB TBP:TBPM TCM:TCOM TCO:TCON TCP:TCMP TCR:TCOP TCT:TCAT
    TDA:TDAT TDR:TDRL TDS:TDES TDY:TDLY TEN:TENC TFT:TFLT TID:TGID TIM:TIME TKE:TKEY TKW:TKWD TLA:TLAN TLE:TLEN TMT:TMED
    TOA:TOPE TOF:TOFN TOL:TOLY TOR:TORY TOT:TOAL TP1:TPE1 TP2:TPE2 TP3:TPE3 TP4:TPE4 TPA:TPOS TPB:TPUB TRC:TSRC TRD:TRDA
    TRK:TRCK TS2:TSO2 TSA:TSOA TSC:TSOC TSI:TSIZ TSP:TSOP TSS:TSSE TST:TSOT TT1:TIT1 TT2:TIT2 TT3:TIT3 TXT:TEXT TXX:TXXX
    TYE:TYER UFI:UFID ULT:USLT WAF:WOAF WAR:WOAR WAS:WOAS WCM:WCOM WCP:WCOP WFD:WFED WPB:WPUB WXX:WXXX""".split()
)


def write_mp3(file: BinaryIO, name: str, target: Path, chapters: list[Chapter]) -> None:
    """Copy an MP3 file with these chapters in place of any that it has."""
    if len(chapters) > _MOST_CHAPTERS or 1000 * (chapters[-1].end or 0) > _LATEST_MILLISECONDS:
        raise InputError(f"{name}: an MP3 file can list {_MOST_CHAPTERS} chapters, not {len(chapters):,}; use fewer")
    try:
        version, frames = _read_tag(file)
    except ValueError:
        raise InputError(
            f"{name}: its ID3 tag is damaged, so its tags could not all be kept; save it again with a tag editor"
        ) from None
    kept = [frame for frame in frames if not frame.startswith((b"CHAP", b"CTOC"))]
    body = b"".join([*kept, *_chapter_frames(chapters, version)])
    with target.open("wb") as copy:
        copy.write(b"ID3" + bytes([version, 0, 0]) + _to_synchsafe(len(body)) + body)
        shutil.copyfileobj(file, copy)


def _to_synchsafe(number: int) -> bytes:
    """Write a size in four bytes of seven bits each, so that it cannot be mistaken for the start of the sound."""
    return bytes((number >> shift) & 0x7F for shift in (21, 14, 7, 0))


def _from_synchsafe(data: bytes) -> int:
    return sum((byte & 0x7F) << shift for byte, shift in zip(data, (21, 14, 7, 0), strict=True))


def _frame(name: bytes, content: bytes, version: int, flags: bytes = b"\0\0") -> bytes:
    size = _to_synchsafe(len(content)) if version == 4 else len(content).to_bytes(4)
    return name + size + flags + content


def _read_tag(file: BinaryIO) -> tuple[int, list[bytes]]:
    """Read the tag's version and frames, and leave the file at the start of the sound."""
    file.seek(0)
    header = file.read(_HEADER_BYTES)
    if not header.startswith(b"ID3"):
        file.seek(0)
        return _USUAL_VERSION, []
    version, flags = header[3], header[5]
    body = file.read(_from_synchsafe(header[6:]))
    if version == 4 and flags & _FOOTER:
        file.read(_HEADER_BYTES)
    if version < 4 and flags & _UNSYNCHRONISED:
        body = body.replace(b"\xff\x00", b"\xff")
    if version == 2:
        return _USUAL_VERSION, list(_upgraded_frames(body))
    if flags & _EXTENDED_HEADER:  # it holds only a checksum and the like, which the new frames would make wrong
        body = body[_from_synchsafe(body[:4]) if version == 4 else 4 + int.from_bytes(body[:4]) :]
    added_flag = _FRAME_UNSYNCHRONISED if version == 4 and flags & _UNSYNCHRONISED else 0
    try:
        return version, list(_frames(body, version, version == 4, added_flag))
    except ValueError:  # some programs write the plain sizes of ID3v2.3 into ID3v2.4
        return version, list(_frames(body, version, False, added_flag))


def _frames(body: bytes, version: int, synchsafe: bool, added_flag: int) -> Iterator[bytes]:
    position, padding = 0, len(body.rstrip(b"\0"))
    while position < padding:
        header, start = body[position : position + _HEADER_BYTES], position + _HEADER_BYTES
        position = start + (_from_synchsafe(header[4:8]) if synchsafe else int.from_bytes(header[4:8]))
        if not _FRAME_NAME.match(header) or position > len(body):
            raise ValueError
        yield _frame(header[:4], body[start:position], version, bytes([header[8], header[9] | added_flag]))


def _upgraded_frames(body: bytes) -> Iterator[bytes]:
    """Rewrite the frames of ID3v2.2, which iTunes writes, as ID3v2.3."""
    position, padding = 0, len(body.rstrip(b"\0"))
    while position < padding:
        name, start = body[position : position + 3], position + 6
        position = start + int.from_bytes(body[position + 3 : start])
        if not name.isalnum() or position > len(body):
            raise ValueError
        content = body[start:position]
        if name == b"PIC":  # three letters, such as JPG, become a MIME type
            kind = content[1:4].lower().replace(b"jpg", b"jpeg")
            content = content[:1] + b"image/" + kind + b"\0" + content[4:]
        yield _frame(_RENAMED.get(name, b"X" + name), content, _USUAL_VERSION)  # X marks an experimental frame


def _chapter_frames(chapters: list[Chapter], version: int) -> Iterator[bytes]:
    ids = [f"chapter{number}\0".encode() for number in range(len(chapters))]
    yield _frame(b"CTOC", b"contents\0" + bytes([_TOP_LEVEL | _ORDERED, len(ids)]) + b"".join(ids), version)
    for element_id, (start, end, title, *_) in zip(ids, chapters, strict=True):
        times = struct.pack(">4I", round(1000 * start), round(1000 * (end or start)), _NO_BYTE_OFFSET, _NO_BYTE_OFFSET)
        # The first byte names the encoding. ID3v2.3 has UTF-16 but no UTF-8.
        text = b"\x03" + title.encode() if version == 4 else b"\x01\xff\xfe" + title.encode("utf-16-le")
        yield _frame(b"CHAP", element_id + times + _frame(b"TIT2", text, version), version)
