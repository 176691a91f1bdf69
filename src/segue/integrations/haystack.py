"""A document splitter and a converter for Haystack."""

import copy
import hashlib
import os
import re
from bisect import bisect_left
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar, Unpack

from segue.batch.sources import Source
from segue.chunks import Chunk
from segue.chunks.options import ChunkKeywords
from segue.errors import InputError, LimitError, OptionName, missing_extra, warn
from segue.integrations.chunker import Chunker, name_to_load, with_aliases
from segue.integrations.identity import StoreIds, lasting_id
from segue.integrations.loading import Loader, LoaderKeywords
from segue.segmenter import Segmenter
from segue.support.files import AnyPath

try:
    from haystack import Document, component, default_from_dict, default_to_dict
    from haystack.components.converters.utils import normalize_metadata
    from haystack.core.serialization_security import allow_deserialization_module
    from haystack.dataclasses import ByteStream
    from haystack.utils import deserialize_callable, serialize_callable
except ImportError as error:
    raise missing_extra("Segue for Haystack", "haystack") from error

# Haystack loads saved pipelines only from modules that are allowed. Importing this one allows it, and no other.
allow_deserialization_module(__name__)

_HAYSTACKS_SPLIT_LENGTH, _HAYSTACKS_ENCODING = 200, "o200k_base"
_Component = TypeVar("_Component")


@component
class SegueConverter:
    """A Haystack converter that turns any file that Segue reads into chunks, which need no splitter.

    Each document's `meta` is that of `SegueLoader`, with `source_id`, `split_id`, `split_idx_start` and
    `split_idx_end`. Edits to other chunks leave its id alone.

    Args:
        model: The model that finds the topics: a segmenter, or what `segue.load` takes.
        **options: The options of `Segmentation.chunks`, and those of `segue.Batch` for reading.

    Raises:
        LimitError: On the first run, an option is unknown or not valid.
        InputError: On a run, the tokenizer cannot be loaded or a file cannot be read.

    Example:
        >>> from segue.integrations import SegueConverter  # doctest: +SKIP
        >>> documents = SegueConverter(max_tokens=512).run(["handbook/"])["documents"]  # doctest: +SKIP
    """

    def __init__(self, *, model: AnyPath | Segmenter = "fast", **options: Unpack[LoaderKeywords]) -> None:
        self.model, self.options = model, options
        self._loader: Loader | None = None

    def warm_up(self) -> None:
        """Load the model and the tokenizer."""
        self._loader = self._loader or Loader(self.model, self.options)

    @component.output_types(documents=list[Document])
    def run(
        self, sources: list[str | Path | ByteStream], meta: dict[str, Any] | list[dict[str, Any]] | None = None
    ) -> dict[str, list[Document]]:
        """Chunk files, folders and byte streams. `meta` is added to every chunk, or has an entry for each source."""
        self.warm_up()
        assert self._loader is not None
        ids, documents = StoreIds(), []
        for source, given in zip(sources, normalize_metadata(meta, len(sources)), strict=True):
            if isinstance(source, ByteStream):
                given = source.meta | given
                name = given.get("file_path") or given.get("url") or hashlib.sha256(source.data).hexdigest()
                found: Iterable[Source] = [Source(str(name), source.data)]
            else:
                found = self._loader.sources(source)
            for chunks, metadatas in self._loader.load(found):
                store_ids = ids.of(chunks, given)
                for index, (chunk, metadata) in enumerate(zip(chunks, metadatas, strict=True)):
                    source_id = lasting_id(metadata["source"], given)
                    chunk_meta = metadata | copy.deepcopy(given) | _position(chunk, index, source_id)
                    documents.append(Document(id=store_ids[index], content=chunk.embed_text, meta=chunk_meta))
        return {"documents": documents}

    def to_dict(self) -> dict[str, Any]:
        """Describe the component for a saved pipeline."""
        return _to_dict(self, {"model": self.model, **self.options})

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "SegueConverter":
        """Make the component from what `to_dict` gave."""
        return _from_dict(cls, data)


