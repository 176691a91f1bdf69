"""Tells a captioner's note, such as [music] or [Narrator], from words of the speech that stand in brackets."""

import re

from segue.text.characters import is_cjk
from segue.text.sentences import ends_sentence

# Square brackets; on television, ( APPLAUSE ); music signs; a caption decoder's mark for a lost character.
_CANDIDATE = re.compile(r"\[([^\[\]]{0,200})\]|\( [^()]{1,80} \)|[♪♫■]+")
# How the words for common sounds and for gaps in a transcript begin, in the languages that are most often captioned.
_SOUND = re.compile(
    r"\b(?:m[uú]si[ckq]|muzi?[ey]k|appla?u[sd]|aplaus|laugh|chuckl|giggl|sigh(?:s|ing)?\b|cough|sniff|snort|sneez|gasp"
    r"|groan|grunt|sob(?:s|bing)\b|cr(?:ies|ying)|scream|cheer|clap|clears? \w* ?throat|throat|inhal|exhal|breath"
    r"|whisper|scoff|stammer|stutter|mumbl|singing|humming|beep|bleep|ring(?:s|ing)\b|bark(?:s|ing)\b|silen[ct]|pause"
    r"|noise|static\b|inaudib|unintelligib|indistinct|indiscernib|unclear|cross-?talk|overlap|interrupt|phonetic|foreign"
    r"|speak(?:s|ing)\b|in (?-i:[A-Z])\w+(?:ish|ese|ian|an|ch|ic)$|sic$|risa|risit|r[ií]e(?:n|ndo)?\b|riso|rires?\b"
    r"|s[ou]u?s?pir|lach|gelächter|beifall|unverständl|музык|смех|аплодисм)|音楽|音乐|拍手|掌声|笑|음악|박수|웃음",
    re.I,
)
_MOST_SOUND_WORDS = 6
_OPENS_A_PHRASE = re.compile(r"(?i:the|an?|s?he|they|we|it|I|his|her|their|our|my|this|that)\b")


def without_notes(text: str) -> tuple[str, list[str]]:
    """Give a cue's text without its notes, and the notes."""
    kept, notes, position = [], [], 0
    before = ""  # the end of the speech so far
    for match in _CANDIDATE.finditer(text):
        kept.append(text[position : match.start()])
        before, position = (before + kept[-1])[-80:], match.end()
        is_note = match[1] is None or _is_note(match[1].strip(), before, text[position : position + 80])
        kept.append(" " if is_note else match[0])
        before += kept[-1]
        if is_note and any(map(str.isalpha, match[0])):
            notes.append(match[0])
    return "".join(kept) + text[position:], notes


def _is_note(words: str, before: str, after: str) -> bool:
    """A note names a sound, or stands apart from the sentences. What an editor puts into a sentence is part of it."""
    if _SOUND.search(words) and len(words.split()) <= _MOST_SOUND_WORDS:
        return True
    if before[-1:].isalnum() and not is_cjk(before[-1]):  # items[0]
        return False
    if not any(map(str.isalnum, words)) or (words.isupper() and len(words) > 4):  # YouTube's [ __ ], or [BLANK_AUDIO]
        return True
    opens_line = not before.rpartition("\n")[2].strip(" -–—>")
    if not (opens_line or ends_sentence(before.rstrip())):
        return False
    goes_on = after.lstrip(" ")[:1].islower()
    return not (goes_on and (_OPENS_A_PHRASE.match(words) or not opens_line))  # "[The minister] said so"
