"""Reads what was filled in on a page: the values of fields, typed notes and ticked boxes."""

import ctypes
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from pypdfium2 import raw

from segue.document import Omission
from segue.readers.documents.pdf.drawings import Drawings
from segue.readers.documents.pdf.layout import Box, Frame, Page, Style, Word

_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_MOST_MARKS = 400  # on one page; more make a plot
_PASSWORD = 1 << 13  # a text field's flag


@contextmanager
def open_form(pdf: Any) -> Iterator[Any]:
    """Give the handle through which PDFium reads a file's fields, or None if it has none. No script is run."""
    settings = raw.FPDF_FORMFILLINFO(version=2)
    has_form = pdf.get_formtype() != raw.FORMTYPE_NONE
    form = raw.FPDFDOC_InitFormFillEnvironment(pdf.raw, settings) if has_form else None
    try:
        yield form
    finally:
        if form:
            raw.FPDFDOC_ExitFormFillEnvironment(form)


def annotation_texts(pdf_page: Any, form: Any, page: Page) -> list[tuple[str, Box]]:
    """List the text and place of each field and typed note. Comments, which a page does not show, are omitted."""
    texts = []
    for index in range(raw.FPDFPage_GetAnnotCount(pdf_page.raw)):
        annotation, rectangle = raw.FPDFPage_GetAnnot(pdf_page.raw, index), raw.FS_RECTF()
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP) and raw.FPDFAnnot_GetRect(annotation, rectangle):
            box = Box.around((rectangle.left, rectangle.bottom), (rectangle.right, rectangle.top))
            is_field = kind == raw.FPDF_ANNOT_WIDGET
            text = (
                _value(form, annotation) if is_field else _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
            )
            if text and not is_field and kind != raw.FPDF_ANNOT_FREETEXT:
                page.omissions.append(Omission("comment", " ".join(text.split()), page.index + 1))
            elif text and not raw.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN and math.isfinite(sum(box)):
                texts.append((text, box))
        raw.FPDFPage_CloseAnnot(annotation)
    return texts


def _value(form: Any, field: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, field) if form else None
    if kind in _BOXES:
        state = _string(raw.FPDFAnnot_GetStringValue, field, b"AS")  # the name of the look that the box has now
        return "[ ]" if state in ("", "Off") else "[x]"
    if kind not in _TYPED or raw.FPDFAnnot_GetFormFieldFlags(form, field) & _PASSWORD:
        return ""
    options = range(raw.FPDFAnnot_GetOptionCount(form, field))
    chosen = [index for index in options if raw.FPDFAnnot_IsOptionSelected(form, field, index)]
    labels = [_string(raw.FPDFAnnot_GetOptionLabel, form, field, index) for index in chosen]
    return ", ".join(labels) or _string(raw.FPDFAnnot_GetFormFieldValue, form, field)


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    """Call one of PDFium's functions that give UTF-16: once for its length, and once for the text."""
    size = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    getter(*arguments, buffer, size)
    return bytes(buffer)[:-2].decode("utf-16-le", "replace").strip()


def drawn_boxes(drawings: Drawings, words: list[Word]) -> list[tuple[str, Box]]:
    """List the small squares beside words as ticked or empty, if any of them has a tick drawn in it."""
    marks = drawings.ticks + drawings.squares  # a chosen radio button holds a smaller disc
    if not 1 < len(marks) < _MOST_MARKS:
        return []
    boxes: list[tuple[str, Box]] = []
    for square in sorted(drawings.squares, key=lambda square: -square.area):
        (x, y), side = square.centre, square.x1 - square.x0
        if any(box.holds(x, y) for _, box in boxes) or any(square.holds(*word.box.centre) for word in words):
            continue
        if any(word.box.y0 < y < word.box.y1 and -side / 4 < word.box.x0 - square.x1 < 2 * side for word in words):
            inner = (mark for mark in marks if mark.area > square.area / 8 and square.holds(*mark.centre))
            is_ticked = any(mark in drawings.ticks or mark.area < square.area / 2 for mark in inner)
            boxes.append(("[x]" if is_ticked else "[ ]", square))
    states = {text for text, _ in boxes}
    return boxes if "[x]" in states and (drawings.ticks or "[ ]" in states) else []


def with_entries(words: list[Word], entries: list[tuple[str, Box]], frame: Frame) -> list[Word]:
    """Add filled-in texts to a page's words, each on the line of the label beside it."""
    own = [word for word in words if word.degrees == frame.degrees]
    added = []
    for text, box in entries:
        left, top, right, bottom = frame.box(box)
        beside = [word for word in own if top < word.baseline - 0.3 * word.style.size < bottom]
        label = min(beside, key=lambda word: min(abs(left - word.right), abs(word.left - right)), default=None)
        size = label.style.size if label else sorted([10.0, *(word.style.size for word in own)])[len(own) // 2]
        is_one_line = bottom - top < 2.6 * size
        baseline = label.baseline if label and is_one_line else min(top + size, bottom)
        if label and box.holds(*label.box.centre):
            if " ".join(word.text for word in beside if box.holds(*word.box.centre)) == text:  # it is printed too
                continue
            if any(map(str.isalpha, label.text)):  # the label stands in a corner of the field
                baseline = max(bottom - 1, label.baseline + 0.7 * size)
        right = min(right, left + 0.5 * size * len(text))
        style, order = Style(size, False, False), label.order if label else 0
        added.append(Word(" ".join(text.split()), left, right, baseline, style, frame.degrees, box, order, " ", 0))
    return words + added
