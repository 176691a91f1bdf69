"""Reads and writes the ID3v2 tag at the start of an MP3 file, as a list of frames."""

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

_HEADER_BYTES = 10  # of the tag, and of each frame
_UNSYNCHRONISED, _EXTENDED_HEADER, _FOOTER = 0x80, 0x40, 0x10  # the tag's flags
_FRAME_UNSYNCHRONISED, _HAS_LENGTH = 0x02, 0x01  # a frame's second byte of flags, in ID3v2.4
_ENCODINGS = ("latin-1", "utf-16", "utf-16-be", "utf-8")  # by their numbers; ID3v2.3 has only the first two
# What follows the number of the encoding in frames other than those of plain text: a byte (b), a string in Latin-1 (l)
# or one in that encoding (s). Anything after these is binary.
_LAYOUTS = {b"TXXX": "ss", b"WXXX": "s", b"COMM": "bbbss", b"USLT": "bbbss", b"APIC": "lbs", b"GEOB": "lss"}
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


class Frame(NamedTuple):
    """One item of a tag, such as the title or the cover."""

    name: bytes
    content: bytes
    flags: bytes = b"\0\0"


def _to_synchsafe(number: int) -> bytes:
    """Write a size in four bytes of seven bits each, so that it cannot be mistaken for the start of the sound."""
    return bytes((number >> shift) & 0x7F for shift in (21, 14, 7, 0))


def _from_synchsafe(data: bytes) -> int:
    return sum((byte & 0x7F) << shift for byte, shift in zip(data, (21, 14, 7, 0), strict=True))


def tag_bytes(frames: Iterable[Frame], version: int) -> bytes:
    """Write a whole tag."""
    body = frames_bytes(frames, version)
    return b"ID3" + bytes([version, 0, 0]) + _to_synchsafe(len(body)) + body


def frames_bytes(frames: Iterable[Frame], version: int) -> bytes:
    """Write frames one after another, for a tag or for the inside of a chapter."""
    return b"".join(
        name + (_to_synchsafe(len(content)) if version == 4 else len(content).to_bytes(4)) + flags + content
        for name, content, flags in frames
    )


def read_tag(file: BinaryIO) -> tuple[int, list[Frame]]:
    """Read the tag's version and frames, and leave the file at the start of the sound. Damage is a `ValueError`."""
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
    frames = parse_frames(body, version)
    if version == 4 and flags & _UNSYNCHRONISED:  # the new tag will not say this for all its frames
        frames = [
            frame._replace(flags=bytes([frame.flags[0], frame.flags[1] | _FRAME_UNSYNCHRONISED])) for frame in frames
        ]
    return version, frames


def parse_frames(body: bytes, version: int) -> list[Frame]:
    """Read the frames of a tag, or those inside a chapter."""
    try:
        return list(_frames(body, synchsafe=version == 4))
    except ValueError:  # some programs write the plain sizes of ID3v2.3 into ID3v2.4
        return list(_frames(body, synchsafe=False))


def _frames(body: bytes, synchsafe: bool) -> Iterator[Frame]:
    position, padding = 0, len(body.rstrip(b"\0"))
    while position < padding:
        header, start = body[position : position + _HEADER_BYTES], position + _HEADER_BYTES
        position = start + (_from_synchsafe(header[4:8]) if synchsafe else int.from_bytes(header[4:8]))
        if not _FRAME_NAME.match(header) or position > len(body):
            raise ValueError
        yield Frame(header[:4], body[start:position], header[8:])


def _upgraded_frames(body: bytes) -> Iterator[Frame]:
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
        yield Frame(_RENAMED.get(name, b"X" + name), content)  # X marks an experimental frame


def is_readable(frame: Frame) -> bool:
    """Tell whether a frame is neither compressed, encrypted nor part of a group."""
    return not frame.flags[1] & ~(_FRAME_UNSYNCHRONISED | _HAS_LENGTH)


def unpacked(frame: Frame, version: int) -> Frame:
    """Undo what ID3v2.4 may do to a single frame."""
    name, content, flags = frame
    if version == 4 and flags[1] & _FRAME_UNSYNCHRONISED:
        content = content.replace(b"\xff\x00", b"\xff")
    return Frame(name, content[4:] if version == 4 and flags[1] & _HAS_LENGTH else content)


def text_frame(name: bytes, text: str, version: int) -> Frame:
    """Make a frame of plain text."""
    return Frame(name, b"\x03" + text.encode("utf-8", "replace") if version == 4 else b"\x01" + _utf16(text))


def text_of(frame: Frame) -> str:
    """Read a frame of plain text. Several values are joined with slashes, as in ID3v2.3."""
    encoding = _ENCODINGS[int.from_bytes(frame.content[:1]) % len(_ENCODINGS)]
    return frame.content[1:].decode(encoding, "replace").rstrip("\0").replace("\0", "/")


def _utf16(text: str) -> bytes:
    return b"\xff\xfe" + text.encode("utf-16-le", "replace")


def as_version_3(frames: list[Frame]) -> list[Frame]:
    """Rewrite frames of ID3v2.4 for ID3v2.3. Frames that only the later version defines stay, as it allows."""
    rewritten = [_in_utf16(unpacked(frame, 4)) for frame in frames]
    names = [frame.name for frame in frames]
    if b"TDRC" in names and b"TYER" not in names:  # the date of the recording, which ID3v2.3 has in two frames
        date = text_of(rewritten[names.index(b"TDRC")])
        parts = {b"TYER": date[:4], b"TDAT": date[8:10] + date[5:7]}
        rewritten += [text_frame(name, text, 3) for name, text in parts.items() if len(text) == 4]
    return rewritten


def _in_utf16(frame: Frame) -> Frame:
    if frame.content[:1] not in (b"\x02", b"\x03"):
        return frame
    if frame.name not in _LAYOUTS:
        return text_frame(frame.name, text_of(frame), 3) if frame.name.startswith(b"T") else frame
    encoding, rest, content = _ENCODINGS[frame.content[0]], frame.content[1:], b"\x01"
    for kind in _LAYOUTS[frame.name]:
        unit = 2 if kind == "s" and encoding != "utf-8" else 1
        ends = (end for end in range(0, len(rest), unit) if kind == "b" or not any(rest[end : end + unit]))
        end = next(ends, len(rest))
        content += _utf16(rest[:end].decode(encoding, "replace")) + b"\0\0" if kind == "s" else rest[: end + 1]
        rest = rest[end + unit :]
    return Frame(frame.name, content + rest)
