"""Leaves out what a reader of a page would not see. What a click unfolds counts as seen."""

import re

from lxml import etree

from segue.readers.documents.html.elements import (
    HEADINGS,
    Element,
    Omit,
    flat_text,
    holds,
    leave_out,
    name_words,
    text_lengths,
)
from segue.readers.documents.html.styles import Styles

_NEVER_TEXT = "script style template canvas iframe noembed audio video datalist rp title desc metadata defs".split()
_REASONS = {"rt": "ruby annotation", "del": "struck-out text", "s": "struck-out text", "strike": "struck-out text"}
_REASONS_BY_CLASS = {
    "text for screen readers": r"(?:[\w-]+-)?(?:sr-only|visually-?hidden|screen-?reader(?:-text|-only)?|offscreen)"
    r"|skip-link",
    "link or icon": r"headerlink|hash-link|mw-editsection|material-(?:icons|symbols)[\w-]*",
    "line number": r"linenos?",
    "page number": r"page-?(?:num|no|number)",
}
_CLASS = re.compile("|".join(rf"(?<!\S)({names})(?!\S)" for names in _REASONS_BY_CLASS.values()), re.I)
_PERMALINKS = ("#", "¶", "§", "🔗", "↑", "↩", "↩︎")
_LONGEST_PAGE_NUMBER = 20  # characters

_FOLD_NAMES = frozenset("accordion answer collapse collapsed collapsible expandable faq pane spoiler tab tabs".split())
_TARGETS = ("aria-controls", "data-target", "data-bs-target")
_ZERO = re.compile(r"0*\.?0+(?:px|pt|r?em|%)?")
_FAR_OFF = re.compile(r"-\d{4,}px|-\d{3,}r?em|-999px")
_WHITE = ("white", "#fff", "#ffffff", "rgb(255,255,255)", "rgb(255, 255, 255)")
_FEWEST_WITHOUT_SCRIPT = 300  # characters of a <noscript> that is the page, and not a request to turn scripts on


def remove_unseen(body: Element, styles: Styles, omit: Omit) -> None:
    """Remove scripts, hidden and struck-out text, buttons and page marks."""
    page = _Page(body, styles)
    waiting = list(reversed(body))
    while waiting:
        element = waiting.pop()
        if reason := page.reason_to_omit(element):
            leave_out(element, reason, omit)
        else:
            waiting += reversed(element)


