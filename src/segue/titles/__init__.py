"""Titles and summaries of segments. By default a title is a heading, or else one of the segment's own phrases."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from segue.cutting import layout
from segue.document import GUESSED, Document
from segue.support.batching import batched
from segue.text.languages import ENGLISH
from segue.titles.extracted import fill_titles

INTRODUCTION = "Introduction"
_BLOCK = 200_000  # characters of neighbouring segments that are compared with each other
_READ = 40_000  # characters of one segment
_LONGEST_INTRODUCTION = 300  # words


def make_titles(document: Document, edges: Sequence[int], given: Mapping[int, str]) -> list[str]:
    """Title each segment. `edges` are the segments' first sentences, then the end. `given` titles are kept."""
    fixed = heading_titles(document) | dict(given)
    titles = [fixed.get(first) for first in edges[:-1]]
    if titles and titles[0] is None and opens_with_introduction(document, edges):
        titles[0] = INTRODUCTION
    if None in titles:
        for start, texts in prose_blocks(document, edges):
            fill_titles(titles, texts, start, document.lang)
    return [title or "" for title in titles]


def opens_with_introduction(document: Document, edges: Sequence[int]) -> bool:
    """Say whether English speech opens with a short chapter. That is usually greetings, which no phrase describes."""
    is_speech = document.sentence_times is not None or document.speakers is not None
    if len(edges) <= 3 or not is_speech or document.lang != ENGLISH:
        return False
    return bool(document.word_totals[edges[1]] < min(_LONGEST_INTRODUCTION, document.word_totals[-1] / 6))


def heading_titles(document: Document) -> dict[int, str]:
    """Find the titles that headings give, by first sentence.

    In a run of Markdown headings the last one counts. In plain text the first one does, since a byline may follow it.
    """
    tops = layout.heading_tops(document).tolist()
    titles: dict[int, str] = {}
    for top, heading in zip(tops, document.headings, strict=True):
        if heading.title and (heading.level != GUESSED or top not in titles):
            titles[top] = heading.title
    return titles


def prose_blocks(document: Document, edges: Sequence[int]) -> Iterator[tuple[int, list[str]]]:
    """Yield the segments' texts in blocks of bounded size, each with the index of its first segment."""
    start = 0
    for texts in batched(_prose(document, edges), len(edges), len, _BLOCK):
        yield start, texts
        start += len(texts)


def _prose(document: Document, edges: Sequence[int]) -> Iterator[str]:
    """Yield each segment's running text, with one sentence to a line. A segment with no prose gives all its text."""
    rows, spans, text = layout.prose(document), document.edges, document.text
    for (first, end), (low, high) in zip(pairwise(edges), pairwise(np.searchsorted(rows, edges)), strict=True):
        chosen = (rows[low:high].tolist() or range(first, end))[: _READ // 20]
        yield "\n".join(" ".join(text[spans[i] : spans[i + 1]].split()) for i in chosen)[:_READ]
