"""Finds the sentences in a stretch of running text."""

import re
from itertools import pairwise

import sentencex

from segue.text.characters import count_words, starts_cluster, without_surrogates
from segue.text.languages import guess
from segue.text.unpunctuated import split_run_on

_WINDOW = 4000  # sentencex merges sentences, and turns quadratic, on much longer lines
_MOST_WORDS, _MOST_CHARACTERS = 90, 1000
_MOST_BARE_WORDS = 30  # in a sentence that no full stop ends
# All become plain spaces. sentencex panics at an initial after one that is not ASCII.
_SPACES = re.compile("[\r\n\x0b\x0c\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")
_VISIBLE = re.compile(r"[^\s\ufeff]")
_THAI_SPACE = re.compile(r"(?<=[\u0e01-\u0e4e.?!]) ++(?=[\u0e01-\u0e2e\u0e40-\u0e44])")
_THAI_SENTENCE = 60  # characters at least
_STOPS = ".!?…:;。！？；：।؟۔"
_CLOSERS = "\"')]}”’»」』）*_"


def ends_sentence(text: str) -> bool:
    last = text.rstrip().rstrip(_CLOSERS)[-1:]
    return bool(last) and last in _STOPS


class SentenceFinder:
    def __init__(self, text: str, lang: str | None) -> None:
        self.lang = lang or guess(text)
        self._text = text

    def later_starts(self, start: int, end: int) -> list[int]:
        """Where the second and later sentences of `text[start:end]` begin. Line breaks count as spaces."""
        if end - start < 4:
            return []
        flat, starts = self._text[start:end], []
        if not flat.isprintable():
            flat = _SPACES.sub(" ", without_surrogates(flat))
        found = _spaced(flat) if self.lang == "th" else _punctuated(flat, self.lang)
        for first, last in pairwise([0, *found, len(flat)]):
            starts.append(start + first)
            if last - first > 2 * _MOST_BARE_WORDS and _runs_on(flat, first, last):
                starts += [start + offset for offset in split_run_on(flat, first, last)]
        return starts[1:]


def _runs_on(flat: str, start: int, end: int) -> bool:
    if end - start > _MOST_CHARACTERS:
        return True
    sentence = flat[start:end]
    most = _MOST_WORDS if ends_sentence(sentence) else _MOST_BARE_WORDS
    return end - start > 2 * most and count_words(sentence) > most


def _spaced(flat: str) -> list[int]:
    """Thai has no full stop and no space between words: a space ends a clause or a sentence."""
    starts = [0]
    for space in _THAI_SPACE.finditer(flat):
        if space.end() - starts[-1] >= _THAI_SENTENCE and len(flat) - space.end() >= _THAI_SENTENCE // 3:
            starts.append(space.end())
    return starts[1:]


def _punctuated(flat: str, lang: str) -> list[int]:
    starts, end, first_visible = [], len(flat), _VISIBLE.search(flat)
    position = latest = first_visible.start() if first_visible else end
    while position < end:
        stop = min(position + _WINDOW, end)
        for sentence in sentencex.get_sentence_boundaries(lang, flat[position:stop])[1:]:
            visible = _VISIBLE.search(flat, position + sentence["start_index"], stop)
            if visible and (offset := visible.start()) > latest and _can_open(flat, offset):
                starts.append(latest := offset)
        # The window's last sentence may be unfinished, so the next window starts with it.
        if stop == end:
            break
        position = latest if latest > position + _WINDOW // 2 else stop - _WINDOW // 8
    return starts


def _can_open(text: str, offset: int) -> bool:
    character = text[offset]
    if character in ",;.!?)]}”»」』）、，。":
        return False
    return character.isascii() or starts_cluster(text, offset)
