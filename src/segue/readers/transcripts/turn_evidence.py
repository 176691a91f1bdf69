"""Weighs whether a text is a typed transcript, or a document that only has some times or labels in it.

Reading a document as a transcript loses text, while reading a transcript as a document loses none. So the evidence
has to be strong: most of the text must look like a transcript.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from segue.errors import warn
from segue.readers.transcripts.speakers import is_field_label, label
from segue.readers.transcripts.stamps import TypedLine
from segue.readers.transcripts.turns import TIME_OF_DAY, first_spoken_row, speaker_names, turn_of
from segue.readers.transcripts.typed_lines import SLOWEST_SPEECH, are_titles, parse_page
from segue.text.characters import count_words
from segue.text.sentences import ends_sentence

_WEIGHED_CHARACTERS = 200_000
_LONGEST_TURN = 8000  # characters for each stamp, on average
_MANY_STAMPS = 20
_QUESTION_LABELS = frozenset("q a question answer frage antwort f r 问 答 問".split())
_NUMBERED_SPEAKER = re.compile(r"(?i:speaker|spk)[ _]?\w{1,3}")
_NOT_WORDS = re.compile(r"://|::|[<>=*]|\w/\w+/|\w@\w")
_LOG_ENTRY = re.compile(
    r"\b(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL|CRITICAL)\b|^[\[<](?i:debug|info|warn|warning|error)[\]>]"
    r"|\w=\S|\w\[\d+\]:|(?:^|\s)/\w+/|\w_\w+[.(]|^(?:GET|POST) /"
)


def is_transcript(text: str, name: str, suffix: str) -> bool:
    """Say whether to read a text as typed turns. A text that nearly is one gets a warning."""
    text = text[:_WEIGHED_CHARACTERS]
    if 10 * sum(map(len, text.split("```")[1::2])) > len(text):
        return False
    notes, lines = parse_page(text)
    names = speaker_names(lines)
    first = first_spoken_row(lines, names)
    is_markdown = suffix in (".md", ".markdown", ".mdx") or any(line.heading_level for line in notes + lines)
    stamped = [line for line in lines[first:] if line.start is not None]
    is_mostly_speech = _size(notes) <= _size(lines) / (1 if stamped else 2)
    if is_mostly_speech and _is_dialogue(lines, first, names, is_markdown) and not _is_data(text, names):
        return True
    if not stamped or _is_log(stamped) or is_timetable(stamped) or _are_numbers(stamped):
        return False
    if is_mostly_speech and _has_stamps_throughout(lines, first, stamped):
        return True
    if len(stamped) >= _MANY_STAMPS and not are_titles(stamped) and not _is_sparse(lines, stamped):
        warn(
            f"{name}: has {len(stamped)} time stamps, but too much of it is not a transcript, so it was read as a "
            "document; to read its speech, give --input-format transcript"
        )
    return False


def _size(lines: Sequence[TypedLine]) -> int:
    """Count the characters of some lines, with a few for each time stamp."""
    return sum(len(line.words) + (8 if line.start is not None else 0) for line in lines)


def _is_log(stamped: Sequence[TypedLine]) -> bool:
    entries = sum(bool(_LOG_ENTRY.search(f"{line.speaker or ''} {line.words[:100]}".lstrip())) for line in stamped)
    return 2 * entries >= len(stamped) and not any(line.end for line in stamped)


def _are_appointments(stamped: Sequence[TypedLine]) -> bool:
    """Say whether every stamp is a time of day on a multiple of five minutes, as in a programme of talks."""
    minutes = [(line.start or 0.0) / (60 if line.is_time_of_day else 1) for line in stamped]
    return all(minute % 5 == 0 and 5 * 60 <= minute <= 24 * 60 for minute in minutes)


def is_timetable(stamped: Sequence[TypedLine]) -> bool:
    """An agenda or a diary gives hours and minutes, which read as a recording that starts between 5:00 and 24:00."""
    starts = [line.start or 0.0 for line in stamped]
    if any(line.is_machine_made for line in stamped):
        return False
    if stamped[0].is_time_of_day:
        return all(start % 60 == 0 for start in starts)
    if not (starts[0] >= 5 * 60 and max(starts) <= 24 * 60):
        return False
    return _are_appointments(stamped) or 2 * sum(bool(line.words) for line in stamped) > len(stamped)


def _are_numbers(stamped: Sequence[TypedLine]) -> bool:
    """Rules and verses are numbered 1:10, 1:11, 1:12. As times, those would leave a second for each line's words."""
    steps = [(line, (after.start or 0) - (line.start or 0)) for line, after in pairwise(stamped)]
    counted = [line for line, step in steps if step == 1 and not line.is_machine_made and not line.speaker]
    return 2 * len(counted) > len(steps) and sum(count_words(line.words) for line in counted) > 6 * len(counted)


def _is_sparse(lines: Sequence[TypedLine], stamped: Sequence[TypedLine]) -> bool:
    """Say whether the text between the first stamp and the last is too little to be all that was said."""
    words = sum(count_words(line.words) for line in lines if stamped[0].number <= line.number <= stamped[-1].number)
    return words < SLOWEST_SPEECH * ((stamped[-1].start or 0) - (stamped[0].start or 0))


