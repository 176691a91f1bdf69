"""Finds the sentences in a stretch of running text."""

import re
from itertools import pairwise

import sentencex

from segue.characters import count_words, starts_cluster, without_surrogates
from segue.runons import split_run_on

_WINDOW = 4000  # sentencex merges sentences, and turns quadratic, on much longer lines
_MOST_WORDS, _MOST_CHARACTERS = 90, 1000
_MOST_BARE_WORDS = 30  # in a sentence that no full stop ends
_LINE_BREAKS = "\r\n\x0b\x0c\x85\u2028\u2029"
_VISIBLE = re.compile(r"[^\s\ufeff]")
_STOPS = ".!?…:;。！？；：।؟۔"
_CLOSERS = "\"')]}”’»」』）*_"


def ends_sentence(text: str) -> bool:
    last = text.rstrip().rstrip(_CLOSERS)[-1:]
    return bool(last) and last in _STOPS


class SentenceFinder:
    def __init__(self, text: str) -> None:
        flat = without_surrogates(text)
        for mark in _LINE_BREAKS:
            flat = flat.replace(mark, " ")
        self._flat = flat

    def later_starts(self, start: int, end: int) -> list[int]:
        """Where the second and later sentences of `text[start:end]` begin. Line breaks count as spaces."""
        if end - start < 4:
            return []
        starts = []
        for first, last in pairwise([start, *self._punctuated(start, end), end]):
            starts.append(first)
            if last - first > 2 * _MOST_BARE_WORDS and self._runs_on(first, last):
                starts += split_run_on(self._flat, first, last)
        return starts[1:]

    def _runs_on(self, start: int, end: int) -> bool:
        if end - start > _MOST_CHARACTERS:
            return True
        sentence = self._flat[start:end]
        most = _MOST_WORDS if ends_sentence(sentence) else _MOST_BARE_WORDS
        return end - start > 2 * most and count_words(sentence) > most

    def _punctuated(self, start: int, end: int) -> list[int]:
        flat, starts = self._flat, []
        first_visible = _VISIBLE.search(flat, start, end)
        position = latest = first_visible.start() if first_visible else end
        while position < end:
            stop = min(position + _WINDOW, end)
            for sentence in sentencex.get_sentence_boundaries("en", flat[position:stop])[1:]:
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
