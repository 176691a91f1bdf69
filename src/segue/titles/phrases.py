"""Lists the phrases of each segment that could be its title, and measures them for the ranker."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import count, pairwise, repeat

import numpy as np

from segue.models.embeddings import Tokens, unit
from segue.models.neural import bundled, fast_for
from segue.support.arrays import Bools, Floats, Ints, running_total
from segue.text.characters import CJK, is_cjk
from segue.text.languages import COMMON_WORDS, ENGLISH
from segue.text.stop_words import CJK_BREAKS, CONNECTORS, FILLERS, FOREIGN_CONNECTORS, FOREIGN_FILLERS
from segue.titles.fillers import SPOKEN_FILLERS

MEASURES = 22  # of each phrase
_MOST_WORDS, _MOST_CHARACTERS = 6, 60
# A word whose vector is shorter than this is taken for a function word. A list of filler makes that less necessary.
_FUNCTION_WORD_WEIGHT, _WEIGHT_WITH_LIST = 0.33, 0.2
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0980-\u0dff\u0e31-\u0e4e"  # \w lacks these
_LETTER = f"(?:[^\\W_{CJK}]|[{_MARKS}])"
_TOKEN = re.compile(
    f"https?://\\S+|(?:(?![{CJK_BREAKS}])[{CJK}]){{1,14}}|{_LETTER}+(?:['’._/&-]{_LETTER}+)*[+#]{{0,2}}|\\S|\n"
)
_SIMPLE_TOKEN = re.compile(r"https?://\S+|[^\W_]+(?:['’._/&-][^\W_]+)*[+#]{0,2}|\S|\n")  # the same, but quicker
_ASCII_TOKEN = re.compile(r"https?://\S+|[a-zA-Z0-9]++(?:['._/&-][a-zA-Z0-9]++)*+[+#]{0,2}|\S|\n")  # quicker still
_NOT_SIMPLE = re.compile(f"[{CJK}{_MARKS}]")
_CONTRACTION = re.compile(r"(?:n't|'(?:ll|re|ve|d|m))$")
_ELIDED_ARTICLE = re.compile(r"[ld]['’](?=\w)", re.I)  # French, as in "l'eau"
_ELIDED_PRONOUN = re.compile(r"(?:[cjmnst]|\w*qu)'|.*-(?:je|tu|ils?|elles?|on|nous|vous|moi|là)$")
# A phrase begins and ends with content words, may hold connectors, and never crosses a barrier.
_CONTENT, _CONNECTOR, _BARRIER = range(3)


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
            return _BARRIER
        if _ELIDED_ARTICLE.match(word):
            return _CONTENT if _kind(word[2:30], lang) == _CONTENT else _BARRIER
    if word in SPOKEN_FILLERS.get(lang, ()):
        return _BARRIER
    if lang != ENGLISH and word in FOREIGN_CONNECTORS and word in COMMON_WORDS.get(lang, ()):
        return _CONNECTOR
    if lang != ENGLISH and (
        word in FOREIGN_FILLERS or word in FOREIGN_CONNECTORS or word in COMMON_WORDS.get(lang, ())
    ):
        return _BARRIER
    if word in CONNECTORS:
        return _CONNECTOR
    unusable = (
        len(word) < 2 or len(word) > 30 or "://" in word or not (word[0].isalpha() or any(map(str.isalpha, word)))
    )
    if word.isdigit() and len(word) < 5:
        return _CONNECTOR
    is_filler = word.removesuffix("'s") in FILLERS or ("'" in word and _CONTRACTION.search(word))
    return _BARRIER if unusable or is_filler else _CONTENT


@lru_cache(maxsize=2**16)
def _describe(spelling: str, lang: str) -> tuple[str, str, bytes]:
    """Give a word in lower case, its stem, and five traits packed as bytes.

    The traits are its kind, its length, and whether it is of a script without spaces, has capitals, or is a line break.
    """
    word = spelling.lower().replace("’", "'")
    capitals = not spelling.islower() and not spelling.isdigit()
    return (
        word,
        stem(word),
        bytes(
            [_kind(word, lang), min(len(word) + 1, 255), not word.isascii() and is_cjk(word[0]), capitals, word == "\n"]
        ),
    )


def _number(keys: Sequence[str]) -> tuple[list[str], Ints]:
    """List the distinct keys, and give each key's place in that list."""
    numbers = defaultdict[str, int](count().__next__)
    places = np.fromiter(map(numbers.__getitem__, keys), np.int64, len(keys))
    return list(numbers), places


