"""A chunk as a record of plain values, for JSON lines and Ray's rows."""

from dataclasses import fields
from typing import Any

from segue.chunks import Chunk
from segue.chunks.options import ChunkLimits

FIELD_NAMES = tuple(field.name for field in fields(Chunk))


def chunk_record(chunk: Chunk, caps: ChunkLimits) -> dict[str, Any]:
    """Give a chunk's fields by name.

    `embed_text` is there with `prefix_headings`, or else where it differs from `text`. `pages` is there for a PDF.
    """
    record = {name: getattr(chunk, name) for name in FIELD_NAMES}
    if not caps.prefix and chunk.embed_text == chunk.text:
        del record["embed_text"]
    if chunk.pages is None:
        del record["pages"]
    return record
