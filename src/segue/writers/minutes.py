"""A meeting's minutes in Markdown: each topic with its decisions, and its actions with their owners."""

from itertools import pairwise

from segue.document import Document
from segue.errors import InputError, OptionName
from segue.results.notes import MinuteItem
from segue.segmentation import Segmentation
from segue.support.durations import format_time
from segue.writers.markdown import escape
from segue.writers.notes import timed_titles
from segue.writers.plain import one_line


def minutes(result: Segmentation) -> str:
    """Write a section for each segment. Each item ends with the time of the sentence that it cites."""
    items = result._notes.minutes
    if items is None:
        raise InputError("minutes are taken by a language model; name one with ", OptionName("llm"))
    blocks = []
    for title, (first, end) in zip(timed_titles(result), pairwise(result._edges), strict=True):
        blocks.append(f"## {escape(title)}")
        own = [item for item in items if first <= item.sentence < end]
        for kind, label in (("decision", "Decisions"), ("action", "Actions")):
            if lines := [_line(item, result.document) for item in own if item.kind == kind]:
                blocks += [f"**{label}**", "\n".join(lines)]
        if not own:
            blocks.append("No decisions or actions.")
    return "".join(f"{block}\n\n" for block in blocks)[:-1]


def _line(item: MinuteItem, document: Document) -> str:
    times = document.time_edges
    place = f"sentence {item.sentence + 1}" if times is None else format_time(times[item.sentence])
    owner = f"**{escape(one_line(item.owner or 'No owner named'))}:** " if item.kind == "action" else ""
    return f"- {owner}{escape(one_line(item.text))} ({place})"
