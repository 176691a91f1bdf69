"""Tells a list of chapters from a transcript or a document. `segue.chapters.lists` reads the list."""

import re
from collections.abc import Iterator
from itertools import pairwise

from segue.readers.inputs import Input
from segue.readers.transcripts.signatures import sample_of
from segue.readers.transcripts.times import parse_time
from segue.results.json_reading import parse_json
from segue.support.file_kinds import file_kind
from segue.text.characters import count_words

TIME = r"(?:\d{1,3}:)?\d{1,3}:[0-5]\d(?:[.,]\d{1,3})?(?![:\d])"
BULLET = r"(?:[-*]\s+|\d{1,3}[.)]\s+|[^\x00-\x7f\w\s]{1,8}\s*)?"  # the last is a symbol, such as an emoji
TIME_FIRST = re.compile(
    rf"{BULLET}(?:\*\*)?[\[(]?(?P<start>{TIME})(?:\s*(?:-->|[-–—])\s*(?P<end>{TIME}))?"
    r"(?:\]\(\S*\)|[\])])?(?:\*\*)?(?:\s*[-–—:|](?=\s)|[–—|]|(?=\s)|$)(?P<title>.*)"
)
TIME_LAST = re.compile(rf"{BULLET}(?P<title>.{{1,300}}?)(?:\s[-–—|]|:)?\s[\[(]?(?P<start>{TIME})[\])]?(?P<end>)")
# What was meant as a time at the start or the end of a line, such as `1;06`, `2.04`, `1:6` or `1O:30`.
_MISTYPED = r"(?=[\dOol:;.,']*\d)[\dOol]{1,3}(?: ?[:;] ?[\dOol]{1,3}|[.,'][\dOol]{2}){1,2}"
MISTYPED_FIRST = re.compile(rf"{BULLET}(?:\*\*)?[\[(]?(?P<time>{_MISTYPED})(?![\w%])")
MISTYPED_LAST = re.compile(rf".{{1,300}}?\s[\[(]?(?P<time>{_MISTYPED})[\])]?$")
_PODLOVE = re.compile(r"(?:<[?!][^>]*>\s*)*<(?:[\w.-]+:)?chapters\s[^>]*podlove\.org/simple-chapters")
_TRANSCRIPT_KEYS = frozenset(("segments", "words", "results", "utterances", "events"))
_LONGEST_TITLE_WORDS = 25
_FEWEST_SECONDS_A_WORD = 3  # speech has about eight times as many words as this allows
_FEWEST_SECONDS_A_CUE = 15  # on average; a caption stays on screen for less


def is_chapter_list(source: Input, *, is_expected: bool) -> bool:
    """Say whether an input is a list of chapters.

    Args:
        source: The input.
        is_expected: Whether the command takes such lists. If so, the list may stand in a description. If not, the
            input is about to be refused, so it must be a list and nothing else.
    """
    if not source.is_string and file_kind(source.head, source.suffix):
        return False
    sample = sample_of(source)
    if sample.startswith(";FFMETADATA") or _PODLOVE.match(sample):
        return True
    if sample.startswith("{"):
        return is_expected and '"chapters"' in sample and _is_json_list(source)
    if "-->" in sample:
        return sample.startswith("WEBVTT") and _is_webvtt_list(sample)
    return _is_only_timed_titles(sample) or (is_expected and _is_mostly_timed_titles(_with_valid_times(sample)))


def webvtt_cues(text: str) -> Iterator[tuple[tuple[float, float] | None, str]]:
    """Give each cue's start and end, or None if they are not valid, and its text. Lines must end in a line feed."""
    for match in re.finditer(r"^(.*?)-->(.*)((?:\n.+)*)", text, re.M):
        times = re.match(rf"\s*({TIME})\s+({TIME})", f"{match[1]} {match[2]}")
        yield (parse_time(times[1]), parse_time(times[2])) if times else None, " ".join(match[3].split())