def _has_stamps_throughout(lines: Sequence[TypedLine], first: int, stamped: Sequence[TypedLine]) -> bool:
    """Say whether time stamps run through the text, and are not just a few times mentioned in prose."""
    if len(stamped) < 3:
        is_range = stamped[0].is_machine_made and stamped[0].end is not None
        is_plain = not any(line.heading_level for line in lines) and (stamped[0].start or 0) < TIME_OF_DAY
        are_heads = len(stamped) == 2 and all(line.speaker and not line.words for line in stamped)
        if are_heads and first <= 4 and len(lines) - first == 4 and (stamped[0].start or 0) < 60:
            return True  # two turns, below a meeting's name and date
        return len(lines) <= 6 and (is_range or (first == 0 and len(stamped) == 2 and is_plain))
    size, before = _size(lines), _size(lines[:first])
    after = _size([line for line in lines if line.number > stamped[-1].number])
    has_other_text = first > 1 or any(line.heading_level for line in lines[1:]) or after > max(100, size / 4)
    if has_other_text and _is_sparse(lines, stamped) and not stamped[0].is_machine_made:
        return False  # such stamps mark the highlights in show notes
    rising = sum((a.start or 0) <= (b.start or 0) for a, b in pairwise(stamped))
    if rising < 0.7 * (len(stamped) - 1) - 1 or 2 * rising < len(stamped) - 1:
        return False
    most_before = size / 2 if len(stamped) >= _MANY_STAMPS else max(min(300, 2 * size / 3), size / 4)
    return before < most_before and after < max(300, size / 2) and size / len(stamped) < _LONGEST_TURN


def _is_dialogue(lines: Sequence[TypedLine], first: int, names: set[str], is_markdown: bool) -> bool:
    """Say whether a few names, each coming back, open the text's turns from near its start to its end."""
    body = lines[first:]
    turns = {row: turn for row, line in enumerate(body) if (turn := turn_of(line, names))}
    speakers = [speaker for speaker, _ in turns.values()]
    uses = Counter(speakers)
    returning = sum(count for count in uses.values() if count > 1)
    if len(uses) < 2 or len(turns) < 3 or 3 * returning < 2 * len(turns):
        return False
    stamped = [line for line in body if line.start is not None]
    if stamped and (_is_log(stamped) or (2 * len(stamped) > len(turns) and _are_appointments(stamped))):
        return False
    if (first > 3 and len(turns) < 8) or 2 * _size(lines[:first]) > _size(lines):
        return False
    if 2 * sum(speaker.lower() in _QUESTION_LABELS for speaker in speakers) > len(turns) and uses.keys() - set("ABCDF"):
        title = " ".join(line.words for line in lines[:first])
        if is_markdown or first > 1 or len(turns) < 8 or re.search("faq|frequently|quiz", title, re.I):
            return False
    said = [words or " ".join(line.words for line in body[row + 1 : row + 2]) for row, (_, words) in turns.items()]
    are_numbered = all(_NUMBERED_SPEAKER.fullmatch(name) for name in uses)
    if not stamped and not are_numbered and 2 * sum(map(_sounds_spoken, said)) < len(said):
        return False
    if not stamped and _is_form(body, {row: speaker for row, (speaker, _) in turns.items()}):
        return False
    if is_markdown and _is_structured(body if stamped else lines, len(turns)):
        return False
    after = _size(body[max(turns) + 1 :])
    if len(turns) < 8:
        return 8 * len(turns) >= len(body) and after < max(300, _size(body) / 2)
    return after < max(300, _size(body) / 2) and _size(body) / len(turns) < _LONGEST_TURN


def _is_structured(lines: Sequence[TypedLine], turns: int) -> bool:
    """Say whether Markdown has so many lists and tables that it is minutes, though people are quoted in them."""
    listed = sum(line.words.startswith(("- ", "* ", "|")) for line in lines)
    return listed > len(lines) / 4 or listed > max(10, turns / 3)


def _sounds_spoken(words: str) -> bool:
    """Say whether the first line of a turn is running speech, as opposed to a field's value or an address."""
    if _NOT_WORDS.search(words[:200]) and not ends_sentence(words):
        return False
    tokens = words.split()[:12]
    in_lower_case = sum(token[0].isalpha() and not token[0].isupper() for token in tokens)
    if ends_sentence(words):
        return words[0].isalpha() or in_lower_case > 1
    return count_words(words) >= 4 and (2 * in_lower_case >= len(tokens) or (words.isupper() and len(tokens) > 5))


def _is_form(body: Sequence[TypedLine], speakers: dict[int, str]) -> bool:
    """The labels of a form or a reference page come once in each section, or always in the same order."""
    labels = [found[0] for line in body if (found := label(line.words))]
    if 2 * sum(map(is_field_label, labels)) >= len(labels):
        return True
    sections: list[list[str]] = [[]]
    for row, line in enumerate(body):
        if row in speakers:
            sections[-1].append(speakers[row])
        elif line.heading_level:
            sections.append([])
    if len(sections) > 1 and 4 * sum(len(set(section)) < len(section) for section in sections) < len(sections):
        return True
    order, period = list(speakers.values()), len(set(speakers.values()))
    is_cycle = period >= 3 and len(order) >= 3 * period and order[period:] == order[:-period]
    return is_cycle and not all(" " in name for name in order)


def _is_data(text: str, names: set[str]) -> bool:
    """YAML has keys in lower case, and indents them or starts them with a dash."""
    if 2 * sum(name[0].islower() for name in names) <= len(names):
        return False
    keys = re.findall(r"^([ \t-]*)[^\W\d][\w.-]*:(?:\s|$)", text.replace("\r", "\n"), re.M)
    return 4 * sum(map(bool, keys)) >= len(keys) > 0
