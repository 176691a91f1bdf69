"""Jupyter notebooks: the Markdown cells, the code, and the outputs that are text."""

import re
from typing import Any

from segue.document import Document
from segue.errors import InputError
from segue.readers.documents.builder import DocumentBuilder
from segue.readers.documents.markdown import unclosed_fence
from segue.readers.inputs import Input
from segue.results.json_reading import parse_json

_EMBEDDED_PICTURE = re.compile(r"data:[\w/+.-]{1,40};base64,[\w+/=\n]*")
_TERMINAL_CODE = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")


def read_notebook(source: Input) -> Document:
    """Read a notebook of format 4 or 3. Pictures, widgets and tracebacks are left out."""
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
    if "text/markdown" in data:
        _write_markdown(_joined(data["text/markdown"]), builder)
    elif output.get("name") != "stderr" and not any(kind.startswith(("image/", "application/")) for kind in data):
        text = _TERMINAL_CODE.sub("", _joined(data.get("text/plain", output.get("text", ""))))
        # A progress bar rewrites its line after each carriage return, and only the last state is shown.
        builder.code("\n".join(line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n")))