def _is_json_list(source: Input) -> bool:
    data = parse_json(source.text.removeprefix("\ufeff"), source.name)
    return isinstance(data, dict) and isinstance(data.get("chapters"), list) and not _TRANSCRIPT_KEYS & data.keys()


def _is_webvtt_list(sample: str) -> bool:
    """Unlike captions, the cues of chapters last long, follow each other without a gap, and hold few words."""
    cues = list(webvtt_cues(re.sub(r"\r\n?", "\n", sample)))
    times = [span for span, _ in cues if span]
    if len(times) < max(2, len(cues)) or any(abs(after[0] - before[1]) > 1 for before, after in pairwise(times)):
        return False
    words = [count_words(title) for _, title in cues]
    is_sparse = times[-1][1] - times[0][0] > max(_FEWEST_SECONDS_A_WORD * sum(words), _FEWEST_SECONDS_A_CUE * len(cues))
    return is_sparse and max(words) <= _LONGEST_TITLE_WORDS


def _is_only_timed_titles(sample: str) -> bool:
    """Say whether a text is nothing but `02:15 - Title` lines, perhaps under a heading."""
    if not re.match(r"\W{0,4}\d+:\d\d|#", sample) or not re.search(r"\d:\d\d", sample[:300]):
        return False
    # Imported here, because this test runs on every article, and few come this far.
    from segue.readers.transcripts.turn_evidence import is_timetable
    from segue.readers.transcripts.typed_lines import are_titles, parse_page

    notes, lines = parse_page(sample)
    lines = [line for line in notes + lines if line.start is not None or not line.heading_level]
    if any(line.start is None or line.end or line.words[-1:] in ".," for line in lines) or not are_titles(lines):
        return False
    is_mostly_lower_case = 2 * sum(line.words[:1].islower() for line in lines) > len(lines)
    return not is_mostly_lower_case and not is_timetable(lines)


def _is_mostly_timed_titles(sample: str) -> bool:
    """Tell lines such as `4:05 Title` from a transcript with a time on each line."""
    lines = [line.strip() for line in sample.splitlines() if line.strip()]
    timed = {row: match for row, line in enumerate(lines) if (match := _timed_line(line))}
    matches = timed.values()
    if len(matches) < 2 or len(lines) > 2 * len(matches) or not all(match["title"].strip() for match in matches):
        return False
    # Titles are short, and have far too few words for speech over the time that they span. All the lines from the
    # first time to the last are counted, because a transcript may have its words below each time and name.
    words = [len(line.split()) for line in lines[min(timed) : max(timed) + 1]]
    starts = [parse_time(match["start"]) for match in matches]
    is_sparse = _FEWEST_SECONDS_A_WORD * (sum(words) - len(words)) < max(starts) - min(starts)
    is_unbroken = 4 * len(words) <= 5 * len(matches)
    sentences = sum(match["title"].rstrip().endswith((".", ",", "。")) for match in matches)
    return is_sparse and is_unbroken and max(words) <= _LONGEST_TITLE_WORDS and 2 * sentences < len(matches)


def _with_valid_times(sample: str) -> str:
    """Put a valid time in place of each mistyped one, so that a list with mistakes is still known as a list."""
    lines = [line.strip() for line in sample.splitlines()]
    for row, line in enumerate(lines):
        if not _timed_line(line) and (match := MISTYPED_FIRST.match(line) or MISTYPED_LAST.match(line)):
            first, *others = map(int, re.findall(r"\d+", match["time"].translate(str.maketrans("Ool", "001"))))
            time = ":".join([str(first), *(f"{min(field, 59):02}" for field in others)])
            lines[row] = line[: match.start("time")] + time + line[match.end("time") :]
    return "\n".join(lines)


def _timed_line(line: str) -> re.Match[str] | None:
    return TIME_FIRST.fullmatch(line) or TIME_LAST.fullmatch(line)
