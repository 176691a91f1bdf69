"""Jupyter notebooks: the Markdown cells, the code, and the outputs that are text."""

import html
import re
from typing import Any

from segue.document import Document
from segue.errors import InputError
from segue.readers.documents.builder import DocumentBuilder
from segue.readers.documents.markdown import unclosed_fence
from segue.readers.inputs import Input
from segue.readers.transcripts.markup import without_terminal_codes
from segue.results.json_reading import parse_json

_EMBEDDED_PICTURE = re.compile(r"data:[\w/+.-]{1,40};base64,[\w+/=\n]*")
_OBJECT_NAME = re.compile(r"<[^<>]*>")  # all that Python prints of an object that is shown as HTML
_TAG = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>", re.S | re.I)


def read_notebook(source: Input) -> Document:
    """Read a notebook of format 4 or 3. Pictures, widgets and error messages are left out and listed."""
    notebook = parse_json(source.text.removeprefix("\ufeff"), source.name)
    builder = DocumentBuilder()
    try:
        metadata = notebook.get("metadata", {})
        language = metadata.get("language_info", {}).get("name") or metadata.get("kernelspec", {}).get("language", "")
        for sheet in notebook.get("worksheets", [notebook]):
            for cell in sheet["cells"]:
                _write_cell(cell, re.sub(r"[^\w+#-]", "", language), builder)
    except (AttributeError, KeyError, TypeError):
        raise InputError(f"{source.name}: has no valid list of notebook cells; save it again from Jupyter") from None
    return builder.document(source, if_empty="its cells are empty")


def _joined(lines: str | list[str]) -> str:
    """Join a notebook's text, which is stored either as one string or as a list of lines."""
    return "".join(lines)


def _write_cell(cell: dict[str, Any], language: str, builder: DocumentBuilder) -> None:
    text = _joined(cell.get("source", cell.get("input", "")))
    if cell["cell_type"] == "heading":
        builder.heading(max(1, cell.get("level", 1)), text)
    elif cell["cell_type"] == "code":
        builder.code(text, language)
        for output in cell.get("outputs", []):
            _write_output(output, builder)
    else:
        _write_markdown(text, builder)


def _write_markdown(text: str, builder: DocumentBuilder) -> None:
    text = _EMBEDDED_PICTURE.sub("", text).rstrip()
    if fence := unclosed_fence(text):  # in a notebook, the end of the cell closes it
        text += "\n" + fence
    builder.markdown(text)


def _write_output(output: dict[str, Any], builder: DocumentBuilder) -> None:
    data = output.get("data", {})
    text = without_terminal_codes(_joined(data.get("text/plain", output.get("text", ""))))
    # A progress bar rewrites its line after each carriage return, and only the last state is shown.
    text = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
    shown_as = next((kind for kind in ("text/markdown", "text/latex") if kind in data), None)
    if shown_as:
        _write_markdown(_joined(data[shown_as]), builder)
    elif "traceback" in output:
        builder.omit("traceback", without_terminal_codes("\n".join(output["traceback"])))
    elif "stderr" in (output.get("name"), output.get("stream")):
        builder.omit("error output", text)
    elif any(kind.startswith(("image/", "application/")) for kind in data):
        builder.omit("picture or widget", text or ", ".join(data))
    elif "text/html" in data and (not text or _OBJECT_NAME.fullmatch(text)):
        builder.paragraph(html.unescape(_TAG.sub(" ", _joined(data["text/html"]))))
    else:
        builder.code(text)
