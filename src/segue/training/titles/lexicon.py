"""Works out each English word's usual part of speech from its neighbours in the corpora.

python -m segue.training.titles.lexicon CORPORA OUTPUT
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from segue.evaluation.corpora import read_corpus
from segue.support.files import write_text
from segue.text.stop_words import CONNECTORS, FILLERS
from segue.titles.lexicon import VERSION, WordClass, guess_class

# Corpora that may be shipped, and the most documents taken from each.
_SOURCES = {"changelog": 100, "talks-bitcoin": 150, "podcast-syntax": 60, "meetings": 60, "press-conferences": 150}
_SOURCES |= {"textbooks": 360, "textbooks-more": 500, "blogs": 900, "wiki-en": 3000}
_FEWEST_USES = 8
_TOKEN = re.compile(r"\w+(?:['-]\w+)*|[.,?!;:)]")
_DETERMINERS = frozenset("the a an its their his our your my every another".split())
_PREPOSITIONS = frozenset("of for with in from between on".split())
_BEFORE_VERB = frozenset(
    """i we you he she they it who will would can could should might must not don't didn't doesn't can't i'll we'll
    i've we've has have had""".split()
)
_OPENS_OBJECT = frozenset("the a an his their its your our them me us him".split())
_BEFORE_ADJECTIVE = frozenset("very too pretty so quite extremely fairly highly is was are be it's that's".split())
_ENDS_PHRASE = CONNECTORS | FILLERS | set(".,?!;:)")


@dataclass
class _Uses:
    """How often a word occurs in each kind of place."""

    total: int = 0
    capitalised: int = 0
    all_capitals: int = 0
    head: int = 0  # "the X."
    modifier: int = 0  # "the X thing"
    after_preposition: int = 0  # "of X."
    after_subject: int = 0  # "we X"
    predicate: int = 0  # "very X"
    before_object: int = 0  # "X the"

    def add(self, before: str, spelling: str, after: str) -> None:
        self.total += 1
        self.capitalised += spelling[0].isupper()
        self.all_capitals += spelling.isupper()
        self.before_object += after in _OPENS_OBJECT
        if before in _DETERMINERS and after in _ENDS_PHRASE:
            self.head += 1
        elif before in _DETERMINERS:
            self.modifier += 1
        elif before in _PREPOSITIONS and after in _ENDS_PHRASE and after not in _OPENS_OBJECT:
            self.after_preposition += 1
        elif before in _BEFORE_VERB:
            self.after_subject += 1
        elif before in _BEFORE_ADJECTIVE:
            self.predicate += 1


def _classify(word: str, uses: _Uses) -> WordClass:
    noun, verb = uses.head + uses.after_preposition, uses.after_subject + uses.before_object / 2
    modifies = uses.modifier > 0.06 * uses.total
    if uses.capitalised > 0.9 * uses.total and not modifies:
        return WordClass.NOUN  # a name
    if word.endswith("ly") and noun < 0.08 * uses.total:
        return WordClass.ADJECTIVE if uses.modifier > 0.15 * uses.total and verb < 2 else WordClass.ADVERB
    if noun < 0.03 * uses.total or noun < 0.06 * verb:
        if modifies and uses.modifier > verb / 2:
            return WordClass.ADJECTIVE
        if verb > 0.08 * uses.total:
            return WordClass.VERB
        return WordClass.ADJECTIVE if uses.predicate + verb > noun + 0.02 * uses.total else guess_class(word)
    if (uses.head < 0.12 * uses.modifier and uses.predicate > noun / 2) or uses.predicate > 2 * noun:
        return WordClass.ADJECTIVE
    return WordClass.NOUN_OR_VERB if verb > 0.6 * (noun + uses.modifier) else WordClass.NOUN


def make_lexicon(sentences: Iterable[str]) -> dict[str, object]:
    """Return the lexicon's JSON: the words of each class that `guess_class` gets wrong, and the acronyms."""
    counts: defaultdict[str, _Uses] = defaultdict(_Uses)
    for sentence in sentences:
        if sentence.isupper():
            continue
        spellings = _TOKEN.findall(sentence.replace("’", "'"))
        words = [".", *map(str.lower, spellings), "."]
        for place, spelling in enumerate(spellings, 1):
            if words[place] not in _ENDS_PHRASE:
                counts[words[place]].add(words[place - 1], spelling, words[place + 1])
    lists: dict[str, list[str]] = {name: [] for name in [*(kind.name.lower() for kind in WordClass), "acronyms"]}
    for word, uses in sorted(counts.items()):
        if uses.total < _FEWEST_USES or len(word) < 2 or not word.isalpha():
            continue
        if (kind := _classify(word, uses)) != guess_class(word):
            lists[kind.name.lower()].append(word)
        if uses.all_capitals > 0.8 * uses.total and len(word) < 7:
            lists["acronyms"].append(word)
    return {"version": VERSION} | {name: " ".join(words) for name, words in lists.items()}


def write_lexicon(corpora: Path, output: Path) -> None:
    """Make the lexicon from the train splits under `corpora`."""
    documents = chain.from_iterable(read_corpus(corpora / name, "train")[:most] for name, most in _SOURCES.items())
    lexicon = make_lexicon(sentence for document in documents for sentence in document.sentences)
    write_text(output, json.dumps(lexicon, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    write_lexicon(*map(Path, sys.argv[1:]))
