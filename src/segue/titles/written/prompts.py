"""Condenses each chapter into the prompt that the title writer reads, in training and in use alike.

A prompt is the chapter's opening, its most central sentences, and its keywords. The bundled updates were trained on
prompts of this form, so a change to the form calls for retraining.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from segue.models.embeddings import unit
from segue.models.neural import bundled
from segue.support.arrays import Floats

CUE = "Short chapter title:"  # follows the prompt; the updates apply from here on
WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
COMMON = frozenset(
    """
    a about above actually after again against all almost along already also always am an and another any anybody
    anyone anything anyway are around as at away back basically be because been before being below between bit both
    but by came can cannot come comes coming cool could couple course definitely did do does doing done down during
    each either else enough especially essentially even ever every everybody everyone everything exactly example few
    for from get gets getting give go goes going gonna good got great guess guy guys had has have having he her here
    hers herself hey him himself his how however i if in indeed instead interesting into is it its itself just kind
    kinda know last least less let like little look looking lot lots made make makes making many may maybe me mean
    means might mine more most much must my myself need never next nice no nor not nothing now obviously of off often
    oh ok okay on once one ones only or other others our ours ourselves out over own people perhaps please point
    pretty probably put quite rather really right said same say saying says see seem seems shall she should since so
    some somebody someone something sometimes sort still stuff such super sure take talk talked talking tell than
    thank thanks that the their theirs them themselves then there these they thing things think thinking this those
    though thought three through time to today too totally try trying two under until up upon us use used using
    usually versus very via vs wanna want wanted wants was way ways we well went were what whatever when where whether
    which while who whole whom whose why will with within without would yeah yep yes yet you your yours yourself
    """.split()
)
_OPENING_WORDS, _KEYWORDS = 40, 8
# A sentence, as a prompt quotes it, ends at the first full stop, comma or space that comes after so many words.
_WORDS_TO_STOP, _WORDS_TO_COMMA, _WORDS_TO_SPACE = 8, 20, 32
_SHARED_MEANING = 0.5  # how much of the whole document's meaning is taken out of a chapter's
_LATENESS_COST = 0.85  # in log weight, for a term that first comes at the chapter's end
_QUOTED_TERM = 0.3  # what is left of a term's worth once the prompt holds it
_FILLER = re.compile(
    r"\b(?:u+[hm]+|erm|mm-?hmm|uh-huh|hmm+)\b[,.]? ?|\b(?:you know|i mean|like|yeah), "
    r"|\[[^\[\]]{0,40}\]|\{[^{}]{0,20}\}",
    re.I,
)
_STUTTER = re.compile(r"\b(\w{1,20}(?: \w{1,20})?)(?:,? \1\b)+", re.I)
_SUFFIXES = ("ations", "ation", "ings", "ing", "ies", "ied", "ed", "es", "s", "e", "y")


class Chapter(NamedTuple):
    """A chapter's tidied text, its terms, and the meaning that sets it apart from the others."""

    text: str
    weights: Mapping[str, float]  # of its terms: high for those that are likely to be in its title
    meaning: Floats  # a unit vector


def _without_possessive(word: str) -> str:
    return word[:-2] if word.endswith(("'s", "’s")) else word


def root(word: str) -> str:
    """Put a word in lower case and remove its ending, so that its inflections compare equal."""
    word = _without_possessive(word.lower())
    for suffix in _SUFFIXES:
        if word.endswith(suffix) and len(word) - len(suffix) >= 3:
            return word.removesuffix(suffix)
    return word


@lru_cache(maxsize=2**16)
def term(word: str) -> str:
    """Shorten a word to the term under which it and its relatives are counted."""
    return root(word)[:6]


def content_words(text: str) -> list[str]:
    """List the words that may name a subject."""
    words = map(_without_possessive, WORD.findall(text))
    return [word for word in words if len(word) > 1 and word.lower() not in COMMON and not {"'", "’"} & set(word)]


def terms(text: str) -> set[str]:
    """Collect the terms of a text's content words."""
    return set(map(term, content_words(text)))


