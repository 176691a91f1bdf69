"""Small operations on HTML elements, which every step of the reader uses."""

import re
from collections.abc import Callable

from lxml import etree

Element = etree._Element
Omit = Callable[[str, str], None]  # records a reason, and the text that was left out for it

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details dir div dl dt fieldset figcaption figure footer "
    "form header hgroup hr legend li main menu nav ol p pre section summary table tbody td tfoot th thead tr ul "
    "h1 h2 h3 h4 h5 h6".split()
)
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+")


def text_of(element: Element) -> str:
    """Give all the text inside an element."""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def flat_text(element: Element) -> str:
    """Give an element's text on one line, with a space wherever a block or a line ends."""
    if not len(element):
        return " ".join((element.text or "").split())
    pieces = []
    for event, inner in etree.iterwalk(element, events=("start", "end")):
        if inner.tag in BLOCKS or inner.tag == "br":
            pieces.append(" ")
        if event == "start":
            pieces.append(inner.text or "")
        elif inner is not element:
            pieces.append(inner.tail or "")
    return " ".join("".join(pieces).split())


def text_lengths(root: Element) -> dict[Element, int]:
    """Count the characters in each element and its descendants, in one pass. The elements are in the page's order."""
    lengths = dict.fromkeys(root.iter(), 0)
    for element in reversed(lengths):  # children come before their parents
        inside = sum(lengths[child] + len((child.tail or "").strip()) for child in element)
        lengths[element] = len((element.text or "").strip()) + inside
    return lengths


def name_words(element: Element, attributes: tuple[str, ...] = ("class", "id")) -> set[str]:
    """Give the words in an element's class and id, in lower case: "sideNav top-bar" has four."""
    names = " ".join([element.get(attribute) or "" for attribute in attributes])
    return {word.lower() for word in _NAME_WORD.findall(names)}


def holds(element: Element, *tags: str) -> bool:
    """Say whether an element is, or has inside it, one with any of these tags."""
    return next(element.iter(*tags), None) is not None


def set_text(element: Element, text: str) -> None:
    """Put plain text in place of all that an element holds."""
    element.clear(keep_tail=True)  # type: ignore[call-arg]
    element.text = text


def leave_out(element: Element, reason: str, omit: Omit) -> None:
    """Empty an element, and record its text."""
    omit(reason, flat_text(element))
    set_text(element, "")
    if element.tag == "li":  # or it would still take a number
        element.tag = "div"
