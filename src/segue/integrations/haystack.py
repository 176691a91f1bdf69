"""A Haystack component."""

import copy
import os
from typing import Any

from segue.chunks.options import ChunkOptions
from segue.errors import InputError, missing_extra, warn
from segue.integrations.chunker import Chunker

try:
    from haystack import Document, component, default_from_dict, default_to_dict
    from haystack.core.serialization_security import allow_deserialization_module
    from haystack.utils import deserialize_callable, serialize_callable
except ImportError as error:
    raise missing_extra("SegueDocumentSplitter", "haystack") from error

# Haystack loads saved pipelines only from modules that are allowed. Importing this one allows it, and no other.
allow_deserialization_module(__name__)


@component
class SegueDocumentSplitter:
    """Takes the options of `Segmentation.chunks`. `meta` holds exact `split_idx_start` and `split_idx_end`."""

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
    ) -> None:
        self.model = os.fspath(model)
        self.options = ChunkOptions(
            max_tokens=max_tokens,
            max_chars=max_chars,
            min_tokens=min_tokens,
            overlap=overlap,
            tokenizer=os.fspath(tokenizer) if isinstance(tokenizer, os.PathLike) else tokenizer,
            prefix_headings=prefix_headings,
        )
        self._chunker: Chunker | None = None

    def warm_up(self) -> None:
        self._chunker = self._chunker or Chunker(self.model, self.options)

    @component.output_types(documents=list[Document])
    def run(self, documents: list[Document]) -> dict[str, list[Document]]:
        self.warm_up()
        assert self._chunker is not None
        if without := [document.id for document in documents if document.content is None]:
            warn(f"left out {len(without)} documents that have no text, the first being {without[0]}")
        split = []
        for parent, chunks in zip(documents, self._chunker.chunks(d.content or "" for d in documents), strict=True):
            for index, chunk in enumerate(chunks):
                meta = copy.deepcopy(parent.meta) | self._chunker.metadata(chunk)
                meta.update(source_id=parent.id, split_id=index, split_idx_start=chunk.start, split_idx_end=chunk.end)
                split.append(Document(content=chunk.text, meta=meta))
        return {"documents": split}

    def to_dict(self) -> dict[str, Any]:
        options: dict[str, Any] = dict(self.options)
        tokenizer = options["tokenizer"]
        if hasattr(tokenizer, "__qualname__"):
            options["tokenizer"] = {"function": serialize_callable(tokenizer)}
        elif not isinstance(tokenizer, str | None):
            raise InputError("a tokenizer object cannot be saved with a pipeline; give its name or its file instead")
        return default_to_dict(self, model=self.model, **options)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "SegueDocumentSplitter":
        parameters = dict(data.get("init_parameters", {}))
        if isinstance(tokenizer := parameters.get("tokenizer"), dict):
            parameters["tokenizer"] = deserialize_callable(tokenizer["function"])
        return default_from_dict(cls, data | {"init_parameters": parameters})
