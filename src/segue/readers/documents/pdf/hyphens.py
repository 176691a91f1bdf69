"""Joins the lines of a paragraph, and the words that were hyphenated at their ends."""

import re
from collections.abc import Iterable
from itertools import pairwise

from segue.text.characters import is_cjk

_WORD = re.compile(r"\w+(?:-\w+)*")
_CONJUNCTIONS = frozenset("and or und oder et ou".split())  # as in "pre- and post-war"


class LineJoiner:
    """Decides whether a hyphen at a line's end belongs to the word, from how the document spells it elsewhere."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._words = {word for line in lines for word in _WORD.findall(line.lower())}

    def pieces(self, lines: list[str]) -> list[str]:
        """Give each line as it stands in the joined text: with a space after it, or without its hyphen."""
        return [self._piece(line, following) for line, following in pairwise(lines)] + lines[-1:]

    def _piece(self, line: str, following: str) -> str:
        if is_cjk(line[-1]) and is_cjk(following[0]):
            return line
        last_word = line.rpartition(" ")[2]
        if len(last_word) < 2 or line[-1] not in "-—–":
            return line + " "
        before, after = _WORD.findall(last_word[:-1]), _WORD.match(following)
        if line[-1] in "—–" or not before or after is None or "/" in last_word:
            return line
        head, tail = before[-1], after[0]
        if (head + tail).lower() in self._words:
            return line[:-1]
        if tail in _CONJUNCTIONS and len(head) > 2:
            return line + " "
        is_compound = f"{head}-{tail}".lower() in self._words or not head[-1].isalpha() or not tail[0].isalpha()
        is_compound = is_compound or head[-1].islower() != tail[0].islower() or ("-" in head and "-" not in tail)
        return line if is_compound else line[:-1]
