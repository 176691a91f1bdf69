"""Finds the speakers' names and the marks of turns that stand in the text of captions."""

import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from segue.readers.transcripts.cues import Cue
from segue.text.sentences import ends_sentence

# Labels of forms and reference pages, which come back as speakers' names do.
FIELD_LABELS = frozenset(
    """note warning tip caution important example examples usage parameters arguments args returns raises type default
    description summary title name author date source from to subject input output problem solution pros cons status
    todo remember url link links tags duration attendees participants speakers location time added fixed changed
    removed goal result reason owner priority definition ingredients method action decision context what why how when
    where who files copyright license licence comment version website overview agenda topic conclusion resolution
    subtitles translation image photographer retrieved""".split()
)
_MARKS = r"\u0300-\u036f\u0591-\u065f\u0900-\u0eff"  # accents and vowel signs, which `\w` does not match
_EMOJI = r"\u200d\u2600-\u27bf\ufe0f\U0001f000-\U0001faff"
# A name starts with a letter, or is a caller's telephone number.
NAME = rf"""(?:[^\W\d_]|\+(?=\d))[\w .,'’‘"“”&@()（）\[\]/#|+·・–{_MARKS}{_EMOJI}-]{{0,79}}?"""
_LABEL = re.compile(
    rf"(?:\*\*|__)?({NAME})(?:\*\*|__)?(?::(?:\*\*|__)?(?:\s+|$)|：)"
    r"|\[(SPEAKER[_ ]?\w{1,4}|Speaker \w{1,4})\]:?\s*"
    rf"|\[({NAME})\]:\s*"
    r"|\(speaker (\d{1,2}|\?)\)\s*"  # whisper.cpp
)
_ASIDE = re.compile(r"""\([^()]*\)|\[[^\[\]]*\]|["“][^"“”]*["”]""")
_AFFILIATION = re.compile(r"\s[|/–-]\s")
_TURN = re.compile(r"((?:^|(?<=\s))>>+\s*|^[-–—]\s*(?=[^\s\d-]))", re.M)
_PARTICLES = frozenset("de der den van von da di del la le bin al and dos du ten ter ibn y".split())
_REMEMBERED_LINES = 200


def label(line: str) -> tuple[str, str] | None:
    """Split a line into what may be a speaker's name and the words after it, or give None."""
    if not (":" in line[:90] or "：" in line[:90] or line.startswith(("[", "("))):
        return None
    match = _LABEL.match(line)
    if not match:
        return None
    name = f"Speaker {match[4]}" if match[4] else (match[1] or match[2] or match[3]).strip()
    is_balanced = name.count('"') % 2 == 0 and name.count("[") == name.count("]") and name.count("“") == name.count("”")
    person = _AFFILIATION.split(_ASIDE.sub("", name))[0]
    return (name, line[match.end() :]) if is_balanced and len(person.split()) <= 6 else None


def is_name_like(name: str) -> bool:
    """Say whether this reads as a name, such as `Dr. Ann "Annie" de Lee, Jr. (Acme)`, and not as a sentence."""
    person, *affiliations = re.split(r",|\s[|/-]\s", _ASIDE.sub("", name).split("(")[0])
    words = person.split()
    if any(len(word) > 5 and word.endswith(".") for word in words[:-1]):  # the end of a sentence
        return False
    if any(part.strip()[:1].islower() and part.strip() not in ("she/her", "he/him") for part in affiliations):
        return False
    return 0 < len(words) <= 4 and all(not word[0].islower() or word in _PARTICLES for word in words)


def is_name_line(line: str) -> bool:
    """Say whether a whole line may be a speaker's name."""
    return re.fullmatch(NAME, line) is not None and is_name_like(line) and not line.endswith(",")


def is_field_label(name: str) -> bool:
    """Say whether a label belongs to a form or to minutes, as "Date" and "Action items" do."""
    return name.lower().removesuffix(" items") in FIELD_LABELS


def names_in(lines: Sequence[str]) -> set[str]:
    """Pick the labels that are speakers, and not the start of a sentence such as "Remember: …"."""
    counts = Counter(found[0] for line in lines if (found := label(line)))
    likely = {name for name, uses in counts.items() if is_name_like(name) and (uses > 1 or not is_field_label(name))}
    if 2 * counts.total() >= len(lines):  # every line is labelled, so "guest 2" is a name too
        return likely | {name for name, uses in counts.items() if uses > 1 or len(name.split()) <= 3}
    first_label = label(lines[0])
    opens_with_name = first_label is not None and first_label[0] in likely
    if opens_with_name or sum(counts[name] > 1 for name in likely) > 1:
        return likely
    return {name for name in likely if (name.isupper() and len(name) > 1) or name.startswith("Speaker ")}


