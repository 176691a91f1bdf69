"""The formats in which an evaluation can be written. The command lists them, so this must not load numpy."""

from typing import NamedTuple


class ReportFormat(NamedTuple):
    """The extensions of an output file that select a format, and the function under `evaluation` that writes it."""

    suffixes: tuple[str, ...]
    module: str
    function: str


REPORT_FORMATS = {
    "text": ReportFormat((), "tables", "text_tables"),
    "json": ReportFormat((".json", ".jsonl"), "tables", "json_lines"),
    "html": ReportFormat((".html", ".htm"), "page", "report_page"),
    "markdown": ReportFormat((".md", ".markdown"), "tables", "markdown_table"),
    "csv": ReportFormat((".csv",), "tables", "csv_table"),
    "latex": ReportFormat((".tex",), "tables", "latex_table"),
}
