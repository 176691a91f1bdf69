"""What the classes for LangChain, LlamaIndex and Haystack share."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, cast

from segue.chunks import Chunk
from segue.chunks.context import front_matter_end
from segue.chunks.options import ChunkKeywords, ChunkLimits
from segue.document import Document
from segue.errors import LimitError, ModelError, OptionName
from segue.integrations.identity import source_name
from segue.readers import read_prose
from segue.segmentation import Segmentation
from segue.segmenter import Segmenter, as_segmenter, load
from segue.support.files import AnyPath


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


def name_to_load(segmenter: Segmenter) -> str | None:
    """Give the name by which a saved pipeline can load this segmenter again, if there is one."""
    try:
        return segmenter.name if load(segmenter.name)._method.id == segmenter._method.id else None
    except ModelError:
        return None


def prefix_of(chunk: Chunk) -> str:
    """Give what stands before the text of one of `Chunker`'s chunks when it is embedded."""
    return chunk.embed_text.removesuffix(chunk.text)


def chunk_metadata(chunk: Chunk) -> dict[str, Any]:
    """Give the fields that edits to other chunks leave alone, as strings and numbers, which every store takes."""
    return {"chunk_id": chunk.id, "tokens": chunk.tokens, "headings": " > ".join(chunk.headings)}


def _read(text: str, metadata: Mapping[str, Any]) -> Document:
    document = read_prose(text)
    return replace(document, source=source_name(document, metadata))


class Chunker:
    """Makes the chunks of a framework's documents."""

    def __init__(self, model: AnyPath | Segmenter, options: ChunkKeywords, lang: str | None = None) -> None:
        self.segmenter, self._caps, self._lang = as_segmenter(model), ChunkLimits.of(options), lang

    def chunks(self, documents: Iterable[tuple[str, Mapping[str, Any]]]) -> Iterator[list[Chunk]]:
        """Chunk each pair of a text and its metadata."""
        return map(self.chunks_of, self.segmenter.pipe((_read(*document) for document in documents), lang=self._lang))

    def chunks_of(self, result: Segmentation) -> list[Chunk]:
        """Chunk a result. Chunks of white space, which embedders refuse, are left out."""
        chunks = result._chunks(self._caps)
        # A framework embeds a chunk's whole text, so front matter that is not to be embedded has to leave the text.
        if self._caps.prefix and (start := front_matter_end(result.document)):
            chunks = [
                replace(chunk, start=max(start, chunk.start), text=chunk.text[max(0, start - chunk.start) :])
                for chunk in chunks
            ]
        return [chunk for chunk in chunks if chunk.text.strip()]

    def stripped(self, chunk: Chunk) -> Chunk:
        """Remove the white space around a chunk, unless that would take it over its cap."""
        text = chunk.text.strip()
        embed_text = prefix_of(chunk) + text
        # Some tokenizers spend more tokens on a word that has no space before it.
        tokens, text_tokens = self._caps.count([embed_text, text])
        if max(tokens, text_tokens) > self._caps.tokens:
            return chunk
        start = chunk.end - len(chunk.text.lstrip())
        return replace(chunk, start=start, end=start + len(text), text=text, embed_text=embed_text, tokens=tokens)

    def metadata(self, chunk: Chunk) -> dict[str, Any]:
        """Give the fields that every splitter's chunks carry."""
        return chunk_metadata(chunk) | ({"embed_text": chunk.embed_text} if self._caps.prefix else {})
