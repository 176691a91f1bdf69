"""A text splitter and a document loader for LangChain."""

import copy
from collections.abc import Callable, Collection, Iterator, Set
from functools import partial
from typing import Any, Literal, Self, Unpack

from segue.batch.sources import path_list
from segue.chunks import Chunk
from segue.chunks.counting import tiktoken_encoding
from segue.chunks.options import ChunkKeywords
from segue.errors import LimitError, OptionName, missing_extra
from segue.integrations.chunker import Chunker, with_aliases
from segue.integrations.identity import StoreIds
from segue.integrations.loading import Loader, LoaderKeywords, Paths
from segue.segmenter import Segmenter
from segue.support.files import AnyPath

try:
    from langchain_core.document_loaders import BaseLoader
    from langchain_core.documents import Document
    from langchain_text_splitters import TextSplitter
except ImportError as error:
    raise missing_extra("Segue for LangChain", "langchain") from error

_LANGCHAINS_CHUNK_SIZE = 4000


class SegueLoader(BaseLoader):
    """A LangChain loader that turns any file that Segue reads into chunks, which need no splitter.

    Each document's metadata has `source`, `chunk_id`, `tokens` and `headings`; `page_number` and `last_page_number`
    for a file with pages; and `start_time`, `end_time` and `speakers` for a transcript.

    Args:
        paths: A file or a folder, or several.
        model: The model that finds the topics: a segmenter, or what `segue.load` takes.
        **options: The options of `Segmentation.chunks`, and those of `segue.Batch` for reading.

    Raises:
        LimitError: An option is unknown or not valid.
        InputError: The tokenizer cannot be loaded or, on loading, a file cannot be read.

    Example:
        >>> from segue.integrations import SegueLoader  # doctest: +SKIP
        >>> documents = SegueLoader("handbook/", max_tokens=512).load()  # doctest: +SKIP
    """

    def __init__(self, paths: Paths, *, model: AnyPath | Segmenter = "fast", **options: Unpack[LoaderKeywords]) -> None:
        self._paths, self._loader = path_list(paths), Loader(model, options)

    def lazy_load(self) -> Iterator[Document]:
        """Give the chunks, reading one file at a time."""
        ids = StoreIds()
        for chunks, metadatas in self._loader.load(self._loader.sources(self._paths)):
            for chunk, metadata, store_id in zip(chunks, metadatas, ids.of(chunks, {}), strict=True):
                yield Document(id=store_id, page_content=chunk.embed_text, metadata=metadata)


