"""Finds the main content of a web page, by its elements' roles and names and by where its prose and links are."""

import re
from dataclasses import dataclass
from typing import cast

from lxml import etree

Element = etree._Element

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_NEVER_TEXT = "script style noscript template svg canvas iframe object audio video select textarea rt rp".split()
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_HIDING_CLASSES = frozenset(
    "sr-only visually-hidden visuallyhidden screen-reader-text headerlink hash-link mw-editsection linenos "
    "lineno skip-link".split()
)
_PERMALINKS = ("#", "¶", "§", "🔗", "↑", "↩", "↩︎")

_FURNITURE_ROLES = frozenset("navigation banner contentinfo complementary search menu menubar dialog toolbar".split())
_FURNITURE_NAMES = frozenset(
    "dropdown nav navbar navigation navbox menu breadcrumb breadcrumbs sidebar sphinxsidebar footer masthead toc "
    "pagination pager cookie cookies consent popup modal share sharing social related recommended newsletter "
    "subscribe signup promo ad ads advert advertisement sponsored comments comment disqus catlinks noprint".split()
)
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+")
_CONTAINERS = frozenset("div section aside header footer nav ul ol form table center dialog menu".split())
_SHORTEST_PROSE = 60  # characters of an element's own text that make it prose, and not a label
_CORE_SHARE = 0.8  # of the prose, that the core of a page holds
_MOSTLY_LINKS = 0.3  # of the characters of an element outside the core


@dataclass(slots=True)
class _Amount:
    """The characters in an element and its descendants."""

    text: int = 0
    links: int = 0
    prose: int = 0


def text_of(element: Element) -> str:
    """Give all the text inside an element."""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def _empty(element: Element) -> None:
    element.clear(keep_tail=True)  # type: ignore[call-arg]


def remove_unseen(root: Element) -> None:
    """Remove scripts, styles, controls, hidden elements and permalinks. A formula becomes its TeX source."""
    etree.strip_elements(root, *_NEVER_TEXT, with_tail=False)
    for formula in list(root.iter("math")):
        tex = formula.get("alttext") or formula.findtext(".//annotation")
        if tex:
            _empty(formula)
            formula.text = tex
    for element in list(root.iterdescendants()):
        if _is_unseen(element):
            _empty(element)


def _is_unseen(element: Element) -> bool:
    if element.tag == "button":  # a heading that folds its section away holds its words in a button
        return element.get("aria-expanded") is None and next(element.iterancestors(*HEADINGS), None) is None
    if element.tag == "a" and not len(element) and (element.text or "").strip() in _PERMALINKS:
        return True
    if not element.attrib or element.tag == "body" or element.get("role") == "tabpanel":
        return False
    if element.get("hidden") not in (None, "until-found") or _HIDING_STYLE.search(element.get("style") or ""):
        # Some pages hide everything until a script has run, and Wikipedia hides the source of its formulas.
        return next(element.iter("main", "article", "math"), None) is None
    if element.get("aria-hidden") == "true" and element.tag in ("span", "a", "i"):
        return True
    return not _HIDING_CLASSES.isdisjoint((element.get("class") or "").split())


def _measure(root: Element) -> dict[Element, _Amount]:
    amounts = {element: _Amount() for element in root.iter()}
    for element, amount in reversed(amounts.items()):  # children come before their parents
        own = len((element.text or "").strip()) + sum(len((child.tail or "").strip()) for child in element)
        amount.text += own
        if element.tag == "a" and element.get("href") is not None:
            amount.links, amount.prose = amount.text, 0
        elif own >= _SHORTEST_PROSE or element.tag in ("p", "pre", "td"):
            amount.prose = amount.text - amount.links
        if (parent := element.getparent()) is not None and element is not root:
            total = amounts[parent]
            total.text += amount.text
            total.links += amount.links
            total.prose += amount.prose
    return amounts


