"""Keeps a written title from naming a person, a product or a number that its chapter does not."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from segue.titles.written.prompts import root

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+|(?<=\d)[.,:]\d+)*")  # "3.5" is one word
_CHARACTERS = re.compile(r" [^\W_][\w ,?'&/:.+#\ufffd-]*")


def _has_beginning(words: Sequence[str], beginning: str) -> bool:
    place = bisect_left(words, beginning)
    return place < len(words) and words[place].startswith(beginning)


def _has(words: Sequence[str], word: str) -> bool:
    place = bisect_left(words, word)
    return place < len(words) and words[place] == word


class Vocabulary:
    """The words that a chapter's title may use: the chapter's own, and ordinary words.

    `ordinary` is a sorted list of lower-case words that are neither names nor numbers.
    """

    def __init__(self, chapter: str, ordinary: Sequence[str]) -> None:
        words = {word.removesuffix("'s") for word in _WORD.findall(chapter.lower().replace("’", "'"))}
        self._own, self._ordinary = sorted(words), ordinary
        self._roots = set(map(root, words))

    def allows(self, title: str, finished: bool) -> bool:
        """Check every word of a title. In an unfinished one, the last word need only begin an allowed word."""
        title = title.replace("’", "'")
        if title == " ":  # a number is spelt as a space and then its digits
            return not finished
        if not _CHARACTERS.fullmatch(title) or "\ufffd" in (title if finished else title[:-1]):
            return False
        title = title.removesuffix("\ufffd")
        words = _WORD.findall(title)
        is_open = not finished and title.rstrip(".,:").endswith(words[-1])
        if is_open and self._begins_a_word(words[-1], len(words) == 1):
            words.pop()
        return all(self._allows_word(word, place == 0) for place, word in enumerate(words))

    def _allows_word(self, spelling: str, is_first: bool) -> bool:
        word = spelling.lower().removesuffix("'s")
        if _has(self._own, word) or _has(self._own, word.removesuffix("s")):
            return True
        if spelling.islower() and word.isalpha() and root(word) in self._roots:  # another form of one of its words
            return True
        return _looks_ordinary(spelling, is_first) and _has(self._ordinary, word)

    def _begins_a_word(self, spelling: str, is_first: bool) -> bool:
        word = spelling.lower()
        return _has_beginning(self._own, word) or (
            _looks_ordinary(spelling, is_first) and _has_beginning(self._ordinary, word)
        )


def _looks_ordinary(spelling: str, is_first: bool) -> bool:
    """A capital marks a name, except at the start of the title."""
    return spelling.islower() or (is_first and spelling.istitle())
