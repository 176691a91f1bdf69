"""Finds the words that a reader of a page does not see, and the pages whose words are only a picture."""

import ctypes
import math
from collections import Counter, defaultdict
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from segue.readers.documents.pdf.drawings import Colour, Drawings, fill_colour
from segue.readers.documents.pdf.layout import Box, Word

_SCALE = 1.5  # pixels to a point, at which a page is drawn to look at it
_LARGEST_SIDE = 2500  # pixels
_LEAST_CONTRAST = 12  # of 255
_NARROWEST_LETTER = 0.8  # points
_LARGEST_LABEL = 18  # points; slanting text that is larger is a watermark
_MARGIN = 0.12  # of a scan's height or width, in which a footer or a stamp may have been added as text
_FEWEST_CHARACTERS = 30  # of a text layer
_FEWEST_LINES = 6  # in a picture of text


class Appearance:
    """How a page looks. It is drawn only if its objects leave a doubt, since drawing takes longer than reading."""

    def __init__(self, page: Any, box: Box, drawings: Drawings) -> None:
        self._page, self._box, self._drawings = page, box, drawings
        self._scale = min(_SCALE, _LARGEST_SIDE / max(box.x1 - box.x0, box.y1 - box.y0, 1))

    def unseen(self, words: list[Word], objects: dict[int, Any]) -> dict[int, str]:
        """Map the index of each word that is not part of the visible text to the reason."""
        reasons = {}
        paints = {key: _paint(handle) for key, handle in objects.items() if key}
        slanting = Counter(word.text for word in words if word.degrees % 90)
        is_watermark = max(slanting.values(), default=0) > 2 and len(slanting) < slanting.total() / 2
        # Letters that are not painted, over a picture or over outlines, are what OCR has read there.
        is_all_unpainted = all(colour is None for colour, _ in paints.values())
        covers = self._covers(words, paints)
        for index, word in enumerate(words):
            colour, is_optional = paints.get(word.drawn_by, ((0, 0, 0, 255), False))
            x, y = word.box.centre
            if not self._box.holds(x, y):
                reasons[index] = "text outside the page"
            elif word.degrees % 90 and (is_watermark or word.style.size > _LARGEST_LABEL):
                reasons[index] = "watermark"
            elif colour is None or not colour[3] or min(colour[:3]) > 230 or is_optional or index in covers:
                on_picture = any(picture.holds(x, y) for picture in self._drawings.pictures)
                if not (on_picture or (colour is None and is_all_unpainted)) and self._is_blank(word.box):
                    reasons[index] = "hidden text"
            elif word.style.size < 2 and 0 < word.right - word.left < _NARROWEST_LETTER * len(word.text):
                reasons[index] = "hidden text"
        return dict.fromkeys(self._struck_out(words), "struck-out text") | reasons

    def _covers(self, words: list[Word], paints: dict[int, tuple[Colour | None, bool]]) -> set[int]:
        """Find the words that lie under a filled area, or on one of their own colour."""
        found: set[int] = set()
        if self._drawings.fills and words:
            xs, ys = np.array([word.box.centre for word in words]).T
            orders = np.array([self._drawings.text_order.get(word.drawn_by, math.inf) for word in words])
            colours = np.array([(paints.get(word.drawn_by, (None,))[0] or (0, 0, 0))[:3] for word in words])
            for (x0, y0, x1, y1), colour, order in self._drawings.fills[:2000]:
                inside = np.flatnonzero((xs > x0) & (xs < x1) & (ys > y0) & (ys < y1))
                if len(inside):
                    is_alike = np.abs(colours[inside] - colour[:3]).max(axis=1) < _LEAST_CONTRAST
                    found.update(inside[is_alike | (orders[inside] < order)].tolist())
        return found

    def _struck_out(self, words: list[Word]) -> list[int]:
        """Find the words through whose middle runs a line that begins and ends with them."""
        by_height = defaultdict(list)
        for rule in self._drawings.strokes:
            if rule.x1 - rule.x0 > 2 * (rule.y1 - rule.y0):
                by_height[round((rule.y0 + rule.y1) / 2)].append(rule)
        crossed = defaultdict(list)
        for index, word in enumerate(words if by_height else []):
            baseline, size = self._box.y1 - word.baseline, word.style.size
            heights = range(math.ceil(baseline + 0.1 * size), int(baseline + 0.7 * min(size, 99)) + 1)
            through = [
                (height, rule)
                for height in (() if word.degrees else heights)
                for rule in by_height.get(height, ())
                if rule.x0 - 0.2 * size < word.box.x0 and word.box.x1 < rule.x1 + 0.5 * size
            ]
            if 0 < len(through) <= 2 and all(0.15 < (height - baseline) / size < 0.47 for height, _ in through):
                crossed[through[0][1]].append(index)
        struck = []
        for rule, indices in crossed.items():
            under = [words[index] for index in indices]
            width = sum(word.right - word.left + 0.4 * word.style.size for word in under)
            if width > 0.85 * (rule.x1 - rule.x0) and sum(map(str.isalnum, "".join(word.text for word in under))) > 1:
                struck += indices
        return struck

    def is_scan(self, words: list[Word]) -> bool:
        """Say whether much of the page is a picture of text that has no text layer."""
        page = self._box
        dx, dy = _MARGIN * (page.x1 - page.x0), _MARGIN * (page.y1 - page.y0)
        inner = Box(page.x0 + dx / 2, page.y0 + dy, page.x1 - dx / 2, page.y1 - dy)
        pictures = [picture for picture in self._drawings.pictures if picture.area > page.area / 100]
        share = sum(picture.area for picture in pictures) / max(page.area, 1)
        if share < 0.35:
            return not words and self._drawings.paths > 200 and self._shows_lines(page)  # letters drawn as outlines
        inside = [word for word in words if inner.holds(*word.box.centre)]
        characters = sum(len(word.text) for word in inside)
        if characters < _FEWEST_CHARACTERS and share > 0.5:
            return True
        x0s, y0s, x1s, y1s = zip(*pictures, strict=True)
        area = Box(min(x0s), min(y0s), max(x1s), max(y1s))
        covered = sum(len(word.text) for word in inside if area.holds(*word.box.centre))
        if covered >= 4 * _FEWEST_CHARACTERS or characters > 20 * _FEWEST_CHARACTERS:
            return False
        return self._shows_lines(area, without=words)

    def _shows_lines(self, area: Box, without: list[Word] | None = None) -> bool:
        """Say whether an area looks like print: thin bands of ink, with clear paper between them."""
        pixels = self._pixels.copy()
        paper = np.median(pixels[self._slices(area)]) if pixels[self._slices(area)].size else 0
        for word in without or []:
            pixels[self._slices(word.box)] = paper
        ink = pixels[self._slices(area)] < paper - 60
        if paper < 160 or not ink.any():
            return False
        for rows in (ink, ink.T):
            strokes = np.count_nonzero(rows[:, 1:] != rows[:, :-1], axis=1)
            is_print = np.r_[False, strokes > max(40, 0.25 * strokes.max()), False]
            heights = np.diff(np.flatnonzero(np.diff(is_print)))[::2] / self._scale
            lines = heights[(heights > 2) & (heights < 20)]
            if len(lines) >= _FEWEST_LINES and lines.sum() > 0.15 * np.ptp(np.flatnonzero(strokes)) / self._scale:
                return True
        return False

    def _is_blank(self, box: Box) -> bool:
        dx, dy = 0.1 * (box.x1 - box.x0), 0.2 * (box.y1 - box.y0)
        pixels = self._pixels[self._slices(Box(box.x0 + dx, box.y0 + dy, box.x1 - dx, box.y1 - dy))]
        return bool(pixels.size > 3 and np.ptp(pixels) < _LEAST_CONTRAST)

    def _slices(self, box: Box) -> tuple[slice, slice]:
        page = self._box
        top, bottom, left, right = (
            max(0, round(length * self._scale))
            for length in (page.y1 - box.y1, page.y1 - box.y0, box.x0 - page.x0, box.x1 - page.x0)
        )
        return slice(top, bottom), slice(left, right)

    @cached_property
    def _pixels(self) -> NDArray[np.uint8]:
        """The page in grey, turned so that it lies as its own coordinates do."""
        rotation = -self._page.get_rotation() % 360
        bitmap = self._page.render(self._scale, rotation, grayscale=True, draw_annots=False, may_draw_forms=False)
        return np.array(bitmap.to_numpy(), np.uint8).reshape(bitmap.height, bitmap.width)


def _paint(text_object: Any) -> tuple[Colour | None, bool]:
    """Give the colour of some text, or None if it is not painted, and whether it is on a layer that may be off."""
    mode = raw.FPDFTextObj_GetTextRenderMode(text_object)
    name, length, is_optional = (ctypes.c_ushort * 4)(), ctypes.c_ulong(), False
    for index in range(raw.FPDFPageObj_CountMarks(text_object)):
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(text_object, index), name, ctypes.sizeof(name), length)
        is_optional = is_optional or name[:3] == [ord("O"), ord("C"), 0]
    return None if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE else fill_colour(text_object), is_optional
