"""Reads a page's words, with their places and fonts, from PDFium."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from pypdfium2 import raw

from segue.readers.documents.pdf.directions import RIGHT_TO_LEFT, direction
from segue.readers.documents.pdf.glyphs import ACCENTS, UNKNOWN, clean, symbols_of
from segue.readers.documents.pdf.layout import Box, Frame, Style, Word
from segue.text.characters import has_cjk

# Old TeX fonts keep their ligatures at codes that Python counts as white space.
_WORD = re.compile(r"(?:[^\s\x02]|[\x0b\x0c\x1c-\x1f])+\x02?")
_ACCENT = re.compile(f"[{re.escape(''.join(ACCENTS))}]")
_ODD_IN_WORD = re.compile(r"[{|}~\x7f-\xbf](?=[a-z])|(?<=[a-z])[{|}~\x7f-\xbf]")
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|-medi(?:ital)?$|cmbx|cmb\d|sfbx|[-.]bd?$|(?-i:TBI?)$", re.I)
_MONOSPACED_FONT = re.compile(
    rb"mono(?!type)|courier|consol|menlo|monaco|cmtt|sftt|txtt|typewriter|nimbusmon|code(?:pro)?\b", re.I
)
_MOST_SKEW = 18  # degrees by which a scan's lines may lean
_DOWNWARDS = 270  # degrees


def address(handle: Any) -> int:
    """Give a number that identifies one of PDFium's objects."""
    return ctypes.addressof(handle.contents) if handle else 0


class _Setting(NamedTuple):
    """What all the letters of one text object share."""

    style: Style
    degrees: int
    symbols: dict[int, str]


