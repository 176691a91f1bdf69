"""Chooses the title writer's examples: real titles that describe their chapter, in words that its prompt holds."""

import math
import random
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from segue.evaluation.corpora import read_corpus
from segue.evaluation.labelled import LabelledDocument
from segue.models.embeddings import unit
from segue.models.neural import bundled
from segue.titles.casing import capitalise
from segue.titles.written.prompts import COMMON, heaviest, make_prompt, term, term_weights, terms, tidy
from segue.titles.written.search import FRAMING

# Corpora that may be shipped, and the most examples drawn from each.
SOURCES = {"changelog": 1400, "talks-bitcoin": 800, "wasmcloud": 560, "meetings": 400, "podcast-syntax": 660}
SOURCES |= {"press-conferences": 220, "ethereum-calls": 60, "new-rustacean": 200, "changelog-news": 80}
SOURCES |= {"textbooks": 220, "textbooks-more": 220, "blogs": 160, "essays": 180}
_KEPT = 0.75  # the share of each source's examples that is kept: those whose titles are closest to their prompts
_FEWEST_WORDS = 70  # of a chapter
_DISTINCTIVE = 15  # a title must hold one of this many of its chapter's heaviest terms
_TWO_WORDS_SKIPPED, _UNPUNCTUATED = 0.7, 0.06  # shares of the examples
_FRAMING_TERMS = frozenset(map(term, FRAMING))
_NUMBERING = re.compile(r"^(\W+\s|(\d+[.):])+\d*\s+|(Q|Q&A|Part \d+|Chapter \d+):\s*)")
_UNSUITABLE = re.compile(
    r"[^\w ,?'&/:.+-]|\d{3}|\d:\d|_|\.\.| - |sponsor|sick pick|shameless|\b(I|my|me|we|our|you|your)\b", re.I
)
_QUESTION = re.compile(r"^(what|why|how|when|where|who|which)\b|\?$", re.I)
_STATEMENT = re.compile(r"\b(is|are|was|were|can|could|should|will|has|have|it|this|that|just|not)\b|n't", re.I)
_CLUTTER = re.compile(r"^\w+ \d+[:.]|\b\w\.\w\.|\. |--|\d\.\d+\w*$")  # "Round 3:", initials, version numbers


class Example(NamedTuple):
    prompt: str
    title: str


def read_examples(corpora: Path, split: str, sources: Mapping[str, int]) -> list[Example]:
    """Draw examples from one split of each source, and shuffle them."""
    rng, examples = random.Random(0), []
    for name, most in sources.items():
        documents = list(read_corpus(corpora / name, split))
        rng.shuffle(documents)
        found, seen = list[Example](), set[str]()
        for document in documents:
            if len(found) >= 1.5 * most:
                break
            found.extend(_examples_of(document, seen, rng))
        rng.shuffle(found)
        examples += _closest([example for example in found[:most] if _is_descriptive(example)])
    rng.shuffle(examples)
    return examples


def _closest(examples: list[Example]) -> list[Example]:
    """Drop the examples whose titles are furthest in meaning from their prompts, which are often jokes."""
    if not examples:
        return []
    table = bundled().table
    prompts, titles = (unit(table.sums(table.tokenize(texts))) for texts in zip(*examples, strict=True))
    order = np.argsort(-(prompts * titles).sum(axis=1), kind="stable")
    return [examples[row] for row in order[: math.ceil(_KEPT * len(examples))]]


def _examples_of(document: LabelledDocument, seen: set[str], rng: random.Random) -> Iterator[Example]:
    """Yield the chapters whose titles are new to `seen` and grounded in their prompts."""
    spans = list(pairwise([0, *document.boundaries, len(document.sentences)]))
    if len(spans) < 3 or not document.titles:
        return
    chapters = [tidy(" ".join(document.sentences[first:end])) for first, end in spans]
    rows = zip(map(_clean, document.titles), chapters, term_weights(chapters), strict=True)
    for index, (title, chapter, weights) in enumerate(rows):
        if not terms(title) or title.lower() in seen or len(chapter.split()) < _FEWEST_WORDS:
            continue
        named = terms(title) - _FRAMING_TERMS
        is_inner = 0 < index < len(chapters) - 1  # only the first and the last may have a title such as "Wrapping up"
        if not named <= weights.keys() or (is_inner and not named):
            continue
        if is_inner and len(title.split()) == 2 and rng.random() < _TWO_WORDS_SKIPPED:
            continue
        if named and named.isdisjoint(heaviest(weights, _DISTINCTIVE)):
            continue
        prompt = make_prompt(chapter, weights, index, len(chapters))
        if not named <= terms(prompt):
            continue
        seen.add(title.lower())
        if rng.random() < _UNPUNCTUATED:
            prompt = make_prompt(_as_automatic_captions(chapter), weights, index, len(chapters))
        yield Example(prompt, _in_sentence_case(title, chapter))


def _as_automatic_captions(text: str) -> str:
    return re.sub(r"[.,?!;:\"]+(?= |$)", "", text).lower()


def _clean(title: str) -> str:
    """Remove a title's numbering. Return "" for a title of the wrong length or kind, such as a sponsor's."""
    title = _NUMBERING.sub("", " ".join(title.split())).rstrip(" .:").replace("’", "'")
    return title if 2 <= len(title.split()) <= 9 and title[0].isalnum() and not _UNSUITABLE.search(title) else ""


def _in_sentence_case(title: str, chapter: str) -> str:
    """Spell each word as the chapter does inside its sentences, so that all corpora teach one style."""
    spellings: dict[str, str] = {}
    for word, _ in Counter(re.findall(r"(?<=[\w,] )[^\W_]+", chapter)).most_common():
        spellings.setdefault(word.lower(), word)

    def respell(match: re.Match[str]) -> str:
        word = match[0]
        if word[1:] != word[1:].lower() and not title.isupper():
            return word  # as in "GitHub"
        return word.lower() if word.lower() in COMMON else spellings.get(word.lower(), word.lower())

    return capitalise(re.sub(r"[^\W_]+", respell, title))


def _is_descriptive(example: Example) -> bool:
    """Reject statements, which are mostly jokes and slogans, and inner titles that hold none of the keywords."""
    if _CLUTTER.search(example.title) or re.search(r"\b(\w+) \1\b", example.title, re.I):
        return False
    if _STATEMENT.search(example.title) and not _QUESTION.search(example.title):
        return False
    keywords = terms(example.prompt.rpartition("Keywords: ")[2])
    return not example.prompt.startswith("Chapter") or not keywords.isdisjoint(terms(example.title))
