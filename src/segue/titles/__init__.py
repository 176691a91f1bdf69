"""Titles for segments: a heading where there is one, otherwise the segment's most title-like phrase."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice, pairwise

import numpy as np

from segue.cutting import layout
from segue.document import GUESSED, Document
from segue.support.batching import batched
from segue.text.languages import ENGLISH
from segue.text.stop_words import CONNECTORS, FILLERS
from segue.titles.phrases import Phrases, stem
from segue.titles.ranker import Ranker

_BLOCK = 200_000  # characters of neighbouring segments that are compared with each other
_READ = 40_000  # characters of one segment
_TRIED = 30  # phrases, in search of one unlike the neighbours' titles
_INTRODUCTION = 300  # words at most
_PASSING = 4.0  # taken from the score of a phrase that a long segment only touches on
_TWO_SUBJECTS = 1500  # characters; a longer English segment may be titled "This and that"
_RUNNER_UP = 3.0  # if the second phrase scores within this of the first


@cache
def _ranker() -> Ranker:
    return Ranker.load()


def make_titles(document: Document, edges: Sequence[int], given: Mapping[int, str]) -> list[str]:
    """`edges` are the segments' first sentences, then the end. `given` titles are kept as they are."""
    fixed = _from_headings(document) | dict(given)
    titles = [fixed.get(first) for first in edges[:-1]]
    if len(titles) > 2 and titles[0] is None and _opens_with_introduction(document, edges[1]):
        titles[0] = "Introduction"
    if None in titles:
        start = 0
        for texts in batched(_prose(document, edges), len(titles), len, _BLOCK):
            _fill(titles, texts, range(start, start := start + len(texts)), document.lang)
    return [title or "" for title in titles]


def _opens_with_introduction(document: Document, end: int) -> bool:
    """A short first chapter of English speech is greetings, which no phrase of its own describes."""
    speech = document.sentence_times is not None or document.speakers is not None
    short = document.word_totals[end] < min(_INTRODUCTION, document.word_totals[-1] / 6)
    return bool(speech and short and document.lang == ENGLISH)


def _from_headings(document: Document) -> dict[int, str]:
    """A run of Markdown headings is named by its last; a title above a byline, by the title."""
    tops = layout.heading_tops(document).tolist()
    titles: dict[int, str] = {}
    for top, heading in zip(tops, document.headings, strict=True):
        if heading.title and (heading.level != GUESSED or top not in titles):
            titles[top] = heading.title
    return titles


def _prose(document: Document, edges: Sequence[int]) -> Iterator[str]:
    """Each segment's running text, a sentence to a line, or all its text if it has none."""
    rows, spans, text = layout.prose(document), document.edges, document.text
    for (first, end), (low, high) in zip(pairwise(edges), pairwise(np.searchsorted(rows, edges)), strict=True):
        chosen = (rows[low:high].tolist() or range(first, end))[: _READ // 20]
        yield "\n".join(" ".join(text[spans[i] : spans[i + 1]].split()) for i in chosen)[:_READ]


def _fill(titles: list[str | None], texts: list[str], block: range, lang: str) -> None:
    phrases = Phrases(texts, lang)
    scores = _ranker().scores(phrases) - _PASSING * phrases.passing
    used = {title.lower() for title in titles[block.start : block.stop] if title}
    for index, (low, high) in zip(block, pairwise(phrases.segment_edges), strict=True):
        if titles[index] is not None:
            continue
        neighbours = [_stems(title) for title in titles[max(0, index - 1) : index + 2] if title]
        ranked = ((phrases.text(row), scores[row]) for row in low + np.argsort(-scores[low:high], kind="stable"))
        fresh = (
            (phrase, score)
            for phrase, score in islice(ranked, _TRIED)
            if phrase.lower() not in used and all(_unlike(_stems(phrase), other) for other in neighbours)
        )
        title, best = next(fresh, (f"Part {index + 1}", 0.0))
        used.add(title.lower())
        if len(texts[index - block.start]) > _TWO_SUBJECTS and lang == ENGLISH and _is_simple(title, 2):
            close = (phrase for phrase, score in fresh if score > best - _RUNNER_UP)
            if second := next((p for p in close if _is_simple(p, 3) and not _stems(p) & _stems(title)), None):
                title = f"{title} and {second}"
        titles[index] = _capitalised(title)


def _is_simple(phrase: str, most_words: int) -> bool:
    words = phrase.lower().split()
    return len(words) <= most_words and CONNECTORS.isdisjoint(words)


def _capitalised(title: str) -> str:
    """A first word such as "iPhone" stays as it is."""
    return title[0].upper() + title[1:] if title.split()[0].islower() else title


def _stems(title: str) -> set[str]:
    return {stem(word) for word in title.lower().split() if word not in CONNECTORS and word not in FILLERS}


def _unlike(first: set[str], second: set[str]) -> bool:
    return 2 * len(first & second) <= len(first | second)
