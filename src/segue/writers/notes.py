"""Show notes in Markdown: any title and description of the whole, then each segment's time, title and summary."""

from segue.notes.quotations import summaries_of
from segue.segmentation import Segmentation
from segue.support.durations import format_time
from segue.writers.markdown import escape
from segue.writers.plain import one_line


def notes(result: Segmentation) -> str:
    """Write one list item for each segment. A segment without a summary gets a quotation, if it has a good one."""
    title, description, _ = result._notes
    blocks = [f"# {escape(one_line(title))}\n"] if title else []
    if description:
        blocks.append(f"{escape(one_line(description))}\n")
    summaries = summaries_of(result.document, result._edges, result._labels.summaries)
    for heading, summary in zip(timed_titles(result), summaries, strict=True):
        paragraphs = [f"**{escape(heading)}**"] if heading else []
        if summary.strip():
            paragraphs.append(escape(one_line(summary)))
        blocks.append("- " + "\n\n  ".join(paragraphs) + "\n")
    return "\n".join(blocks)


def timed_titles(result: Segmentation) -> list[str]:
    """Give each segment's title after its time, if it has one. The first starts with the recording."""
    titles = []
    for index, segment in enumerate(result):
        start = segment.start_time if index or segment.start_time is None else result.document.origin
        titles.append(one_line(segment.title if start is None else f"{format_time(start)} {segment.title}").strip())
    return titles
