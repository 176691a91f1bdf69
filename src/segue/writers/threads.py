"""Writes threads, rankings, and the segments of a stream."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from segue.results.segments import Match, Segment
from segue.support.durations import format_time
from segue.writers import json_format
from segue.writers.plain import heading, one_line, printable
from segue.writers.records import json_line


class _Thread(Protocol):
    """What is needed here of `segue.Thread`, which is defined in a higher layer."""

    number: int

    @property
    def earlier(self) -> Sequence[Any]: ...

    def __iter__(self) -> Iterator[Match]: ...


def _place(segment: Any) -> str:
    """Say where a segment, or a stored one, lies: by time if it has times, and otherwise by offsets."""
    if segment.start_time is None or segment.end_time is None:
        return f"characters {segment.start}–{segment.end}"
    return f"{format_time(segment.start_time)}–{format_time(segment.end_time)}"


def _line(score: float, source: str | None, index: int, segment: Any) -> str:
    return f"{score:.2f}  {one_line(segment.title)}  ({one_line(source or '')} #{index + 1}, {_place(segment)})"


def _match_summary(match: Match) -> str:
    return _line(match.score, match.source, match.index, match.segment)


def _thread_heading(thread: _Thread) -> str:
    """Name a thread by the title of its first segment."""
    first = thread.earlier[0] if thread.earlier else next(iter(thread)).segment
    return f"{thread.number + 1}. {one_line(first.title)}"


def threads_text(threads: Sequence[_Thread]) -> str:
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


def latest_text(thread: _Thread) -> str:
    """Write a line for a segment of a stream, with the thread that it has joined or started."""
    action = f"joins thread {_thread_heading(thread)}" if thread.earlier else f"starts thread {thread.number + 1}"
    return "".join(f"{_match_summary(match)}  {action}\n" for match in thread)


def match_line(match: Match, **first: int) -> str:
    """Write a match as a line of JSON, with the given fields before its own."""
    found = {"score": match.score, "source": match.source, "segment": match.index}
    return json_line(first | found | json_format.segment_fields(match.segment))


def latest_line(thread: _Thread) -> str:
    """Write a line of JSON for each segment that this run put in a thread."""
    return "".join(match_line(match, thread=thread.number) for match in thread)


def thread_lines(threads: Sequence[_Thread]) -> str:
    """Write a line of JSON for each segment of each thread. Those of earlier runs are marked as such."""
    lines = []
    for thread in threads:
        for old in thread.earlier:
            fields = {"thread": thread.number, "score": old.score, "source": old.source, "segment": old.index}
            fields |= {name: getattr(old, name) for name in ("start", "end", "start_time", "end_time", "title", "text")}
            lines.append(json_line(fields | {"earlier": True}))
        lines.append(latest_line(thread))
    return "".join(lines)


def ranking_lines(matches: Sequence[Match]) -> str:
    """Write a line of JSON for each match, with its rank."""
    return "".join(match_line(match, rank=number) for number, match in enumerate(matches))
