"""Speakers' names and turn marks that stand in the text of captions."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from segue.readers.transcripts.cues import Cue

_LABEL = re.compile(
    r"(?:\*\*|__)?([^\W\d_][\w .,'’&@()/-]{0,59}?)(?:\*\*|__)?(?::(?:\*\*|__)?(?:\s+|$)|：)"
    r"|\[(SPEAKER[_ ]?\w{1,4}|Speaker \w{1,4})\]:?\s*"
)
_TURN = re.compile(r"(?:^|(?<=\s))>>+\s*|^[-–—]\s*(?=[^\s\d-])", re.M)
_PARTICLES = frozenset(("de", "der", "den", "van", "von", "da", "di", "del", "la", "le", "bin", "al", "and"))


def label(line: str) -> tuple[str, str] | None:
    """What may be a name at the start of a line, and the words after it."""
    match = _LABEL.match(line) if ":" in line[:70] or "：" in line[:70] or line[:1] == "[" else None
    if not match:
        return None
    name = (match[1] or match[2]).strip()
    return (name, line[match.end() :]) if len(name.split()) <= 6 else None


def is_name_like(name: str) -> bool:
    words = name.split("(")[0].split()
    if any(len(word) > 4 and word.endswith(".") for word in words[:-1]):  # the end of a sentence
        return False
    return 0 < len(words) <= 4 and all(not w[0].islower() or w in _PARTICLES for w in words)


def names_in(lines: Sequence[str]) -> set[str]:
    """The labels that are speakers and not the start of a sentence such as "Remember: …"."""
    counts = Counter(found[0] for line in lines if (found := label(line)))
    likely = {name for name in counts if is_name_like(name)}
    if 2 * counts.total() >= len(lines):  # every line is labelled, so "guest 2" is a name too
        return likely | {name for name, uses in counts.items() if uses > 1 or len(name.split()) <= 3}
    opens_with_name = bool(lines) and (label(lines[0]) or ("",))[0] in likely
    if opens_with_name or sum(counts[name] > 1 for name in likely) > 1:
        return likely
    return {name for name in likely if name.isupper() and len(name) > 1}


def with_speakers(cues: Sequence[Cue]) -> Iterator[Cue]:
    """Takes `Name:`, `>>` and dialogue dashes out of the text. A cue that holds two turns becomes two."""
    turns = [part for cue in cues for part in _split_turns(cue)]
    names = names_in([cue.text.strip() for cue in turns if not cue.speaker and cue.text.strip()])
    for cue in turns:
        if not names and not cue.speaker:
            yield cue
            continue
        parts = [replace(cue, text="")]
        for line in cue.text.split("\n"):
            found = label(line.strip())
            if found and (found[0] in names or (found[0].isupper() and is_name_like(found[0]))):
                parts.append(replace(cue, text=found[1], speaker=found[0]))
            else:
                parts[-1] = replace(parts[-1], text=f"{parts[-1].text}\n{line}")
        yield from _sharing_time(cue, parts)


def _split_turns(cue: Cue) -> list[Cue]:
    first, *later = _TURN.split(cue.text)
    if not later:
        return [cue]
    return _sharing_time(cue, [replace(cue, text=first), *(replace(cue, text=t, turn=True) for t in later)])


def _sharing_time(cue: Cue, parts: list[Cue]) -> list[Cue]:
    if len(parts) > 1 and not parts[0].text.strip():
        parts = parts[1:]
    if len(parts) == 1 or cue.start is None or cue.end is None:
        return parts
    step = max(0.0, cue.end - cue.start) / max(1, sum(len(part.text) for part in parts))
    shared, time = [], cue.start
    for part in parts:
        shared.append(replace(part, start=time, end=(time := time + step * len(part.text))))
    return shared