class SegueTextSplitter(TextSplitter):
    """A LangChain text splitter that cuts where the topic changes, and never exceeds its size.

    Each document holds a chunk's `embed_text`, and its metadata gains `chunk_id`, `tokens` and `headings`.

    Args:
        chunk_size: The cap on a chunk. It counts characters, unless `length_function` or `tokenizer` is given.
        chunk_overlap: How much of the chunk before may be repeated, in the unit of the cap. The default is none.
        length_function: A function that measures a text.
        keep_separator: Only "end" is accepted, since the white space between two chunks stays with the first.
        add_start_index: Whether to add `start_index`, `end_index` and `segment`. An edit changes these in every later
            chunk, which LangChain's `index` then embeds again.
        strip_whitespace: Whether to remove the white space around each chunk.
        model: The model that finds the topics: a segmenter, or what `segue.load` takes.
        **options: The options of `Segmentation.chunks`. With no cap at all, a chunk has at most 256 tokens.

    Raises:
        LimitError: An argument is unknown or not valid, or two arguments set the same thing.
        InputError: The tokenizer cannot be loaded.

    Example:
        >>> from segue.integrations import SegueTextSplitter  # doctest: +SKIP
        >>> SegueTextSplitter(chunk_size=20).split_text("The tide came in. The boats rose.")  # doctest: +SKIP
        ['The tide came in. ', 'The boats rose.']
    """

    def __init__(
        self,
        chunk_size: int | None = None,
        chunk_overlap: int | None = None,
        length_function: Callable[[str], int] | None = None,
        keep_separator: bool | Literal["start", "end"] = "end",
        add_start_index: bool = False,
        strip_whitespace: bool = False,
        *,
        model: AnyPath | Segmenter = "fast",
        **options: Unpack[ChunkKeywords],
    ) -> None:
        if keep_separator != "end":
            raise LimitError(
                OptionName("keep_separator", repr(keep_separator)),
                " does not apply, since no separator makes the cuts; leave it out, or give strip_whitespace=True",
            )
        self._chunker = Chunker(model, _options(chunk_size, chunk_overlap, length_function, options))
        super().__init__(chunk_overlap=0, add_start_index=add_start_index, strip_whitespace=strip_whitespace)

    @classmethod
    def from_huggingface_tokenizer(cls, tokenizer: Any, **kwargs: Any) -> Self:
        """Make a splitter that counts with a Hugging Face tokenizer, special tokens included."""
        return cls(tokenizer=tokenizer, **kwargs)

    @classmethod
    def from_tiktoken_encoder(
        cls,
        encoding_name: str = "gpt2",
        model_name: str | None = None,
        allowed_special: Literal["all"] | Set[str] | None = None,
        disallowed_special: Literal["all"] | Collection[str] | None = None,
        **kwargs: Any,
    ) -> Self:
        """Make a splitter that counts with a tiktoken encoding, or with that of the model `model_name`.

        A special token's spelling counts as ordinary text, unless `allowed_special` or `disallowed_special` is given.
        """
        encoding = tiktoken_encoding(encoding_name, model_name)
        if allowed_special is None and disallowed_special is None:
            return cls(tokenizer=encoding, **kwargs)
        disallowed = "all" if disallowed_special is None else disallowed_special
        encode = partial(encoding.encode, allowed_special=allowed_special or set(), disallowed_special=disallowed)
        return cls(tokenizer=encode, **kwargs)

    def split_text(self, text: str) -> list[str]:
        """Split a text into the texts of its chunks."""
        return [document.page_content for document in self.create_documents([text])]

    def create_documents(self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None) -> list[Document]:
        """Split texts into documents, each with a copy of its text's metadata."""
        # The base class finds offsets by searching for the text, which goes wrong where text repeats.
        metadatas = metadatas or [{}] * len(texts)
        chunked = self._chunker.chunks(zip(texts, metadatas, strict=True))
        return [
            self._document(chunk, metadata)
            for chunks, metadata in zip(chunked, metadatas, strict=True)
            for chunk in chunks
        ]

    def _document(self, chunk: Chunk, given: dict[Any, Any]) -> Document:
        if self._strip_whitespace:
            chunk = self._chunker.stripped(chunk)
        metadata = copy.deepcopy(given) | self._chunker.metadata(chunk)
        if self._add_start_index:
            metadata.update(start_index=chunk.start, end_index=chunk.end, segment=chunk.segment)
        return Document(page_content=chunk.embed_text, metadata=metadata)


def _options(
    chunk_size: int | None, chunk_overlap: int | None, length: Callable[[str], int] | None, given: ChunkKeywords
) -> ChunkKeywords:
    """Translate LangChain's arguments, whose unit is the character unless something else measures the text."""
    has_own_cap = given.get("max_tokens") is not None or given.get("max_chars") is not None
    if has_own_cap and chunk_size is not None:
        raise LimitError(OptionName("chunk_size"), " cannot be combined with max_tokens or max_chars; give only one")
    in_characters = length in (None, len) and given.get("tokenizer") is None and not has_own_cap
    if in_characters and chunk_size is None and (chunk_overlap is not None or length is len):
        chunk_size = _LANGCHAINS_CHUNK_SIZE
    return with_aliases(
        given,
        chunk_size=("max_chars" if in_characters else "max_tokens", chunk_size),
        chunk_overlap=("overlap", chunk_overlap),
        length_function=("tokenizer", None if in_characters else length),
    )
