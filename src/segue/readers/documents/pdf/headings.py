"""Finds the headings among a PDF's paragraphs, by their fonts and by the file's bookmarks."""

import re

from segue.readers.documents.pdf.layout import BULLET, Page, Style
from segue.readers.documents.pdf.paragraphs import Block

_MOST_LINES, _MOST_CHARACTERS = 3, 200
_MOST_BOLD_CHARACTERS = 100  # of a heading that is no larger than the body
_LARGER = 1.12  # times the body's size
_SECTION_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z](?=\.\d))((?:\.\d{1,2})*)\.?\s+(?=\S)|[IVX]{1,4}\.\s+")
_NOT_A_HEADING = re.compile(r"^(?:fig(?:ure)?|table|listing|algorithm)\.? ?\d|(?:\. ?){4}|[.,;。]$|[=@]", re.I)
_WORD = re.compile(r"[^\W\d_]{2}")


def heading_levels(blocks: list[Block], pages: list[Page], body: Style) -> dict[int, int]:
    """Map the index of each block that is a heading to its level.

    A heading lies under the nearest one before it that has a larger font or, in the same font, a shorter number.
    """
    bookmarks = [{_key(title): depth for title, depth in page.bookmarks} for page in pages]
    levels = {}
    open_ranks: list[tuple[float, int, bool]] = []
    for index, block in enumerate(blocks):
        if block.kind != "prose" or len(block.lines) > _MOST_LINES:
            continue
        text, first = " ".join(line.text for line in block.lines), block.lines[0]
        if len(text) > _MOST_CHARACTERS or not _WORD.search(text):
            continue
        depth = bookmarks[first.page].get(_key(text))
        if depth is None:
            if not _looks_like_heading(text, block, body):
                continue
            number = _SECTION_NUMBER.match(text)
            depth = (number[1] or "").count(".") if number else 0
        rank = (-round(2 * first.style.size) / 2, depth, not first.style.bold)
        while open_ranks and open_ranks[-1] >= rank:
            open_ranks.pop()
        open_ranks.append(rank)
        levels[index] = len(open_ranks)
    return levels


def _key(title: str) -> str:
    """Reduce a title to what its bookmark and its printed form share, which may not include its number."""
    number = _SECTION_NUMBER.match(title)
    return re.sub(r"[\W_]", "", title[number.end() if number else 0 :].casefold())


def _looks_like_heading(text: str, block: Block, body: Style) -> bool:
    style = block.lines[0].style
    if _NOT_A_HEADING.search(text) or BULLET.match(text) or any(len(line.runs) > 2 for line in block.lines):
        return False
    if style.size >= _LARGER * body.size:
        return True
    if style.size < 0.89 * body.size or len(text) > _MOST_BOLD_CHARACTERS or text[0].islower():
        return False
    if body.bold or not all(line.style.bold for line in block.lines):
        return text.isupper() and _SECTION_NUMBER.match(text) is not None
    last_run = block.lines[-1].runs[-1]
    return not text.endswith(":") and not last_run.text.isdecimal()  # a page number makes it an entry of the contents
