"""Picks a title for each segment from among its own phrases."""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from segue.text.languages import ENGLISH
from segue.text.stop_words import CONNECTORS, FILLERS, FOREIGN_CONNECTORS
from segue.titles.casing import capitalise, is_all_capitals, title_case
from segue.titles.noun_phrases import INCOMPLETE
from segue.titles.phrases import Phrases
from segue.titles.ranker import Ranker
from segue.titles.words import stem

_TRIED = 40  # phrases, in search of one that repeats no other title
_TWO_SUBJECTS = 1500  # characters; a longer English segment may be titled "This and that"
_RUNNER_UP = 2.0  # the second subject must score within this of the first
_TOGETHER = 15  # words; the two subjects must somewhere come this close to each other


@cache
def _ranker() -> Ranker:
    return Ranker.load()


@lru_cache(maxsize=1024)
def title_stems(title: str) -> frozenset[str]:
    """Reduce a title to the stems of its content words, by which titles are compared."""
    words = title.lower().split()
    return frozenset(stem(w) for w in words if w not in CONNECTORS and w not in FILLERS and w not in FOREIGN_CONNECTORS)


def repeats(title: str, neighbours: Iterable[str | None]) -> bool:
    """Say whether a title shares most of its words with a neighbour's, or adds no word to it."""
    own = title_stems(title)
    others = (title_stems(neighbour) for neighbour in neighbours if neighbour)
    return any(2 * len(own & other) > len(own | other) or own <= other for other in others)


def fill_titles(titles: list[str | None], texts: Sequence[str], start: int, lang: str) -> None:
    """Replace each None among the titles of the segments with these texts, the first of which has index `start`."""
    in_capitals = [is_all_capitals(text) for text in texts]
    phrases = Phrases([text.lower() if upper else text for text, upper in zip(texts, in_capitals, strict=True)], lang)
    scores = _ranker().scores(phrases)
    if lang != ENGLISH:  # the ranker has seen too few titles in these languages to learn what a flaw costs
        scores -= phrases.flaws
    used = {title_stems(title) for title in titles[start : start + len(texts)] if title}

    for offset, (low, high) in enumerate(pairwise(phrases.segment_edges)):
        index = start + offset
        if titles[index] is not None:
            continue
        neighbours = titles[max(0, index - 1) : index + 2]
        ranked = (low + np.argsort(-scores[low:high], kind="stable")[:_TRIED]).tolist()
        best = next((row for row in ranked if _is_new(phrases.text(row), used, neighbours)), None)
        if best is None:
            titles[index] = f"Part {index + 1}"
            continue
        title = phrases.text(best)
        used.add(title_stems(title))
        if lang == ENGLISH and len(texts[offset]) > _TWO_SUBJECTS:
            least = scores[best] - _RUNNER_UP
            close = (row for row in ranked if scores[row] > least and phrases.flaws[row] < INCOMPLETE)
            fresh = (row for row in close if _is_new(phrases.text(row), used, neighbours))
            title = _with_second_subject(phrases, best, fresh)
            used.add(title_stems(title))
        titles[index] = title_case(title, lang) if in_capitals[offset] else capitalise(title)


def _is_new(title: str, used: Container[frozenset[str]], neighbours: Iterable[str | None]) -> bool:
    return title_stems(title) not in used and not repeats(title, neighbours)


def _with_second_subject(phrases: Phrases, best: int, others: Iterator[int]) -> str:
    """Join another phrase to the best one, if the segment returns to it and speaks of the two together."""
    title = phrases.text(best)
    if not _is_simple(title, 2):
        return title
    places = phrases.occurrences(best)
    for row in others:
        second = phrases.text(row)
        if _is_simple(second, 3) and not title_stems(second) & title_stems(title):
            second_places = phrases.occurrences(row)
            if len(second_places) > 1 and np.abs(places[:200, None] - second_places[:200]).min() <= _TOGETHER:
                return f"{title} and {second}"
    return title


def _is_simple(phrase: str, most_words: int) -> bool:
    words = phrase.lower().split()
    return len(words) <= most_words and CONNECTORS.isdisjoint(words)
