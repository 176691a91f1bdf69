"""Finds the main content of a web page, by its elements' roles and names and by where its prose and links are.

A role, such as "navigation", is enough to leave an element out. A name, such as "cookies", is not: the element must
also lie outside the content, or be made of links or controls.
"""

import re
from dataclasses import dataclass
from typing import cast

from segue.readers.documents.html.elements import HEADINGS, Element, Omit, flat_text, holds, leave_out, name_words

_ROLES = dict.fromkeys("navigation search menu menubar toolbar".split(), "navigation") | {
    "banner": "page header",
    "contentinfo": "page footer",
    "complementary": "sidebar",
    "dialog": "pop-up",
    "alertdialog": "pop-up",
}
_NAMES = {
    name: reason
    for reason, names in {
        "comments": "comments comment disqus",
        "navigation": "dropdown nav navbar navigation navbox menu breadcrumb breadcrumbs toc pagination pager catlinks",
        "sidebar": "sidebar sphinxsidebar noprint",
        "page header": "masthead",
        "page footer": "footer",
        "pop-up": "cookie cookies consent popup modal",
        "promotion": "share sharing social newsletter subscribe signup promo ad ads advert advertisement sponsored",
        "links to other pages": "related recommended",
    }.items()
    for name in names.split()
}
_OTHER_STORIES = re.compile(
    r"\b(?:related|recommended|more|other|popular|top|latest) (?:stories|articles|posts|news|coverage)\b"
    r"|^(?:related|recommended|trending|most (?:read|popular)|read (?:more|next|also))\W*$|\byou m\w+ (?:also )?like",
    re.I,
)
_CONTAINERS = frozenset("div section aside header footer nav ul ol form table center dialog menu".split())
_CONTROLS = ("button", "input", "select", "textarea", "form")
_SHORTEST_PROSE = 60  # characters of an element's own text that make it prose, and not a label
_LONGEST_LABEL = 30  # characters, as in "Story continues below"
_SHORTEST_ARTICLE = 600  # characters of prose; with fewer beside them, comments are the page's content
_CORE_SHARE = 0.8  # of the prose, that the core of a page holds
_MOSTLY_LINKS = 0.3  # of an element's characters


@dataclass(slots=True)
class _Amount:
    """The characters in an element and its descendants, and the number of controls."""

    text: int = 0
    links: int = 0
    prose: int = 0
    unnamed_prose: int = 0  # outside all that is marked or named as furniture
    controls: int = 0

    @property
    def has_many_links(self) -> bool:
        return self.links > _MOSTLY_LINKS * self.text


def main_content(body: Element, omit: Omit) -> list[Element]:
    """Remove the page's furniture, and give the elements to read: its main heading, if that is apart, and its body."""
    _Furniture(body).remove(omit)
    amounts = _measure(body)
    main = _marked_as_main(body, amounts)
    _remove_links_around_core(main, amounts, omit)
    kept = [main]
    if not any(amounts[heading].text for heading in main.iter("h1")):
        preceding = cast(list[Element], main.xpath("preceding::h1"))
        before = [heading for heading in preceding if heading in amounts and amounts[heading].text]
        if before and not amounts[before[-1]].links:  # a heading that is a link is the name of the site
            kept.insert(0, before[-1])
    if main is not body:
        for element in kept:
            _detach(element)
        omit("outside the main content", flat_text(body))
    return kept


def _detach(element: Element) -> None:
    gap = element.makeelement("div")
    gap.tail, element.tail = element.tail, None
    cast(Element, element.getparent()).replace(element, gap)


def _measure(root: Element, suspects: dict[Element, str] | None = None) -> dict[Element, _Amount]:
    amounts = {element: _Amount() for element in root.iter()}
    for element, amount in reversed(amounts.items()):  # children come before their parents
        own = len((element.text or "").strip()) + sum(len((child.tail or "").strip()) for child in element)
        amount.text += own
        amount.controls += element.tag in _CONTROLS
        if element.tag == "a" and element.get("href") is not None:
            amount.links, amount.prose, amount.unnamed_prose = amount.text, 0, 0
        elif own >= _SHORTEST_PROSE or element.tag in ("p", "pre", "td"):
            amount.prose = amount.unnamed_prose = amount.text - amount.links
        if (parent := element.getparent()) is not None and element is not root:
            total = amounts[parent]
            total.text += amount.text
            total.links += amount.links
            total.prose += amount.prose
            total.controls += amount.controls
            total.unnamed_prose += 0 if suspects and element in suspects else amount.unnamed_prose
    return amounts


