"""Readers of written documents, and their rows in the table of input formats.

Plain text, Markdown and reStructuredText are read as they are. The other formats are converted to Markdown.
"""

import re

from segue.readers.inputs import Input, InputFormat, lazy
from segue.support.file_kinds import file_kind

_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_EMAIL_SUFFIXES = (".eml", ".mbox", ".mht", ".mhtml")
_CSV_SUFFIXES = (".csv", ".tsv")
_RST_SUFFIXES = (".rst", ".rest")
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")

_HTML_START = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--.*?-->\s*+)*+<(?:!doctype\s+html|html|head|body)[\s>]", re.I | re.S
)
_HTML_FRAGMENT = re.compile(r"\s*+<(?:div|p|article|section|main|h[1-6]|meta|table|ul)[\s>]", re.I)
_HTML_BLOCK_END = re.compile(r"</(?:p|div|li|h[1-6]|td)>", re.I)
_LINE_WITHOUT_TAG = re.compile(r"\n\r?\n[^\s<]")
_HEADER_BLOCK = re.compile(rb"(?:From \S.*+\n)?(?:[A-Za-z][\w.-]*+:.*+\n(?:[ \t]++\S.*+\n)*+)++")
_SENDER = re.compile(rb"^from:", re.I | re.M)
_MAILER_HEADER = re.compile(rb"^(?:mime-version|message-id|received|return-path):", re.I | re.M)
_NOTEBOOK_START = re.compile(r'\s*\{\s*"(?:cells|metadata|nbformat|nbformat_minor)"\s*:')
_RST_DIRECTIVE = re.compile(r"^\.\. (?:[a-z][\w:-]*::|_[\w -]+:)(?:\s|$)", re.M)
_DOCLING_SCHEMA = re.compile(r'"schema_name"\s*:\s*"DoclingDocument"')
_OPENDOCUMENT = rb"mimetypeapplication/vnd\.oasis\.opendocument\."
_SLIDES = rb"ppt/presentation\.xml|" + _OPENDOCUMENT + b"presentation|"
_SHEETS = rb"xl/workbook\.|" + _OPENDOCUMENT + b"spreadsheet|"
_READ_OFFICE = lazy("documents.office", "read_office")


def _is_pdf(source: Input) -> bool:
    return file_kind(source.head, source.suffix) == "pdf"


def _is_zip(source: Input) -> bool:
    return file_kind(source.head) == "zip"


def _office(name: str, suffixes: str, signs: bytes, may_hold_transcript: bool = False) -> InputFormat:
    """Make the row of a kind of office document. `signs` matches the names of its parts, which stand in plain bytes."""

    def recognise(source: Input) -> bool:
        if file_kind(source.head) not in ("zip", "compound"):
            return False
        return source.suffix in suffixes.split() or re.search(signs, source.data) is not None

    return InputFormat(
        name, tuple(suffixes.split()), recognise, _READ_OFFICE, binary=True, may_hold_transcript=may_hold_transcript
    )


def _stream(name: str) -> bytes:
    """Give the bytes that name a stream in Microsoft's older formats."""
    return (name + "\0").encode("utf-16-le")


def _is_rtf(source: Input) -> bool:
    return file_kind(source.head) == "rtf"


def _is_epub(source: Input) -> bool:
    return _is_zip(source) and (source.suffix == ".epub" or b"application/epub+zip" in source.head[:200])


def _is_email(source: Input) -> bool:
    """Recognise a message by headers that only a mail program writes. A memo with a "From:" line is not one."""
    if source.suffix in _EMAIL_SUFFIXES:
        return True
    headers = _HEADER_BLOCK.match(source.head)
    return bool(headers and _SENDER.search(headers[0]) and _MAILER_HEADER.search(headers[0]))


def _is_html(source: Input) -> bool:
    sample = source.sample
    if source.suffix in _HTML_SUFFIXES:
        return "<" in sample
    if _HTML_START.match(sample):
        return True
    # Markdown may open with a tag too, but it soon has a paragraph outside any tag.
    if source.suffix in _MARKDOWN_SUFFIXES or not _HTML_FRAGMENT.match(sample):
        return False
    return len(_HTML_BLOCK_END.findall(sample)) >= 2 and not _LINE_WITHOUT_TAG.search(sample)


def _is_notebook(source: Input) -> bool:
    return source.suffix == ".ipynb" or bool(_NOTEBOOK_START.match(source.sample) and '"cell_type"' in source.sample)


def _is_docling(source: Input) -> bool:
    # The name of the schema comes first, unless a program has sorted the keys or wrapped the document.
    return re.match(r'\s*\{\s*"', source.sample) is not None and _DOCLING_SCHEMA.search(source.text) is not None


def _is_rst(source: Input) -> bool:
    if source.suffix in _RST_SUFFIXES:
        return True
    if source.suffix in _MARKDOWN_SUFFIXES or "\n.. " not in source.sample or "```" in source.sample:
        return False
    return _RST_DIRECTIVE.search(source.sample) is not None


DOCUMENT_FORMATS = (
    InputFormat("pdf", (".pdf",), _is_pdf, lazy("documents.pdf", "read_pdf"), binary=True),
    InputFormat("epub", (".epub",), _is_epub, lazy("documents.epub", "read_epub"), binary=True),
    _office("docx", ".docx .docm .dotx", rb"word/document\d?\.xml", may_hold_transcript=True),
    _office("odt", ".odt .ott", _OPENDOCUMENT + b"text", may_hold_transcript=True),
    _office("slides", ".pptx .pptm .ppsx .ppt .pps .odp", _SLIDES + _stream("PowerPoint Document")),
    _office("doc", ".doc .dot", _stream("WordDocument"), may_hold_transcript=True),
    _office("spreadsheet", ".xlsx .xlsm .xlsb .xls .ods", _SHEETS + _stream("Workbook")),
    InputFormat("rtf", (".rtf",), _is_rtf, _READ_OFFICE, binary=True, may_hold_transcript=True),
    # Each part of a message names its own encoding, so it is read from its bytes.
    InputFormat("email", _EMAIL_SUFFIXES, _is_email, lazy("documents.mail", "read_email"), binary=True),
    InputFormat("html", _HTML_SUFFIXES, _is_html, lazy("documents.html", "read_html"), may_hold_transcript=True),
    InputFormat("notebook", (".ipynb",), _is_notebook, lazy("documents.notebook", "read_notebook")),
    InputFormat("docling", (".json",), _is_docling, lazy("documents.docling", "read_docling")),
    InputFormat("rst", _RST_SUFFIXES, _is_rst, lazy("documents.rst", "read_rst")),
)
# A table of timed speech is a transcript, so this row is tried after that one.
CSV_FORMAT = InputFormat(
    "csv", _CSV_SUFFIXES, lambda source: source.suffix in _CSV_SUFFIXES, lazy("documents.spreadsheet", "read_csv")
)
