"""E-mail: the subject, the sender and the body of one message, or of each message in an mbox file."""

import codecs
import email
import email.policy
import re
from email.message import EmailMessage

from segue.document import Document
from segue.errors import InputError, warn
from segue.readers.decoding import decode
from segue.readers.documents.builder import DocumentBuilder
from segue.readers.inputs import Input
from segue.support.files import shorten

_SHOWN_HEADERS = ("From", "To", "Cc", "Date")
_MBOX_SEPARATOR = re.compile(rb"^From \S++ .*+\n(?=[A-Za-z][\w.-]*+:)", re.M)
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_LINE_END = re.compile(r"\r\n?")
_FLOWED_BREAK = re.compile(r"(?<!\n--) \n>*+ ?")  # RFC 3676: a line that ends in a space goes on, unless it is "-- "


def read_email(source: Input) -> Document:
    """Read the text of a message. Attached files are left out, and a warning names them."""
    data = source.data
    if b"\0" in source.head:  # a text editor saved it as UTF-16
        data = source.text.encode("utf-8", "replace")
    data = data.removeprefix(codecs.BOM_UTF8).lstrip()
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    messages = _MBOX_SEPARATOR.split(data) if data.startswith(b"From ") else [data]
    reader = _MessageReader(source)
    try:
        for message in filter(None, messages):
            reader.write_message(email.message_from_bytes(message, policy=email.policy.default), level=1)
    except RecursionError:
        raise InputError(f"{source.name}: its parts are nested too deeply; save the message as text") from None
    if reader.attachments:
        names = shorten(reader.attachments, 200).strip("[]")
        warn(f"{source.name}: its attachments were left out ({names}); to read them, save them as files")
    return reader.builder.document(source)


def _header(message: EmailMessage, name: str) -> str:
    try:
        return str(message.get(name, ""))
    except (ValueError, IndexError, AttributeError, TypeError):  # the parser fails so on some malformed addresses
        return next((value for key, value in message.raw_items() if key.lower() == name.lower()), "")


class _MessageReader:
    def __init__(self, source: Input) -> None:
        self.builder = DocumentBuilder()
        self.attachments: list[str] = []
        self._source = source

    def write_message(self, message: EmailMessage, level: int) -> None:
        self.builder.heading(level, _header(message, "Subject"))
        for name in _SHOWN_HEADERS:
            if value := _header(message, name):
                self.builder.open_item("-")
                self.builder.paragraph(f"{name}: {value}")
                self.builder.close_item()
        self._write_part(message, level)

    def _write_part(self, part: EmailMessage, level: int) -> None:
        kind = part.get_content_type()
        children: list[EmailMessage] = part.get_payload() if part.is_multipart() else []  # type: ignore[assignment]
        if kind in _ENCRYPTED:
            raise InputError(f"{self._source.name}: is encrypted; decrypt it in your mail program and save it again")
        if kind == "message/rfc822":
            for child in children:
                self.write_message(child, level + 1)
        elif kind == "multipart/alternative" and children:
            # The alternatives go from the plainest to the richest, which keeps its headings and tables.
            readable = [c for c in children if c.is_multipart() or c.get_content_type() in ("text/plain", "text/html")]
            length = self.builder.length
            for child in reversed(readable):
                self._write_part(child, level)
                if self.builder.length > length:
                    break
        elif children:
            # The later parts of "related" are the pictures and style sheets of its first.
            for child in children[:1] if kind == "multipart/related" else children:
                self._write_part(child, level)
        elif part.is_attachment() or not kind.startswith(("text/plain", "text/html", "text/markdown", "multipart/")):
            if not kind.endswith("signature") and (part.is_attachment() or not kind.startswith("image/")):
                self.attachments.append(part.get_filename() or kind)
        elif kind == "text/html":
            self._write_html(self._text(part))
        else:
            self._write_plain(part)

    def _text(self, part: EmailMessage) -> str:
        data = part.get_payload(decode=True)
        if not isinstance(data, bytes):
            return ""
        return decode(data, self._source.name, self._source.encoding or part.get_content_charset())

    def _write_plain(self, part: EmailMessage) -> None:
        text = _LINE_END.sub("\n", self._text(part))
        if str(part.get_param("format")).lower() == "flowed":
            text = _FLOWED_BREAK.sub("" if str(part.get_param("delsp")).lower() == "yes" else " ", text)
        self.builder.paragraph(text)

    def _write_html(self, markup: str) -> None:
        # Imported here, so that a message in plain text can be read without the extra.
        from segue.readers.documents.html import write_html

        is_web_page = self._source.suffix in (".mht", ".mhtml")
        write_html(markup, self._source.name, self.builder, whole=not is_web_page)
