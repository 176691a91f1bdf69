"""A chunk as a record of plain values, for JSON lines, Ray's rows and the frameworks' metadata."""

from dataclasses import fields
from typing import Any

from segue.chunks import Chunk
from segue.chunks.options import ChunkLimits

FIELD_NAMES = tuple(field.name for field in fields(Chunk))


def chunk_record(chunk: Chunk, caps: ChunkLimits) -> dict[str, Any]:
    """Give a chunk's fields by name. `embed_text` is there only with prefixes, and `pages` only for a PDF."""
    record = {name: getattr(chunk, name) for name in FIELD_NAMES}
    if not caps.prefix:
        del record["embed_text"]
    if chunk.pages is None:
        del record["pages"]
    return record


def chunk_metadata(chunk: Chunk, caps: ChunkLimits) -> dict[str, str | int]:
    """Give the fields that go into a framework's metadata, as strings and numbers, which every vector store takes."""
    record = chunk_record(chunk, caps)
    metadata = {
        "chunk_id": record["id"],
        "segment": record["segment"],
        "tokens": record["tokens"],
        "headings": " > ".join(record["headings"]),
    }
    if "embed_text" in record:
        metadata["embed_text"] = record["embed_text"]
    return metadata
