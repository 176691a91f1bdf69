"""Turns cues into a document. Every transcript reader ends here."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from segue.document import Document, Heading, times_of
from segue.errors import InputError
from segue.readers.transcripts.cues import WORDS_A_SECOND, Cue, SkippedCues, check_count
from segue.readers.transcripts.markup import without_terminal_codes
from segue.readers.transcripts.notes import without_notes
from segue.readers.transcripts.timeline import check_times, in_order
from segue.text.characters import count_words, is_cjk
from segue.text.sentences import SentenceFinder

MAX_SECONDS = 1e7
_SENTENCE_PAUSE = 2.0  # seconds of silence that end a sentence in unpunctuated speech
_PUNCTUATION = re.compile(r"[.,;:!?…%)、，。！？；：]+")


def assemble(found: Iterable[Cue], skipped: SkippedCues, kind: str, lang: str | None) -> Document:
    """Make a document of a whole transcript's cues, and warn of whatever is doubtful. `kind` names the format."""
    cues = []
    for cue in cleaned(found, skipped):
        cues.append(cue)
        check_count(len(cues), skipped.name)
    if not any(any(map(str.isalnum, cue.text)) for cue in cues):
        reason = f"{skipped.first[0]}" if skipped.first else "no cue has both its time line and words"
        raise InputError(f"{skipped.name}: holds no speech as {kind} ({reason}); export the transcript again")
    skipped.report()
    if cues[0].start is not None:
        cues = in_order(cues, skipped.name)
    document = document_of(cues, lang)
    if document.stamps is not None:
        check_times(document.stamps[:, 2:], count_words(document.text), skipped.name)
    return replace(document, omissions=tuple(skipped.omissions))


def cleaned(found: Iterable[Cue], skipped: SkippedCues) -> Iterator[Cue]:
    """Drop notes such as [music], and cues without words. A cue that names no speaker continues the last turn."""
    speaker, heading = None, None
    spellings: dict[str, str] = {}  # a name is written as it first was, in whatever case it comes back
    # What a cue without words marked passes on to the next cue that has some.
    turn, story, continues = False, False, True
    for number, cue in enumerate(found, 1):
        if any(time is not None and not abs(time) < MAX_SECONDS for time in (cue.start, cue.end)):
            skipped.add(f"cue {number}", "its time is out of range", cue.text)
            continue
        turn, story, continues = turn or cue.turn, story or cue.story, continues and cue.continues
        if heading and cue.heading:
            skipped.omit("heading with no speech below it", heading[1])
        heading = cue.heading or heading
        if cue.speaker and not cue.speaker.isspace():
            speaker = unicodedata.normalize("NFC", " ".join(cue.speaker.split()))
            speaker = spellings.setdefault(speaker.casefold(), speaker)
        elif cue.turn:
            speaker = None
        spoken, notes = without_notes(without_terminal_codes(cue.text).replace("\0", " "))
        for note in notes:
            skipped.omit("sound or note", note)
        if text := " ".join(spoken.split()):
            yield replace(cue, text=text, speaker=speaker, turn=turn, story=story, continues=continues, heading=heading)
            turn, story, continues, heading = False, False, True, None


def document_of(cues: Sequence[Cue], lang: str | None) -> Document:
    """Join cleaned cues in the order given, with a blank line between turns.

    Adding cues only adds text, and `Document.stamps` has one row for each cue, which lets a stream call this on a
    moving window.
    """
    text, spans, turns = _joined(cues)
    stamps = None if cues[0].start is None else np.column_stack([spans, _times(cues)])

    breaks = set(turns)
    is_unpunctuated = 40 * sum(map(text.count, ".?!。？！")) < count_words(text)
    if stamps is not None and is_unpunctuated:
        pauses = stamps[1:, 2] - stamps[:-1, 3]
        breaks.update((np.flatnonzero(pauses >= _SENTENCE_PAUSE) + 1).tolist())
    finder, starts = SentenceFinder(text, lang), []
    for start, end in pairwise([*(spans[index][0] for index in sorted(breaks)), len(text)]):
        starts += [start, *finder.later_starts(start, end)]
    offsets = np.array(starts)

    openings = np.searchsorted(offsets, [spans[index][0] for index in turns])  # the first sentence of each turn
    speakers: list[str | None] = []
    headings, stories = [], []
    for index, (first, end) in zip(turns, pairwise([*openings.tolist(), len(starts)]), strict=True):
        cue = cues[index]
        speakers += [cue.speaker] * (end - first)
        if cue.heading:
            headings.append(Heading(first, *cue.heading))
        if cue.story and first:
            stories.append(first)
    return Document(
        text,
        offsets,
        openings[1:],
        tuple(headings),
        speakers=tuple(speakers) if any(speakers) else None,
        sentence_times=None if stamps is None else times_of(stamps, offsets, np.hstack([offsets[1:], len(text)])),
        stamps=stamps,
        lang=finder.lang,
        story_starts=np.array(stories, np.int64),
    )


def _joined(cues: Sequence[Cue]) -> tuple[str, list[tuple[int, int]], list[int]]:
    """Give the text, each cue's span in it, and the indices of the cues that open a turn."""
    pieces, spans, turns = [cues[0].text], [(0, len(cues[0].text))], [0]
    for index, (previous, cue) in enumerate(pairwise(cues), 1):
        if _PUNCTUATION.fullmatch(cue.text):
            joint = ""
        elif cue.turn or cue.heading or cue.speaker != cues[turns[-1]].speaker:
            joint = "\n\n"
            turns.append(index)
        elif cue.attached or (is_cjk(previous.text[-1]) and is_cjk(cue.text[0])):
            joint = ""
        else:
            joint = " "
        pieces += [joint, cue.text]
        start = spans[-1][1] + len(joint)
        spans.append((start, start + len(cue.text)))
    return "".join(pieces), spans, turns


def _times(cues: Sequence[Cue]) -> list[tuple[float, float]]:
    """Give starts and ends that never overlap or go back. The last cue ends when the latest of them does."""
    starts = list(accumulate((max(0.0, cue.start or 0.0) for cue in cues), max))
    ends = []
    for cue, start, following in zip(cues, starts, [*starts[1:], None], strict=True):
        if cue.end is not None:
            end = cue.end
        elif following is not None:  # a stamp every few minutes says nothing of pauses, so speech fills the time
            end = following
        else:
            end = start + count_words(cue.text) / WORDS_A_SECOND
        ends.append(max(start, end))
    clipped = [*map(min, ends, starts[1:]), max(ends)]
    return [(round(start, 3), round(end, 3)) for start, end in zip(starts, clipped, strict=True)]
