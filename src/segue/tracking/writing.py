"""Writes threads, rankings, and the segments of a stream."""

from collections.abc import Sequence

from segue.results.segments import Match, Segment
from segue.support.durations import format_time
from segue.tracking.state import StoredSegment
from segue.tracking.threads import Thread
from segue.writers.json_format import segment_fields
from segue.writers.plain import heading, one_line, printable
from segue.writers.records import json_line


def _place(segment: Segment | StoredSegment) -> str:
    """Say where a segment lies: on which channel, and by the clock, by its times, or else by its offsets."""
    if segment.start_time is None or segment.end_time is None:
        place = f"characters {segment.start}–{segment.end}"
    elif segment.clock_time is None:
        place = f"{format_time(segment.start_time)}–{format_time(segment.end_time)}"
    else:
        place = f"{one_line(segment.clock_time)} for {format_time(segment.end_time - segment.start_time)}"
    return place if segment.channel is None else f"{one_line(segment.channel)}, {place}"


def _line(score: float, source: str | None, index: int, segment: Segment | StoredSegment) -> str:
    return f"{score:.2f}  {one_line(segment.title)}  ({one_line(source or '')} #{index + 1}, {_place(segment)})"


def _match_summary(match: Match) -> str:
    return _line(match.score, match.source, match.index, match.segment)


def _thread_heading(thread: Thread) -> str:
    return f"{thread.number + 1}. {one_line(thread.title)}"


def threads_text(threads: Sequence[Thread]) -> str:
    """Write each thread under a heading, with a line for each of its segments."""
    blocks = []
    for thread in threads:
        lines = [f"── {_thread_heading(thread)}"]
        lines += [f"   {_line(old.score, old.source, old.index, old)}  earlier" for old in thread.earlier]
        lines += [f"   {_match_summary(match)}" for match in thread]
        blocks.append("\n".join(lines) + "\n")
    return "\n".join(blocks)


def ranking_text(matches: Sequence[Match]) -> str:
    """Write a line for each match."""
    return "".join(f"{_match_summary(match)}\n" for match in matches)


def segment_text(index: int, segment: Segment, *more_facts: str) -> str:
    """Write one segment of a stream for a terminal, with its times and speakers if it has any."""
    facts = [_place(segment), *more_facts]
    if segment.speakers:
        facts.append(one_line(", ".join(segment.speakers)))
    gap = "\n" if index else ""
    return f"{gap}{heading(index + 1, segment, facts)}\n\n{printable(segment.text.strip())}\n"


def match_text(match: Match) -> str:
    """Write a matching segment of a stream, with its score."""
    return segment_text(match.index, match.segment, f"match {match.score:.2f}")


def latest_text(thread: Thread) -> str:
    """Write a line for a segment of a stream, with the thread that it has joined or started."""
    action = f"joins thread {_thread_heading(thread)}" if thread.earlier else f"starts thread {thread.number + 1}"
    return "".join(f"{_match_summary(match)}  {action}\n" for match in thread)


def match_line(match: Match, **first: int | str) -> str:
    """Write a match as a line of JSON, with the given fields before its own."""
    found = {"score": match.score, "source": match.source, "segment": match.index}
    return json_line(first | found | segment_fields(match.segment))


def latest_line(thread: Thread) -> str:
    """Write a line of JSON for each segment that this run put in a thread."""
    return _match_lines(thread, thread.title)


def _match_lines(thread: Thread, title: str) -> str:
    return "".join(match_line(match, thread=thread.number, thread_title=title) for match in thread)


def thread_lines(threads: Sequence[Thread]) -> str:
    """Write a line of JSON for each segment of each thread. Those of earlier runs are marked as such."""
    lines = []
    for thread in threads:
        title = thread.title
        for old in thread.earlier:
            fields: dict[str, object] = {"thread": thread.number, "thread_title": title}
            fields |= {"score": old.score, "source": old.source, "segment": old.index}
            fields |= {name: getattr(old, name) for name in ("start", "end", "start_time", "end_time", "title", "text")}
            fields |= {name: value for name in ("channel", "clock_time") if (value := getattr(old, name))}
            lines.append(json_line(fields | {"earlier": True}))
        lines.append(_match_lines(thread, title))
    return "".join(lines)


def ranking_lines(matches: Sequence[Match]) -> str:
    """Write a line of JSON for each match, with its rank."""
    return "".join(match_line(match, rank=number) for number, match in enumerate(matches))