def _suspicion(element: Element) -> str | None:
    """Say what kind of furniture an element's tag, role or name suggests."""
    if (role := element.get("role")) in _ROLES:
        return _ROLES[role]
    if element.tag in ("nav", "dialog", "aside", "footer"):
        return {"nav": "navigation", "dialog": "pop-up", "aside": "sidebar", "footer": "page footer"}[element.tag]
    if element.tag not in _CONTAINERS or not element.attrib:
        return None
    # Documentation makes a section's id from its heading, which may be "Comments" or "Related work".
    is_section = element.tag == "section" or "section" in (element.get("class") or "").split()
    words = name_words(element, ("class",) if is_section else ("class", "id"))
    return next((reason for name, reason in _NAMES.items() if name in words), None) if words & _NAMES.keys() else None


class _Furniture:
    """Weighs each element that looks like navigation, a sidebar or the like."""

    def __init__(self, body: Element) -> None:
        self._body = body
        self._suspects = {element: reason for element in body.iterdescendants() if (reason := _suspicion(element))}
        amounts = _measure(body)
        self._prose = amounts[body].prose
        for element, reason in list(self._suspects.items()):
            if reason != "comments" and self._is_wrapper(element, amounts):
                del self._suspects[element]
        self._amounts = _measure(body, self._suspects)
        if self._amounts[body].unnamed_prose < min(_SHORTEST_ARTICLE, self._prose / 2):  # a forum's thread
            self._suspects = {element: reason for element, reason in self._suspects.items() if reason != "comments"}
            self._amounts = _measure(body, self._suspects)
        self._core = self._find_core()

    def _is_wrapper(self, element: Element, amounts: dict[Element, _Amount]) -> bool:
        """Say whether an element that looks like furniture is only badly named, as "has-sidebar" is."""
        if amounts[element].prose <= self._prose / 2 and amounts[element].text < amounts[self._body].text:
            return False
        return element.tag not in ("nav", "footer", "aside") or holds(element, "main", "article")

    def _find_core(self) -> Element:
        """Find the innermost element that holds most of the prose that is under no suspicion."""
        core, least = self._body, _CORE_SHARE * self._amounts[self._body].unnamed_prose
        while least:
            children = [child for child in core if child not in self._suspects and len(child) and child.tag != "p"]
            inner = next((child for child in children if self._amounts[child].unnamed_prose >= least), None)
            if inner is None:
                break
            core = inner
        return core

    def remove(self, omit: Omit) -> None:
        waiting = [(child, False, False) for child in reversed(self._body)]
        while waiting:
            element, in_article, in_core = waiting.pop()
            if not self._amounts[element].text or element.tag == "pre":
                continue
            if reason := self._reason_to_omit(element, in_article, in_core):
                leave_out(element, reason, omit)
            else:
                is_article = element.tag in ("article", "main", "section") or element.get("role") == "main"
                place = (in_article or is_article, in_core or element is self._core)
                waiting += [(child, *place) for child in reversed(element)]

    def _reason_to_omit(self, element: Element, in_article: bool, in_core: bool) -> str | None:
        amount, reason = self._amounts[element], self._suspects.get(element)
        if reason is None:
            if element.tag == "header" and not in_article and amount.prose <= self._prose / 2:
                is_title = holds(element, "h1") or (in_core and holds(element, *HEADINGS))
                return "page header" if amount.has_many_links or not is_title else None
            return "links to other pages" if self._is_box_of_links(element) else None
        if element.tag in ("nav", "dialog") or (element.get("role") in _ROLES and reason != "sidebar"):
            return reason
        if element.tag in ("aside", "footer") or element.get("role") in _ROLES:
            return None if (in_article or in_core) and not amount.has_many_links else reason  # it may hold notes
        if holds(element, "main"):
            return None
        if amount.has_many_links:
            return reason
        if holds(element, "h1") or self._is_section(element):
            return None
        is_prose = not amount.controls and amount.text > _LONGEST_LABEL
        return None if in_core and is_prose and reason != "comments" else reason

    def _is_section(self, element: Element) -> bool:
        """Say whether an element opens with a heading, as its neighbours in the content do, and has no controls."""
        title = self._title(element)
        if title is None or self._amounts[element].controls:
            return False
        if self._suspects[element] == "comments" and any(part in self._suspects for part in element.iterdescendants()):
            return False
        for sibling in (element.getprevious(), element.getnext()):
            other = None if sibling is None else self._title(sibling)
            if other is not None and other.tag == title.tag and element.getparent() in (self._core, self._body):
                return self._suspects[element] not in ("sidebar", "page footer")
        is_named_after_title = not name_words(element).isdisjoint(flat_text(title).lower().split())
        return is_named_after_title and element.getparent() is self._core

    def _title(self, element: Element) -> Element | None:
        """Give the heading with which an element opens, if it has one."""
        for _ in range(3):
            first = next((child for child in element if self._amounts[child].text), None)
            if first is None or (element.text or "").strip():
                break
            if first.tag in HEADINGS:
                return first
            element = first
        return None

    def _is_box_of_links(self, element: Element) -> bool:
        """Say whether an element is a title with links, which breaks into the prose or offers other stories."""
        amount = self._amounts[element]
        if element.tag not in ("div", "section") or not amount.has_many_links:
            return False
        if amount.prose > self._prose / 4 or holds(element, "h1"):
            return False
        title = self._title(element)
        if title is None or self._amounts[title].text == amount.text:
            return False
        if _OTHER_STORIES.search(flat_text(title)):
            return True
        neighbours = (element.getprevious(), element.getnext())
        interrupts = all(other is not None and other.tag == "p" for other in neighbours)
        return interrupts and amount.links > 0.9 * (amount.text - self._amounts[title].text)


