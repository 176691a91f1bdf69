"""Finds the words and stems that the lexical methods count."""

import re
import threading
from collections.abc import Mapping, Sequence
from itertools import chain

from Stemmer import Stemmer

from segue.evidence import Passage
from segue.models.embeddings import MAX_CHARACTERS, Tokens
from segue.text.characters import CJK, without_surrogates
from segue.text.stop_words import STOP_WORDS

# Vowel signs are not letters to `re`, and belong inside the words of Indic scripts.
_WORD = re.compile(rf"[{CJK}]|(?:[^\W\d_{CJK}]|[\u0300-\u036f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e4e]){{2,40}}")
_THREAD = threading.local()  # a stemmer must not be shared between threads


def content_words(sentence: str) -> list[str]:
    """List the words in lower case, without stop words and numbers. Each Chinese or Japanese character is a word."""
    found = _WORD.findall(without_surrogates(sentence[:MAX_CHARACTERS]).lower())
    return [word for word in found if word not in STOP_WORDS]


def stems(words: list[str]) -> list[str]:
    """Stem the words by Porter's algorithm."""
    if not hasattr(_THREAD, "stemmer"):
        _THREAD.stemmer = Stemmer("porter")
    stemmed: list[str] = _THREAD.stemmer.stemWords(words)
    return stemmed


def terms(sentence: str) -> list[str]:
    """List the stems of a sentence's content words."""
    return stems(content_words(sentence))


def numbered(sentences: Sequence[Sequence[str]], vocabulary: Mapping[str, int] | None = None) -> Tokens:
    """Replace each word by its id in the vocabulary, and drop the words that have none.

    Without a vocabulary, words are numbered in the order in which they first appear.
    """
    if vocabulary is None:
        vocabulary = {word: index for index, word in enumerate(dict.fromkeys(chain.from_iterable(sentences)))}
    return Tokens.from_rows([[vocabulary[word] for word in words if word in vocabulary] for words in sentences])


def passage_terms(passage: Passage) -> Tokens:
    """Give each sentence of a passage as the ids of its stems."""
    return numbered([terms(sentence) for sentence in passage.sentences])
