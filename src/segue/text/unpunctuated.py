"""Cuts text that has no usable punctuation into pieces the size of a sentence."""

import re
from string import ascii_lowercase

from segue.text.characters import CJK, CJK_PUNCTUATION, starts_cluster

_FEWEST, _USUAL, _MOST = 7, 16, 30  # words in a piece
_LONGEST = 400  # characters in a piece, for scripts without spaces

_WORD = re.compile(f"[{CJK}]{{1,2}}[{CJK_PUNCTUATION}”’]*|[^\\s{CJK}]{{1,{_LONGEST // 2}}}")


def _scores(*groups: tuple[float, str]) -> dict[str, float]:
    return {word: score for score, words in groups for word in words.split()}


# How strongly an English word suggests that a sentence starts with it, or starts after it.
_OPENS = _scores(
    (3.0, "so okay ok alright anyway yeah yes however meanwhile welcome hello hi hey oh let's"),
    (2.0, "but now well thank thanks and um uh next what's there's here's"),
    (1.5, "i i'm i've i'll it's that's we're we've we'll they're you're let"),
    (1.0, "we he she they if what how why when because then this there do can"),
    (0.5, "it you the"),
)
_CLOSES = _scores(
    (
        -4.0,
        "a an the of to in on at for with from by as and or but so if because than my your our their his its "
        "i we they he she i'm it's that's we're you're let's is are was were be been have has had will would "
        "can could should very um uh okay ok alright well oh what how why when where which who whether",
    ),
    # Titles and initials, whose full stops end nothing.
    (-4.0, "mr. mrs. ms. dr. prof. " + ". ".join(ascii_lowercase) + "."),
    (-2.0, "that like know think mean said say then now do does did not just about yeah you"),
    (1.0, "right it them too though stuff things thing there here today"),
)
_AFTER_MARK = _scores((12.0, ". ! ? … 。 ！ ？"), (7.0, "; ； :"), (5.0, ", ， 、 —"))


def split_run_on(text: str, start: int, end: int) -> list[int]:
    """Offsets, after `start`, at which the later pieces of `text[start:end]` begin."""
    offsets: list[int] = []
    scores: list[float] = []
    cuts: list[int] = []
    piece, carried = start, 0.0

    def cut() -> int:
        fitting = sum(offset - piece <= _LONGEST for offset in offsets[1:])
        last = max(1, min(fitting, len(offsets) - _FEWEST))
        best = max(range(min(_FEWEST, last), last + 1), key=lambda i: scores[i] - 0.12 * abs(i - _USUAL))
        del offsets[:best], scores[:best]
        cuts.append(offsets[0])
        return offsets[0]

    for match in _WORD.finditer(text, start, end):
        offset, word = match.start(), match[0].lower().replace("’", "'")
        if not word.isascii() and not starts_cluster(text, offset):
            limit = min(match.end(), offset + 32)
            offset = next((i for i in range(offset, limit) if starts_cluster(text, i)), limit)
            if offset == match.end():
                continue
        offsets.append(offset)
        scores.append(carried + _OPENS.get(word, 0.0))
        carried = _CLOSES.get(word) or _AFTER_MARK.get(word.rstrip("\"')”」")[-1:], 0.0)
        if len(offsets) >= _MOST + _FEWEST or (len(offsets) > 1 and offset - piece > _LONGEST):
            piece = cut()
    if len(offsets) > _MOST - 5:
        cut()
    return cuts
