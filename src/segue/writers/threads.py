"""What `segue track` prints."""

from collections.abc import Sequence

from segue.results import json_format
from segue.results.segments import Match
from segue.writers.plain import one_line, place
from segue.writers.records import json_line


def _line(match: Match) -> str:
    where = f"{one_line(match.source or '')} #{match.index + 1}, {place(match.segment)}"
    return f"{match.score:.2f}  {one_line(match.segment.title)}  ({where})\n"


def threads_text(threads: Sequence[Sequence[Match]]) -> str:
    return "\n".join(
        f"── {number}. {one_line(thread[0].segment.title)}\n" + "".join(f"   {_line(match)}" for match in thread)
        for number, thread in enumerate(threads, 1)
    )


def ranking_text(matches: Sequence[Match]) -> str:
    return "".join(map(_line, matches))


def _record(match: Match, **first: int) -> str:
    found = {"score": match.score, "source": match.source, "segment": match.index}
    return json_line(first | found | json_format.segment_fields(match.segment))


def thread_lines(threads: Sequence[Sequence[Match]]) -> str:
    return "".join(_record(match, thread=number) for number, thread in enumerate(threads) for match in thread)


def ranking_lines(matches: Sequence[Match]) -> str:
    return "".join(_record(match, rank=number) for number, match in enumerate(matches))