def tidy(text: str) -> str:
    """Remove hesitations, stutters and notes such as "[laughter]"."""
    text = _FILLER.sub("", " ".join(text.split()))
    return " ".join(_STUTTER.sub(r"\1", text).split())


def meanings(texts: Sequence[str]) -> Floats:
    """Give each text's static vector, of unit length."""
    table = bundled().table
    return unit(table.sums(table.tokenize(texts)))


def compare_chapters(texts: Sequence[str]) -> list[Chapter]:
    """Find what is particular to each of one document's tidied chapters."""
    vectors = meanings(texts)
    own = unit(vectors - _SHARED_MEANING * unit(vectors.sum(axis=0, keepdims=True)))
    return list(map(Chapter, texts, map(_term_weights, texts), own))


def _term_weights(text: str) -> dict[str, float]:
    """Favour a term that the chapter uses often and early, and that is rare in the language at large.

    A term loses nothing for being in the other chapters too. That would leave only the chapter's passing details.
    """
    words, table = content_words(text), bundled().table
    uses = Counter(map(term, words))
    first_places = {term(word): place for place, word in reversed(list(enumerate(words)))}
    places = np.array([first_places[key] for key in uses], np.int64)
    # The table gives a common word a short vector.
    rarity = np.linalg.norm(table.sums(table.tokenize([words[place] for place in places])), axis=1).clip(max=1)
    weights = np.array(list(uses.values())) * np.exp(rarity - _LATENESS_COST * places / max(1, len(words)))
    return dict(zip(uses, weights.tolist(), strict=True))


def make_prompt(chapter: Chapter, index: int, count: int, words: int) -> str:
    """Make the prompt for chapter `index` out of `count`, quoting about so many of its words."""
    heading = "Chapter"
    if index == 0:
        heading = "First chapter"
    elif index == count - 1:
        heading = "Last chapter"
    spellings: dict[str, str] = {}
    for word, _ in Counter(content_words(chapter.text)).most_common():
        spellings.setdefault(term(word), word)
    heaviest = sorted(chapter.weights, key=chapter.weights.__getitem__, reverse=True)[:_KEYWORDS]
    return f"{heading}:\n{_digest(chapter, words)}\n\nKeywords: {', '.join(map(spellings.__getitem__, heaviest))}\n\n"


def _sentences(text: str) -> Iterator[str]:
    """Split a text into sentences of even length: short ones are joined, and long or unpunctuated ones are cut."""
    words: list[str] = []
    for word in text.split():
        words.append(word)
        enough = _WORDS_TO_STOP if word[-1] in ".?!" else _WORDS_TO_COMMA if word[-1] in ",;" else _WORDS_TO_SPACE
        if len(words) >= enough:
            yield " ".join(words)
            words = []
    if words:
        yield " ".join(words)


def _digest(chapter: Chapter, words: int) -> str:
    """Quote the opening, then the sentences that are nearest to the chapter's meaning and richest in its terms."""
    sentences = list(_sentences(chapter.text))
    lengths = np.array([len(sentence.split()) for sentence in sentences])
    if lengths.sum() <= words:
        return chapter.text
    sentence_terms = list(map(terms, sentences))
    closeness = _standardised(meanings(sentences) @ chapter.meaning)
    worth = dict(chapter.weights)
    chosen: list[int] = []
    while (quoted := lengths[chosen].sum()) < words - _WORDS_TO_STOP:
        best = len(chosen)
        if quoted >= _OPENING_WORDS:
            richness = np.array([math.fsum(worth.get(key, 0) for key in keys) for keys in sentence_terms])
            scores = closeness + _standardised(richness / np.sqrt(lengths))
            scores[chosen] = -np.inf
            best = int(scores.argmax())
        chosen.append(best)
        worth |= {key: _QUOTED_TERM * chapter.weights.get(key, 0) for key in sentence_terms[best]}
    return " ".join(
        sentences[row] if row == 0 or row - 1 in chosen else f"... {sentences[row]}" for row in sorted(chosen)
    )


def _standardised(values: Floats) -> Floats:
    scaled: Floats = (values - values.mean()) / (values.std() + 1e-9)
    return scaled
