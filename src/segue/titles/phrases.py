"""Lists the phrases of each segment that could be its title."""

from collections.abc import Sequence

import numpy as np

from segue.support.arrays import Ints, running_total
from segue.text.languages import ENGLISH
from segue.titles.noun_phrases import UNGRAMMATICAL, flaws
from segue.titles.words import BARRIER, Words

_MOST_WORDS, _MOST_CHARACTERS = 6, 60
_STUTTER_REACH = 3  # a phrase ends before a word that repeats one of so many before it


def _runs(words: Words) -> tuple[Ints, Ints]:
    """Find the first and the last word of every run that has content words at both ends and crosses no barrier."""
    stops = (words.kinds == BARRIER) | words.unspaced
    stops[1:] |= words.unspaced[:-1]
    for back in range(1, _STUTTER_REACH + 1):
        stops[back:] |= words.stems[back:] == words.stems[:-back]
    starts, stop_places = words.content.nonzero()[0], stops.nonzero()[0]
    ends = np.minimum(stop_places[stop_places.searchsorted(starts, side="right")], starts + _MOST_WORDS)
    own = np.arange(len(starts))
    counts = starts.searchsorted(ends) - own
    steps = np.arange(counts.sum()) + (own - running_total(counts)[:-1]).repeat(counts)
    first, last = starts.repeat(counts), starts[steps]
    characters = words.characters.cumsum()
    fits = characters[last] - characters[first - 1] <= _MOST_CHARACTERS
    return first[fits], last[fits]


class Phrases:
    """The candidate phrases of some segments, each given as its text with one sentence to a line.

    A phrase has content words at both ends, and holds no filler or punctuation. An ungrammatical one is listed only
    if its segment has none better. Phrases are in the order of the text.

    Attributes:
        words: The segments' words.
        first: For each phrase, the index of its first word.
        last: For each phrase, the index of its last word.
        segment: For each phrase, the index of its segment.
        flaws: For each phrase, the cost of its flaws as a noun phrase.
        identity: For each phrase, a hash of its content words' stems, which is the same in all its uses.
        segment_edges: The index of each segment's first phrase, and then the number of phrases.
    """

    def __init__(self, segments: Sequence[str], lang: str = ENGLISH) -> None:
        self.words = words = Words(segments, lang)
        first, last = _runs(words)
        costs, segment = flaws(words, first, last), words.segment[first]
        grammatical = costs < UNGRAMMATICAL
        kept = (grammatical | (np.bincount(segment, grammatical) == 0)[segment]).nonzero()[0]
        self.first, self.last, self.segment, self.flaws = first[kept], last[kept], segment[kept], costs[kept]
        hashes = (words.stems * words.content).cumsum()
        self.identity = hashes[self.last] - hashes[self.first - 1]
        self.segment_edges: list[int] = self.first.searchsorted(words.offsets).tolist()

    def text(self, phrase: int) -> str:
        """Spell a phrase as its segment does."""
        return self.words.text(int(self.first[phrase]), int(self.last[phrase]))

    def occurrences(self, phrase: int) -> Ints:
        """Give the index of the first word of every use of a phrase within its segment."""
        segment = self.segment[phrase]
        rows = slice(self.segment_edges[segment], self.segment_edges[segment + 1])
        places: Ints = self.first[rows][self.identity[rows] == self.identity[phrase]]
        return places
