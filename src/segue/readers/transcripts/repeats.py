"""Removes the repeats of captions that show the same words more than once: rolling, growing or highlighted."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from segue.readers.transcripts.markup import without_tags

WORD_TIME = re.compile(r"<((?:\d{1,4}:)?\d\d:\d\d\.\d{3})>")
_HIGHLIGHT = re.compile(r"<(?:u|b|font|mark)[\s.>]|\{\\(?:1?c&|u1|b1)", re.I)
_LONGEST_GAP = 1.0  # seconds between two showings of one line
_MOST_ROWS = 4  # of a television's rolling captions


@dataclass
class Caption:
    """The lines on the screen between two times, with their tags."""

    start: float
    end: float
    lines: list[str] = field(default_factory=list)


def _plain(line: str) -> str:
    if "<" in line or "{" in line:
        line = without_tags(WORD_TIME.sub("", line))
    return " ".join(line.split())


def _shown(caption: Caption) -> list[str]:
    return [words for words in map(_plain, caption.lines) if words]


def _overlap(before: list[str], after: list[str]) -> int:
    """Count the lines that end one caption and open the next."""
    for size in range(min(len(before), len(after), _MOST_ROWS), 0, -1):
        if before[-size:] == after[:size]:
            return size
    return 0


def _extends(before: list[str], after: list[str]) -> bool:
    """Say whether a caption is the one before it with more words on its last line."""
    return len(before) == len(after) and before[:-1] == after[:-1] and after[-1].startswith(before[-1] + " ")


class Style:
    """Learns from the captions that it is shown whether they roll or grow."""

    def __init__(self) -> None:
        self._previous: list[str] = []
        self._pairs = self._rolled = self._grown = 0
        self._has_scrolled = False

    def observe(self, caption: Caption) -> None:
        """Count one more caption."""
        if not (shown := _shown(caption)):
            return
        if self._previous:
            overlap = _overlap(self._previous, shown)
            self._pairs += 1
            self._rolled += overlap > 0
            self._grown += _extends(self._previous, shown)
            self._has_scrolled = self._has_scrolled or 0 < overlap < len(shown) or overlap > 1
        self._previous = shown

    @property
    def rolls(self) -> bool:
        """Whether most captions show the last lines of the one before above their own."""
        return self._has_scrolled and 2 * self._rolled >= self._pairs

    @property
    def grows(self) -> bool:
        """Whether most captions add a word or two to the one before."""
        return self._grown >= 3 and 2 * self._grown >= self._pairs


def without_highlights(captions: Iterable[Caption]) -> Iterator[Caption]:
    """Merge the captions that show one line again for each word that is highlighted in it, as Whisper's can."""
    held: Caption | None = None
    highlighted = -1  # the position of the latest highlight in the held caption
    previous_text = ""
    for caption in captions:
        text = "\n".join(caption.lines)
        highlights = [match.start() for match in _HIGHLIGHT.finditer(text)]
        position = highlights[-1] if highlights else None
        # A line that is said twice starts its highlights again from the left, and so it stays.
        moves_on = highlighted >= 0 if position is None else position >= highlighted and text != previous_text
        if position == highlighted and len(text.split()) < 3:
            moves_on = False
        if held and moves_on and caption.start - held.end < _LONGEST_GAP and _plain(text) == _plain(previous_text):
            held.end = max(held.end, caption.end)
        else:
            if held:
                yield held
            held, highlighted = caption, -1
        highlighted = highlighted if position is None else position
        previous_text = text
    if held:
        yield held


def without_repeats(captions: Iterable[Caption], style: Style) -> Iterator[Caption]:
    """Drop words only if the caption just before showed them. A phrase said twice comes as a new line, and stays."""
    previous: list[str] = []
    for caption in captions:
        if not (shown := _shown(caption)):
            continue
        lines = [line for line in caption.lines if _plain(line)]
        if style.grows and previous and _extends(previous, shown):
            caption.lines = [shown[-1].removeprefix(previous[-1])]
        elif style.rolls or style.grows:
            # A line with word times is being spoken now, so it is never a repeat.
            untimed = next((row for row, line in enumerate(lines) if WORD_TIME.search(line)), len(lines))
            caption.lines = lines[_overlap(previous, shown[:untimed]) :]
        previous = shown
        yield caption
