"""The usual part of speech of English words. `segue.training.titles.lexicon` works it out from the corpora."""

import json
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from segue.models.bundled import BUNDLED

LEXICON = BUNDLED / "titles-lexicon.json"
VERSION = 1


class WordClass(IntEnum):
    NOUN = 0
    NOUN_OR_VERB = 1
    ADJECTIVE = 2
    VERB = 3
    ADVERB = 4


def guess_class(word: str) -> WordClass:
    """Classify a word by its ending alone. The lexicon lists only the words for which this is wrong."""
    if len(word) > 5 and word.endswith("ly"):
        return WordClass.ADVERB
    if len(word) > 5 and word.endswith("ed"):
        return WordClass.VERB
    return WordClass.NOUN


class Lexicon(NamedTuple):
    classes: dict[str, WordClass]
    acronyms: frozenset[str]  # in lower case

    def class_of(self, word: str) -> WordClass:
        known = self.classes.get(word)
        return guess_class(word) if known is None else known


@cache
def english_lexicon() -> Lexicon:
    """Load the bundled lexicon, once."""
    lists = json.loads(LEXICON.read_bytes())
    classes = {word: kind for kind in WordClass for word in lists[kind.name.lower()].split()}
    return Lexicon(classes, frozenset(lists["acronyms"].split()))
