"""Tells a framework's documents apart by what stays the same when one is edited, so that its chunks keep their ids."""

import uuid
import zlib
from collections.abc import Mapping
from typing import Any

from segue.chunks import Chunk
from segue.chunks.ids import Ids, full_source
from segue.document import Document
from segue.support.files import encode

# The keys under which the frameworks' loaders name a file, and the part of it that a document holds.
_SOURCE_KEYS = ("source", "file_path", "file_name", "url")
_PART_KEYS = ("page", "page_number", "page_label", "row", "seq_num", "start_index", "split_idx_start")
# What those loaders record that changes when a file is saved.
_CHANGING_KEYS = ("file_size", "creation_date", "last_modified_date", "last_accessed_date", "moddate", "total_pages")
DOCUMENT_ID = "segue:document_id"  # the key for an id that a user has given to a document itself


def source_name(document: Document, metadata: Mapping[str, Any]) -> str:
    """Name a document by its file, else by its id, else by its metadata and a fingerprint of its text."""
    source = next((metadata[key] for key in (*_SOURCE_KEYS, DOCUMENT_ID) if metadata.get(key)), None)
    if source is not None:
        return str(source) + "".join(f"#{key}={metadata[key]}" for key in _PART_KEYS if key in metadata)
    # The least of the sentences' hashes differs between unrelated texts, and a small edit seldom changes it.
    fingerprint = min((zlib.crc32(encode(sentence.strip())) for sentence in document.sentences), default=0)
    return lasting_id(str(fingerprint), metadata)


def _lasting(metadata: Mapping[str, Any]) -> str:
    """Write out the metadata that an edit leaves alone."""
    names = (*_SOURCE_KEYS, DOCUMENT_ID)
    items = [(str(key), str(value)) for key, value in metadata.items() if key not in _CHANGING_KEYS]
    return repr(sorted((key, full_source(value) if key in names else value) for key, value in items))


def lasting_id(source: str, metadata: Mapping[str, Any]) -> str:
    """Give an id for a whole document, which edits to it leave alone."""
    return Ids(source).next_for(_lasting(metadata))


class StoreIds:
    """Makes the ids under which the chunks of one run are stored. They are UUIDs, since some stores take no other.

    They depend on a document's metadata too, so that two customers' copies of one file do not replace each other.
    """

    def __init__(self) -> None:
        self._ids = Ids("")

    def of(self, chunks: list[Chunk], metadata: Mapping[str, Any]) -> list[str]:
        """Give an id to each chunk of a document that has this metadata."""
        lasting = _lasting(metadata)
        return [str(uuid.UUID(self._ids.next_for(chunk.id + lasting)[:32], version=5)) for chunk in chunks]
