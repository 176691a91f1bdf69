"""Cuts text that has no usable punctuation into pieces the size of a sentence."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from segue.text.characters import CJK, CJK_PUNCTUATION, starts_cluster
from segue.text.clauses import clause_score

_FEWEST, _USUAL, _MOST = 7, 16, 30  # words in a piece
_LENGTH_COST = 0.07  # for each word by which a piece is longer or shorter than usual
_LONGEST = 400  # characters in a piece, for scripts without spaces

_WORD = re.compile(f"[{CJK}]{{1,2}}[{CJK_PUNCTUATION}”’]*|[^\\s{CJK}]{{1,{_LONGEST // 2}}}")
_MARKS = "\"')”」(“「.!?…。！？;；:,，、—"
_AFTER_MARK = dict.fromkeys(".!?…。！？", 16.0) | dict.fromkeys(";；:", 10.0) | dict.fromkeys(",，、—", 7.0)
_ABBREVIATION = re.compile(r"(?:mrs?|ms|dr|prof|[a-z])\.")  # titles and initials, whose full stops end nothing
_AFTER_ABBREVIATION = -4.0


def split_run_on(text: str, start: int, end: int) -> list[int]:
    """List the offsets at which the second and later pieces of `text[start:end]` begin."""
    offsets: list[int] = []  # of the words of the open piece
    scores: list[float] = []
    cuts: list[int] = []
    piece = start

    def cut() -> int:
        fitting = sum(offset - piece <= _LONGEST for offset in offsets[1:])
        last = max(1, min(fitting, len(offsets) - _FEWEST))
        best = max(range(min(_FEWEST, last), last + 1), key=lambda i: scores[i] - _LENGTH_COST * abs(i - _USUAL))
        del offsets[:best], scores[:best]
        cuts.append(offsets[0])
        return offsets[0]

    for offset, score in _scored_words(text, start, end):
        offsets.append(offset)
        scores.append(score)
        if len(offsets) >= _MOST + _FEWEST or (len(offsets) > 1 and offset - piece > _LONGEST):
            piece = cut()
    if len(offsets) > _MOST - 5:
        cut()
    return cuts


def _scored_words(text: str, start: int, end: int) -> Iterator[tuple[int, float]]:
    """Yield each word's offset, and how well a piece would start there."""
    second_last, last, mark_score = "", "", 0.0
    for (offset, word), (_, following) in pairwise(chain(_words(text, start, end), [(end, "")])):
        bare = word.strip(_MARKS)
        yield offset, mark_score + clause_score((second_last, last, bare, following.strip(_MARKS)))
        second_last, last = last, bare
        if _ABBREVIATION.fullmatch(word):
            mark_score = _AFTER_ABBREVIATION
        else:
            mark_score = _AFTER_MARK.get(word.rstrip("\"')”」")[-1:], 0.0)


def _words(text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    """Yield each word in lower case, with an offset that does not lie inside a character cluster."""
    for match in _WORD.finditer(text, start, end):
        offset, word = match.start(), match[0].lower().replace("’", "'")
        if not word.isascii() and not starts_cluster(text, offset):
            limit = min(match.end(), offset + 32)
            offset = next((i for i in range(offset, limit) if starts_cluster(text, i)), limit)
            if offset == match.end():
                continue
        yield offset, word
