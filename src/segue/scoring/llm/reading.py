"""Has a language model list a text's chapters, in one request or, if the text is too long for that, in windows."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from segue.llm import prompts
from segue.llm.asking import LARGEST_TEXT, Asker, TooLongError, UnusableReplyError, asking
from segue.llm.cleaning import clean_title, listed_lines
from segue.llm.server import Server
from segue.support.files import shorten

MAJOR, ORDINARY, MINOR = 1, 2, 3

_TASK = """\
You are an expert editor who adds chapters to podcasts, talks, interviews, meetings and articles. Decide where a good \
publisher would start chapters, as for YouTube or a podcast app. A chapter starts at the sentence where the move to \
the new topic begins: for example the first sentence of the host's lead-in to a question. Give every chapter a \
strength: 1, a major change, which nearly any editor would mark; 2, an ordinary chapter that you would publish; 3, a \
minor change, which you would publish only if asked for about twice as many chapters. List these too. A sponsor's \
message is an ordinary chapter of its own.

Give each a title of 2 to 7 words, in the material's language and in sentence case. It says plainly and specifically \
what that stretch is about, so that a listener could choose it from a list. Use the material's own key words; name \
nothing that the stretch does not; no colons, puns or quotation marks. Write a line for each chapter, \
N|strength|Title, starting with sentence {first}, and nothing else."""
_WHOLE = "a transcript or a text, with a number before each sentence"
# A model that sees only a part publishes too many chapters in it, unless it is told the scale of the whole.
_PART = (
    "sentences {first} to {last} of a transcript or a text that has {size}, with a number before each. Judge the "
    "strength of a change against the whole. Publishers give a recording of this length about {usual} chapters of "
    "strength 1 or 2 in all, which makes about {share} in this part"
)
# Publishers choose about this many chapters for so many bytes of speech, and the count grows with this power of that.
_USUAL_COUNT, _USUAL_SIZE, _COUNT_GROWTH = 11, 46_000, 0.3
_CHAPTER_LINE = re.compile(r"(\d{1,9}) ?\| ?([123]) ?\| ?(.*)")
# The next window starts at the last chapter that begins between these shares of a window. The model thus reads that
# chapter again with what follows, and no cut is taken from a window's end, where the model could not see ahead.
_EARLIEST_RESTART, _LATEST_RESTART = 0.25, 0.8


class Listed(NamedTuple):
    """A chapter as the model lists it."""

    first: int  # the index of its first sentence
    strength: int
    title: str


def list_chapters(server: Server, sentences: Sequence[str]) -> list[Listed]:
    """List the chapters of some sentences, given as lines of data. The first chapter starts at sentence 0."""
    lines = prompts.numbered(sentences)
    totals = prompts.size_totals(lines)
    chapters: list[Listed] = []
    first, size = 0, LARGEST_TEXT
    with asking(server, "Finding chapters", "sentences", len(lines)) as (asker, advance):
        while first < len(lines):
            found, end, size = _read_window(asker, lines, totals, first, size)
            if chapters and chapters[-1].first == first:  # the window before saw how strong this change is
                found[0] = found[0]._replace(strength=chapters.pop().strength)
            elif chapters:  # this window began inside a chapter
                del found[0]
            restart = end if end == len(lines) else _restart(found, first, end)
            chapters += [chapter for chapter in found if chapter.first <= restart]
            advance(restart - first)
            first = restart
    return chapters


def _read_window(
    asker: Asker, lines: Sequence[str], totals: Sequence[int], first: int, size: int
) -> tuple[list[Listed], int, int]:
    """Read as much from sentence `first` as the model takes. Give the chapters, the window's end and its size."""
    while True:
        end = max(first + 1, bisect_right(totals, totals[first] + size) - 1)
        shown = totals[end] - totals[first]
        usual = _USUAL_COUNT * (totals[-1] / _USUAL_SIZE) ** _COUNT_GROWTH
        share = max(1, round(usual * shown / totals[-1]))
        subject = _PART.format(first=first, last=end - 1, size=len(lines), usual=round(usual), share=share)
        prompt = prompts.prompt(
            asker.server, _WHOLE if shown == totals[-1] else subject, lines[first:end], _TASK.format(first=first)
        )
        try:
            return asker.ask(prompt, partial(read_chapters, first=first, end=end)), end, size
        except TooLongError as error:
            size = asker.smaller(shown, prompt, error)


def _restart(chapters: Sequence[Listed], first: int, end: int) -> int:
    earliest, latest = (first + max(1, int(share * (end - first))) for share in (_EARLIEST_RESTART, _LATEST_RESTART))
    starts = [chapter.first for chapter in chapters if chapter.strength < MINOR and earliest <= chapter.first <= latest]
    if starts:
        return starts[-1]
    taken = {chapter.first for chapter in chapters}
    middle = max(first + 1, (first + end) // 2)
    return next((row for row in range(middle, end) if row not in taken), middle)


def read_chapters(reply: str, first: int, end: int) -> list[Listed]:
    """Check a reply about sentences `first` to `end` - 1. The list that comes back always starts at `first`."""
    matches = listed_lines(reply, _CHAPTER_LINE)
    if not matches:
        raise UnusableReplyError(f"it did not list chapters, but answered {shorten(reply)}")
    chapters = [Listed(int(match[1]), int(match[2]), clean_title(match[3])) for match in matches]
    if chapters[0].first != first:
        chapters.insert(0, Listed(first, MAJOR, ""))
    if any(before >= after for before, after in pairwise([*(chapter.first for chapter in chapters), end])):
        raise UnusableReplyError("the sentences that it listed are out of order, or are not in the text")
    return [chapters[0]._replace(strength=MAJOR), *chapters[1:]]
