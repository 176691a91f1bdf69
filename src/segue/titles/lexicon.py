"""The usual part of speech of English words. `segue.training.titles.lexicon` works it out from the corpora."""

import json
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from segue.models.bundled import BUNDLED

LEXICON = BUNDLED / "titles-lexicon.json"
VERSION = 1
ENGLISH_TRAITS = 9  # of a word, as `english_traits` packs them

_VOWELS = frozenset("aeiouy")
_ARTICLES = frozenset(["a", "an", "the"])
_SUBJECTS = frozenset("i we you he she they will would can could should might must don't didn't doesn't can't".split())
_BEFORE_VERB = _SUBJECTS | {"to", "it", "that", "who", "which", "not", "just", "let's", "also", "gonna"}
_OPENS_OBJECT = _ARTICLES | frozenset("his their its your our my them me us him it this these those".split())
_VAGUE_MODIFIERS = frozenset(
    """different good better best bad certain whole entire interesting important specific particular various actual
    real big huge amazing possible similar next last first second extra main relevant simple easy fair""".split()
)
_VAGUE_NOUNS = frozenset(
    """part parts type types kinds sense idea way ways time times day days week year years minute minutes point case
    side couple example question people person fact terms end place morning afternoon evening night today tonight
    two three four five six seven eight nine ten hundred thousand million billion percent""".split()
)
_ROLES = (_ARTICLES, _SUBJECTS, _BEFORE_VERB, _OPENS_OBJECT, _VAGUE_NOUNS, _VAGUE_MODIFIERS)
_PACKED_ROLES = {word: bytes(word in role for role in _ROLES) for word in frozenset().union(*_ROLES)}
_NO_ROLE = bytes(len(_ROLES))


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


def english_traits(word: str) -> bytes:
    """Pack a lower-case word's class, whether it ends in "ing" or "ed", and whether it has each of the roles above."""
    is_ing_form = word.endswith("ing") and not _VOWELS.isdisjoint(word[:-3])  # "bring" is not one
    forms = bytes((english_lexicon().class_of(word), is_ing_form, word.endswith("ed")))
    return forms + _PACKED_ROLES.get(word, _NO_ROLE)
