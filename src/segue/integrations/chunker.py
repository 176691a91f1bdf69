"""What the framework classes share."""

from collections.abc import Iterable, Iterator
from typing import Any

from segue.chunks import Chunk, make_chunks
from segue.chunks.options import ChunkLimits, ChunkOptions
from segue.segmenter import load
from segue.support.files import AnyPath


class Chunker:
    def __init__(self, model: AnyPath, options: ChunkOptions) -> None:
        self._segmenter, self._caps = load(model), ChunkLimits.of(options)

    def chunks(self, texts: Iterable[str]) -> Iterator[list[Chunk]]:
        """Without chunks of white space alone, which embedding services refuse."""
        for result in self._segmenter.pipe(texts):
            yield [chunk for chunk in make_chunks(result, self._caps) if not chunk.text.isspace()]

    def metadata(self, chunk: Chunk) -> dict[str, Any]:
        """Only strings and numbers, which every vector store takes."""
        fields = {"segment": chunk.segment, "tokens": chunk.tokens, "headings": " > ".join(chunk.headings)}
        return fields | ({"embed_text": chunk.embed_text} if self._caps.prefix else {})
