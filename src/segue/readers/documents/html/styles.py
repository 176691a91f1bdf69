"""The little of CSS that says whether text is shown, struck out or raised.

Only rules whose selector is a single class or id are applied. A property that any other rule might set differently
is treated as unknown, so that text is never hidden on a guess.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from segue.readers.documents.html.elements import Element

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.S)
_PIECE = re.compile(r"([^{}]*+)([{}]|\Z)")
_DECLARATION = re.compile(r"(?:^|;)\s*+([a-z-]++)\s*+:\s*+([^;!]*+)")
_SIMPLE_SELECTOR = re.compile(r"([a-z][a-z0-9]*+)?([.#][\w-]++)")
_NAME = re.compile(r"[.#](?:[\w-]|\\.)++")
_PROPERTIES = ("display", "visibility", "text-decoration", "text-decoration-line", "vertical-align", "list-style-type")


class Styles:
    """The style sheets of one page."""

    def __init__(self, sheets: list[str]) -> None:
        self._rules: dict[str, dict[str, str]] = defaultdict(dict)  # by selector, such as ".note" or "p.note"
        self._values: dict[tuple[str, str], set[str]] = defaultdict(set)  # all that a name's property is ever given
        for sheet in sheets:
            for selectors, block, is_conditional in _rules(sheet):
                if declared := {key: value for key, value in _declarations(block).items() if key in _PROPERTIES}:
                    for selector in selectors.split(","):
                        self._add(selector.strip(), declared, is_conditional)

    def _add(self, selector: str, declared: dict[str, str], is_conditional: bool) -> None:
        if not is_conditional and _SIMPLE_SELECTOR.fullmatch(selector):
            self._rules[selector].update(declared)
        for name in _NAME.findall(selector.rpartition(" ")[2]):
            for key, value in declared.items():
                self._values[name.replace("\\", ""), key].add(value)

    def of(self, element: Element) -> dict[str, str]:
        """Give an element's own properties, without those that it inherits."""
        style: dict[str, str] = {}
        if self._rules:
            names = [f".{name}" for name in (element.get("class") or "").split()] + [f"#{element.get('id')}"]
            for selector in (*names, *(element.tag + name for name in names)):
                for key, value in self._rules.get(selector, {}).items():
                    if all(self._values.get((name, key), set()) <= {value} for name in names):
                        style[key] = value
        if inline := element.get("style"):
            style.update(_declarations(inline))
        return style


def _declarations(block: str) -> dict[str, str]:
    return {key: value.strip() for key, value in _DECLARATION.findall(block.lower())}


def _rules(sheet: str) -> Iterator[tuple[str, str, bool]]:
    """Give each rule's selectors and declarations, and whether it lies inside another, such as `@media`."""
    open_rules = []
    for text, brace in _PIECE.findall(_COMMENT.sub("", sheet)):
        if brace == "{":
            open_rules.append(text.rpartition(";")[2])
        elif open_rules:
            yield open_rules.pop(), text, bool(open_rules)
