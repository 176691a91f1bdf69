"""Gives the letters that a font's glyphs stand for, where the PDF names them badly or not at all."""

import json
import re
import unicodedata
from functools import cache
from itertools import product

from segue.models.bundled import BUNDLED

UNKNOWN = "\ufffd"
# TeX sets an accent apart from its letter. These are the loose accents, and the combining marks for them.
ACCENTS = dict(
    zip(
        "´`¨ˆ^˜~¸ˇ˚˘˝¯˙˛",
        "\u0301\u0300\u0308\u0302\u0302\u0303\u0303\u0327\u030c\u030a\u0306\u030b\u0304\u0307\u0328",
        strict=True,
    )
)

# For a hyphen at the end of a line, PDFium gives U+0002 and no line break. Some fonts name theirs U+2010 or U+2011.
_HYPHEN = re.compile("[\x02\u2010\u2011]|\xad$")
_UNNAMED = re.compile("[\x00-\x1f\ue000-\uf8ff\ufffe\uffff]")
_SYMBOL_BULLET = re.compile("[\x7f\uf000-\uf0ff]")  # Word sets its bullets in fonts that use private characters
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]")  # ligatures, and variants of letters
_LIGATURES = ("fi", "fl", "ff", "ffi", "ffl")
_WORD_WITH_GAP = re.compile(f"[A-Za-z]*+(?:{UNKNOWN}[A-Za-z]*+)++")
_ENDINGS = re.compile("(?:s|es|d|ed|ing|ly|r|er|rs|ers|ness|able|ations?)$")


def _private(codes: bytes, characters: str) -> dict[int, str]:
    return {0xF000 + code: character for code, character in zip(codes, characters, strict=True)}


_SYMBOL_FONTS = {
    b"wingdings": _private(b"\x6f\x70\x71\x72\xa8\x78\xfd\xfe\xfb\xfc", "☐☐☐☐☐☒☒☑✗✓"),
    b"symbol": _private(b"abgdelmpstwDSW\xa3\xb3\xb1\xb4\xb0\xb9\xbb\xae-+=<>", "αβγδελμπστωΔΣΩ≤≥±×°≠≈→−+=<>"),
}


def symbols_of(font_name: bytes) -> dict[int, str]:
    """Give the meanings of a symbol font's private characters, as a table for `str.translate`."""
    name = font_name.lower()
    is_variant = re.search(rb"wingdings[ -]?[23]|opensymbol", name)
    return next((table for family, table in _SYMBOL_FONTS.items() if family in name and not is_variant), {})


def clean(word: str, symbols: dict[int, str]) -> str:
    """Put ordinary letters for ligatures and private characters, and U+FFFD for those that have no meaning."""
    if word.isascii() and word.isprintable():
        return word
    word = word.translate(symbols)
    if _SYMBOL_BULLET.fullmatch(word):
        return "•"
    word = word.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")  # joins the halves of a pair
    word = _UNNAMED.sub(UNKNOWN, _HYPHEN.sub("-", word))
    word = _PRESENTATION_FORMS.sub(lambda match: unicodedata.normalize("NFKC", match[0]), word)
    return unicodedata.normalize("NFC", re.sub("[\xad\u200b\ufeff]", "", word))


def restore_ligatures(text: str) -> str:
    """Put "fi", "fl" or the like for an unnamed glyph, where exactly one of them makes an English word."""
    return _WORD_WITH_GAP.sub(_with_ligatures, text) if UNKNOWN in text else text


def _with_ligatures(match: re.Match[str]) -> str:
    gaps = match[0].count(UNKNOWN)
    if gaps > 2 or gaps == len(match[0]):
        return match[0]
    spellings = [match[0].replace(UNKNOWN, "{}").format(*choice) for choice in product(_LIGATURES, repeat=gaps)]
    words = [word for word in spellings if is_english(word)]
    words = words or [word for word in spellings if len(stem := _ENDINGS.sub("", word)) > 2 and is_english(stem)]
    return words[0] if len(words) == 1 else match[0]


def is_english(word: str) -> bool:
    """Say whether a word is one of the twenty thousand or so that the bundled model knows whole."""
    return word.lower() in _vocabulary()


@cache
def _vocabulary() -> frozenset[str]:
    return frozenset(json.loads((BUNDLED / "fast" / "tokenizer.json").read_bytes())["model"]["vocab"])
