"""Reads what a page draws besides text: the rules of tables, filled areas, pictures and small marks."""

import ctypes
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from pypdfium2 import PdfMatrix, raw

from segue.readers.documents.pdf.layout import Box
from segue.readers.documents.pdf.words import address

_THICKEST_RULE = 3.5  # points
_LARGEST_MARK = 18  # points
_MOST_PATHS = 20_000  # of one page; more make a map or a plot, and the rest are not looked at
_MOST_SEGMENTS = 4000  # of one path
_DEEPEST_FORM = 8

Colour = tuple[int, int, int, int]  # red, green, blue and opacity, from 0 to 255
Point = tuple[float, float]


class Fill(NamedTuple):
    """A filled area, and its place in the order of drawing."""

    box: Box
    colour: Colour
    order: int


@dataclass
class Drawings:
    """A page's graphics, in the PDF's own coordinates."""

    rules: list[Box] = field(default_factory=list)  # straight lines, across or down the page
    strokes: list[Box] = field(default_factory=list)  # those rules that are no part of a shape or a picture
    fills: list[Fill] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    squares: list[Box] = field(default_factory=list)  # small ones, which may be boxes to tick
    ticks: list[Box] = field(default_factory=list)  # small marks made of slanting strokes
    text_order: dict[int, int] = field(default_factory=dict)  # each text object's place in the order of drawing
    texts: list[Any] = field(default_factory=list)  # the text objects themselves
    paths: int = 0


def fill_colour(handle: Any) -> Colour:
    """Give the colour with which a path or some text is filled. It is black if PDFium cannot tell."""
    red, green, blue, opacity = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(255)
    raw.FPDFPageObj_GetFillColor(handle, red, green, blue, opacity)
    return red.value, green.value, blue.value, opacity.value


def read_drawings(page: Any) -> Drawings:
    """Go through a page's objects, and those of the forms in it."""
    drawings = Drawings()
    handles = (raw.FPDFPage_GetObject(page.raw, index) for index in range(raw.FPDFPage_CountObjects(page.raw)))
    for order, (handle, kind, outer) in enumerate(_objects(handles, PdfMatrix(), 0)):
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            drawings.text_order[address(handle)] = order
            drawings.texts.append(handle)
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            box = _bounds(handle, outer)
            (drawings.rules if _is_thin(box) else drawings.pictures).append(box)
        elif kind == raw.FPDF_PAGEOBJ_PATH and drawings.paths < _MOST_PATHS:
            drawings.paths += 1
            _add_path(handle, outer, order, drawings)
    return drawings


def widen_flat_texts(texts: list[Any]) -> bool:
    """Slant a little each text object that has no width, and say whether there was any.

    PDFium skips such an object. A line that runs down the page is one if its font is not embedded or installed.
    """
    found, unmoved = False, PdfMatrix()
    for handle in texts:
        box = _bounds(handle, unmoved)
        if box.x1 - box.x0 < 0.01 and box.y1 - box.y0 > 5:
            slant = 0.05 / (box.y1 - box.y0)
            raw.FPDFPageObj_Transform(handle, 1, 0, slant, 1, -slant * box.y1, 0)
            found = True
    return found


def _objects(handles: Iterator[Any], outer: Any, depth: int) -> Iterator[tuple[Any, int, Any]]:
    """Give each object with its kind, and the matrix of the forms that it lies in."""
    for handle in handles:
        kind = raw.FPDFPageObj_GetType(handle)
        if kind != raw.FPDF_PAGEOBJ_FORM:
            yield handle, kind, outer
        elif depth < _DEEPEST_FORM:
            inner = [raw.FPDFFormObj_GetObject(handle, index) for index in range(raw.FPDFFormObj_CountObjects(handle))]
            yield from _objects(iter(inner), _matrix(handle).multiply(outer), depth + 1)


def _matrix(handle: Any) -> Any:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, matrix)
    return PdfMatrix.from_raw(matrix)


def _bounds(handle: Any, outer: Any) -> Box:
    sides = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(handle, *sides)
    box = Box(*outer.on_rect(*(side.value for side in sides)))
    return box if math.isfinite(sum(box)) else Box(0, 0, 0, 0)


def _is_thin(box: Box) -> bool:
    return min(box.x1 - box.x0, box.y1 - box.y0) <= _THICKEST_RULE


def _add_path(handle: Any, outer: Any, order: int, drawings: Drawings) -> None:
    fill_mode, is_stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(handle, fill_mode, is_stroked)
    bounds = _bounds(handle, outer)
    colour = fill_colour(handle) if fill_mode.value else (0, 0, 0, 0)
    if not (is_stroked.value or colour[3]):
        return
    if _is_thin(bounds):
        drawings.rules.append(bounds)
        drawings.strokes.append(bounds)
        return
    for points, is_curved in _outlines(handle, _matrix(handle).multiply(outer)):
        xs, ys = zip(*points, strict=True)
        box = Box(min(xs), min(ys), max(xs), max(ys))
        if not math.isfinite(sum(box)):
            continue
        sides = [Box.around(*pair) for pair in pairwise(points)]
        straight = [side for side in sides if min(side.x1 - side.x0, side.y1 - side.y0) < 0.6]
        width, height = box.x1 - box.x0, box.y1 - box.y0
        if _is_thin(box):
            drawings.rules.append(box)
        elif max(width, height) < _LARGEST_MARK and len(straight) < len(sides) / 2 and not is_curved:
            drawings.ticks.append(box)
        else:
            if max(width, height) < _LARGEST_MARK and abs(width - height) < 1 and len(straight) >= 4:
                drawings.squares.append(box)
            if is_stroked.value:
                drawings.rules += straight
            if colour[3]:
                drawings.fills.append(Fill(box, colour, order))


def _outlines(path: Any, matrix: Any) -> list[tuple[list[Point], bool]]:
    """Give the points of each unbroken line in a path, and whether it has curves."""
    outlines: list[list[Point]] = []
    curved, x, y = set(), ctypes.c_float(), ctypes.c_float()
    for index in range(min(raw.FPDFPath_CountSegments(path), _MOST_SEGMENTS)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_MOVETO or not outlines:
            outlines.append([])
        elif kind == raw.FPDF_SEGMENT_BEZIERTO:
            curved.add(len(outlines) - 1)
        outlines[-1].append(matrix.on_point(x.value, y.value))
    return [(points, index in curved) for index, points in enumerate(outlines) if len(points) > 1]
