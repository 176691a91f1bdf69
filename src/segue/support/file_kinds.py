"""The one table of binary formats' signatures, which says what a file is from its first bytes."""

import re
from typing import Literal

FileKind = Literal["pdf", "zip", "compound", "rtf", "archive", "recording", "image", "ebu-stl"]

RECORDING_SUFFIXES = tuple(
    ".3gp .aac .aif .aiff .amr .avi .caf .flac .flv .m4a .m4b .m4v .mka .mkv .mov .mp2 .mp3 .mp4 .mpeg .mpg .oga .ogg "
    ".ogv .opus .wav .webm .wma .wmv".split()
)
UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")

# An article may open with the name of a format, so a signature of plain letters also takes in what follows them.
_SIGNATURES: dict[FileKind, bytes] = {
    "pdf": rb"%PDF-\d\.\d+(?! +[a-z]+ )",
    "zip": rb"PK\x03\x04",  # also Word, PowerPoint, Excel, OpenDocument and EPUB
    "compound": rb"\xd0\xcf\x11\xe0",  # Microsoft's container for .doc, .ppt, .xls, .msg and files with a password
    "rtf": rb"(?:\xef\xbb\xbf)?\s*\{\\rtf",
    "archive": rb"PK\x05\x06|\x1f\x8b|\xfd7zXZ|BZh\d1AY|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a",
    "recording": (
        rb"ID3[\x02-\x04]\0|OggS\0|fLaC[\0\x80]|\x1aE\xdf\xa3|(?:RIFF|RF64)....(?:WAVE|AVI )|FORM....AIF|caff\0|FLV\x01"
        rb"|#!AMR(?:-WB)?\n|0&\xb2u\x8ef|\0\0\x01\xba|\0...ftyp(?!hei|mif1|avif)|\xff[\xe2\xe3\xf0-\xfd]"
    ),
    "image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a.{0,800}?\0|RIFF....WEBP|II\*\0|MM\0\*|\0...ftyp",
    "ebu-stl": rb"\d{3}STL\d\d\.01",
}


def file_kind(head: bytes, suffix: str = "") -> FileKind | None:
    """Name the binary format that a file's first bytes show, or give None.

    The extension, in lower case, decides for a recording that has no signature, such as an MP3 that starts with
    padding, and for a PDF that has stray bytes before its signature.
    """
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, head, re.S):
            return kind
    if suffix == ".pdf" and b"%PDF-" in head[:1024]:
        return "pdf"
    if suffix in RECORDING_SUFFIXES and b"\0" in head and not head.startswith(UTF16_MARKS):
        return "recording"
    return None
