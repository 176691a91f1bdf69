"""Reads the words of a PDF's pages, with their places and fonts, through PDFium."""

import ctypes
import math
import re
import threading
import unicodedata
from collections import defaultdict
from itertools import pairwise
from typing import Any

from segue.errors import InputError, missing_extra
from segue.readers.documents.pdf.layout import Page, Run, Style, common_style
from segue.readers.inputs import Input

try:
    import pypdfium2 as pdfium
    from pypdfium2 import raw
except ImportError as error:
    raise missing_extra("Reading a PDF", "documents") from error

MAX_PAGES = 10_000
_PDFIUM = threading.Lock()  # PDFium must not be called from two threads at once

# For a hyphen at the end of a line, PDFium gives U+0002 and no line break. Some fonts name theirs U+2010 or U+2011.
_HYPHEN = re.compile("[\x02\u2010\u2011]|\xad$")
_WORD = re.compile(r"[^\s\x02]+\x02?")
_UNKNOWN = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffe\uffff]")
_SYMBOL_BULLET = re.compile("[\x7f\uf000-\uf0ff]")  # Word sets its bullets in fonts that use private characters
_LEADER = re.compile(r"\.(?: ?\.){4,}")  # the dots that lead to a page number in a table of contents
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_LOOSE_ACCENT = re.compile("([´¨ˆ˜¸ˇ˚])([A-Za-zı])")  # TeX sets an accent apart from its letter, before it
_ACCENTS = dict(zip("´¨ˆ˜¸ˇ˚", "\u0301\u0308\u0302\u0303\u0327\u030c\u030a", strict=True))
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|-medi(?:ital)?$|cmbx|cmb\d|sfbx|[-.]bd?$|(?-i:TBI?)$", re.I)
_MONOSPACED_FONT = re.compile(
    rb"mono(?!type)|courier|consol|menlo|monaco|cmtt|sftt|txtt|typewriter|nimbusmon|code(?:pro)?\b", re.I
)
_WIDEST_SPACE = 0.85  # of the font's size; a wider gap may lie between columns or cells
_SIDEWAYS_SHARE = 0.2  # of a page's words; fewer in another direction are a stamp, a watermark or an axis label


def read_pages(source: Input) -> list[Page]:
    """Read every page's runs of words, and the bookmarks that point to it."""
    data = source.data
    with _PDFIUM:
        try:
            with pdfium.PdfDocument(data) as pdf:
                if len(pdf) > MAX_PAGES:
                    raise InputError(f"{source.name}: has over the limit of {MAX_PAGES:,} pages; split the file")
                pages = [_read_page(pdf, index) for index in range(len(pdf))]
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


def _read_page(pdf: Any, index: int) -> Page:
    page = pdf[index]
    try:
        box = page.get_bbox()
        by_turn = _WordReader(page.get_textpage(), box).words()
        count = sum(map(len, by_turn.values()))
        runs, height = list[Run](), 0.0
        # Text in a second direction, such as a table that is set sideways, is placed below the rest.
        for turn, words in sorted(by_turn.items(), key=lambda item: -len(item[1])):
            if len(words) >= _SIDEWAYS_SHARE * count:
                for run in _join_words(words):
                    run.baseline += height
                    runs.append(run)
                height += box[2] - box[0] if turn % 2 else box[3] - box[1]
        return Page(index, height, runs, is_picture=count < 50 and _is_picture(page))
    finally:
        page.close()


def _is_picture(page: Any) -> bool:
    area = 0.0
    for picture in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE], max_depth=3):
        left, bottom, right, top = picture.get_bounds()
        area += (right - left) * (top - bottom)
    return bool(area > page.get_width() * page.get_height() / 2)


