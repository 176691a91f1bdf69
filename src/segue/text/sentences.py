"""Finds the sentences in a stretch of running text.

The sentencex library proposes the boundaries. This module drops those at which no sentence can open, and divides
sentences that are too long to be real, as in speech without punctuation.
"""

import re
from string import ascii_letters

import sentencex

from segue.text.characters import count_words, has_cjk, non_ascii, starts_cluster, with_plain_spaces, without_surrogates
from segue.text.languages import guess
from segue.text.unpunctuated import split_run_on

_WINDOW = 4000  # characters; sentencex merges sentences, and takes quadratic time, on much longer lines
_MOST_WORDS, _MOST_CHARACTERS = 90, 1000
_MOST_UNPUNCTUATED_WORDS = 30  # in a sentence that no full stop ends
_LETTERS = frozenset(ascii_letters)
_VISIBLE = re.compile(r"[^\s\ufeff]")
_THAI_SPACE = re.compile(r"(?<=[\u0e01-\u0e4e.?!]) ++(?=[\u0e01-\u0e2e\u0e40-\u0e44])")
_SHORTEST_THAI_SENTENCE = 60  # characters
_STOPS = ".!?…:;。！？；：।؟۔"
_CLOSERS = "\"')]}”’»」』）*_"
# The digits after a full-width decimal point, and a Japanese particle that ties a quotation to what follows it.
_CONTINUATION = re.compile(r"(?<=\d．)\d|(?<=[」』）])(?:と(?!ても|ころ|にかく|もかく|りあえず)|って|など|を)")


def ends_sentence(text: str) -> bool:
    """Say whether a text ends in a full stop or a similar mark, which quotes or brackets may follow."""
    last = text.rstrip().rstrip(_CLOSERS)[-1:]
    return bool(last) and last in _STOPS


class SentenceFinder:
    """Finds sentences in the paragraphs of one text. The language is guessed from the text if it is not given."""

    def __init__(self, text: str, lang: str | None) -> None:
        self.lang = lang or guess(text)
        others = non_ascii(text)
        # sentencex panics at an initial that follows a space outside ASCII, and it cuts at line breaks.
        text = with_plain_spaces(without_surrogates(text), others)
        for line_break in "\r\n\x0b\x0c":
            text = text.replace(line_break, " ")
        self._text = text
        self._only_spaces_part_words = not has_cjk(others) and not any(space in text for space in "\t\x1c\x1d\x1e\x1f")

    def later_starts(self, start: int, end: int) -> list[int]:
        """List where the second and later sentences of `text[start:end]` begin. Line breaks count as spaces."""
        if end - start < 4:
            return []
        paragraph = self._text[start:end]
        ends = _thai_starts(paragraph) if self.lang == "th" else _punctuated_starts(paragraph, self.lang)
        ends.append(len(paragraph))
        starts, first = [], 0
        for last in ends:
            # A sentence needs two characters a word to be too long, so most are passed at a glance.
            most_words = _MOST_WORDS if paragraph[last - 2 : last] == ". " else _MOST_UNPUNCTUATED_WORDS
            if last - first > 2 * most_words and self._runs_on(paragraph[first:last]):
                starts += [start + offset for offset in split_run_on(paragraph, first, last)]
            starts.append(start + last)
            first = last
        starts.pop()  # the paragraph's end
        return starts

    def _runs_on(self, sentence: str) -> bool:
        """Say whether a sentence is too long to be a real one."""
        if len(sentence) > _MOST_CHARACTERS:
            return True
        most_words = _MOST_WORDS if ends_sentence(sentence) else _MOST_UNPUNCTUATED_WORDS
        if self._only_spaces_part_words and sentence.count(" ") < most_words:
            return False
        return len(sentence) > 2 * most_words and count_words(sentence) > most_words


def _thai_starts(paragraph: str) -> list[int]:
    """Find the later sentences in Thai, which has no full stop. A space there ends a clause or a sentence."""
    starts = [0]
    for space in _THAI_SPACE.finditer(paragraph):
        before, after = space.end() - starts[-1], len(paragraph) - space.end()
        if before >= _SHORTEST_THAI_SENTENCE and after >= _SHORTEST_THAI_SENTENCE // 3:
            starts.append(space.end())
    return starts[1:]


def _punctuated_starts(paragraph: str, lang: str) -> list[int]:
    """Find the later sentences of a paragraph by its punctuation."""
    starts, end, first_visible = [], len(paragraph), _VISIBLE.search(paragraph)
    position = latest = first_visible.start() if first_visible else end
    while position < end:
        stop, offset = position + _WINDOW, position
        # The sentences tile what sentencex was given, so their lengths give their offsets.
        for sentence in sentencex.segment(lang, paragraph[position:stop])[:-1]:
            offset += len(sentence)
            if paragraph[offset] in _LETTERS:
                opening = offset
            elif (visible := _VISIBLE.search(paragraph, offset, stop)) and _can_open(paragraph, visible.start()):
                opening = visible.start()
            else:
                continue
            if opening > latest:
                starts.append(opening)
                latest = opening
        if stop >= end:
            break
        # The window's last sentence may be unfinished, so the next window starts with it.
        position = latest if latest > position + _WINDOW // 2 else stop - _WINDOW // 8
    return starts


def _can_open(text: str, offset: int) -> bool:
    character = text[offset]
    if character in ",;.!?)]}”»」』）、，。" or _CONTINUATION.match(text, offset):
        return False
    return character.isascii() or starts_cluster(text, offset)
