"""Writes a formula on one line: as its TeX source if the page has that, and otherwise as 3/4, x^2 or √(x+1)."""

import re

from segue.readers.documents.html.elements import Element, set_text

_ONE_TERM = re.compile(r"\d+(?:[.,]\d+)?|[^\W\d]|\W|\([^()]*\)")
_PATTERNS = {
    "mfrac": "{}/{}",
    "msup": "{}^{}",
    "msub": "{}_{}",
    "msubsup": "{}_{}^{}",
    "munder": "{}_{}",
    "mover": "{}^{}",
    "munderover": "{}_{}^{}",
    "mroot": "{}^(1/{})",
}
_SEPARATORS = {"mtable": "; ", "mtr": ", ", "mfenced": ", "}
_UNSEEN = re.compile("[\u2061-\u2064]")  # the operators that stand for "times" and the like


def write_formulas(body: Element) -> None:
    """Put plain text in place of each formula, and of the copy that KaTeX or Wikipedia shows for it."""
    for script in body.iter("script"):
        if (script.get("type") or "").startswith("math/tex"):
            script.tag = "span"
    for formula in body.xpath(".//math[not(ancestor::math)]"):  # type: ignore[union-attr]
        assert isinstance(formula, Element)
        sources = (note.text for note in formula.iter("annotation") if "tex" in note.get("encoding", "tex").lower())
        text = formula.get("alttext") or next(sources, None) or _linear(formula)
        whole = formula
        for wrapper in list(formula.iterancestors())[:3]:
            if not {"katex", "mwe-math-element"}.isdisjoint((wrapper.get("class") or "").split()):
                whole = wrapper
        is_block = formula.get("display") == "block"
        set_text(whole, f" {text} " if is_block else text)
        whole.tag = "math"


def _linear(formula: Element) -> str:
    texts: dict[Element, str] = {}
    for element in reversed(list(formula.iter())):  # children come before their parents
        parts = [texts[child] for child in element]
        pattern = _PATTERNS.get(element.tag)
        if element.tag in ("annotation", "annotation-xml", "mphantom"):
            text = ""
        elif not parts:
            text = " " if element.tag == "mspace" else _UNSEEN.sub("", element.text or "")
            text = text if element.tag in ("mtext", "mspace") else text.strip()
        elif pattern and pattern.count("{}") == len(parts):
            is_name = element.tag != "mfrac" and not len(element[0])  # as in sin^2
            text = pattern.format(parts[0] if is_name else _term(parts[0]), *map(_term, parts[1:]))
        elif element.tag == "msqrt":
            text = "√" + _term("".join(parts))
        elif element.tag in _SEPARATORS:
            text = _SEPARATORS[element.tag].join(parts)
            if element.tag == "mfenced":
                text = element.get("open", "(") + text + element.get("close", ")")
        else:
            text = _joined(element, parts)
        texts[element] = text
    return texts[formula]


def _term(text: str) -> str:
    text = text.strip()
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _joined(row: Element, parts: list[str]) -> str:
    """Join a row's parts, with a space where two would run together, as 2 and 1/2 would."""
    pieces, previous = [(row.text or "").strip()], None
    for child, part in zip(row, parts, strict=True):
        last, first = pieces[-1][-1:], part[:1]
        is_compound = child.tag == "mfrac" or (previous is not None and len(previous) > 0)
        if (last.isdigit() and first.isdigit()) or (is_compound and last.isalnum() and first.isalnum()):
            pieces.append(" ")
        if part := part + (child.tail or "").strip():
            pieces.append(part)
            previous = child
    return "".join(pieces)
