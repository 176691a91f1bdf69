"""A LangChain text splitter."""

import copy
from typing import Any, Self, Unpack

from segue.chunks.options import ChunkOptions
from segue.errors import missing_extra
from segue.integrations.chunker import Chunker
from segue.support.files import AnyPath

try:
    from langchain_core.documents import Document
    from langchain_text_splitters import TextSplitter
except ImportError as error:
    raise missing_extra("SegueTextSplitter", "langchain") from error


class SegueTextSplitter(TextSplitter):
    """Takes the options of `Segmentation.chunks`. Metadata holds exact `start_index` and `end_index`."""

    def __init__(self, *, model: AnyPath = "fast", **options: Unpack[ChunkOptions]) -> None:
        super().__init__(chunk_overlap=0, add_start_index=True, strip_whitespace=False)
        self._chunker = Chunker(model, options)

    @classmethod
    def from_huggingface_tokenizer(cls, tokenizer: Any, **kwargs: Any) -> Self:
        return cls(tokenizer=tokenizer, **kwargs)

    @classmethod
    def from_tiktoken_encoder(cls, encoding_name: str = "gpt2", **kwargs: Any) -> Self:  # type: ignore[override]
        return cls(tokenizer=f"tiktoken:{encoding_name}", **kwargs)

    def split_text(self, text: str) -> list[str]:
        return [chunk.text for chunk in next(self._chunker.chunks([text]))]

    def create_documents(self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None) -> list[Document]:
        # The base class finds offsets by searching for the text, which goes wrong where text repeats.
        return [
            Document(
                page_content=chunk.text,
                metadata=copy.deepcopy(given)
                | self._chunker.metadata(chunk)
                | {"start_index": chunk.start, "end_index": chunk.end},
            )
            for chunks, given in zip(self._chunker.chunks(texts), metadatas or [{}] * len(texts), strict=True)
            for chunk in chunks
        ]
