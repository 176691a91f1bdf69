"""Undoes the encodings of e-mail: character sets, encoded words in headers, and S/MIME's wrapping of a signed text."""

import email.errors
import email.header
import re

import webencodings

from segue.errors import warn
from segue.readers.decoding import decode

_ENCODED_WORDS = re.compile(r"=\?[^?\s]+\?[bq]\?[^?]*\?=(?:\s*=\?[^?\s]+\?[bq]\?[^?]*\?=)*", re.I)
_DEFAULT_LABELS = ("us-ascii", "ascii")  # many programs write these whatever the text holds
_SIGNED_CONTENT = bytes.fromhex("06092a864886f70d010701a0")  # PKCS #7: the identifier of data, and the tag around it
_OCTETS, _OCTETS_IN_PIECES = 0x04, 0x24


def decode_labelled(data: bytes, label: str | None, name: str) -> str:
    """Decode text as a mail program does, by the meaning that the WHATWG's Encoding Standard gives to its label.

    For example, "iso-8859-1" means Windows-1252. Text without a known label is decoded as a file is.
    """
    encoding = webencodings.lookup(label) if label and label.isascii() and label not in _DEFAULT_LABELS else None
    if encoding is None or encoding.name == "replacement":
        return decode(data, name)
    if encoding.name == "gbk":  # the standard decodes it as GB18030, and the library does not
        encoding = webencodings.lookup("gb18030")
    text: str = webencodings.decode(data, encoding)[0]
    if "\ufffd" in text and "\ufffd".encode() not in data:
        warn(f"{name}: has characters that are not valid {label}, now U+FFFD; if the text looks wrong, give --encoding")
    return text


def decode_header(raw: str, label: str | None, name: str) -> str:
    """Decode a header as the parser stored it. `label` names the encoding of any bytes that stand in it unencoded."""

    def decoded(words: re.Match[str]) -> str:
        try:
            pieces = email.header.decode_header(words[0])
        except (email.errors.HeaderParseError, UnicodeError):
            return words[0]
        return "".join(
            piece if isinstance(piece, str) else decode_labelled(piece, own_label and own_label.split("*")[0], name)
            for piece, own_label in pieces
        )

    if not raw.isascii() or "\x1b" in raw:
        raw = decode_labelled(raw.encode("utf-8", "surrogateescape"), label, name)
    return _ENCODED_WORDS.sub(decoded, " ".join(raw.split()))


def signed_content(data: bytes) -> bytes:
    """Take the message out of S/MIME's signed data, without checking the signature. Other data gives no bytes."""
    if (found := data.find(_SIGNED_CONTENT)) < 0:
        return b""
    position, _ = _value_at(data, found + len(_SIGNED_CONTENT) - 1)
    if data[position : position + 1] == bytes([_OCTETS_IN_PIECES]):
        position, _ = _value_at(data, position)
    pieces = []
    while data[position : position + 1] == bytes([_OCTETS]):
        start, position = _value_at(data, position)
        pieces.append(data[start:position])
    return b"".join(pieces)


def _value_at(data: bytes, tag: int) -> tuple[int, int]:
    """Give the start and the end of the ASN.1 value whose tag stands at this offset."""
    length, start = int.from_bytes(data[tag + 1 : tag + 2]), tag + 2
    if length >= 0x80:  # it gives the number of bytes that hold the length
        start += length - 0x80
        length = int.from_bytes(data[tag + 2 : start])
    return start, start + length
