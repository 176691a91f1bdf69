"""E-mail: the subject, the sender and the body of one message, or of each message in an mbox file."""

import codecs
import email
import re
from email.message import Message
from typing import cast

from segue.document import Document
from segue.errors import InputError, warn
from segue.readers.decoding import decode
from segue.readers.documents.builder import DocumentBuilder
from segue.readers.documents.mail_encodings import decode_header, decode_labelled, signed_content
from segue.readers.inputs import Input
from segue.support.files import shorten

_SHOWN_HEADERS = ("From", "To", "Cc", "Date")
# A line of a body may start with "From" too. A separator has a date, or stands above headers that name a sender.
_MBOX_SEPARATOR = re.compile(
    rb"\AFrom .*+\n|^From (?=.{0,200} [A-Z][a-z]{2} +\d\d? +\d\d?:\d\d.{0,20} \d{4}).*+\n(?=[A-Za-z][\w.-]*+:)"
    rb"|^From .*+\n(?=(?:[A-Za-z][\w.-]*+:.*+\n|[ \t].*+\n){0,100}?From:)",
    re.M,
)
_ESCAPED_FROM = re.compile(rb"^>(?=>*+From )", re.M)
_SMIME = ("application/pkcs7-mime", "application/x-pkcs7-mime")
_BODIES = ("text/plain", "text/html", "text/markdown", "multipart/")
_PGP_BLOCK = re.compile(r"^-----BEGIN PGP (MESSAGE|SIGNATURE)-----$.*?(?:^-----END PGP \1-----$|\Z)", re.M | re.S)
_LINE_END = re.compile(r"\r\n?")
_FLOWED_BREAK = re.compile(r"(?<!\n--) \n>*+ ?")  # RFC 3676: a line that ends in a space goes on, unless it is "-- "


def read_email(source: Input) -> Document:
    """Read the text of each message. Attached files, and a message of a mailbox that cannot be read, are listed."""
    data = source.data.removeprefix(codecs.BOM_UTF8).lstrip()
    if not data:
        raise InputError(f"{source.name}: is empty; save the message again")
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    is_mailbox = data.startswith(b"From ")
    messages = [_ESCAPED_FROM.sub(b"", own) for own in _MBOX_SEPARATOR.split(data) if own] if is_mailbox else [data]
    reader, unread = _MessageReader(source), []
    for number, message in enumerate(messages, 1):
        try:
            reader.write_file(message)
        except InputError as error:
            if len(messages) == 1:
                raise
            unread.append(f"message {number} {str(error).removeprefix(f'{source.name}: ').partition(';')[0]}")
            reader.builder.omit("message that cannot be read", unread[-1])
    if unread:
        warn(f"{source.name}: left out the body of {len(unread)} of its {len(messages)} messages ({unread[0]})")
    if reader.attachments:
        names = shorten(reader.attachments, 200).strip("[]")
        warn(f"{source.name}: its attachments were left out ({names}); to read them, save them as files")
    return reader.builder.document(source)


class _MessageReader:
    def __init__(self, source: Input) -> None:
        self.builder = DocumentBuilder()
        self.attachments: list[str] = []
        self._source = source

    def write_file(self, data: bytes) -> None:
        try:
            message = email.message_from_bytes(data)
            if not message.keys():
                raise InputError(
                    f"{self._source.name}: has no mail headers; if an editor saved it as UTF-16, save it as UTF-8, "
                    "or else give --input-format text"
                )
            self._write_message(message, level=1)
        except RecursionError:
            raise InputError(f"{self._source.name}: has its parts nested too deeply; save it as text") from None

    def _header(self, message: Message, name: str) -> str:
        values = [value for key, value in message.raw_items() if key.lower() == name.lower()]
        label = self._source.encoding or message.get_content_charset()
        return decode_header(", ".join(values), label, self._source.name)

    def _write_message(self, message: Message, level: int) -> None:
        self.builder.heading(level, self._header(message, "Subject"))
        for name in _SHOWN_HEADERS:
            if value := self._header(message, name):
                self.builder.open_item("-")
                self.builder.paragraph(f"{name}: {value}")
                self.builder.close_item()
        self._write_part(message, level)

    def _write_part(self, part: Message, level: int) -> None:
        kind = part.get_content_type()
        children = cast(list[Message], part.get_payload()) if part.is_multipart() else []
        is_attached = part.get_content_disposition() == "attachment"
        if kind in _SMIME and (inner := _signed(part)) is not None:
            self._write_part(inner, level)
        elif kind in (*_SMIME, "multipart/encrypted"):
            raise self._encrypted()
        elif kind in ("message/rfc822", "message/global"):
            for child in children:
                self._write_message(child, level + 1)
        elif kind == "multipart/alternative" and children:
            # The alternatives go from the plainest to the richest, which keeps its headings and tables.
            length = self.builder.length
            for child in reversed(children):
                if self.builder.length == length and child.get_content_type().startswith(_BODIES):
                    self._write_part(child, level)
        elif kind == "multipart/related" and self._is_web_page():  # the later parts are its pictures, styles and frames
            for child in children[:1]:
                self._write_part(child, level)
        elif children and kind.startswith("multipart/"):
            for child in children:
                self._write_part(child, level)
        elif is_attached or not kind.startswith(_BODIES):
            if not kind.endswith("signature") and (is_attached or not kind.startswith(("image/", "text/css"))):
                self.attachments.append(decode_header(part.get_filename() or kind, None, self._source.name))
                self.builder.omit("attachment", self.attachments[-1])
        elif kind == "text/html":
            self._write_html(self._text(part))
        else:
            self._write_plain(part)

    def _encrypted(self) -> InputError:
        return InputError(f"{self._source.name}: is encrypted; decrypt it in your mail program and save it again")

    def _is_web_page(self) -> bool:
        return self._source.suffix in (".mht", ".mhtml")

    def _text(self, part: Message) -> str:
        if self._source.encoding:
            return decode(_payload(part), self._source.name, self._source.encoding)
        return decode_labelled(_payload(part), part.get_content_charset(), self._source.name)

    def _write_plain(self, part: Message) -> None:
        text = _LINE_END.sub("\n", self._text(part))
        if str(part.get_param("format")).lower() == "flowed":
            text = _FLOWED_BREAK.sub("" if str(part.get_param("delsp")).lower() == "yes" else " ", text)
        if text.lstrip().startswith("-----BEGIN PGP MESSAGE-----"):
            raise self._encrypted()
        for block in _PGP_BLOCK.finditer(text):
            self.builder.omit(f"PGP {block[1].lower()}", block[0])
        self.builder.paragraph(_PGP_BLOCK.sub("", text))

    def _write_html(self, markup: str) -> None:
        # Imported here, so that a message in plain text can be read without the extra.
        from segue.readers.documents.html import write_html

        write_html(markup, self._source.name, self.builder, whole=not self._is_web_page())


def _payload(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _signed(part: Message) -> Message | None:
    content = signed_content(_payload(part))
    return email.message_from_bytes(content) if content else None