def are_names(candidates: Sequence[str]) -> bool:
    """Say whether these lines, one from each turn, are the names of a few speakers who come back."""
    names = [line for line in candidates if is_name_line(line)]
    if len(names) < max(2, 0.8 * len(candidates)) or 2 * sum(name.endswith(".") for name in names) > len(names):
        return False
    return len(set(names)) <= 0.7 * len(names)


def with_name_lines(cues: Sequence[Cue]) -> Sequence[Cue]:
    """Take each cue's first line as its speaker, if the cues are laid out so, as in older Teams exports."""
    parts = [cue.text.strip().partition("\n") for cue in cues]
    if not are_names([first if rest else "" for first, _, rest in parts]) and not _is_short_meeting(parts):
        return cues
    names = {first for first, _, rest in parts if rest and (is_name_line(first) or len(first.split()) <= 3)}
    return [
        replace(cue, text=rest, speaker=first) if first in names else cue
        for cue, (first, _, rest) in zip(cues, parts, strict=True)
    ]


def _is_short_meeting(parts: Sequence[tuple[str, str, str]]) -> bool:
    """No one may speak twice in a short meeting. Every cue must then open with a name, and some with a full one."""
    for first, _, rest in parts:
        if not is_name_line(first) or first.isupper() or ends_sentence(first) or not rest or rest[0].islower():
            return False
    clear = sum(" " in first and ends_sentence(rest) for first, _, rest in parts)
    return len(parts) > 1 and 3 * clear >= len(parts)


def with_speakers(cues: Iterable[Cue]) -> Iterator[Cue]:
    """Take `Name:`, `>>` and dialogue dashes out of the text. A cue that holds two turns becomes two cues."""
    turns = [part for cue in cues for part in split_turns(cue)]
    names = names_in([cue.text.strip() for cue in turns if not cue.speaker and cue.text.strip()])
    for cue in turns:
        yield from _split_labels(cue, names)


def with_live_speakers(cues: Iterable[Cue]) -> Iterator[Cue]:
    """Do what `with_speakers` does for cues that are still arriving, judging names by the lines seen so far."""
    recent: deque[str] = deque(maxlen=_REMEMBERED_LINES)
    names: set[str] = set()
    for whole in cues:
        for cue in split_turns(whole):
            if not cue.speaker and (line := cue.text.strip()):
                recent.append(line)
                if (found := label(line)) and found[0] not in names:
                    has_speakers = bool(names) and is_name_like(found[0])
                    names = names_in(recent) | ({found[0]} if has_speakers else set())
            yield from _split_labels(cue, names)


def split_turns(cue: Cue) -> list[Cue]:
    """Split a cue at `>>` and at dialogue dashes. Three or more `>` also start a new story."""
    first, *later = _TURN.split(cue.text)
    if not later:
        return [cue]
    parts = [replace(cue, text=first)]
    for mark, text in zip(later[::2], later[1::2], strict=True):
        part = replace(cue, text=text, turn=True, story=mark.startswith(">>>"))
        if mark.startswith(">>") and (found := label(text)) and is_name_like(found[0]):
            part = replace(part, text=found[1], speaker=found[0])
        parts.append(part)
    return _sharing_time(cue, parts)


def _split_labels(cue: Cue, names: Collection[str]) -> list[Cue]:
    """Split a cue at each line that opens with a speaker's name."""
    if not names and not cue.speaker:
        return [cue]
    groups: list[tuple[str | None, list[str]]] = [(cue.speaker, [])]
    for line in cue.text.split("\n"):
        found = label(line.strip())
        if found and (found[0] in names or (found[0].isupper() and is_name_like(found[0]))):
            groups.append((found[0], [found[1]]))
        else:
            groups[-1][1].append(line)
    return _sharing_time(cue, [replace(cue, text="\n".join(lines), speaker=name) for name, lines in groups])


def _sharing_time(cue: Cue, parts: list[Cue]) -> list[Cue]:
    """Divide a cue's time among its parts, in proportion to their length."""
    if len(parts) > 1 and not parts[0].text.strip():
        parts = parts[1:]
    parts[1:] = [replace(part, heading=None) for part in parts[1:]]
    if len(parts) == 1 or cue.start is None or cue.end is None:
        return parts
    seconds_a_character = max(0.0, cue.end - cue.start) / max(1, sum(len(part.text) for part in parts))
    shared, start = [], cue.start
    for part in parts:
        end = start + seconds_a_character * len(part.text)
        shared.append(replace(part, start=start, end=end))
        start = end
    return shared
