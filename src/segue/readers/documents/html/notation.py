"""Rewrites, as plain text or ordinary tags, what a page says by other means: raised text, form fields and roles."""

import re

from lxml import etree

from segue.readers.documents.builder import superscript
from segue.readers.documents.html.elements import BLOCKS, Element, flat_text, name_words, set_text, text_of
from segue.readers.documents.html.styles import Styles

_TAGS_OF_ROLES = {"table": "table", "row": "tr", "cell": "td", "columnheader": "th", "rowheader": "th"}
_LIST_TYPES = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"}
_LIST_TYPES |= {"lower-roman": "i", "upper-roman": "I", "decimal": "1"}
_NOT_TYPED = frozenset("hidden password submit button reset image file range color search".split())
_SWITCH_NAMES = frozenset("toggle tab tabbed tabs menu nav accordion".split())  # boxes that a style sheet hides


def rewrite_notation(body: Element, styles: Styles) -> None:
    """Rewrite a page in place, so that its plain text means what the page shows."""
    for element in list(body.iter()):
        if element.attrib:
            _rename(element, styles.of(element))
        if element.tag in ("input", "select", "textarea"):
            value = _field_value(element)
            set_text(element, f" {value} " if value else "")
    for drawing in body.iter("svg"):
        for line in drawing.iter("text", "tspan"):
            if line.tag == "text" or line.get("y") or line.get("dy"):
                line.text = " " + (line.text or "")
                line.tail = (" " if line.tag == "text" else "") + (line.tail or "")
    _mark_raised_text(body)


def _rename(element: Element, style: dict[str, str]) -> None:
    role, level = element.get("role"), element.get("aria-level", "")
    if role == "heading" and element.tag != "body":
        if level in tuple("123456") or not re.fullmatch(r"h\d", element.tag):
            element.tag = "h" + (level if level in tuple("123456") else "6" if level.isdecimal() else "2")
    elif role in _TAGS_OF_ROLES and element.tag in ("div", "span"):
        element.tag = _TAGS_OF_ROLES[role]
    elif element.tag in ("span", "a") and style.get("vertical-align") in ("super", "sub"):
        element.tag = style["vertical-align"][:3]
    elif element.tag == "ol" and (kind := style.get("list-style-type") or style.get("list-style")) in _LIST_TYPES:
        element.set("type", _LIST_TYPES[kind])


def _field_value(field: Element) -> str:
    kind = (field.get("type") or "").lower()
    if field.tag == "textarea":
        return field.text or ""
    if field.tag == "select":
        return ", ".join(flat_text(option) for option in field.iter("option") if option.get("selected") is not None)
    if kind in ("checkbox", "radio"):
        if not _SWITCH_NAMES.isdisjoint(name_words(field, ("class", "id", "name"))):
            return ""
        return "[ ]" if field.get("checked") is None else "[x]"
    return "" if kind in _NOT_TYPED else field.get("value") or ""


def _mark_raised_text(body: Element) -> None:
    """Keep superscripts, subscripts and formulas from running into the digits beside them."""
    before = ""  # the last text that was passed in this block
    events = etree.iterwalk(body, events=("start", "end"))
    for event, element in events:
        if element.tag in BLOCKS or element.tag == "br":
            before = ""
        if event == "start" and element.tag in ("sup", "sub", "math"):
            events.skip_subtree()
            if not any(inner.tag in BLOCKS for inner in element.iter()):
                set_text(element, _marked(element, before))
        before = (element.text if event == "start" else element.tail) or before


def _marked(element: Element, before: str) -> str:
    text, after = text_of(element), element.tail or ""
    touches_digit = before[-1:].isdigit() and text[:1].isdigit()
    if element.tag == "sub":
        text = "_" + text if touches_digit else text
    elif element.tag == "math" or after.startswith(("/", "⁄")):  # the second is a fraction's numerator
        text = " " + text if touches_digit else text
    else:
        text = superscript(before, text)
    return text + " " if text[-1:].isdigit() and after[:1].isdigit() else text