def main_content(root: Element) -> list[Element]:
    """Remove the page's furniture, and give the elements to read: its main heading, if that is apart, and its body."""
    body = root.find("body")
    if body is None:
        return []
    _remove_furniture(body, _measure(body))
    amounts = _measure(body)
    main = _marked_as_main(body, amounts)
    _remove_links_around_core(main, amounts)
    if not any(amounts[heading].text for heading in main.iter("h1")):
        preceding = cast(list[Element], main.xpath("preceding::h1"))
        before = [heading for heading in preceding if amounts[heading].text]
        if before and not amounts[before[-1]].links:  # a heading that is a link is the name of the site
            return [before[-1], main]
    return [main]


def _remove_furniture(body: Element, amounts: dict[Element, _Amount]) -> None:
    """Remove what is marked or named as navigation, a sidebar or the like, unless most of the prose is in it."""
    whole = amounts[body]
    waiting = [(child, False) for child in body]
    while waiting:
        element, in_article = waiting.pop()
        amount = amounts[element]
        if not amount.text or element.tag == "pre":
            continue
        holds_content = amount.prose > whole.prose / 2 or amount.text == whole.text
        if _is_furniture(element, amount, in_article) and not (holds_content and _may_be_content(element)):
            _empty(element)
        else:
            in_article = in_article or element.tag in ("article", "main", "section") or element.get("role") == "main"
            waiting += [(child, in_article) for child in element]


def _may_be_content(element: Element) -> bool:
    """Say whether an element that looks like furniture may only be badly named, like a "has-sidebar" wrapper."""
    return element.tag not in ("nav", "footer", "aside") or next(element.iter("main", "article"), None) is not None


def _is_furniture(element: Element, amount: _Amount, in_article: bool) -> bool:
    if element.tag in ("nav", "dialog") or element.get("role") in _FURNITURE_ROLES:
        return True
    if element.tag not in _CONTAINERS:
        return False
    has_many_links = amount.links > _MOSTLY_LINKS * amount.text
    if element.tag in ("aside", "footer"):  # inside an article, these also hold notes and footnotes
        if not in_article or has_many_links:
            return True
    elif element.tag == "header" and not in_article:
        return has_many_links or next(element.iter("h1"), None) is None
    names = element.get("class") or ""
    # Documentation makes a section's id from its heading, which may be "Comments" or "Related work".
    if element.tag != "section" and "section" not in names.split():
        names += " " + (element.get("id") or "")
    if _FURNITURE_NAMES.isdisjoint(word.lower() for word in _NAME_WORD.findall(names)):
        return False
    return next(element.iter("main"), None) is None and (has_many_links or next(element.iter("h1"), None) is None)


def _marked_as_main(body: Element, amounts: dict[Element, _Amount]) -> Element:
    """Give the innermost element that the page marks as its content, if it holds most of the prose."""
    main = body
    for element, amount in amounts.items():
        if element.tag == "main" or element.get("role") == "main":
            least = 0.3
        elif element.tag == "article":
            least = 0.6
        else:
            continue
        is_inside = main is body or main in element.iterancestors()
        if (
            amount.text
            and amount.prose >= least * amounts[main].prose
            and is_inside
            and not _has_twin(element, amounts)
        ):
            main = element
    return main


def _has_twin(element: Element, amounts: dict[Element, _Amount]) -> bool:
    """Say whether an article is one of several, as on a blog's front page."""
    siblings = [*element.itersiblings("article"), *element.itersiblings("article", preceding=True)]
    return any(amounts[sibling].prose for sibling in siblings)


def _remove_links_around_core(main: Element, amounts: dict[Element, _Amount]) -> None:
    """Descend to the element that holds most of the prose, and remove the groups of links beside the way."""
    element, least = main, _CORE_SHARE * amounts[main].prose
    while least and len(element):
        core = max(element, key=lambda child: amounts[child].prose)
        if amounts[core].prose < least or core.tag in ("p", "pre", "ul", "ol", "section"):
            return
        for child in element:
            amount = amounts[child]
            is_group = child.tag in _CONTAINERS or child.tag in ("td", "tr", "a")
            if child is not core and is_group and amount.links > _MOSTLY_LINKS * amount.text:
                headings = [heading for heading in child.iter("h1") if not amounts[heading].links]
                _empty(child)
                child.extend(headings[:1])
        element = core
