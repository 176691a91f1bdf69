"""A Haystack component."""

import copy
import os
import re
from bisect import bisect_left
from typing import Any

from segue.chunks import Chunk
from segue.chunks.options import ChunkKeywords
from segue.errors import InputError, LimitError, OptionName, missing_extra, warn
from segue.integrations.chunker import Chunker, with_aliases

try:
    from haystack import Document, component, default_from_dict, default_to_dict
    from haystack.core.serialization_security import allow_deserialization_module
    from haystack.utils import deserialize_callable, serialize_callable
except ImportError as error:
    raise missing_extra("SegueDocumentSplitter", "haystack") from error

# Haystack loads saved pipelines only from modules that are allowed. Importing this one allows it, and no other.
allow_deserialization_module(__name__)

_HAYSTACKS_SPLIT_LENGTH, _HAYSTACKS_ENCODING = 200, "o200k_base"


@component
class SegueDocumentSplitter:
    """A Haystack component that cuts documents where the topic changes, and never exceeds its size.

    Each document's `meta` gains `source_id`, `split_id`, `page_number`, exact `split_idx_start` and `split_idx_end`,
    `chunk_id`, `segment`, `tokens` and `headings`.

    Args:
        model: The model that finds the topics, as for `segue.load`.
        max_tokens: The cap on a chunk's tokens. It is 256 unless a cap is given.
        max_chars: The cap on a chunk's characters.
        min_tokens: Shorter chunks are joined to a neighbour where the caps allow.
        overlap: How many tokens of the chunk before may be repeated.
        tokenizer: What counts the tokens, as for `Segmentation.chunks`.
        prefix_headings: Whether `meta["embed_text"]` holds the chunk with the headings above it.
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
        model: str = "fast",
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
        self.model, self.language, self.skip_empty_documents = os.fspath(model), language, skip_empty_documents
        self.options = ChunkKeywords(
            max_tokens=max_tokens,
            max_chars=max_chars,
            min_tokens=min_tokens,
            overlap=overlap,
            tokenizer=os.fspath(tokenizer) if isinstance(tokenizer, os.PathLike) else tokenizer,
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
        split = []
        chunked = self._chunker.chunks((document.content or "", document.meta) for document in documents)
        for parent, chunks in zip(documents, chunked, strict=True):
            if not chunks and not self.skip_empty_documents:
                split.append(parent)
            for index, (chunk, page) in enumerate(zip(chunks, _page_numbers(parent, chunks), strict=True)):
                meta = copy.deepcopy(parent.meta) | self._chunker.metadata(chunk)
                meta.update(source_id=parent.id, split_id=index, page_number=page)
                meta.update(split_idx_start=chunk.start, split_idx_end=chunk.end)
                split.append(Document(content=chunk.text, meta=meta))
        return {"documents": split}

    def to_dict(self) -> dict[str, Any]:
        """Describe the component for a saved pipeline. A tokenizer is saved as its name, or as a function's."""
        options: dict[str, Any] = {**self.options, **self._haystack_options}
        tokenizer = options["tokenizer"]
        if hasattr(tokenizer, "__qualname__"):
            options["tokenizer"] = {"function": serialize_callable(tokenizer)}
        elif not isinstance(tokenizer, str | None):
            raise InputError("a tokenizer object cannot be saved with a pipeline; give its name or its file instead")
        return default_to_dict(
            self, model=self.model, language=self.language, skip_empty_documents=self.skip_empty_documents, **options
        )

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "SegueDocumentSplitter":
        """Make the component from what `to_dict` gave."""
        parameters = dict(data.get("init_parameters", {}))
        if isinstance(tokenizer := parameters.get("tokenizer"), dict):
            parameters["tokenizer"] = deserialize_callable(tokenizer["function"])
        return default_from_dict(cls, data | {"init_parameters": parameters})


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
