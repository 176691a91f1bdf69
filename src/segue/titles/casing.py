"""Ordinary case for titles, even when they come from captions that are all in capitals."""

import re

from segue.text.languages import ENGLISH
from segue.text.stop_words import CONNECTORS, FOREIGN_CONNECTORS
from segue.titles.lexicon import english_lexicon

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_ABBREVIATION = re.compile(r"[b-df-hj-np-tv-xz]{2,5}|[a-z]{1,2}\d+[a-z]?|ii|iii|iv|vii|viii")
_SHORT_FORMS = frozenset(["mr", "mrs", "ms", "dr", "st", "jr", "sr"])  # these have no vowel, yet are not initials
_SAMPLE = 150  # characters, evenly spaced


def is_all_capitals(text: str) -> bool:
    """Say whether nearly all of a text's letters are capitals. Captions put notes and names in lower case."""
    sample = text[:: 1 + len(text) // _SAMPLE]
    return sum(map(str.isupper, sample)) > 3 * sum(map(str.islower, sample)) + 8


def capitalise(title: str) -> str:
    """Begin a title with a capital. A first word such as "iPhone" or "np.zeros" stays as it is."""
    first = title.split()[0]
    return title[0].upper() + title[1:] if first.islower() and "." not in first[:-1] and "_" not in first else title


def title_case(title: str, lang: str) -> str:
    """Capitalise every main word. That is right for names too, which a text in capitals does not tell apart."""
    small = CONNECTORS if lang == ENGLISH else FOREIGN_CONNECTORS | {"a", "à", "o"}

    def recase(match: re.Match[str]) -> str:
        word = match[0]
        if word in small and match.start():
            return word
        name, apostrophe, ending = word.replace("’", "'").partition("'")
        known = lang == ENGLISH and name in english_lexicon().acronyms
        if known or (_ABBREVIATION.fullmatch(name) and name not in _SHORT_FORMS):
            return name.upper() + apostrophe + ending
        return word.capitalize()

    return _WORD.sub(recase, title.lower())
