"""Splits segments into words, and gives as arrays all that the choice of a title needs to know about each word."""

import re
import struct
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import chain, compress, count, repeat
from operator import not_
from zlib import crc32

import numpy as np

from segue.models.embeddings import StaticEmbeddings, Tokens
from segue.models.neural import bundled, fast_for
from segue.support.arrays import Floats, Ints, running_total
from segue.text.characters import CJK, is_cjk
from segue.text.languages import COMMON_WORDS, ENGLISH
from segue.text.stop_words import CJK_BREAKS, CONNECTORS, FILLERS, FOREIGN_CONNECTORS, FOREIGN_FILLERS
from segue.titles.fillers import SPOKEN_FILLERS
from segue.titles.lexicon import ENGLISH_TRAITS, english_traits

# A phrase begins and ends with content words, may hold connectors, and never crosses a barrier.
CONTENT, CONNECTOR, BARRIER = range(3)

_MOST_REMEMBERED = 2**16  # words of one language; they take some 25 MB
_MOST_TOKENS = 4  # of a word, that count towards its meaning
_OWN_TRAITS = 7  # those that `_describe` gives in every language
# A word whose vector is shorter than this is taken for a function word. A list of filler makes that less necessary.
_FUNCTION_WORD_WEIGHT, _WEIGHT_WITH_LIST = 0.33, 0.2
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0980-\u0dff\u0e31-\u0e4e"  # \w lacks these
_LETTER = f"(?:[^\\W_{CJK}]|[{_MARKS}])"
_TOKEN = re.compile(
    f"https?://\\S+|(?:(?![{CJK_BREAKS}])[{CJK}]){{1,14}}|{_LETTER}+(?:['’._/&-]{_LETTER}+)*[+#]{{0,2}}|\\S|\n"
)
# The same, but quicker, for texts with none of those scripts; and quicker still for ASCII.
_SIMPLE_TOKEN = re.compile(r" ?(https?://\S+|[^\W_]++(?:['’._/&-][^\W_]++)*+[+#]{0,2}|\S|\n)")
_ASCII_TOKEN = re.compile(r" ?(https?://\S+|[a-zA-Z0-9]++(?:['._/&-][a-zA-Z0-9]++)*+[+#]{0,2}|\S|\n)")
_NOT_SIMPLE = re.compile(f"[{CJK}{_MARKS}]")
_CONTRACTION = re.compile(r"(?:n't|'(?:ll|re|ve|d|m))$")
_ELIDED_ARTICLE = re.compile(r"[ld]['’](?=\w)", re.I)  # French, as in "l'eau"
_ELIDED_PRONOUN = re.compile(r"(?:[cjmnst]|\w*qu)'|.*-(?:je|tu|ils?|elles?|on|nous|vous|moi|là)$")


def _split(text: str) -> list[str]:
    """Split a text into words, punctuation marks and line breaks."""
    if text.isascii():
        return _ASCII_TOKEN.findall(text)
    return (_TOKEN if _NOT_SIMPLE.search(text) else _SIMPLE_TOKEN).findall(text)


def stem(word: str) -> str:
    """Shorten a lower-case word, so that its singular, plural and possessive compare equal."""
    word = word.removesuffix("'s")
    return (word[:-1] if len(word) > 3 and word[-1] == "s" and word[-2] != "s" else word)[:7]


def _kind(word: str, lang: str) -> int:
    if lang == "fr":
        if _ELIDED_PRONOUN.match(word) or word in SPOKEN_FILLERS[lang]:
            return BARRIER
        if _ELIDED_ARTICLE.match(word):
            return CONTENT if _kind(word[2:30], lang) == CONTENT else BARRIER
    if word in SPOKEN_FILLERS.get(lang, ()):
        return BARRIER
    if lang != ENGLISH and word in FOREIGN_CONNECTORS and word in COMMON_WORDS.get(lang, ()):
        return CONNECTOR
    if lang != ENGLISH and (
        word in FOREIGN_FILLERS or word in FOREIGN_CONNECTORS or word in COMMON_WORDS.get(lang, ())
    ):
        return BARRIER
    if word in CONNECTORS:
        return CONNECTOR
    unusable = (
        len(word) < 2 or len(word) > 30 or "://" in word or not (word[0].isalpha() or any(map(str.isalpha, word)))
    )
    if word.isdigit() and len(word) < 5:
        return CONNECTOR
    is_filler = word.removesuffix("'s") in FILLERS or ("'" in word and _CONTRACTION.search(word))
    return BARRIER if unusable or is_filler else CONTENT


def _describe(spelling: str, word: str, lang: str) -> bytes:
    """Pack the hash of a word's stem, and its traits. `word` is the spelling in lower case."""
    own = struct.pack(
        "<I7B",
        crc32(stem(word).encode(errors="replace")),
        _kind(word, lang),
        min(len(word) + 1, 255),
        not word.isascii() and is_cjk(word[0]),
        not spelling.islower() and not spelling.isdigit(),
        word == "\n",
        word == "?",
        lang == "fr" and bool(_ELIDED_ARTICLE.match(word)),
    )
    return own + english_traits(word)


def _word_vectors(table: StaticEmbeddings, tokens: Tokens) -> Floats:
    """Sum each word's tokens. Most words have one, and for them this is quicker than `StaticEmbeddings.sums`."""
    of_tokens = table.token_vectors(np.hstack([tokens.ids, 0]))
    of_tokens[-1] = 0  # for a word with no token
    vectors = of_tokens.take(np.where(tokens.lengths > 0, tokens.offsets[:-1], -1), axis=0)
    for step in range(1, min(int(tokens.lengths.max()), _MOST_TOKENS)):
        rows = (tokens.lengths > step).nonzero()[0]
        vectors[rows] += of_tokens[tokens.offsets[rows] + step]
    return vectors