def _marked_as_main(body: Element, amounts: dict[Element, _Amount]) -> Element:
    """Give the innermost element that the page marks as its content, if it holds most of the prose."""
    main = body
    for element, amount in amounts.items():
        if element.tag == "main" or element.get("role") == "main":
            least = 0.5
        elif element.tag == "article":  # more prose beside it is its continuation, unless it comes with links
            links_beside, text_beside = amounts[main].links - amount.links, amounts[main].text - amount.text
            least = 0.6 if links_beside > 0.1 * text_beside else 0.95
        else:
            continue
        holds_most = amount.text and amount.prose >= least * amounts[main].prose
        if holds_most and (main is body or main in element.iterancestors()) and not _has_twin(element, amounts):
            main = element
    return main


def _has_twin(element: Element, amounts: dict[Element, _Amount]) -> bool:
    """Say whether an article is one of several, as on a blog's front page."""
    siblings = [*element.itersiblings("article"), *element.itersiblings("article", preceding=True)]
    return any(amounts[sibling].prose for sibling in siblings)


def _remove_links_around_core(main: Element, amounts: dict[Element, _Amount], omit: Omit) -> None:
    """Descend to the element that holds most of the prose, and remove the groups of links beside the way."""
    element, least = main, _CORE_SHARE * amounts[main].prose
    while least and len(element):
        core = max(element, key=lambda child: amounts[child].prose)
        if amounts[core].prose < least or core.tag in ("p", "pre", "ul", "ol", "section"):
            return
        if any(child.tag in HEADINGS[1:] for child in element) and any(child.tag == "p" for child in element):
            return  # these are the parts of the content, and links among them are its references
        for child in element:
            is_group = child.tag in _CONTAINERS or child.tag in ("td", "tr", "a")
            if child is not core and is_group and amounts[child].has_many_links:
                headings = [heading for heading in child.iter("h1") if not amounts[heading].links][:1]
                for heading in headings:
                    _detach(heading)
                leave_out(child, "links to other pages", omit)
                child.extend(headings)
        element = core
