"""Summarises each segment, without a language model, by one continuous quotation from it.

Sentences from different places are never joined, since together they can say what the speaker did not.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from segue.cutting import layout
from segue.document import Document
from segue.models.embeddings import unit
from segue.models.neural import fast_for
from segue.support.arrays import Floats
from segue.text.characters import count_words

_READ = 2000  # sentences of one segment
_TRIED = 40  # sentences, the closest in meaning, whose wording is judged
_SHORTEST, _LONGEST = 10, 35  # words in a good sentence
_MOST_CHARACTERS = 400
_MOST_AWKWARD = 0.075  # a sentence with more flaws than this is never quoted
_LEAST_TELLING = 0.3  # nor is one with a lower score
_BULLET = re.compile(r"^(?:[-*+•]|>+) ")  # of a list item, a quotation or a new speaker
# What makes a sentence read badly on its own, and how much each case takes from its cosine.
_FLAWS = (
    (re.compile(r"[?？]$"), 0.08),
    (re.compile(r"(?<![.!?…。！？।؟\"'”’»)」])$"), 0.08),  # it does not end
    (
        re.compile(r"^(?:it|that|this|these|those|they|he|she|but|because|which|or|and then|then|yeah|yes|no)\b", re.I),
        0.08,
    ),
    (
        re.compile(r"\b(?:uh+m?|umm+|ähm?|euh|you know|i mean|kind of|sort of)\b|\b(?:like|um),|--|\.\.\.|\[", re.I),
        0.05,
    ),
    (re.compile(r"\b(\w+),? \1\b", re.I), 0.05),  # a stutter
)


def summaries_of(document: Document, edges: Sequence[int], given: Mapping[int, str]) -> list[str]:
    """Give every segment a summary, which may be empty. Those in `given`, by first sentence, are kept."""
    firsts = edges[:-1]
    if all(first in given for first in firsts):
        return [given[first] for first in firsts]
    return [given.get(first, ours) for first, ours in zip(firsts, _make_summaries(document, edges), strict=True)]


def _make_summaries(document: Document, edges: Sequence[int]) -> list[str]:
    """Choose a sentence of each segment. `edges` are the segments' first sentences, then the end.

    A sentence is telling if it is close in meaning to its segment, and closer to that than to the whole document.
    """
    table = fast_for(document.lang).table
    prose, offsets = layout.prose(document), document.edges

    def sentences_of(first: int, end: int) -> list[str]:
        low, high = np.searchsorted(prose, [first, end])
        rows = (prose[low:high].tolist() or range(first, end))[:_READ]
        return [_BULLET.sub("", " ".join(document.text[offsets[row] : offsets[row + 1]].split())) for row in rows]

    # The vectors are computed twice so that only one segment's are held at a time.
    centres = [table.sums(table.tokenize(sentences_of(*span))).sum(axis=0) for span in pairwise(edges)]
    directions = unit(np.array(centres))
    subjects = unit(directions - 0.5 * directions.mean(axis=0))
    summaries = []
    for span, subject in zip(pairwise(edges), subjects, strict=True):
        sentences = sentences_of(*span)
        summaries.append(_summarise(sentences, unit(table.sums(table.tokenize(sentences))), subject))
    return summaries


def _summarise(sentences: list[str], vectors: Floats, subject: Floats) -> str:
    closeness = vectors @ subject + 0.06 / (1 + np.arange(len(sentences)) / 3)  # a subject is often stated early
    tried = np.argsort(-closeness, kind="stable")[:_TRIED].tolist()
    scores = {row: closeness[row] - _awkwardness(sentences[row]) for row in tried}
    fit = [row for row in tried if scores[row] >= _LEAST_TELLING and _can_be_quoted(sentences[row])]
    return f"“{sentences[max(fit, key=scores.__getitem__)]}”" if fit else ""


def _can_be_quoted(sentence: str) -> bool:
    """Tell whether a sentence reads well by itself. It is quoted whole, since half of one may mislead."""
    return len(sentence) <= _MOST_CHARACTERS and _awkwardness(sentence) <= _MOST_AWKWARD


def _awkwardness(sentence: str) -> float:
    words = count_words(sentence)
    length = 0.04 * max(0, _SHORTEST - words) + 0.01 * max(0, words - _LONGEST)
    return length + sum(cost * len(pattern.findall(sentence[:_MOST_CHARACTERS])) for pattern, cost in _FLAWS)