class _Page:
    def __init__(self, body: Element, styles: Styles) -> None:
        root = body.getroottree().getroot()
        self._styles = styles
        self._scripts = " ".join(script.text or " " for script in root.iter("script"))
        self._is_plain_white = not holds(root, "link", "style") and not any(
            "background" in f"{element.get('style')} {element.keys()}" or element.get("bgcolor")
            for element in root.iter()
        )
        etree.strip_elements(body, *_NEVER_TEXT, with_tail=False)
        self._lengths = text_lengths(body)
        self._length = self._lengths[body]
        self._unfolded = {name for element in self._lengths for name in _targets(element)}

    def reason_to_omit(self, element: Element) -> str | None:
        length = self._lengths[element]
        if element.tag in _REASONS:
            return _REASONS[element.tag]
        if element.tag == "noscript":
            return None if length > max(self._length / 2, _FEWEST_WITHOUT_SCRIPT) else "hidden text"
        if element.tag == "button" and not _is_question(element):
            return "button"
        if element.tag == "a" and not len(element) and (element.text or "").strip() in _PERMALINKS:
            return "link or icon"
        if not element.attrib:
            return None
        style = self._styles.of(element)
        if "line-through" in style.get("text-decoration", "") + style.get("text-decoration-line", ""):
            return "struck-out text"
        if self._is_hidden(element, style) and not self._is_shown_later(element):
            return "hidden text"
        if "pagebreak" in f"{element.get('epub:type')} {element.get('role')}" and length <= _LONGEST_PAGE_NUMBER:
            return "page number"
        if named := _CLASS.search(element.get("class") or ""):
            reason = list(_REASONS_BY_CLASS)[(named.lastindex or 1) - 1]
            if reason != "page number" or length <= _LONGEST_PAGE_NUMBER:
                return reason
        return "text for screen readers" if self._repeats_for_screen_readers(element) else None

    def _is_hidden(self, element: Element, style: dict[str, str]) -> bool:
        if element.get("hidden") not in (None, "until-found"):
            return True
        if not style:
            return False
        if style.get("display") == "none" or style.get("visibility") in ("hidden", "collapse"):
            return True
        zeros = {key for key, value in style.items() if _ZERO.fullmatch(value)}
        if style.get("overflow") == "hidden" and zeros & {"height", "max-height", "width", "max-width"}:
            return not any(key.startswith("padding") for key in style.keys() - zeros)
        if any(_FAR_OFF.fullmatch(style.get(key, "")) for key in ("left", "top", "text-indent", "margin-left")):
            return True
        if "opacity" in zeros and not self._scripts:  # a script may fade it in
            return True
        colour, background = style.get("color"), style.get("background-color") or style.get("background")
        is_blank = (colour is not None and colour == background) or (colour in _WHITE and self._is_plain_white)
        # A child may set its own size or colour.
        return ("font-size" in zeros or is_blank) and not any(child.attrib for child in element.iterdescendants())

    def _is_shown_later(self, element: Element) -> bool:
        """Say whether a hidden element is one that a click unfolds, or the page's content, which a script reveals."""
        name, length = element.get("id"), self._lengths[element]
        if length > self._length / 2:
            is_named = name is not None and re.search(f"[\"'#]{re.escape(name)}[\"']", self._scripts) is not None
            if is_named or (self._scripts and (length == self._length or holds(element, "main", "article"))):
                return True
        if name in self._unfolded or element.get("role") in ("tabpanel", "region"):
            return True
        if element.tag in ("span", "a", "input", "label", "button"):
            return False
        parent, before = element.getparent(), element.getprevious()
        if not _FOLD_NAMES.isdisjoint(name_words(element)):
            return True
        if before is None or parent is None or not 0 < self._lengths[before] < 300:
            return False
        in_fold = not _FOLD_NAMES.isdisjoint(name_words(before) | name_words(parent))
        is_switch = any(part.get("aria-expanded") or part.get("onclick") for part in before.iter())
        is_asked = before.tag in ("dt", "button", *HEADINGS) and flat_text(before).endswith(("?", "？"))
        return in_fold or is_switch or (is_asked and bool(self._scripts))

    def _repeats_for_screen_readers(self, element: Element) -> bool:
        """Say whether an element only repeats its neighbour, which is seen but is hidden from screen readers."""
        return any(
            twin is not None
            and twin.get("aria-hidden") == "true" != element.get("aria-hidden")
            and 0 < self._lengths[twin] == self._lengths[element]
            and flat_text(twin) == flat_text(element)
            for twin in (element.getprevious(), element.getnext())
        )


def _targets(element: Element) -> list[str]:
    """List the ids of the elements that a click on this one unfolds."""
    names = [element.get(key) or "" for key in _TARGETS]
    if element.tag == "a" and any(element.get(key) for key in ("aria-expanded", "data-toggle", "data-bs-toggle")):
        names.append(element.get("href") or "")
    return " ".join(names).replace("#", " ").split()


def _is_question(button: Element) -> bool:
    """Say whether a button's words are the title of something that it unfolds, and not a command."""
    parent = button.getparent()
    if parent is not None and parent.tag in (*HEADINGS, "dt", "th", "p") and not (parent.text or "").strip():
        return True
    if button.get("aria-expanded") or button.get("role") == "tab" or _targets(button):
        return True
    return not _FOLD_NAMES.isdisjoint(name_words(button)) or flat_text(button).endswith(("?", "？"))