class _WordReader:
    """Asks PDFium about each word's first and last character only, since every call is slow."""

    def __init__(self, text_page: Any, box: tuple[float, float, float, float]) -> None:
        self._text_page, self._handle, self._box = text_page, text_page.raw, box
        self._matrix, self._rectangle = raw.FS_MATRIX(), raw.FS_RECTF()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._font, self._flags = ctypes.create_string_buffer(256), ctypes.c_int()
        self._fonts: dict[bytes, tuple[bool, bool]] = {}

    def words(self) -> dict[int, list[Run]]:
        """List the words in the order in which they are drawn, by the quarter turns of their direction."""
        codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(self._text_page.count_chars()))
        text = "".join([chr(code) if code < 0x110000 else "\ufffd" for code in codes])
        by_turn = defaultdict(list)
        for match in _WORD.finditer(text):
            first, last = match.start(), match.end() - 1
            raw.FPDFText_GetMatrix(self._handle, first, self._matrix)
            turns = math.atan2(self._matrix.b, self._matrix.a) / (math.pi / 2)
            word = _clean(match[0])
            if not word or not math.isfinite(turns) or abs(turns - round(turns)) > 0.2:  # a diagonal watermark
                continue
            turn = round(turns) % 4
            raw.FPDFText_GetCharOrigin(self._handle, first, self._x, self._y)
            _, baseline = self._upright(self._x.value, self._y.value, turn)
            sides = [*self._sides(first, turn), *self._sides(last, turn)]
            if math.isfinite(baseline + sum(sides)):
                by_turn[turn].append(Run(word, min(sides), max(sides), baseline, self._style((first + last) // 2)))
        return by_turn

    def _upright(self, x: float, y: float, turn: int) -> tuple[float, float]:
        """Give a point's distance from the left and from the top, for a reader who has turned the page."""
        left, bottom, right, top = self._box
        return ((x - left, top - y), (y - bottom, x - left), (right - x, y - bottom), (top - y, right - x))[turn]

    def _sides(self, index: int, turn: int) -> tuple[float, float]:
        box = self._rectangle
        raw.FPDFText_GetLooseCharBox(self._handle, index, box)
        return self._upright(box.left, box.top, turn)[0], self._upright(box.right, box.bottom, turn)[0]

    def _style(self, index: int) -> Style:
        size = abs(raw.FPDFText_GetFontSize(self._handle, index)) * math.hypot(self._matrix.c, self._matrix.d)
        raw.FPDFText_GetFontInfo(self._handle, index, self._font, len(self._font), self._flags)
        name = self._font.value
        if name not in self._fonts:
            self._fonts[name] = bool(_BOLD_FONT.search(name)), bool(_MONOSPACED_FONT.search(name))
        return Style(max(round(size, 1), 1.0), *self._fonts[name])


def _clean(word: str) -> str:
    if word.isascii() and word.isprintable():
        return word
    if _SYMBOL_BULLET.fullmatch(word):
        return "•"
    word = word.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")  # joins the halves of a pair
    word = _UNKNOWN.sub("\ufffd", _HYPHEN.sub("-", word))
    word = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), word)
    word = _LOOSE_ACCENT.sub(lambda match: match[2].replace("ı", "i") + _ACCENTS[match[1]], word)
    return unicodedata.normalize("NFC", re.sub("[\xad\u200b\ufeff]", "", word))


def _join_words(words: list[Run]) -> list[Run]:
    groups: list[list[Run]] = []
    for word in words:
        if groups and _is_next_to(groups[-1][-1], word):
            groups[-1].append(word)
        else:
            groups.append([word])
    return [
        Run(
            _run_text(group),
            min(word.left for word in group),
            max(word.right for word in group),
            max(group, key=lambda word: len(word.text)).baseline,
            common_style([(word.style, len(word.text)) for word in group]),
        )
        for group in groups
    ]


def _run_text(words: list[Run]) -> str:
    text = words[0].text + "".join(_separator(before, word) + word.text for before, word in pairwise(words))
    return _LEADER.sub("....", text)


def _separator(before: Run, word: Run) -> str:
    """Give the space between two words, unless PDFium only imagined one, in code or after a raised letter."""
    gap = (word.left - before.right) / word.style.size
    if before.style.monospaced and word.style.monospaced:
        return "" if -0.3 < gap < 0.3 else " "
    return "" if -0.15 < gap < 0.15 and word.text[0] in ",.;:)" else " "


def _is_next_to(before: Run, word: Run) -> bool:
    size = max(before.style.size, word.style.size)
    gap = max(word.left - before.right, before.left - word.right)  # the second is for right-to-left scripts
    return abs(word.baseline - before.baseline) < 0.55 * size and gap < _WIDEST_SPACE * size
