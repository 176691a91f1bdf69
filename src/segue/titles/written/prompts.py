"""Condenses each chapter into the prompt that the title writer reads, in training and in use alike.

A prompt is the chapter's opening, two later passages that are rich in its own words, and its keywords. The bundled
updates were trained on exactly these prompts, so a change here, even to the list of words, calls for retraining.
"""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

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
_OPENING_WORDS, _PASSAGE_WORDS, _PASSAGES, _KEYWORDS = 85, 32, 2, 8
_FILLER = re.compile(
    r"\b(?:u+[hm]+|erm|mm-?hmm|uh-huh|hmm+)\b[,.]? ?|\b(?:you know|i mean|like|yeah), "
    r"|\[[^\[\]]{0,40}\]|\{[^{}]{0,20}\}",
    re.I,
)
_STUTTER = re.compile(r"\b(\w{1,20}(?: \w{1,20})?)(?:,? \1\b)+", re.I)
_SUFFIXES = ("ations", "ation", "ings", "ing", "ies", "ied", "ed", "es", "s", "e", "y")

TermWeights = Mapping[str, float]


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


def term_weights(chapters: Sequence[str]) -> list[TermWeights]:
    """Weigh each chapter's terms by how often it uses them, and by how few other chapters do."""
    counts = [Counter(map(term, content_words(chapter))) for chapter in chapters]
    holders = Counter(key for count in counts for key in count)
    return [
        {key: math.log(uses + 0.2) * math.log((len(chapters) + 1) / holders[key]) for key, uses in count.items()}
        for count in counts
    ]


def heaviest(weights: TermWeights, count: int = _KEYWORDS) -> list[str]:
    """List a chapter's most distinctive terms, best first."""
    return sorted(weights, key=weights.__getitem__, reverse=True)[:count]


def make_prompt(chapter: str, weights: TermWeights, index: int, count: int) -> str:
    """Make the prompt for the tidied text of chapter `index` out of `count`."""
    heading = "Chapter"
    if index == 0:
        heading = "First chapter"
    elif index == count - 1:
        heading = "Last chapter"
    spellings: dict[str, str] = {}
    for word, _ in Counter(content_words(chapter)).most_common():
        spellings.setdefault(term(word), word)
    keywords = ", ".join(spellings[key] for key in heaviest(weights))
    return f"{heading}:\n{_digest(chapter, weights)}\n\nKeywords: {keywords}\n\n"


def _digest(chapter: str, weights: TermWeights) -> str:
    words = chapter.split()
    if len(words) <= _OPENING_WORDS + _PASSAGES * _PASSAGE_WORDS:
        return chapter
    word_terms = [terms(word) for word in words]
    opens_sentence = {start for start in range(1, len(words)) if words[start - 1][-1] in ".?!"}
    passages = {
        start: set().union(*word_terms[start : start + _PASSAGE_WORDS])
        for start in range(_OPENING_WORDS, len(words) - _PASSAGE_WORDS + 1)
        if start in opens_sentence or start % _PASSAGE_WORDS == 0
    }
    remaining = dict(weights)

    def richness(start: int) -> float:
        total = math.fsum(remaining.get(key, 0) ** 2 for key in passages[start])
        return total if start in opens_sentence else total / 2

    chosen: list[int] = []
    while passages and len(chosen) < _PASSAGES:
        best = max(passages, key=richness)
        chosen.append(best)
        for key in passages[best]:  # the next passage should bring other terms
            remaining[key] = 0.7 * remaining.get(key, 0)
        passages = {start: keys for start, keys in passages.items() if abs(start - best) >= _PASSAGE_WORDS}
    parts = [words[:_OPENING_WORDS], *(words[start : start + _PASSAGE_WORDS] for start in sorted(chosen))]
    return " ... ".join(" ".join(part) for part in parts)
