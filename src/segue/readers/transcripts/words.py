"""Puts single timed words together: pieces into words, words onto their punctuated text, and channels into turns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from segue.readers.transcripts.cues import Cue
from segue.readers.transcripts.timeline import end_of
from segue.text.sentences import ends_sentence

_TOKEN = re.compile(r"[^\s。！？，、]+[。！？，、]*[」』”）]*|\S")
_NOT_LETTERS = re.compile(r"[\W_]+")
_SEARCHED_WORDS = 8  # how far ahead a token's word is looked for
_LEAST_MATCHED = 0.7
_UTTERANCE_PAUSE = 1.0  # seconds


def whole_words(cues: list[Cue]) -> list[Cue]:
    """Join pieces of words, where a leading space marks the start of each word, as in Whisper's tokens."""
    pieces = [cue.text for cue in cues if cue.text.strip()]
    spaced = sum(piece[0] == " " for piece in pieces)
    if 4 * spaced < len(pieces) or any(" " in piece.strip() for piece in pieces):
        return cues
    words: list[list[Cue]] = []
    for cue in cues:
        if words and cue.text[:1].strip() and words[-1][-1].text[-1:].strip() and len(words[-1]) < 20:
            words[-1].append(cue)
        else:
            words.append([cue])
    return [replace(word[0], text="".join(piece.text for piece in word), end=word[-1].end) for word in words]


def timed_text(text: str, words: Sequence[Cue]) -> list[Cue] | None:
    """Give each token of a text the times of its word, or give None if the words are not those of the text.

    The words may lack the text's capitals and punctuation, and may spell out its numbers.
    """
    tokens = text.split()
    if tokens == [word.text.strip() for word in words]:
        return list(words)
    if any(len(token) > 40 for token in tokens):  # a script without spaces is timed clause by clause
        tokens = _TOKEN.findall(text)
    words = [word for word in words if _letters(word.text)]
    wanted, spoken = [_letters(token) for token in tokens], [_letters(word.text) for word in words]
    if not words or not tokens:
        return None
    timed: list[Cue] = []
    position = matched = 0
    for index, token in enumerate(tokens):
        span = _find(wanted[index : index + 2], spoken, position)
        if span is None:  # the token takes the time of the next word that is still free
            timed.append(replace(words[min(position, len(words) - 1)], text=token, end=None))
            continue
        first, position = span
        matched += position - first
        timed.append(replace(words[first], text=token, end=words[position - 1].end))
    return timed if matched >= _LEAST_MATCHED * len(words) else None


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).casefold()


def _find(tokens: Sequence[str], spoken: Sequence[str], position: int) -> tuple[int, int] | None:
    """Find the words that spell the first token. Words are passed over only if the second token then fits too."""
    for first in range(position, min(position + _SEARCHED_WORDS, len(spoken))):
        end, covered = first, 0
        while end < len(spoken) and tokens[0].startswith(spoken[end], covered):
            covered += len(spoken[end])
            end += 1
        if covered and covered == len(tokens[0]):
            next_fits = len(tokens) == 1 or end == len(spoken) or tokens[1].startswith(spoken[end])
            if first == position or next_fits:
                return first, end
    return None


def by_utterance(channels: Mapping[str, Sequence[Cue]]) -> list[Cue]:
    """Merge channels an utterance at a time, so that people who talk at once are not interleaved word by word."""
    speakers = [{cue.speaker for cue in cues if cue.text.strip()} for cues in channels.values()]
    are_shared = sum(map(len, speakers)) > len(set[str | None]().union(*speakers))  # each channel counts from 0
    utterances: list[list[Cue]] = []
    for (channel, cues), heard in zip(channels.items(), speakers, strict=True):
        channel_name = f"Channel {channel}" if channel.isdigit() else channel
        previous = None
        for cue in cues:
            if not cue.text.strip():
                continue
            speaker = cue.speaker
            if speaker is None or (are_shared and len(heard) == 1):
                speaker = channel_name
            elif are_shared:
                speaker = f"{channel_name}, {speaker}"
            continues = previous is not None and (cue.continues or _runs_on(previous, cue))
            if not continues:
                utterances.append([])
            utterances[-1].append(replace(cue, speaker=speaker, continues=continues))
            previous = cue
    utterances.sort(key=lambda utterance: utterance[0].start or 0.0)
    return [cue for utterance in utterances for cue in utterance]


def _runs_on(previous: Cue, cue: Cue) -> bool:
    if not any(map(str.isalnum, cue.text)):
        return True
    return not ends_sentence(previous.text) and (cue.start or 0.0) - end_of(previous) < _UTTERANCE_PAUSE
