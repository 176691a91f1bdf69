"""Word, PowerPoint, Excel, OpenDocument and RTF files, which the anydoc library parses.

anydoc misreads some things, such as hidden text and superscripts. So each family of formats has a module that first
rewrites a copy of the file in terms that anydoc reads rightly. `blocks.py` then turns anydoc's blocks into a document.

The library's hosted OCR service is never used: `to_document` has no access to it, and other calls turn it off.
"""

from dataclasses import replace

from segue.document import Document
from segue.errors import InputError, missing_extra, warn
from segue.readers.documents.builder import DocumentBuilder
from segue.readers.inputs import Input
from segue.support.file_kinds import file_kind

try:
    import anydoc

    from segue.readers.documents.office import opendocument, rtf, sheets, sheets_97, slides, word, word_97
except ImportError as error:
    raise missing_extra("Reading an office document", "documents") from error

from segue.readers.documents.html import write_html
from segue.readers.documents.mail import read_email
from segue.readers.documents.office.blocks import write_document
from segue.readers.documents.office.package import Package
from segue.readers.documents.office.prepared import Prepared
from segue.readers.documents.text import read_text


def read_office(source: Input, is_insert: bool = False) -> Document:
    """Read an office document of any kind. Its content decides the format, whatever its name says."""
    builder = DocumentBuilder()
    try:
        prepared = _prepare(source, builder)
        parsed = anydoc.to_document(prepared.data, prepared.format)
    except anydoc.EncryptedError:
        raise InputError(f"{source.name}: is encrypted; save a copy without the password") from None
    except anydoc.ResourceLimitError as error:
        raise InputError(f"{source.name}: is too large or too deeply nested ({error}); split the document") from None
    except anydoc.ConvertError:
        raise InputError(f"{source.name}: is not a whole office document; save or download it again") from None
    if is_insert and prepared.inserts:
        raise InputError(f"{source.name}: has further files inside it; open the document in Word and save it again")
    inserts = [_insert_text(insert, builder) for insert in prepared.inserts]
    page_starts = write_document(parsed, prepared, inserts, builder)
    document = builder.document(source, if_empty="if it holds only pictures of text, run OCR on them first")
    return replace(document, page_starts=tuple(min(start, len(document.text)) for start in page_starts) or None)


def _prepare(source: Input, builder: DocumentBuilder) -> Prepared:
    """Make the copy for anydoc. Whatever is taken out of it is listed in `builder`."""
    kind = file_kind(source.head)
    if kind == "rtf":
        return rtf.prepare(source, builder)
    if kind == "compound":
        # A .docx, .pptx or .xlsx with a password is such a file too, as anydoc's reader of .docx then reports.
        format = anydoc.format_from_bytes(source.data) or "docx"
        if format == "doc":
            return word_97.prepare(source, builder)
        return sheets_97.prepare(source, builder) if format == "xlsx" else Prepared(source.data, format)
    package = Package(source)
    if "content.xml" in package.parts:
        return opendocument.prepare(package, builder)
    main = package.main_part()
    if main.endswith(".bin"):  # Excel's binary workbook
        return Prepared(package.packed(), "xlsx")
    for root, module in (("document", word), ("presentation", slides), ("workbook", sheets)):
        if package.root(main).tag.endswith("}" + root):
            prepared: Prepared = module.prepare(package, main, builder)
            return prepared
    raise package.archive.damaged("it holds no text, slides or sheets")


def _insert_text(source: Input, builder: DocumentBuilder) -> str:
    """Convert a web page, a web archive, a text or another document that is part of a Word document."""
    try:
        if file_kind(source.head):
            document = read_office(source, is_insert=True)
        elif source.suffix == ".txt":
            document = read_text(source.text)
        elif source.suffix in (".mht", ".mhtml"):
            document = read_email(source)
        else:
            write_html(source.text, source.name, page := DocumentBuilder(), whole=True)
            document = page.document(source)
    except InputError as error:
        warn(f"left out a file inside a Word document: {error}")
        builder.omit("embedded file", source.name)
        return ""
    for omission in document.omissions:
        builder.omit(omission.reason, omission.text)
    return document.text
