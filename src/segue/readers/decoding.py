"""Turns a file's bytes into text, or says what the file is instead."""

import codecs
from typing import NamedTuple

from segue.errors import InputError, warn
from segue.support.file_kinds import FileKind, file_kind

_DETECT = "pass it to `segue split`, without --input-format or --stream"
_NOT_TEXT: dict[FileKind, tuple[str, str]] = {  # what a message calls each kind of file, and its remedy
    "pdf": ("a PDF", _DETECT),
    "rtf": ("an RTF document", _DETECT),
    "zip": ("a ZIP archive", f"unpack it first, or if it is an office document or a book, {_DETECT}"),
    "compound": ("an Outlook message or an old Office file", "save it as .eml or .docx"),
    "archive": ("an archive", "unpack it first"),
    "recording": ("an audio or video file", _DETECT),
    "image": ("an image", "run OCR on it first, with Docling for example, and pass the result"),
    "ebu-stl": ("a file of EBU STL subtitles", "convert it to SRT, with Subtitle Edit for example"),
}


class Decoded(NamedTuple):
    """A file's text, without its byte-order mark, and the name of the encoding in which it was read."""

    text: str
    encoding: str


def refuse_binary(data: bytes, name: str) -> None:
    """Refuse a file whose first bytes show a binary format, and say what to do with it."""
    if kind := file_kind(data):
        what, remedy = _NOT_TEXT[kind]
        raise InputError(f"{name}: is {what}, not text; {remedy}")


def check_encoding(encoding: str) -> str:
    """Give the standard name of a text encoding, or refuse an unknown one."""
    try:
        "".encode(encoding)
        return codecs.lookup(encoding).name
    except (LookupError, ValueError, TypeError):
        raise InputError(f"unknown encoding {encoding!r}: use a name such as utf-8, cp1251 or big5") from None


def decode_file(data: bytes, name: str, encoding: str | None = None) -> Decoded:
    """Decode a file's bytes in the encoding that is given, or else in the one that chardet finds."""
    import chardet

    refuse_binary(data, name)
    # chardet names no encoding for a text with many control characters, such as a terminal's colour codes.
    codec = check_encoding(encoding or chardet.detect(data, max_bytes=len(data) + 1)["encoding"] or "utf-8")
    try:
        text = data.decode(codec)
    except UnicodeError as error:
        place = f" at byte {error.start}" if isinstance(error, UnicodeDecodeError) else ""
        raise InputError(
            f"{name}: is not valid {codec}{place}; if it is text, give the right --encoding, or save it as UTF-8"
        ) from None
    if not encoding and 100 * text.count("\0") > len(text):
        raise InputError(f"{name}: is binary data, not text; pass a document or a transcript, or give its --encoding")
    if not encoding and not codec.startswith(("utf", "ascii")):
        warn(f"{name}: is not UTF-8, so it was read as {codec}; if the text looks wrong, give --encoding")
    return Decoded(text.removeprefix("\ufeff"), "utf-8" if codec == "ascii" else codec)


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Give the text that `decode_file` finds."""
    return decode_file(data, name, encoding).text
