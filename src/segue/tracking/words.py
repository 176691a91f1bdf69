"""The terms by which texts are compared, and how rare each is in its language."""

import math
import re
from collections import Counter
from itertools import chain

import numpy as np

from segue.models.embeddings import MAX_CHARACTERS
from segue.models.neural import fast_for
from segue.scoring.terms import content_words, stems, terms
from segue.text.characters import CJK, has_cjk

_RARITY_POWER = 1.5
_NUMBER = re.compile(r"\d{2,20}")  # as in "Boeing 737"
_PIECE = re.compile(rf".{{1,{MAX_CHARACTERS - 1}}}(?:\s|\Z)|.{{1,{MAX_CHARACTERS}}}", re.S)
_CHARACTER_PAIR = re.compile(rf"(?=([{CJK}]{{2}}))")


def pieces_of(text: str) -> list[str]:
    """Cut a text at white space into pieces that are short enough for the tokenizer and the stemmer to read whole."""
    return _PIECE.findall(text)


def character_pairs(text: str) -> list[str]:
    """List the pairs of adjacent Chinese or Japanese characters, since one such character alone says little."""
    return _CHARACTER_PAIR.findall(text) if has_cjk(text) else []


def terms_of(text: str) -> list[str]:
    """List, in order, the stems and character pairs of a text."""
    return list(chain.from_iterable(terms(piece) + character_pairs(piece) for piece in pieces_of(text)))


def term_weights(text: str, lang: str) -> dict[str, float]:
    """Weight each stem of a text by the logarithm of its count, and by how rare it is in the language."""
    word_counts = Counter[str]()
    for piece in pieces_of(text):
        word_counts.update(content_words(piece) + character_pairs(piece) + _NUMBER.findall(piece))
    if not word_counts:
        return {}
    words = list(word_counts)
    table = fast_for(lang).table
    rarities = np.maximum(table.rarities(table.tokenize(words)), 0.01)
    counts, rarity = Counter[str](), dict[str, float]()
    for word, stem, word_rarity in zip(words, stems(words), rarities.tolist(), strict=True):
        counts[stem] += word_counts[word]
        rarity.setdefault(stem, word_rarity)
    return {stem: (1 + math.log(count)) * rarity[stem] ** _RARITY_POWER for stem, count in counts.items()}
