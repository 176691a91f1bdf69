"""Facts about characters: how words are counted, where a character ends, and what native libraries refuse."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from segue.support.arrays import Ints, running_total

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003134f"
CJK_PUNCTUATION = "\u3001-\u303f\uff01-\uff0f\uff1a-\uff1f"

_CJK = re.compile(f"[{CJK}]")
_NOT_SPACED = re.compile(f"[{CJK}{CJK_PUNCTUATION}]+")
_SURROGATE = re.compile("[\ud800-\udfff]")
_SPACE = re.compile(r"\s")
_ASCII = bytes(range(128))
_IS_VISIBLE = bytes(not chr(byte).isspace() for byte in range(256))
_CLUSTER_CONTEXT = 512  # characters that `regex` sees at once; it takes quadratic time over a run of flags


def is_cjk(character: str) -> bool:
    """Say whether a character is Chinese or Japanese, which are written without spaces."""
    return _NOT_SPACED.match(character) is not None


def has_cjk(text: str) -> bool:
    """Say whether a text has any Chinese or Japanese letter."""
    return _CJK.search(text) is not None


def non_ascii(text: str) -> str:
    """Leave out a text's ASCII characters. What remains is usually much quicker to search."""
    if text.isascii():
        return ""
    return text.encode("utf-8", "surrogatepass").translate(None, _ASCII).decode("utf-8", "surrogatepass")


def with_plain_spaces(text: str, others: str) -> str:
    """Replace white space outside ASCII with plain spaces. `others` is `non_ascii(text)`."""
    for space in set(_SPACE.findall(others)):
        text = text.replace(space, " ")
    return text


def count_words(text: str) -> int:
    """Count the runs of characters between white space. Two Chinese or Japanese characters count as one word."""
    if text.isascii() or not _CJK.search(text):
        return len(text.split())
    return len(_NOT_SPACED.sub(" ", text).split()) + (len(_CJK.findall(text)) + 1) // 2


def word_totals(text: str, edges: Sequence[int]) -> Ints:
    """Count the words before each of some offsets, of which the first is 0. Each span counts as in `count_words`."""
    others = non_ascii(text)
    if has_cjk(others):
        return running_total(np.array([count_words(text[start:end]) for start, end in pairwise(edges)], np.int64))
    characters = with_plain_spaces(text, others).encode("ascii", "replace") + b" "
    visible, offsets = np.frombuffer(characters.translate(_IS_VISIBLE), np.bool_), np.array(edges)
    opens_word = visible.copy()
    opens_word[1:] &= ~visible[:-1]
    opens_word[offsets] = visible[offsets]
    return np.flatnonzero(opens_word).searchsorted(offsets)


def code_points(text: str) -> Ints:
    """Give a text as an array with one number for each character."""
    if text.isascii():
        return np.frombuffer(text.encode("ascii"), np.uint8)
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def without_surrogates(text: str) -> str:
    """Replace lone surrogates, which the Rust libraries refuse. The text keeps its length."""
    if text.isascii():
        return text
    try:
        text.encode("utf-16-le")  # much quicker than searching for them
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


@cache
def _cluster_pattern() -> Any:
    import regex  # most texts never need it, and it takes a while to import

    return regex.compile(r"\X")


def cluster_starts(text: str) -> list[int]:
    """List the offsets of a text's grapheme clusters, which are its characters as a reader sees them."""
    if text.isascii() and "\r\n" not in text:
        return list(range(len(text)))
    starts, pattern = [], _cluster_pattern()
    position, size = 0, _CLUSTER_CONTEXT
    while position + size < len(text):
        # The last cluster of a window may be cut short, so the next window starts with it.
        *whole, last = [position + match.start() for match in pattern.finditer(text[position : position + size])]
        starts += whole
        position, size = last, _CLUSTER_CONTEXT if whole else 2 * size
    return starts + [position + match.start() for match in pattern.finditer(text[position:])]


def starts_cluster(text: str, index: int) -> bool:
    """Say whether a cut before `text[index]` leaves every grapheme cluster whole."""
    if index <= 0 or index >= len(text):
        return True
    pair = text[index - 1 : index + 1]
    if max(pair) < "\u0300":  # no earlier character combines with its neighbour
        return pair != "\r\n"
    # The start of the context moves in even steps, so that the two halves of a flag stay paired as in the whole text.
    context_start = max(0, index - _CLUSTER_CONTEXT) // 2 * 2
    context = text[context_start : index + 1]
    cluster_before = _cluster_pattern().match(context, len(context) - 2)
    return bool(cluster_before.end() < len(context))