@cache
def _english_vocabulary() -> dict[str, int]:
    return {token: number for token, number in bundled().table.tokenizer.vocabulary().items() if token.isalnum()}


def _english_tokens(words: Sequence[str]) -> Tokens:
    """Tokenize lower-case words. Most are one token, and looking those up is far quicker than the tokenizer is."""
    ids = np.fromiter(map(_english_vocabulary().get, words, repeat(-1)), np.int64, len(words))
    known, unknown = np.flatnonzero(ids >= 0), np.flatnonzero(ids < 0)
    others = bundled().table.tokenize([words[row] for row in unknown.tolist()])
    both = Tokens.join([Tokens(ids[known], np.ones_like(known)), others])
    return both.take(np.argsort(np.append(known, unknown)))


class Phrases:
    """The candidate phrases of some segments, each given as its text with one sentence to a line.

    A phrase has content words at both ends, and holds no filler or punctuation.

    Attributes:
        spellings: The distinct words, in lower case. An index into this list is a word's *type*.
        types: For each word of the text, its type.
        content: For each word of the text, whether it is a content word.
        capitalised: For each word of the text, whether it has capitals that opening a sentence does not explain.
        elided: For each word of the text, whether it begins with an elided French article.
        first: For each phrase, the index of its first word. Phrases are in the order of the text.
        last: For each phrase, the index of its last word.
        segment_edges: The index of each segment's first phrase, and then the number of phrases.
        measures: For each phrase, the numbers that the ranker reads.
        passing: For each phrase, from 0 to 1, how far it is something that a long segment only mentions in passing.
    """

    def __init__(self, segments: Sequence[str], lang: str = ENGLISH) -> None:
        split = [_split(f"\n{text}\n\n") for text in segments]
        self._words = [word for words in split for word in words]
        offsets = running_total(np.array([len(words) for words in split]))
        self._segment = np.repeat(np.arange(len(split)), np.diff(offsets))

        spellings, spelling = _number(self._words)
        self._spelt = set(spellings)
        lowered, stems, traits = zip(*map(_describe, spellings, repeat(lang)), strict=True)
        self.spellings, type_of = _number(lowered)
        self.types, self._stems = type_of[spelling], _number(stems)[1][spelling]
        kinds, characters, unspaced, capitals, breaks = (
            np.frombuffer(b"".join(traits), np.uint8).reshape(-1, 5)[spelling].T
        )

        # The ranker knows words by their English tokens; their meaning comes from the language's own table.
        tokens, table = _english_tokens(self.spellings), fast_for(lang).table
        padded = np.append(tokens.ids, 0)
        ends = np.column_stack([tokens.offsets[:-1], tokens.offsets[1:] - 1])
        self.type_tokens = padded[np.where(tokens.lengths[:, None] > 0, ends, -1)]  # its first and its last
        self.type_vectors = table.sums(tokens if lang == ENGLISH else table.tokenize(self.spellings))
        self._norms = np.sqrt(np.einsum("ij,ij->i", self.type_vectors, self.type_vectors) + 1e-12)
        if lang != ENGLISH:  # the table weighs down the function words of languages that have no list here
            common = self._norms[self.types] < (_WEIGHT_WITH_LIST if lang in SPOKEN_FILLERS else _FUNCTION_WORD_WEIGHT)
            kinds = np.where(common & (kinds == _CONTENT) & (unspaced == 0), _BARRIER, kinds)
        self.content = kinds == _CONTENT

        self.capitalised = capitals > np.roll(breaks, 1)
        self.elided = np.zeros(len(self.types), bool)
        if lang == "fr":
            self.elided = np.array([bool(_ELIDED_ARTICLE.match(word)) for word in self.spellings])[self.types]

        self.first, self.last, self._identity = self._enumerate(kinds, unspaced > 0, running_total(characters))
        self.segment_edges = np.searchsorted(self.first, offsets).tolist()
        self.measures = self._measure(offsets, running_total(breaks))

    def text(self, phrase: int) -> str:
        """Spell a phrase as its segment does."""
        words = self._words[self.first[phrase] : self.last[phrase] + 1]
        if words[0].istitle() and self._words[self.first[phrase] - 1] == "\n" and words[0].lower() in self._spelt:
            words[0] = words[0].lower()  # it has its capital only from opening a sentence
        if self.elided[self.first[phrase]]:
            words[0] = words[0][2:]
        return " ".join(words)

    def occurrences(self, phrase: int) -> Ints:
        """Give the index of the first word of every use of a phrase within its segment."""
        segment = self._segment[self.first[phrase]]
        rows = slice(self.segment_edges[segment], self.segment_edges[segment + 1])
        places: Ints = self.first[rows][self._identity[rows] == self._identity[phrase]]
        return places

    def _enumerate(self, kinds: Ints, unspaced: Bools, characters: Ints) -> tuple[Ints, Ints, Ints]:
        """Find each phrase's first word, its last word, and a hash of its stems, by growing it a word at a time."""
        first = np.flatnonzero(self.content)
        identity, found = self._stems[first], []
        for extra in range(_MOST_WORDS):
            last = first + extra
            whole = self.content[last]
            found.append((first[whole], last[whole], identity[whole]))
            goes_on = (kinds[last + 1] != _BARRIER) & ~unspaced[last] & ~unspaced[last + 1]
            goes_on &= characters[last + 2] - characters[first] <= _MOST_CHARACTERS
            for back in range(min(extra + 1, 3)):  # a phrase ends before a stutter
                goes_on &= self.types[last + 1] != self.types[last - back]
            first = first[goes_on]
            identity = (identity[goes_on] + 1) * 1_000_003 + self._stems[first + extra + 1]
        first, last, identity = map(np.concatenate, zip(*found, strict=True))
        order = np.lexsort((last, first))
        return first[order], last[order], identity[order]

    def _measure(self, offsets: Ints, sentences: Ints) -> Floats:
        """`offsets` are the segments' first words, and `sentences` counts the line breaks before each word."""
        first, last, segments = self.first, self.last, len(offsets) - 1
        segment, before = self._segment[first], first - 1  # a line break always comes before

        def spread(keys: Ints, owners: Ints) -> tuple[Floats, Floats, Floats]:
            """Give each key's uses in its segment (as a logarithm), their share of all its uses, and its IDF."""
            _, key, everywhere = np.unique(keys, return_inverse=True, return_counts=True)
            pairs, pair, here = np.unique(key * segments + owners, return_inverse=True, return_counts=True)
            holders = np.bincount(pairs // segments)[key]
            return np.log(here[pair]), here[pair] / (everywhere[key] + 1), np.log((segments + 1) / holders)

        uses, share, idf = spread(self._stems, self._segment)
        content = np.flatnonzero(self.content)
        # Compare each distinct content word of a segment with the meaning of the whole segment.
        keys = self._segment[content] * len(self.type_vectors) + self.types[content]
        pairs, pair, counts = np.unique(keys, return_inverse=True, return_counts=True)
        owner, word = np.divmod(pairs, len(self.type_vectors))
        typical, distinctive = np.zeros((2, len(self.types)))
        vectors = self.type_vectors
        weights = counts.astype(np.float32)
        mean = np.bincount(word, counts, len(vectors)).astype(np.float32) @ vectors / max(1, len(content))
        products = np.zeros((len(pairs), 2), np.float32)
        for low, high in pairwise(np.searchsorted(owner, np.arange(segments + 1)).tolist()):
            own = vectors[word[low:high]]
            total = weights[low:high] @ own
            products[low:high] = own @ unit(np.array([total, total - 0.8 * weights[low:high].sum() * mean])).T
        typical[content], distinctive[content] = (products / self._norms[word, None])[pair].T
        rarity = np.minimum(self._norms, 1)[self.types]

        def total_of(values: Floats | Bools) -> Floats:
            """Sum a value over each phrase's content words."""
            totals = (values * self.content).cumsum()
            summed: Floats = totals[last] - totals[before]
            return summed

        size = total_of(np.ones(len(self.types)))
        salience = (1 + uses) * idf * rarity
        salience /= np.maximum.reduceat(salience * self.content, offsets[:-1])[self._segment] + 1e-6
        place = first - offsets[segment]
        # In a long segment, a subject is named more than once, and a lone word must be named more often still.
        repeats = np.exp(total_of(uses) / size) * np.where(size == 1, 0.45, 1)
        self.passing = (repeats < 1.3) * np.clip(np.diff(offsets)[segment] / 200 - 0.4, 0, 1)
        columns = [
            *spread(self._identity, segment),
            *(total_of(values) / size for values in (uses, share, idf, self.capitalised, rarity, salience)),
            *(total_of(values) / np.sqrt(size) for values in (2 * typical, 2 * distinctive, salience)),
            uses[first],
            uses[last],
            size == 1,
            size / 2,
            (last + 1 - first - size) / 2,
            np.log1p(place) / 2 - 2,
            1 / (sentences[first] - sentences[offsets[segment]]),
            np.log(np.diff(offsets))[segment] / 2 - 3,
            self.content[before],
            self.content[last + 1],
        ]
        return np.array(columns, np.float32).T
