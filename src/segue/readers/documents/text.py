"""Plain text: paragraphs, hard-wrapped lines, lists, and lines that look like headings."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from segue.document import GUESSED, Document, Heading
from segue.text.characters import count_words, is_cjk
from segue.text.sentences import SentenceFinder, ends_sentence

LINE = re.compile(r"([^\r\n\x0c\u2028\u2029]*)(?:\r\n|[\r\n\x0c\u2028\u2029]|\Z)")
_MARKER = re.compile(r"(?:[-*+•‣◦▪–·]|\(?\d{1,3}[.)]|\(?[a-z]\))[ \t]+(?=\S)|[•・]|\d{1,3}[、）]")
_RULE = re.compile(r"[-=*_~#][-=*_~# ]{2,}")
_NOT_IN_HEADING = re.compile(r"[={}<>|\t]|://|[,，、—-]$")
_NARROWEST, _WIDEST = 20, 200  # columns to which prose is ever wrapped
_HEADING_LINES = 3  # a title, a byline and a date


class _Line(NamedTuple):
    start: int  # of its first visible character
    text: str


class _Run(NamedTuple):
    """Lines that read as one: a wrapped paragraph, a list item, or a line that stands alone."""

    start: int
    end: int
    marker: int  # length of its bullet or number
    after_blank: bool


def read_text(text: str, lang: str | None = None) -> Document:
    runs = [run for block in _blocks(text) for run in _runs(block)]
    finder = SentenceFinder(text, lang)
    if not runs:
        return Document(text, np.zeros(min(1, len(text)), np.int64), lang=finder.lang)
    # Without blank lines to go by, each line that stands alone is a paragraph.
    by_line = 5 * sum(run.after_blank for run in runs[1:]) < len(runs) - 1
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


def _blocks(text: str) -> Iterator[list[_Line]]:
    """Lines between blank ones. An underline or a row of stars counts as blank."""
    block: list[_Line] = []
    for match in LINE.finditer(text):
        line = match[1].lstrip("\ufeff").lstrip()
        if line and not (line[0] in "-=*_~#" and _RULE.fullmatch(line)):
            block.append(_Line(match.end(1) - len(line), line.rstrip()))
        elif block:
            yield block
            block = []
    if block:
        yield block


def _runs(block: list[_Line]) -> Iterator[_Run]:
    width = max(len(line.text) for line in block)
    start, marker, in_list = block[0].start, _marker(block[0]), False
    for line, following in pairwise(block):
        in_list = in_list or bool(marker)
        wrapped, next_marker = _wraps(line.text, following.text, width), _marker(following)
        # A wrapped line may begin with a number or a dash by chance.
        if wrapped and not (next_marker and (in_list or ends_sentence(line.text))):
            continue
        yield _Run(start, line.start + len(line.text), marker, start == block[0].start)
        start, marker = following.start, next_marker
    yield _Run(start, block[-1].start + len(block[-1].text), marker, start == block[0].start)


def _marker(line: _Line) -> int:
    match = _MARKER.match(line.text)
    return match.end() if match else 0


def _wraps(line: str, following: str, width: int) -> bool:
    """Whether the break after `line` is there only because the line was full."""
    if width < _NARROWEST:
        return False
    if following[0].islower() and len(line) <= _WIDEST and not ends_sentence(line):
        return len(line) > _NARROWEST or line[0].islower() or len(line) > width / 2
    next_word = 1 if is_cjk(following[0]) else len(following[:width].split(None, 1)[0])
    return width <= _WIDEST and len(line) + 1 + next_word > 0.8 * width


def _heading_runs(text: str, runs: list[_Run], by_line: bool) -> set[int]:
    """Up to three short, unpunctuated lines that stand above a paragraph."""
    headings: set[int] = set()
    waiting: list[int] = []
    for index, run in enumerate(runs):
        words = text[run.start : min(run.end, run.start + 400)]
        if (run.after_blank or by_line or waiting) and _looks_like_heading(words, run):
            waiting.append(index)
            continue
        if waiting and len(waiting) <= _HEADING_LINES:
            prose = count_words(words) >= 12 and any(stop in words for stop in ".?!。？！।")
            if prose or (waiting[0] == 0 and len(words) > 60):
                headings.update(waiting)
        waiting = []
    return headings


def _looks_like_heading(words: str, run: _Run) -> bool:
    if len(words) > 100 or words[0].islower() or ends_sentence(words) or _NOT_IN_HEADING.search(words):
        return False
    bulleted = run.marker and not (words[0].isdigit() and run.after_blank)
    return not bulleted and count_words(words) <= 14 and any(map(str.isalpha, words))
