"""Facts about characters: words, clusters, and what native libraries refuse."""

import re
import unicodedata

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003134f"
CJK_PUNCTUATION = "\u3001-\u303f\uff01-\uff0f\uff1a-\uff1f"

_CJK = re.compile(f"[{CJK}]")
_NOT_SPACED = re.compile(f"[{CJK}{CJK_PUNCTUATION}]+")
_SURROGATE = re.compile("[\ud800-\udfff]")
_FLAG_LETTERS = "".join(map(chr, range(0x1F1E6, 0x1F200)))  # a flag is a pair of these
_LONGEST_FLAGS = 4096  # further into an unbroken run, pairs are guessed: counting back would be quadratic
_JOINER = "\u200d"
_VIRAMA = 9  # the canonical combining class that ties Indic consonants together


def is_cjk(character: str) -> bool:
    return _NOT_SPACED.match(character) is not None


def count_words(text: str) -> int:
    """Runs between white space; two Chinese or Japanese characters count as one word."""
    if text.isascii() or not _CJK.search(text):
        return len(text.split())
    return len(_NOT_SPACED.sub(" ", text).split()) + (len(_CJK.findall(text)) + 1) // 2


def without_surrogates(text: str) -> str:
    """A copy of equal length that can be encoded, as the Rust libraries require."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _is_flag_letter(character: str) -> bool:
    return "\U0001f1e6" <= character <= "\U0001f1ff"


def _extends(character: str) -> bool:
    return (
        unicodedata.category(character)[0] == "M"
        or character in "\u200c\u200d\u0e33\u0eb3\uff9e\uff9f"
        or "\U0001f3fb" <= character <= "\U0001f3ff"  # skin tones
        or "\U000e0020" <= character <= "\U000e007f"  # the tags of regional flags
        or "\u1160" <= character <= "\u11ff"  # Hangul vowels and finals
    )


def starts_cluster(text: str, index: int) -> bool:
    """Whether a cut before `text[index]` leaves every character, as a reader sees it, whole."""
    if index <= 0 or index >= len(text):
        return True
    before, here = text[index - 1], text[index]
    if before == "\r" and here == "\n":
        return False
    if _extends(here) or before == _JOINER or "\u1100" <= before <= "\u115f":
        return False
    if unicodedata.combining(before) == _VIRAMA and here.isalpha():
        return False
    if _is_flag_letter(here) and _is_flag_letter(before):
        behind = text[max(0, index - _LONGEST_FLAGS) : index]
        run = len(behind) - len(behind.rstrip(_FLAG_LETTERS))
        return (run if run < _LONGEST_FLAGS else index) % 2 == 0
    return True
