"""Lists the ordinary English words, which a written title may use even if its chapter does not."""

import re
from collections import Counter
from collections.abc import Iterable

# Edited prose that may be shipped, and the most documents taken from each. Talk about software is left out, since it
# spells many products in lower case.
WORD_SOURCES = {"wiki-en": 3000, "textbooks": 360, "textbooks-more": 846, "handbooks": 350}
WORD_SOURCES |= {"chaptered-proceedings": 138}
_FEWEST_DOCUMENTS = 8  # that spell a word in lower case
_MOST_CAPITALISED = 0.4  # as a share of the documents that use it
_INSIDE_SENTENCE = re.compile(r"(?<=[\w,] )[A-Za-z]+\b(?!['’.-]\w)")
_NUMBER = re.compile(
    r"zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|second|third|fifth|eighth|ninth|twelfth|half|twice"
    r"|(?:thir|four|fif|six|seven|eigh|nine|twen|for)(?:teen|ty|tieth|ties)|dozen|hundred|thousand|[mbtr]+illion"
)


def _is_number(word: str) -> bool:
    return any(_NUMBER.fullmatch(word.removesuffix(ending)) for ending in ("s", "th", "ths"))


def ordinary_words(documents: Iterable[Iterable[str]]) -> list[str]:
    """Sort the words that many documents, each given as its sentences, spell in lower case. Numbers are left out."""
    uses = Counter(word for sentences in documents for word in set(_INSIDE_SENTENCE.findall("\n".join(sentences))))
    capitalised = Counter[str]()
    for word, count in uses.items():
        capitalised[word.lower()] += count * (not word.islower())
    return sorted(
        word
        for word, count in uses.items()
        if word.islower() and count >= _FEWEST_DOCUMENTS and (len(word) > 1 or word == "a") and not _is_number(word)
        if capitalised[word] <= _MOST_CAPITALISED * (count + capitalised[word])
    )
