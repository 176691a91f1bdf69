"""Timed pieces of speech, and how they become a document. Every transcript reader ends here."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from segue.document import Document, times_of
from segue.errors import InputError, warn
from segue.text.characters import count_words, is_cjk
from segue.text.sentences import SentenceFinder

MAX_CUES = 2_000_000
MAX_SECONDS = 1e7
_WORDS_A_SECOND = 2.5  # stands in for an end time that the source does not give
_SENTENCE_PAUSE = 2.0  # seconds of silence that end a sentence in unpunctuated speech
_REPORTED = 5
_NOTE = re.compile(r"\[[^\[\]]{0,200}\]|[♪♫]+")
_ATTACHED = re.compile(r"[.,;:!?…%)、，。！？；：]+")


@dataclass(frozen=True, slots=True)
class Cue:
    """A caption or a single word. `turn` marks a change to a speaker who may have no name."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    turn: bool = False


class SkippedCues:
    """Collects the cues that had to be left out, for one warning at the end."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.first: list[str] = []
        self.count = 0

    def add(self, place: str, fault: str) -> None:
        self.count += 1
        if len(self.first) < _REPORTED:
            self.first.append(f"{place}: {fault}")

    def report(self) -> None:
        if self.count:
            more = f"; and {self.count - len(self.first)} more" if self.count > len(self.first) else ""
            cues = "1 damaged cue" if self.count == 1 else f"{self.count} damaged cues"
            warn(f"{self.name}: left out {cues} and read the rest ({'; '.join(self.first)}{more})")


def check_count(cues: int, name: str) -> None:
    if cues > MAX_CUES:
        raise InputError(f"{name}: has over {MAX_CUES:,} cues, which is the limit; split the file")


def assemble(found: Iterable[Cue], skipped: SkippedCues, kind: str, lang: str | None) -> Document:
    """The spoken words in order of time, with a blank line between turns."""
    cues = _cleaned(found, skipped)
    if not any(any(map(str.isalnum, cue.text)) for cue in cues):
        reason = f"{skipped.first[0]}" if skipped.first else "no cue has both its time line and words"
        raise InputError(f"{skipped.name}: holds no speech as {kind} ({reason}); export the transcript again")
    skipped.report()
    timed = cues[0].start is not None
    if timed:
        cues.sort(key=lambda cue: cue.start or 0.0)
    pieces, spans, turns, size = list[str](), [], [0], 0
    for index, cue in enumerate(cues):
        if index:
            previous = cues[index - 1]
            if _ATTACHED.fullmatch(cue.text):
                joint = ""
            elif cue.turn or cue.speaker != cues[turns[-1]].speaker:
                joint = "\n\n"
                turns.append(index)
            else:
                joint = "" if is_cjk(previous.text[-1]) and is_cjk(cue.text[0]) else " "
            pieces.append(joint)
            size += len(joint)
        pieces.append(cue.text)
        spans.append((size, size := size + len(cue.text)))
    text = "".join(pieces)
    stamps = np.column_stack([spans, _times(cues)]) if timed else None

    breaks = set(turns)
    if stamps is not None and 40 * sum(map(text.count, ".?!。？！")) < count_words(text):
        breaks.update((np.flatnonzero(stamps[1:, 2] - stamps[:-1, 3] >= _SENTENCE_PAUSE) + 1).tolist())
    finder, starts = SentenceFinder(text, lang), []
    for start, end in pairwise([*(spans[index][0] for index in sorted(breaks)), len(text)]):
        starts += [start, *finder.later_starts(start, end)]
    offsets = np.array(starts)
    opening = np.searchsorted(offsets, [spans[index][0] for index in turns])
    sizes = np.diff(opening, append=len(starts))
    speakers = tuple(cues[index].speaker for index, n in zip(turns, sizes, strict=True) for _ in range(n))
    sentence_times = None if stamps is None else times_of(stamps, offsets, np.append(offsets[1:], len(text)))
    named = speakers if any(speakers) else None
    return Document(
        text, offsets, opening[1:], speakers=named, sentence_times=sentence_times, stamps=stamps, lang=finder.lang
    )


def _cleaned(found: Iterable[Cue], skipped: SkippedCues) -> list[Cue]:
    """Without notes such as [music]. A cue that names no speaker continues the last one's turn."""
    cues: list[Cue] = []
    speaker, turn = None, False
    for number, cue in enumerate(found, 1):
        check_count(number, skipped.name)
        if any(time is not None and not abs(time) < MAX_SECONDS for time in (cue.start, cue.end)):
            skipped.add(f"cue {number}", "its time is out of range")
            continue
        turn = turn or cue.turn
        speaker = unicodedata.normalize("NFC", " ".join((cue.speaker or "").split())) or (None if cue.turn else speaker)
        if text := " ".join(_NOTE.sub(" ", cue.text).split()):
            cues.append(replace(cue, text=text, speaker=speaker, turn=turn))
            turn = False
    return cues


def _times(cues: Sequence[Cue]) -> list[tuple[float, float]]:
    """Starts and ends that never overlap. The last cue ends when the latest of them does."""
    starts = [max(0.0, cue.start or 0.0) for cue in cues]
    ends = []
    for cue, start, following in zip(cues, starts, [*starts[1:], None], strict=True):
        if cue.end is not None:
            end = cue.end
        else:  # a stamp every few minutes says nothing of pauses, so speech fills the time
            end = start + count_words(cue.text) / _WORDS_A_SECOND if following is None else following
        ends.append(max(start, end))
    clipped = [*map(min, ends, starts[1:]), max(ends)]
    return [(round(start, 3), round(end, 3)) for start, end in zip(starts, clipped, strict=True)]
