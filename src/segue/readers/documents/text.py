"""Reads plain text, and finds its paragraphs, hard-wrapped lines, lists, and lines that look like headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from segue.document import GUESSED, Document, Heading
from segue.readers.documents.lines import with_line_feeds
from segue.text.characters import count_words, is_cjk
from segue.text.sentences import SentenceFinder, ends_sentence

_MARKER = re.compile(r"(?:[-*+•‣◦▪–·]|\(?\d{1,3}[.)]|\(?[a-z]\))[ \t]+(?=\S)|[•・]|\d{1,3}[、）]")
_RULE = re.compile(r"[-=*_~#][-=*_~# ]{2,}")
# Signs of code, a link or an unfinished clause, and a sentence that ends in citation marks, as "1947.[12][13]" does.
_NOT_IN_HEADING = re.compile(r"[={}<>|\t]|://|[,，、—-]$|[.!?。][\"”]? ?(?:\[[^\[\]]{1,20}\])+$")
_NARROWEST, _WIDEST = 20, 200  # columns to which prose is ever wrapped
_MOST_HEADING_LINES = 3  # a title, a byline and a date
_LONGEST_HEADING = 100  # characters

_PlacedText = tuple[
    int, str
]  # the offset of its first visible character, and its text without the white space around it


@dataclass(slots=True)
class _Run:
    """Lines that read as one: a wrapped paragraph, a list item, or a line that stands alone."""

    start: int
    end: int
    marker: int  # the length of its bullet or number
    after_blank: bool


def read_text(text: str, lang: str | None = None) -> Document:
    """Read plain text. The document's text is the string itself."""
    runs: list[_Run] = []
    for block in _blocks(text):
        _add_runs(block, runs)
    finder = SentenceFinder(text, lang)
    if not runs:
        return Document(text, np.zeros(min(1, len(text)), np.int64), lang=finder.lang)
    # Without blank lines to go by, each line that stands alone is a paragraph.
    opening = text[runs[0].start : min(runs[0].end, runs[0].start + _LONGEST_HEADING + 1)]
    has_title = len(opening) <= _LONGEST_HEADING and _looks_like_heading(opening, runs[0])
    later = runs[2:] if has_title else runs[1:]  # the blank line below a title says nothing of the rest
    by_line = 5 * sum([run.after_blank for run in later]) < len(later)
    headings = _heading_runs(text, runs, by_line)
    starts: list[int] = []
    paragraphs, found = [], []
    for index, run in enumerate(runs):
        if starts and (run.after_blank or (by_line and not run.marker) or index - 1 in headings):
            paragraphs.append(len(starts))
        starts.append(run.start)
        if index in headings:
            found.append(Heading(len(starts) - 1, GUESSED, " ".join(text[run.start : run.end].split())))
        else:
            starts += finder.later_starts(run.start + run.marker, run.end)
    starts[0] = 0
    return Document(text, np.array(starts), np.array(paragraphs, np.int64), tuple(found), lang=finder.lang)


def _blocks(text: str) -> Iterator[list[_PlacedText]]:
    """Group the lines that lie between blank ones. An underline or a row of stars counts as blank."""
    text = with_line_feeds(text)
    for line_break in "\x0c\u2028\u2029":
        text = text.replace(line_break, "\n")
    block: list[_PlacedText] = []
    end = -1
    for whole in text.split("\n"):
        end += len(whole) + 1
        line = whole.lstrip("\ufeff").lstrip()
        if line and not (line[0] in "-=*_~#" and _RULE.fullmatch(line.removesuffix("\r"))):
            block.append((end - len(line), line.rstrip()))
        elif block:
            yield block
            block = []
    if block:
        yield block


def _add_runs(block: list[_PlacedText], runs: list[_Run]) -> None:
    """Join a block's wrapped lines, and append the resulting runs."""
    start, line = block[0]
    run = _Run(start, start + len(line), _marker_length(line), after_blank=True)
    runs.append(run)
    if len(block) == 1:
        return
    width, in_list = max(len(line) for _, line in block), False
    for (_, previous), (start, line) in pairwise(block):
        in_list, marker = in_list or bool(run.marker), _marker_length(line)
        # A wrapped line may begin with a number or a dash by chance.
        opens_item = marker and (in_list or ends_sentence(previous))
        if not opens_item and _wraps(previous, line, width):
            run.end = start + len(line)
        else:
            run = _Run(start, start + len(line), marker, after_blank=False)
            runs.append(run)


def _marker_length(line: str) -> int:
    match = _MARKER.match(line)
    return match.end() if match else 0


def _wraps(line: str, following: str, width: int) -> bool:
    """Say whether the break after `line` is there only because the line was full."""
    if width < _NARROWEST:
        return False
    if following[0].islower() and len(line) <= _WIDEST and not ends_sentence(line):
        return len(line) > _NARROWEST or line[0].islower() or len(line) > width / 2
    next_word = 1 if is_cjk(following[0]) else len(following[:width].split(None, 1)[0])
    return width <= _WIDEST and len(line) + 1 + next_word > 0.8 * width


def _heading_runs(text: str, runs: list[_Run], by_line: bool) -> set[int]:
    """Find the headings, which are up to three short, unpunctuated lines above a paragraph."""
    headings: set[int] = set()
    waiting: list[int] = []
    for index, run in enumerate(runs):
        is_short = run.end - run.start <= _LONGEST_HEADING
        if is_short and (run.after_blank or by_line or waiting) and _looks_like_heading(text[run.start : run.end], run):
            waiting.append(index)
        elif waiting:
            words = text[run.start : min(run.end, run.start + 400)]
            is_prose = count_words(words) >= 12 and any(stop in words for stop in ".?!。？！।")
            if len(waiting) <= _MOST_HEADING_LINES and (is_prose or (waiting[0] == 0 and len(words) > 60)):
                headings.update(waiting)
            waiting = []
    return headings


def _looks_like_heading(words: str, run: _Run) -> bool:
    if words[0].islower() or ends_sentence(words) or _NOT_IN_HEADING.search(words):
        return False
    is_list_item = run.marker and not (words[0].isdigit() and run.after_blank)
    return not is_list_item and count_words(words) <= 14 and any(map(str.isalpha, words))
