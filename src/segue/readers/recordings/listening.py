"""Gets the timed words of a piece of sound from Whisper, and makes sure that it leaves no speech out.

Whisper hears 30 seconds at a time. It can close such a window early, most often where the voice or the topic changes,
and faster-whisper then takes the rest for silence. It can also repeat one syllable or phrase until the window is full.
Either way, the same speech is usually heard rightly in a shorter clip that starts with it.
"""

import re
import zlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from segue.readers.recordings.sound import SAMPLE_RATE, Samples
from segue.readers.recordings.speech import Span, seconds_in, speech_in, without
from segue.text.characters import is_cjk, starts_cluster

_LONGEST_CLIPS = (15.0, 5.0)  # seconds, in the second attempt at some speech and in the third
_LONGEST_WORD = 2.0  # seconds; a longer one has been stretched over speech that was not heard
_LEAST_UNHEARD = 1.2  # seconds; word times are loose enough to leave half as much uncovered
_MARGIN = 0.1  # seconds of sound on either side of a clip
_MOST_CHARACTERS_A_BYTE = 2.4  # once compressed; only a loop repeats itself more
_LEAST_LOG_PROBABILITY = -1.0  # of a clip's tokens on average; Whisper makes up unlikely words for a laugh or a noise
_THAI_LAO_OR_BURMESE = re.compile("[\u0e00-\u0eff\u1000-\u109f]")


class TimedWord(NamedTuple):
    """A word as Whisper's JSON has it. Its text starts with a space if there is one before it."""

    word: str
    start: float
    end: float


@dataclass
class Listener:
    """A Whisper model and its settings. If no language is given, the first speech decides it."""

    model: Any
    lang: str | None
    names: str | None

    def words(self, sound: Samples) -> Iterator[TimedWord]:
        """Hear some sound once, and give the words as they come."""
        for segment in self._segments(sound):
            yield from _whole_words(segment.words)

    def completed(self, words: list[TimedWord], sound: Samples) -> tuple[list[TimedWord], list[Span]]:
        """Listen again to any speech that has no words. Give all the words, and the speech that still has none."""
        speech = speech_in(sound)
        tried: set[Span] = set()
        for longest in _LONGEST_CLIPS:
            for clip in _unheard(speech, words, longest):
                if clip not in tried:
                    tried.add(clip)
                    words = _inserted(words, self._clip_words(sound, *clip))
        return words, _unheard(speech, words, float("inf"))

    def _clip_words(self, sound: Samples, start: float, end: float) -> list[TimedWord]:
        start = max(0.0, start - _MARGIN)
        segments = self._segments(sound[round(start * SAMPLE_RATE) : round((end + _MARGIN) * SAMPLE_RATE)])
        likely = [segment for segment in segments if segment.avg_logprob >= _LEAST_LOG_PROBABILITY]
        return [moved(word, start) for segment in likely for word in _whole_words(segment.words)]

    def _segments(self, sound: Samples) -> Iterator[Any]:
        """Give faster-whisper's segments, without those of a window that ended in a loop."""
        # Without sampling, the same recording always gives the same words. Without the previous text as a prompt, one
        # misheard passage cannot repeat itself through the rest.
        heard, details = self.model.transcribe(
            sound,
            language=self.lang,
            hotwords=self.names,
            temperature=0.0,
            condition_on_previous_text=False,
            word_timestamps=True,
            vad_filter=True,
        )
        for _, window in groupby(heard, key=lambda segment: segment.seek):
            self.lang = details.language
            segments = list(window)
            # Whisper's own test counts bytes and not characters, and so takes ordinary Thai or Hindi for a loop.
            text = "".join(segment.text for segment in segments)
            if len(text) <= _MOST_CHARACTERS_A_BYTE * len(zlib.compress(text.encode())):
                yield from segments


def moved(word: TimedWord, seconds: float) -> TimedWord:
    """Move a word later."""
    return TimedWord(word.word, round(word.start + seconds, 2), round(word.end + seconds, 2))


def _unheard(speech: list[Span], words: list[TimedWord], longest: float) -> list[Span]:
    """List the clips of speech that lie between words. A clip ends in a pause once it would last over `longest`."""
    covered, reach = [], _LONGEST_WORD / 2
    for _, start, end in words:
        covered += [(start, min(end, start + reach)), (max(start, end - reach), end)]
    ends = sorted(end for _, end in covered)
    clips: list[Span] = []
    for _, between in groupby(without(speech, covered), key=lambda span: bisect_right(ends, span[0])):
        stretches = list(between)
        if seconds_in(stretches) < _LEAST_UNHEARD:
            continue
        clips.append(stretches[0])
        for start, end in stretches[1:]:
            # No clip is left so short that it might hold only a part of a word.
            if end - clips[-1][0] <= longest or min(end - start, seconds_in(clips[-1:])) < _LEAST_UNHEARD:
                start = clips.pop()[0]
            clips.append((start, end))
    return clips


def _inserted(words: list[TimedWord], added: list[TimedWord]) -> list[TimedWord]:
    """Put a clip's words in their place. Its edges may have caught a word that is already there."""
    if not added:
        return words
    place = sum(word.start < added[len(added) // 2].start for word in words)
    before, after = words[:place], words[place:]
    if before and _letters(before[-1]) == _letters(added[0]):
        added = added[1:]
    if added and after and _letters(after[0]) == _letters(added[-1]):
        added = added[:-1]
    return before + added + after


def _letters(word: TimedWord) -> str:
    return "".join(filter(str.isalnum, word.word)).casefold()


def _whole_words(pieces: Iterable[Any]) -> list[TimedWord]:
    """Join the pieces in which Whisper times some words of a segment, such as "peer", "-to" and "-peer"."""
    words: list[TimedWord] = []
    follows_space = True
    for piece in pieces:
        if text := piece.word.strip():
            if follows_space or piece.word[0].isspace():
                words.append(TimedWord(" " + text, piece.start, piece.end))
            elif _may_part(words[-1].word[-1], text[0]):
                words.append(TimedWord(text, piece.start, piece.end))
            else:
                words[-1] = TimedWord(words[-1].word + text, words[-1].start, piece.end)
        follows_space = piece.word[-1:].isspace() or not words
    return words


def _may_part(before: str, after: str) -> bool:
    """Tell whether a word may end between two characters. In a script without spaces, each piece keeps its times."""
    is_unspaced = all(is_cjk(character) or _THAI_LAO_OR_BURMESE.match(character) for character in (before, after))
    return is_unspaced and starts_cluster(before + after, 1)