@component
class SegueDocumentSplitter:
    """A Haystack component that cuts documents where the topic changes, and never exceeds its size.

    Each document holds a chunk's `embed_text`, and has an id that edits to other chunks leave alone. Its `meta` gains
    `source_id`, `split_id`, `page_number`, `split_idx_start`, `split_idx_end`, `chunk_id`, `segment`, `tokens` and
    `headings`.

    Args:
        model: The model that finds the topics: a segmenter, or what `segue.load` takes.
        max_tokens: The cap on a chunk's tokens. It is 256 unless a cap is given.
        max_chars: The cap on a chunk's characters.
        min_tokens: Shorter chunks are joined to a neighbour where the caps allow.
        overlap: How many tokens of the chunk before may be repeated.
        tokenizer: What counts the tokens, as for `Segmentation.chunks`.
        prefix_headings: Whether each chunk starts with the headings above it.
        split_by: The unit of the next three arguments: "word", or "token". It is "token" if a tokenizer, an
            encoding or `max_tokens` is given.
        split_length: The cap on a chunk. It is 200 if only other arguments of Haystack's are given.
        split_overlap: How much of the chunk before may be repeated.
        split_threshold: Shorter chunks are joined to a neighbour where the cap allows.
        tokenizer_encoding: The tiktoken encoding for `split_by="token"`. The default is "o200k_base".
        respect_sentence_boundary: Only True is accepted, since a sentence is cut only if it is over the cap.
        language: The code of the documents' language. By default it is guessed for each.
        skip_empty_documents: Whether to leave out the documents that have no text, rather than passing them on.

    Raises:
        LimitError: An argument is not valid, or two arguments set the same thing.
        InputError: On the first run, the tokenizer cannot be loaded.

    Example:
        >>> from segue.integrations import SegueDocumentSplitter  # doctest: +SKIP
        >>> pipeline.add_component("splitter", SegueDocumentSplitter(split_length=150))  # doctest: +SKIP
    """

    def __init__(
        self,
        *,
        model: AnyPath | Segmenter = "fast",
        max_tokens: int | None = None,
        max_chars: int | None = None,
        min_tokens: int | None = None,
        overlap: int | None = None,
        tokenizer: Any = None,
        prefix_headings: bool = False,
        split_by: str | None = None,
        split_length: int | None = None,
        split_overlap: int | None = None,
        split_threshold: int | None = None,
        tokenizer_encoding: str | None = None,
        respect_sentence_boundary: bool = True,
        language: str | None = None,
        skip_empty_documents: bool = True,
    ) -> None:
        if not respect_sentence_boundary:
            raise LimitError(
                OptionName("respect_sentence_boundary", False),
                " does not apply, since Segue cuts between sentences wherever it can; leave it out",
            )
        self.model, self.language, self.skip_empty_documents = model, language, skip_empty_documents
        self.options = ChunkKeywords(
            max_tokens=max_tokens,
            max_chars=max_chars,
            min_tokens=min_tokens,
            overlap=overlap,
            tokenizer=tokenizer,
            prefix_headings=prefix_headings,
        )
        arguments = {
            "split_by": split_by,
            "split_length": split_length,
            "split_overlap": split_overlap,
            "split_threshold": split_threshold,
            "tokenizer_encoding": tokenizer_encoding,
        }
        self._haystack_options = {name: value for name, value in arguments.items() if value is not None}
        self._all_options = _translated(self.options, self._haystack_options)
        self._chunker: Chunker | None = None

    def warm_up(self) -> None:
        """Load the model and the tokenizer."""
        self._chunker = self._chunker or Chunker(self.model, self._all_options, self.language)

    @component.output_types(documents=list[Document])
    def run(self, documents: list[Document]) -> dict[str, list[Document]]:
        """Split the documents, and return all their chunks under the key "documents"."""
        self.warm_up()
        assert self._chunker is not None
        without_text = [document.id for document in documents if document.content is None]
        if without_text and self.skip_empty_documents:
            warn(f"left out {len(without_text)} documents that have no text, the first being {without_text[0]}")
        ids, split = StoreIds(), []
        chunked = self._chunker.chunks((document.content or "", document.meta) for document in documents)
        for parent, chunks in zip(documents, chunked, strict=True):
            if not chunks and not self.skip_empty_documents:
                split.append(parent)
            store_ids, pages = ids.of(chunks, parent.meta), _page_numbers(parent, chunks)
            for index, chunk in enumerate(chunks):
                meta = copy.deepcopy(parent.meta) | self._chunker.metadata(chunk) | _position(chunk, index, parent.id)
                meta.update(segment=chunk.segment, page_number=pages[index])
                split.append(Document(id=store_ids[index], content=chunk.embed_text, meta=meta))
        return {"documents": split}

    def to_dict(self) -> dict[str, Any]:
        """Describe the component for a saved pipeline."""
        own = {"model": self.model, "language": self.language, "skip_empty_documents": self.skip_empty_documents}
        return _to_dict(self, {**own, **self.options, **self._haystack_options})

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "SegueDocumentSplitter":
        """Make the component from what `to_dict` gave."""
        return _from_dict(cls, data)


