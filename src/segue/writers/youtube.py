"""YouTube's rules for chapters, and the list that is pasted into a video's description.

YouTube shows chapters only if the first starts at 0:00 and there are three or more, each of ten seconds or more. A
description holds at most 5,000 bytes, and no angle brackets.
"""

from collections.abc import Sequence

from segue.cutting.limits import Limits
from segue.errors import InputError, LimitError, OptionName, warn
from segue.support.durations import format_time
from segue.support.files import encode
from segue.writers.chapter_list import Chapter, Chaptered, chapters_of, warn_of_left_out
from segue.writers.plain import one_line

FEWEST_CHAPTERS = 3
SHORTEST_SECONDS = 10
DESCRIPTION_BYTES = 5000
RULES = f"YouTube needs {FEWEST_CHAPTERS} or more chapters of {SHORTEST_SECONDS} seconds or more"
_SHORTEST_LINE = "0:00 A\n"
_REPORTED_FAULTS = 3


def check_duration(end: float) -> None:
    """Refuse a recording that is too short to hold YouTube chapters."""
    if end < FEWEST_CHAPTERS * SHORTEST_SECONDS:
        raise InputError(
            f"the recording is too short for YouTube chapters: it lasts {format_time(end)}, and they must be "
            f"{FEWEST_CHAPTERS} or more, of {SHORTEST_SECONDS} seconds each; use another format"
        )


def with_rules(limits: Limits) -> Limits:
    """Add YouTube's shortest chapter to the user's limits, and refuse a count that YouTube cannot take."""
    count = limits.get("count", FEWEST_CHAPTERS)
    if count < FEWEST_CHAPTERS:
        raise LimitError(OptionName("count", count), f" is too few: {RULES}; raise it, or use another format")
    if count * len(_SHORTEST_LINE) > DESCRIPTION_BYTES:
        raise LimitError(
            OptionName("count", count),
            f" is too many for YouTube's description of {DESCRIPTION_BYTES:,} bytes; lower it, or use another format",
        )
    return Limits(limits | {"min_duration": max(SHORTEST_SECONDS, limits.get("min_duration", 0))})


def faults(chapters: Sequence[Chapter]) -> list[str]:
    """Describe each way in which the chapters' number or lengths break YouTube's rules."""
    found = []
    if len(chapters) < FEWEST_CHAPTERS:
        found.append(f"YouTube needs at least {FEWEST_CHAPTERS} chapters.")
    # In a description the times are whole seconds, and each chapter runs until the next.
    starts = [0, *(int(chapter.start) for chapter in chapters[1:])]
    for number, (start, end) in enumerate(zip(starts, [*starts[1:], chapters[-1].end], strict=True), 1):
        if end is not None and int(end) - start < SHORTEST_SECONDS:
            found.append(f"Chapter {number} is under YouTube's {SHORTEST_SECONDS} seconds.")
    return found


def youtube(source: Chaptered) -> str:
    """Write a line for each chapter, with a warning if YouTube would not accept the list."""
    chapters = chapters_of(source)
    warn_of_left_out(chapters, "YouTube's list")
    if chapters[-1].end is not None:
        check_duration(chapters[-1].end)
    if found := faults(chapters):
        reported = " ".join(found[:_REPORTED_FAULTS])
        warn(f"{reported} It will ignore this list; edit it, or cut again with a count or a minimum duration.")
    starts = [0.0, *(chapter.start for chapter in chapters[1:])]
    titles = [one_line(chapter.title).replace("<", "‹").replace(">", "›") for chapter in chapters]
    text = "".join(f"{format_time(start)} {title}\n" for start, title in zip(starts, titles, strict=True))
    if (size := len(encode(text.rstrip()))) > DESCRIPTION_BYTES:
        warn(
            f"The list takes {size:,} bytes, and a YouTube description holds {DESCRIPTION_BYTES:,}. "
            "Use fewer chapters or shorter titles."
        )
    return text
