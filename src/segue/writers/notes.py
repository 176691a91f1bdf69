"""Show notes in Markdown: each segment's time and title, with its summary."""

from segue.segmentation import Segmentation
from segue.support.durations import format_time
from segue.titles.summaries import summaries_of
from segue.writers.markdown import escape
from segue.writers.plain import one_line


def notes(result: Segmentation) -> str:
    """Write one list item for each segment. A segment without a summary gets its own most telling sentences."""
    items = []
    summaries = summaries_of(result.document, result._edges, result._labels.summaries)
    for index, (segment, summary) in enumerate(zip(result, summaries, strict=True)):
        heading = one_line(segment.title)
        if segment.start_time is not None:
            start = segment.start_time if index else result.document.origin  # as in a list of chapters
            heading = f"{format_time(start)} {heading}"
        paragraphs = [f"**{escape(heading.strip())}**"] if heading.strip() else []
        if summary.strip():
            paragraphs.append(escape(one_line(summary)))
        items.append("- " + "\n\n  ".join(paragraphs) + "\n")
    return "\n".join(items)
