"""What the classes for LangChain, LlamaIndex and Haystack share."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, cast

from segue.chunks import Chunk
from segue.chunks.context import front_matter_end
from segue.chunks.options import ChunkKeywords, ChunkLimits
from segue.chunks.records import chunk_metadata
from segue.document import Document
from segue.errors import LimitError, OptionName
from segue.readers import read_prose
from segue.segmenter import load
from segue.support.files import AnyPath

# The keys under which the frameworks' loaders name a file, and the part of it that a document holds.
_SOURCE_KEYS = ("source", "file_path", "file_name", "url")
_PART_KEYS = ("page", "page_number", "page_label", "row", "seq_num", "start_index", "split_idx_start")


def with_aliases(options: Mapping[str, Any], **aliases: tuple[str, Any]) -> ChunkKeywords:
    """Add a framework's arguments to our options. Each keyword is its name, with our name for it and its value."""
    merged = dict(options)
    for theirs, (ours, value) in aliases.items():
        if value is None:
            continue
        if merged.get(ours) not in (None, value):
            raise LimitError(OptionName(theirs), " and ", OptionName(ours), " set the same thing; give only one")
        merged[ours] = value
    return cast(ChunkKeywords, merged)


def _source_name(metadata: Mapping[str, Any]) -> str | None:
    source = next((metadata[key] for key in _SOURCE_KEYS if metadata.get(key)), None)
    if source is None:
        return None
    return str(source) + "".join(f"#{key}={metadata[key]}" for key in _PART_KEYS if key in metadata)


def _read(text: str, metadata: Mapping[str, Any]) -> Document:
    return replace(read_prose(text), source=_source_name(metadata))


class Chunker:
    """Makes the chunks of a framework's documents."""

    def __init__(self, model: AnyPath, options: ChunkKeywords, lang: str | None = None) -> None:
        self._segmenter, self._caps, self._lang = load(model), ChunkLimits.of(options), lang

    def chunks(
        self, documents: Iterable[tuple[str, Mapping[str, Any]]], trim_front_matter: bool = False
    ) -> Iterator[list[Chunk]]:
        """Chunk each pair of a text and its metadata. Chunks of white space, which embedders refuse, are left out."""
        for result in self._segmenter.pipe((_read(*document) for document in documents), lang=self._lang):
            chunks = result._chunks(self._caps)
            if trim_front_matter and (start := front_matter_end(result.document)):
                chunks = [
                    replace(chunk, start=max(start, chunk.start), text=chunk.text[max(0, start - chunk.start) :])
                    for chunk in chunks
                ]
            yield [chunk for chunk in chunks if chunk.text.strip()]

    def stripped(self, chunk: Chunk) -> Chunk:
        """Remove the white space around a chunk, unless that would take it over its cap."""
        text = chunk.text.strip()
        embed_text = chunk.embed_text.strip()
        # Some tokenizers spend more tokens on a word that has no space before it.
        tokens, text_tokens = self._caps.count([embed_text, text])
        if max(tokens, text_tokens) > self._caps.tokens:
            return chunk
        start = chunk.end - len(chunk.text.lstrip())
        return replace(chunk, start=start, end=start + len(text), text=text, embed_text=embed_text, tokens=tokens)

    def metadata(self, chunk: Chunk) -> dict[str, Any]:
        """Give the fields that every framework's chunks carry."""
        return chunk_metadata(chunk, self._caps)