def _position(chunk: Chunk, index: int, source_id: str) -> dict[str, Any]:
    """Give the fields by which Haystack finds a chunk's neighbours and joins their texts.

    It takes a chunk's content to lie at `split_idx_start`. So a prefix moves that back, as an overlap would; otherwise
    the joined text would lose as many characters as the prefix has.
    """
    start = chunk.end - len(chunk.embed_text)
    return {"source_id": source_id, "split_id": index, "split_idx_start": start, "split_idx_end": chunk.end}


def _to_dict(instance: object, arguments: dict[str, Any]) -> dict[str, Any]:
    """Describe a component. A model or a tokenizer is saved as its name or its path, or as a function's name."""
    saved = {name: os.fspath(value) if isinstance(value, os.PathLike) else value for name, value in arguments.items()}
    if isinstance(saved["model"], Segmenter):
        saved["model"] = name_to_load(saved["model"])
    if saved["model"] is None:
        raise InputError("this segmenter cannot be saved with a pipeline; give its folder as the model instead")
    tokenizer: Any = saved.get("tokenizer")
    if hasattr(tokenizer, "__qualname__"):
        saved["tokenizer"] = {"function": serialize_callable(tokenizer)}
    elif not isinstance(tokenizer, str | None):
        raise InputError("a tokenizer object cannot be saved with a pipeline; give its name or its file instead")
    return default_to_dict(instance, **saved)


def _from_dict(kind: type[_Component], data: dict[str, Any]) -> _Component:
    parameters = dict(data.get("init_parameters", {}))
    if isinstance(tokenizer := parameters.get("tokenizer"), dict):
        parameters["tokenizer"] = deserialize_callable(tokenizer["function"])
    return default_from_dict(kind, data | {"init_parameters": parameters})


def _translated(ours: ChunkKeywords, theirs: dict[str, Any]) -> ChunkKeywords:
    """Add the arguments of Haystack's `DocumentSplitter` to our options."""
    if not theirs:
        return ours
    unit, encoding, counter = theirs.get("split_by"), theirs.get("tokenizer_encoding"), None
    if unit not in (None, "word", "token"):
        raise LimitError(
            OptionName("split_by", repr(unit)),
            ' does not apply, since Segue splits by topic; give "word" or "token" as the unit of split_length',
        )
    if unit == "word" or not (unit or encoding or ours["tokenizer"] or ours["max_tokens"]):
        counter = str.split
    elif unit == "token" and not (encoding or ours["tokenizer"]):
        encoding = _HAYSTACKS_ENCODING
    return with_aliases(
        ours,
        split_by=("tokenizer", counter),
        tokenizer_encoding=("tokenizer", encoding and f"tiktoken:{encoding}"),
        split_length=("max_tokens", theirs.get("split_length", ours["max_tokens"] or _HAYSTACKS_SPLIT_LENGTH)),
        split_overlap=("overlap", theirs.get("split_overlap")),
        split_threshold=("min_tokens", theirs.get("split_threshold")),
    )


def _page_numbers(parent: Document, chunks: list[Chunk]) -> list[int]:
    """Find the page of each chunk's first word. Haystack's converters put a form feed between pages."""
    page_breaks = [match.start() for match in re.finditer("\f", parent.content or "")]
    first_page = parent.meta.get("page_number")
    if not isinstance(first_page, int):
        first_page = 1
    return [first_page + bisect_left(page_breaks, chunk.end - len(chunk.text.lstrip())) for chunk in chunks]
