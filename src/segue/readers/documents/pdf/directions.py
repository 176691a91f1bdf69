"""Puts a line that holds Hebrew or Arabic in the order of reading, from where its words stand."""

import re
import unicodedata
from itertools import groupby

from segue.readers.documents.pdf.layout import Word

RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_SIDES = {"R": "right", "AL": "right", "L": "left", "EN": "number", "AN": "number"}
_BRACKET = re.compile(r"(?<!\S)[)\]](?=\w)|(?<=[\w%])[(\[](?![^\s.,;:،])")
_OPPOSITE = dict(zip("()[]", ")(][", strict=True))


def direction(letter: str, before: str = "") -> str:
    """Say whether a letter runs from the "right" or the "left", or is a "number" or "neutral"."""
    kind = unicodedata.bidirectional(letter)
    return before if kind == "NSM" and before else _SIDES.get(kind, "neutral")


def is_right_to_left(words: list[Word]) -> bool:
    """Say whether most letters of some words run from right to left."""
    return _is_mostly_right_to_left("".join([word.text for word in words]))


def _is_mostly_right_to_left(text: str) -> bool:
    count = len(RIGHT_TO_LEFT.findall(text))
    return count > 0 and 2 * count > sum(map(str.isalpha, text))


def in_reading_order(pieces: list[str], is_mirrored: bool) -> str:
    """Join the words and spaces of a run, which are listed as they stand from left to right."""
    sides = [_side(piece) for piece in pieces]
    own = "right" if _is_mostly_right_to_left("".join(pieces)) or (is_mirrored and "right" in sides) else "left"
    # A phrase in the other direction runs from its first word to its last, over the numbers and marks between them.
    is_foreign = [side not in (own, "number", "neutral") for side in sides]
    last = None
    for index, side in enumerate(sides):
        if side == own:
            last = None
        elif is_foreign[index] or (own == "right" and side == "number"):
            # A number goes with the Latin word before it, as in "Windows 11", and with its own parts, as in "3.5".
            if last is not None and (sides[last] == side != "number" or _are_one_phrase(pieces, sides, last, index)):
                is_foreign[last:index] = [True] * (index - last)
            is_foreign[index], last = True, index
    phrases = [
        [piece for piece, _ in group][:: -1 if foreign != (own == "right") else 1]
        for foreign, group in groupby(zip(pieces, is_foreign, strict=True), key=lambda pair: pair[1])
    ]
    return _with_brackets_facing_in("".join(map("".join, phrases[::-1] if own == "right" else phrases)))


def _are_one_phrase(pieces: list[str], sides: list[str], last: int, index: int) -> bool:
    """Say whether a number or a Latin word goes on from the one before it, in a right-to-left line."""
    strong = next((side for side in reversed(sides[: last + 1]) if side in ("left", "right")), None)
    return strong == "left" or (index - last <= 2 and " " not in pieces[last:index])


def _side(piece: str) -> str:
    sides = {direction(letter) for letter in piece}
    return next((side for side in ("right", "left", "number") if side in sides), "neutral")


def _with_brackets_facing_in(text: str) -> str:
    """Turn the brackets that face away from their words. PDFs differ in whether they store them mirrored."""
    return _BRACKET.sub(lambda match: _OPPOSITE[match[0]], text)