class WordRecords:
    """Describes each spelling of a language once, as a record of fixed size, so that a text's words cost a look-up."""

    def __init__(self, lang: str) -> None:
        self._lang, self._table = lang, fast_for(lang).table
        self._known: dict[str, bytes] = {}
        self._description = np.dtype([("stem", "<u4"), ("traits", np.uint8, _OWN_TRAITS + ENGLISH_TRAITS)])
        self._record = np.dtype(
            [
                ("description", self._description),
                ("tokens", np.int32, 2),
                ("weight", np.float32),
                ("direction", np.int8, self._table.codes.shape[1]),
            ]
        )

    def forget(self) -> None:
        self._known = {}  # a new dictionary, since another thread may be reading the old one

    def look_up(self, spellings: Sequence[str]) -> np.ndarray:
        if len(self._known) > _MOST_REMEMBERED:
            self.forget()
        known = self._known
        records = list(map(known.get, spellings, repeat(b"")))
        if missing := list(compress(count(), map(not_, records))):
            new = list({spellings[place] for place in missing})
            known.update(zip(new, self._make(new), strict=True))
            for place in missing:
                records[place] = known[spellings[place]]
        return np.frombuffer(b"".join(records), self._record)

    def _make(self, spellings: list[str]) -> list[bytes]:
        lang, records = self._lang, np.zeros(len(spellings), self._record)
        words = [spelling.lower().replace("’", "'") for spelling in spellings]
        described = b"".join([_describe(spelling, word, lang) for spelling, word in zip(spellings, words, strict=True)])
        records["description"] = np.frombuffer(described, self._description)
        # The ranker knows words by their English tokens; their meaning comes from the language's own table.
        tokens = bundled().table.tokenize(words)
        ends = np.column_stack([tokens.offsets[:-1], tokens.offsets[1:] - 1])
        records["tokens"] = np.hstack([tokens.ids, 0])[np.where(tokens.lengths[:, None] > 0, ends, -1)]
        vectors = _word_vectors(self._table, tokens if lang == ENGLISH else self._table.tokenize(words))
        records["weight"] = weights = np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + 1e-12)
        records["direction"] = np.rint(vectors * (127 / weights[:, None]))
        packed: list[bytes] = records.view(f"V{records.itemsize}").tolist()
        return packed


@cache
def records_for(lang: str) -> WordRecords:
    return WordRecords(lang)


class Words:
    """The words, punctuation marks and line breaks of some segments, each given as its text with a sentence to a line.

    Every array but `offsets` has an entry for each word. A line break comes before each segment, and two after it.

    Attributes:
        spellings: The words as the text has them.
        offsets: The index of each segment's first word, and then the number of words.
        segment: The index of the word's segment.
        stems: A hash of its stem.
        kinds: `CONTENT`, `CONNECTOR` or `BARRIER`.
        content: Whether it is a content word.
        characters: Its length, with a space.
        unspaced: Whether its script is written without spaces.
        capitalised: Whether it has capitals that opening a sentence does not explain.
        breaks: Whether it is a line break.
        question_marks: Whether it is a question mark.
        elided: Whether it begins with an elided French article.
        english: A row for each of the traits that `english_traits` gives.
        tokens: Its first and its last token in the English table.
        weights: The length of its static vector, which is low for a common word.
        directions: That vector at a length of 127, in whole numbers.
    """

    def __init__(self, segments: Sequence[str], lang: str = ENGLISH) -> None:
        split = [_split(f"\n{text}\n\n") for text in segments]
        self.lang, self.spellings = lang, list(chain.from_iterable(split))
        sizes = np.array(list(map(len, split)))
        self.offsets, self.segment = running_total(sizes), np.arange(len(split)).repeat(sizes)

        records = records_for(lang).look_up(self.spellings)
        self.stems = records["description"]["stem"].astype(np.int64)
        self.tokens, self.weights, self.directions = records["tokens"], records["weight"], records["direction"]
        traits = records["description"]["traits"].T.copy()
        self.kinds, self.characters, self.english = traits[0], traits[1], traits[_OWN_TRAITS:]
        self.unspaced, self.capitalised, self.breaks, self.question_marks, self.elided = traits[2:_OWN_TRAITS] > 0
        self.capitalised[1:] &= ~self.breaks[:-1]
        if lang != ENGLISH:  # the table weighs down the function words of languages that have no list here
            common = self.weights < (_WEIGHT_WITH_LIST if lang in SPOKEN_FILLERS else _FUNCTION_WORD_WEIGHT)
            self.kinds[common & (self.kinds == CONTENT) & ~self.unspaced] = BARRIER
        self.content = self.kinds == CONTENT

    @cached_property
    def distinct(self) -> tuple[list[str], Ints]:
        """The distinct words in lower case, and each word's place among them."""
        places: dict[str, int] = {}
        lowered = (spelling.lower().replace("’", "'") for spelling in self.spellings)
        numbers = np.array([places.setdefault(word, len(places)) for word in lowered])
        return list(places), numbers

    def text(self, first: int, last: int) -> str:
        """Spell a run of words as the text does."""
        words = self.spellings[first : last + 1]
        if self.breaks[first - 1] and words[0].istitle() and words[0].lower() in self._spelt:
            words[0] = words[0].lower()  # it has its capital only from opening a sentence
        if self.elided[first]:
            words[0] = words[0][2:]
        return " ".join(words)

    @cached_property
    def _spelt(self) -> set[str]:
        return set(self.spellings)