class WordReader:
    """Asks PDFium about each word's first and last character only, where it can, since every call is slow."""

    def __init__(self, text_page: Any, box: Box) -> None:
        self._text_page, self._handle, self._page_box = text_page, text_page.raw, box
        self._rectangle, self._x, self._y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
        self._settings: dict[int, _Setting] = {}
        self._fonts: dict[bytes, tuple[bool, bool, dict[int, str]]] = {}
        self._frames: dict[int, Frame] = {}
        codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(text_page.count_chars()))
        self._letters = [chr(code) if code < 0x110000 else UNKNOWN for code in codes]
        for match in re.finditer("\x02", "".join(self._letters)):  # a hyphen that ends a line, or a glyph's own code
            if raw.FPDFText_IsHyphen(self._handle, match.start()) != 1:
                self._letters[match.start()] = UNKNOWN
        self._text = "".join(self._letters)
        self.objects: dict[int, Any] = {}  # the text objects that draw the words, by their addresses

    def words(self) -> list[Word]:
        """List the words in the order in which they are drawn."""
        self._attach_accents()
        for match in _ODD_IN_WORD.finditer(self._text):
            if raw.FPDFText_HasUnicodeMapError(self._handle, match.start()) == 1:  # PDFium gave the glyph's code
                self._letters[match.start()] = UNKNOWN
        words, previous_end = list[Word](), 0
        for match in _WORD.finditer(self._text):
            for first, end, drawn_by in self._pieces(*match.span()):
                if word := self._word(first, end, drawn_by, "".join(self._letters[previous_end:first])):
                    if words and self._is_imagined_space(words[-1], word):
                        word.space = ""
                    words.append(word)
                    previous_end = end
        self._turn_stacked_letters(words)
        return words

    def _is_imagined_space(self, before: Word, word: Word) -> bool:
        """Say whether PDFium has put a space between two letters that were drawn one by one, and that touch."""
        if word.space != " " or len(word.text) > 1 or len(before.text) > 1 or before.style != word.style:
            return False
        touches = abs(word.left - before.right) < 0.08 * word.style.size
        return touches and raw.FPDFText_IsGenerated(self._handle, word.order - 1) == 1

    def _attach_accents(self) -> None:
        """Combine each loose accent with the letter that it stands over or under."""
        for match in _ACCENT.finditer(self._text):
            index = match.start()
            accent = self._box(index)
            for step in (1, -1):
                other = index + step
                while 0 <= other < len(self._text) and raw.FPDFText_IsGenerated(self._handle, other) == 1:
                    other += step
                if not (0 <= other < len(self._text) and self._text[other].isalpha()):
                    continue
                letter = self._box(other)
                is_level = letter.y0 < accent.y1 and accent.y0 < letter.y1
                if (
                    is_level
                    and letter.x0 < (accent.x0 + accent.x1) / 2 < letter.x1
                    and not self._setting(other).degrees
                ):
                    self._letters[other] = self._letters[other].replace("ı", "i") + ACCENTS[match[0]]
                    for between in range(index, other, step):
                        self._letters[between] = ""
                    break

    def _object(self, index: int) -> int:
        handle = raw.FPDFText_GetTextObject(self._handle, index)
        self.objects[key := address(handle)] = handle
        return key

    def _pieces(self, first: int, end: int) -> Iterator[tuple[int, int, int]]:
        """Divide a word where another text object takes over, as at a superscript, or where its direction changes."""
        drawn_by, is_mixed = self._object(first), RIGHT_TO_LEFT.search(self._text, first, end) is not None
        if not is_mixed and (end - first == 1 or self._object(end - 1) == drawn_by):
            yield first, end, drawn_by
            return
        keys, side = [], ""
        for index in range(first, end):
            side = direction(self._text[index], side) if is_mixed else ""
            drawn_by = self._object(index) or drawn_by
            keys.append((self._setting(index, drawn_by), side, 0 if side else drawn_by))
        for _, group in groupby(keys):
            after = first + len(list(group))
            yield first, after, self._object(first)
            first = after

    def _word(self, first: int, end: int, drawn_by: int, space: str) -> Word | None:
        style, degrees, symbols = self._setting(first, drawn_by)
        letters, boxes = self._letters[first:end], [self._box(first)]
        if RIGHT_TO_LEFT.match(self._text, first):
            boxes = [self._box(index) for index in range(first, end)]
            letters = _from_right(letters, [self._frame(degrees).box(box) for box in boxes])
        elif end - first > 1:
            boxes.append(self._box(end - 1))
        text = clean("".join(letters), symbols)
        lefts, bottoms, rights, tops = zip(*boxes, strict=True)
        box = Box(min(lefts), min(bottoms), max(rights), max(tops))
        x, y = self._origin(first)
        if not text or not math.isfinite(sum(box) + x + y + style.size):
            return None
        if not degrees and boxes[0].y0 - boxes[-1].y0 > 0.7 * style.size * (end - first - 1) > 0 and has_cjk(text):
            degrees = _DOWNWARDS
        frame = self._frame(degrees)
        left, baseline = frame.point(x, y)
        if degrees % 90:
            right = frame.point(*self._origin(end - 1))[0] + 0.55 * style.size
        else:
            left, right = sorted((frame.point(box.x0, box.y0)[0], frame.point(box.x1, box.y1)[0]))
        return Word(text, left, right, baseline, style, degrees, box, first, space, drawn_by)

    def _turn_stacked_letters(self, words: list[Word]) -> None:
        """Find Chinese or Japanese that runs down the page but is drawn one letter at a time."""
        if not has_cjk(self._text):
            return
        frame, start = self._frame(_DOWNWARDS), 0
        for end in range(1, len(words) + 1):
            if end < len(words) and _is_under(words[end - 1], words[end]):
                continue
            stack, start = words[start:end], end
            steps = sorted(below.baseline - above.baseline for above, below in pairwise(stack))
            is_tight = len(steps) > 1 and steps[len(steps) // 2] < 1.12 * stack[0].style.size
            if is_tight and has_cjk("".join(word.text for word in stack)):
                baseline = frame.point(sorted(word.box.x0 for word in stack)[len(stack) // 2], 0)[1]
                for word in stack:
                    word.left, word.right = word.baseline - word.style.size, word.baseline
                    word.degrees, word.baseline, word.space = _DOWNWARDS, baseline, ""

    def _frame(self, degrees: int) -> Frame:
        if degrees not in self._frames:
            self._frames[degrees] = Frame(self._page_box, degrees)
        return self._frames[degrees]

    def _origin(self, index: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        return self._x.value, self._y.value

    def _box(self, index: int) -> Box:
        box = self._rectangle
        raw.FPDFText_GetLooseCharBox(self._handle, index, box)
        return Box(box.left, box.bottom, box.right, box.top)

    def _setting(self, index: int, drawn_by: int | None = None) -> _Setting:
        key = drawn_by or self._object(index)
        if key not in self._settings:
            matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(256)
            raw.FPDFText_GetMatrix(self._handle, index, matrix)
            raw.FPDFText_GetFontInfo(self._handle, index, name, len(name), None)
            if (font := name.value) not in self._fonts:
                self._fonts[font] = bool(_BOLD_FONT.search(font)), bool(_MONOSPACED_FONT.search(font)), symbols_of(font)
            bold, monospaced, symbols = self._fonts[font]
            size = abs(raw.FPDFText_GetFontSize(self._handle, index)) * math.hypot(matrix.c, matrix.d)
            angle = math.degrees(math.atan2(matrix.b, matrix.a)) if math.isfinite(matrix.a + matrix.b) else 0
            square = 90 * round(angle / 90)
            degrees = square if abs(angle - square) <= _MOST_SKEW else round(angle)
            self._settings[key] = _Setting(Style(max(round(size, 1), 1.0), bold, monospaced), degrees % 360, symbols)
        return self._settings[key]


def _from_right(letters: list[str], boxes: list[Box]) -> list[str]:
    """Put a right-to-left word's letters in order, by their places. PDFium may list them from either end.

    It always reverses the letters of a single glyph, such as the Arabic lam-alef.
    """
    glyphs: list[tuple[float, str]] = []
    for box, group in groupby(zip(letters, boxes, strict=True), key=lambda pair: pair[1]):
        glyph = "".join(letter for letter, _ in group)
        if glyphs and unicodedata.combining(glyph[:1] or " "):
            glyphs[-1] = (glyphs[-1][0], glyphs[-1][1] + glyph)
        else:
            glyphs.append((box.centre[0], glyph[::-1] if glyph.isalpha() else glyph))
    return [glyph for _, glyph in sorted(glyphs, key=lambda pair: -pair[0])]


def _is_under(above: Word, word: Word) -> bool:
    size = above.style.size
    if len(above.text) > 1 or len(word.text) > 1 or above.degrees or word.degrees or word.style.size != size:
        return False
    return abs(word.left - above.left) < 0.7 * size and 0.2 * size < word.baseline - above.baseline < 1.8 * size
