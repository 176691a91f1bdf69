"""Turns a file's bytes into text, or says what the file is instead."""

import codecs
import re
from typing import NamedTuple

from segue.errors import InputError, warn

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# With more candidates than these, UTF-8 that has one damaged byte is taken for some other encoding.
_LEGACY = ("cp1252", "gb18030", "cp932")
# Markup often declares its encoding, and chardet then follows the declaration, so all of the web's are candidates.
_MARKUP_SUFFIXES = (".html", ".htm", ".xhtml", ".xml", ".smi", ".sami")
# Text may hold terminal codes and field separators, a few of which would make chardet call it binary.
_SEPARATORS_AS_SPACES = bytes.maketrans(b"\x01\x1b\x1c\x1d\x1e\x1f", b"      ")
_DECLARED = 0.95  # the confidence that chardet gives a declaration

_TRANSCRIBE = "transcribe it first, with Whisper for example, and pass the transcript"
_DETECT = "pass it to `segue split`, without --input-format or --stream"
_EXPORT = "save it as plain text or Markdown first"
_KINDS = (
    (rb"%PDF-\d", "a PDF", _DETECT),
    (rb"PK\x03\x04.*word/", "a Word document", _DETECT),
    (rb"PK\x03\x04.*(opendocument|epub\+zip|ppt/|xl/)", "an office document or e-book", _EXPORT),
    (
        rb"\xd0\xcf\x11\xe0",
        "an old Word or Outlook file (.doc, .msg), or a password-protected .docx",
        "save it as .docx or .eml, without a password",
    ),
    (rb"\{\\rtf", "an RTF document", _EXPORT),
    (rb"PK[\x03\x05]|\x1f\x8b|\xfd7zXZ|BZh\d1AY|\x28\xb5\x2f\xfd|7z\xbc\xaf", "an archive", "unpack it first"),
    (
        rb"ID3[\x02-\x04]|\xff[\xfb\xfa\xf3\xf2\xf1\xf9\xe3]|OggS\0|fLaC[\0\x80]|RIFF....(WAVE|AVI )"
        rb"|FORM....AIF|\0...ftyp|\x1a\x45\xdf\xa3",
        "an audio or video file",
        _TRANSCRIBE,
    ),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", "an image", "run OCR on it first and pass the text"),
    (rb"\d{3}STL\d\d\.01", "a file of EBU STL subtitles", "convert it to SRT, with Subtitle Edit for example"),
)
_SAMPLE = 65536


class Decoded(NamedTuple):
    """A file's text, without its byte-order mark, and the name of the encoding in which it was read."""

    text: str
    encoding: str


def refuse_binary(data: bytes, name: str) -> None:
    """Refuse a file whose first bytes show a binary format, and say what to do with it."""
    for signature, kind, remedy in _KINDS:
        if re.match(signature, data[:_SAMPLE], re.S):
            if data.startswith(b"PK") and b"word/document.xml" in data[-_SAMPLE:]:
                kind, remedy = "a Word document", _DETECT
            raise InputError(f"{name}: is {kind}, not text; {remedy}")


def detect_encoding(data: bytes, name: str, is_whole: bool = True) -> str:
    """Ask chardet for the encoding of a file, or of a stream's first bytes. A guess is named in a warning."""
    import chardet

    # Being shown all but the last byte tells chardet that the last character may be cut short.
    examined = max(1, len(data) if is_whole else len(data) - 1)
    is_markup = name.lower().endswith(_MARKUP_SUFFIXES)
    result = chardet.detect(
        data.translate(_SEPARATORS_AS_SPACES),
        encoding_era=chardet.EncodingEra.MODERN_WEB if is_markup else chardet.EncodingEra.ALL,
        max_bytes=examined,
        include_encodings=None if is_markup else _UNICODE + _LEGACY,
        no_match_encoding="utf-8",
        prefer_superset=False,
        compat_names=False,
    )
    found = result["encoding"]
    if found is None:
        raise InputError(
            f"{name}: is binary data, not text; pass a document or a transcript, or if it is one, give its --encoding"
        )
    if found not in _UNICODE and not (is_markup and result["confidence"] == _DECLARED):
        warn(f"{name}: is not UTF-8, so it was read as {found}; if the text looks wrong, give --encoding")
    return "utf-8" if found == "ascii" else found


def check_encoding(encoding: str) -> str:
    """Give the standard name of a text encoding, or refuse an unknown one."""
    try:
        "".encode(encoding)
        return codecs.lookup(encoding).name
    except (LookupError, ValueError, TypeError):
        raise InputError(f"unknown encoding {encoding!r}: use a name such as utf-8, cp1251 or big5") from None


def decode_file(data: bytes, name: str, encoding: str | None = None) -> Decoded:
    """Decode a file's bytes. They must be valid in an encoding that the user names."""
    refuse_binary(data, name)
    if encoding:
        try:
            return Decoded(data.decode(check_encoding(encoding)).removeprefix("\ufeff"), check_encoding(encoding))
        except UnicodeError as error:
            place = f" at byte {error.start}" if isinstance(error, UnicodeDecodeError) else ""
            raise InputError(
                f"{name}: is not valid {encoding}{place}; give the right --encoding, or save it as UTF-8"
            ) from None
    found = detect_encoding(data, name)
    text = data.decode(found, "replace")
    if "\ufffd" in text and (damaged := len(text) - len(data.decode(found, "ignore"))):
        warn(
            f"{name}: was read as {found} with {damaged} damaged characters, now U+FFFD; if the text looks wrong, "
            "give --encoding"
        )
    return Decoded(text.removeprefix("\ufeff"), found)


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Give the text that `decode_file` finds."""
    return decode_file(data, name, encoding).text
