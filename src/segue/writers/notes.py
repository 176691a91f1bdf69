"""Show notes in Markdown: each segment's time and title, with its summary."""

from segue.results.segments import SegmentationData
from segue.support.durations import format_time
from segue.titles.summaries import summaries_of
from segue.writers.markdown import escape
from segue.writers.plain import one_line


def notes(result: SegmentationData) -> str:
    """Write one list item for each segment. A segment without a summary gets its own most telling sentences."""
    items = []
    summaries = summaries_of(result.document, result.edges, result.given_summaries)
    for segment, summary in zip(result, summaries, strict=True):
        heading = one_line(segment.title)
        if segment.start_time is not None:
            heading = f"{format_time(segment.start_time)} {heading}"
        paragraphs = [f"**{escape(heading.strip())}**"] if heading.strip() else []
        if summary.strip():
            paragraphs.append(escape(one_line(summary)))
        items.append("- " + "\n\n  ".join(paragraphs) + "\n")
    return "\n".join(items)
