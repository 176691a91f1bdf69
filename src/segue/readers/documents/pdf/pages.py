"""Opens a PDF through PDFium, and turns each page into runs of the words that it shows."""

import threading
from collections import defaultdict
from itertools import groupby
from typing import Any

from segue.errors import InputError, missing_extra
from segue.readers.inputs import Input

try:
    import pypdfium2 as pdfium
    from pypdfium2 import raw
except ImportError as error:
    raise missing_extra("Reading a PDF", "documents") from error

from segue.readers.documents.pdf.directions import is_right_to_left
from segue.readers.documents.pdf.drawings import Drawings, read_drawings, widen_flat_texts
from segue.readers.documents.pdf.forms import annotation_texts, drawn_boxes, open_form, with_entries
from segue.readers.documents.pdf.layout import Box, Frame, Page, Word
from segue.readers.documents.pdf.line_numbers import without_line_numbers
from segue.readers.documents.pdf.ruled_tables import take_ruled_tables
from segue.readers.documents.pdf.runs import attach_drop_capitals, join_words
from segue.readers.documents.pdf.visibility import Appearance
from segue.readers.documents.pdf.words import WordReader, address

MAX_PAGES = 10_000
_PDFIUM = threading.Lock()  # PDFium must not be called from two threads at once


def read_pages(source: Input) -> list[Page]:
    """Read every page's runs of words, and the bookmarks that point to it."""
    data = source.data
    with _PDFIUM:
        try:
            with pdfium.PdfDocument(data) as pdf, open_form(pdf) as form:
                if len(pdf) > MAX_PAGES:
                    raise InputError(f"{source.name}: has over the limit of {MAX_PAGES:,} pages; split the file")
                pages = [_read_page(pdf, form, index) for index in range(len(pdf))]
                _add_bookmarks(pdf, pages)
                return pages
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise InputError(f"{source.name}: is an encrypted PDF; save a copy without the password") from None
            raise InputError(f"{source.name}: is a damaged PDF; save or download it again") from None


def _add_bookmarks(pdf: Any, pages: list[Page]) -> None:
    for bookmark in pdf.get_toc():
        destination = bookmark.get_dest()
        index = destination.get_index() if destination else None
        if index is not None and index < len(pages):
            pages[index].bookmarks.append((bookmark.get_title(), bookmark.level))


def _read_page(pdf: Any, form: Any, index: int) -> Page:
    pdf_page = pdf[index]
    try:
        box, drawings = Box(*pdf_page.get_bbox()), read_drawings(pdf_page)
        page, appearance = Page(index, box.y1 - box.y0), Appearance(pdf_page, box, drawings)
        reader = WordReader(pdf_page.get_textpage(), box)
        words = reader.words()
        if widen_flat_texts([text for text in drawings.texts if address(text) not in reader.objects]):
            reader = WordReader(pdf_page.get_textpage(), box)
            words = reader.words()
        if reasons := appearance.unseen(words, reader.objects):
            for reason, indices in groupby(sorted(reasons, key=lambda at: (reasons[at], at)), reasons.__getitem__):
                page.omit(reason, join_words([words[at] for at in indices]))
            words = [word for at, word in enumerate(words) if at not in reasons]
        page.is_scan = appearance.is_scan(words)
        if entries := annotation_texts(pdf_page, form, page) + drawn_boxes(drawings, words):
            degrees = next(iter(_by_direction(words)), pdf_page.get_rotation())
            words = with_entries(words, entries, Frame(box, degrees))
        _arrange(page, words, box, drawings)
        return page
    finally:
        pdf_page.close()


def _by_direction(words: list[Word]) -> dict[int, list[Word]]:
    """Group words by the angle at which they run, from the direction with most text to that with least."""
    groups = defaultdict(list)
    for word in words:
        groups[word.degrees].append(word)
    return dict(sorted(groups.items(), key=lambda item: -sum(len(word.text) for word in item[1])))


def _arrange(page: Page, words: list[Word], box: Box, drawings: Drawings) -> None:
    """Fill a page with runs. A right-to-left page is mirrored, so that every later step can read it from the left."""
    is_mirrored = is_right_to_left(words)
    frames = {degrees: Frame(box, degrees, is_mirrored) for degrees in _by_direction(words)}
    if is_mirrored:
        for word in words:
            width = frames[word.degrees].width
            word.left, word.right = width - word.right, width - word.left
    tables = {}
    for degrees, frame in frames.items():
        tables[degrees], words = take_ruled_tables(words, drawings, frame, is_mirrored)
    groups = _by_direction(words)
    for index, (degrees, frame) in enumerate(frames.items()):
        own = groups.get(degrees, [])
        if index == 0:
            page.height = frame.height
            own = attach_drop_capitals(without_line_numbers(own, page))
            page.runs = join_words(own, is_mirrored) + tables[degrees]
        else:
            page.sideways.append(join_words(own, is_mirrored) + tables[degrees])
