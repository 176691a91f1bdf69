"""Settles which lines of an office document are headings, where its styles say too much or too little."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from segue.readers.documents.office.prepared import SLIDE
from segue.text.characters import count_words
from segue.text.sentences import ends_sentence

_CLOCK_TIME = re.compile(r"\d:\d\d")
_CLAUSE_END = re.compile(r"(?:[.;:,。；]|; (?:and|or))[\"'”’)]*$")
_FEWEST_CLAUSE_WORDS = 5
_SLIDE_LEVEL = 2  # which anydoc gives to the titles that it finds
_LONGEST_PLAIN_TITLE, _LONGEST_HEADING = 80, 300  # characters


@dataclass(slots=True)
class Part:
    """A block of a document, or the start or the end of a list item.

    Attributes:
        kind: What the part is.
        text: A block's text, or an item's bullet or number.
        title: The text as it would be written in a heading: on one line, and without the marks of notes.
        level: A heading's level.
        is_bold: Whether all of the text is bold.
        rows: The cells of a table or a sheet.
        has_header: Whether a table's first row may be its header.
    """

    kind: Literal["heading", "paragraph", "code", "table", "sheet", "item", "end of item"]
    text: str = ""
    title: str = ""
    level: int = 0
    is_bold: bool = False
    rows: Sequence[Sequence[str]] = ()
    has_header: bool = True


def settle_headings(parts: list[Part], font_sizes: Mapping[str, float]) -> None:
    """Make paragraphs of clauses that have a heading's style. Where styles mark no headings, bold lines are those."""
    filled = [part for part in parts if part.text or part.rows]
    _demote_clauses(filled)
    if sum(part.kind == "heading" for part in filled) < 2:
        _promote_bold_lines(filled, font_sizes)


def settle_slide_titles(parts: list[Part]) -> None:
    """Take a slide's first line for its title, if it has none and the line is short. A label on many slides is not."""
    filled = [part for part in parts if part.text or part.rows]
    openings = [part for before, part in pairwise(filled) if before.text == SLIDE and part.kind == "paragraph"]
    uses = Counter(part.title for part in openings)
    for part in openings:
        if _may_be_title(part) and uses[part.title] <= 2 and any(map(str.isalpha, part.title)):
            part.kind, part.level = "heading", _SLIDE_LEVEL


def _may_be_title(part: Part) -> bool:
    return part.kind == "paragraph" and 0 < len(part.title) <= _LONGEST_PLAIN_TITLE and not ends_sentence(part.title)


def _demote_clauses(parts: list[Part]) -> None:
    """Contracts number their clauses with the styles of headings. A clause is a sentence, with no text of its own."""
    headings, clauses = Counter[int](), Counter[int]()
    for part, following in pairwise([*parts, Part("item")]):
        if part.kind == "heading":
            headings[part.level] += 1
            is_sentence = _CLAUSE_END.search(part.title) and count_words(part.title) >= _FEWEST_CLAUSE_WORDS
            clauses[part.level] += bool(is_sentence) and following.kind != "paragraph"
    for part in parts:
        is_clause = 3 * clauses[part.level] > headings[part.level] and _CLAUSE_END.search(part.title)
        if part.kind == "heading" and (is_clause or len(part.title) > _LONGEST_HEADING):
            part.kind = "paragraph"


def _promote_bold_lines(parts: list[Part], font_sizes: Mapping[str, float]) -> None:
    """Find short bold lines, and rank them by size. Speakers' names repeat, and are not headings."""
    uses = Counter(part.title for part in parts if part.kind == "paragraph")
    found = []
    for before, part in pairwise([Part("paragraph"), *parts]):
        title, is_bullet = part.title, before == Part("item", "-")
        is_title = _may_be_title(part) and uses[title] == 1 and not _CLOCK_TIME.search(title)
        if is_title and part.is_bold and not is_bullet:
            found.append((part, font_sizes.get(title, 0), before.text + " " if before.kind == "item" else ""))
    if 2 * len(found) > uses.total() + 1:
        return
    ranked = sorted({size for _, size, _ in found}, reverse=True)
    for part, size, number in found:
        part.kind, part.level, part.title = "heading", ranked.index(size) + 1, number + part.title
