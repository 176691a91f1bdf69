"""Puts in their places the parts of a page that a browser moves as it loads: streamed content and shadow roots."""

import re

from lxml import etree

from segue.readers.documents.html.elements import Element, Omit, flat_text, set_text

_STREAMED_ID = re.compile(r"(.*)S:(\w+)")


def assemble(root: Element, omit: Omit) -> None:
    """Arrange a page as it stands once loaded, and remove its comments."""
    templates = list(root.iter("template"))
    if placeholders := {name: template for template in templates if (name := template.get("id"))}:
        _place_streamed(root, placeholders, omit)
    etree.strip_tags(root, etree.Comment)
    for template in reversed(templates):
        host = template.getparent()
        if host is not None and (template.get("shadowrootmode") or template.get("shadowroot")):
            _fill_slots(template, host)


def _place_streamed(root: Element, placeholders: dict[str, Element], omit: Omit) -> None:
    """React sends late content in a hidden element "S:1", which takes the place of the template "B:1" or "P:1"."""
    for late in root.findall(".//*[@id]"):
        if not (match := _STREAMED_ID.fullmatch(late.get("id", ""))):
            continue
        for kind in "BP":
            place = placeholders.pop(f"{match[1]}{kind}:{match[2]}", None)
            if place is not None and late is not place and late not in place.iterancestors():
                if kind == "B":
                    _remove_fallback(place, omit)
                place.tag, place.text = "span", late.text
                place.extend(list(late))
                late.text = None


def _remove_fallback(place: Element, omit: Omit) -> None:
    """Remove what is shown while content loads. It lies between the template and the comment "/$"."""
    fallback, depth = list[Element](), 1
    for sibling in place.itersiblings():
        if not isinstance(sibling.tag, str):
            depth += (sibling.text or "").startswith("$") - (sibling.text == "/$")
        if not depth:
            omit("loading message", place.tail or "")
            place.tail = None
            for element in fallback:
                if isinstance(element.tag, str):
                    etree.strip_tags(element, etree.Comment)
                    omit("loading message", f"{flat_text(element)} {element.tail or ''}")
                    set_text(element, "")
                element.tail = None
            return
        fallback.append(sibling)


def _fill_slots(shadow: Element, host: Element) -> None:
    """Show a shadow root, with each of its host's children in the slot that it names."""
    shadow.tag = "span"
    slots = {slot.get("name", ""): slot for slot in reversed(list(shadow.iter("slot")))}
    children = [child for child in host if child is not shadow]
    loose_text = (host.text or "") + (shadow.tail or "")
    if "" in slots and loose_text.strip():
        set_text(slots[""], loose_text)
        host.text = shadow.tail = None
    filled = {""} if loose_text.strip() else set()
    for child in children:
        if (name := child.get("slot", "")) in slots:
            if name not in filled:
                set_text(slots[name], "")  # a slot's own content is shown only while it is empty
                filled.add(name)
            slots[name].append(child)
    for slot in slots.values():
        slot.tag = "span"
