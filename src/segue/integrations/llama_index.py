"""A node parser and a reader for LlamaIndex."""

import os
import pickle
from collections.abc import Iterator, Sequence
from typing import Any, Self, Unpack

from segue.chunks import Chunk
from segue.chunks.options import ChunkKeywords
from segue.errors import InputError, missing_extra
from segue.integrations.chunker import Chunker, name_to_load, prefix_of, with_aliases
from segue.integrations.identity import DOCUMENT_ID, StoreIds
from segue.integrations.loading import Loader, LoaderKeywords, Paths
from segue.segmenter import Segmenter
from segue.support.files import AnyPath

try:
    from llama_index.core.node_parser import TextSplitter
    from llama_index.core.node_parser.node_utils import build_nodes_from_splits, default_id_func
    from llama_index.core.readers.base import BaseReader
    from llama_index.core.schema import BaseNode, Document, MetadataMode, TextNode
    from llama_index.core.utils import get_tqdm_iterable
    from pydantic import ConfigDict, field_serializer
except ImportError as error:
    raise missing_extra("Segue for LlamaIndex", "llama-index") from error


class SegueReader(BaseReader):
    """A LlamaIndex reader that turns any file that Segue reads into chunks, which need no node parser.

    Each chunk is a document with a lasting id, so a pipeline with a document store embeds only those that changed.
    Its metadata is that of `SegueLoader`, and none of it is embedded.

    Args:
        model: The model that finds the topics: a segmenter, or what `segue.load` takes.
        **options: The options of `Segmentation.chunks`, and those of `segue.Batch` for reading.

    Raises:
        LimitError: An option is unknown or not valid.
        InputError: The tokenizer cannot be loaded or, on loading, a file cannot be read.

    Example:
        >>> from segue.integrations import SegueReader  # doctest: +SKIP
        >>> documents = SegueReader(max_tokens=512).load_data("handbook/")  # doctest: +SKIP
    """

    def __init__(self, *, model: AnyPath | Segmenter = "fast", **options: Unpack[LoaderKeywords]) -> None:
        self._loader = Loader(model, options)

    def lazy_load_data(self, paths: Paths, extra_info: dict[str, Any] | None = None) -> Iterator[Document]:
        """Give the chunks of a file or a folder, or of several. `extra_info` is added to each one's metadata."""
        ids, given = StoreIds(), extra_info or {}
        for chunks, metadatas in self._loader.load(self._loader.sources(paths)):
            for chunk, metadata, store_id in zip(chunks, metadatas, ids.of(chunks, given), strict=True):
                yield Document(
                    id_=store_id,
                    text=chunk.embed_text,
                    metadata=metadata | given,
                    excluded_embed_metadata_keys=list(metadata | given),
                    excluded_llm_metadata_keys=["chunk_id", "tokens"],
                )


class SegueNodeParser(TextSplitter):
    """A LlamaIndex node parser that cuts where the topic changes, and never exceeds its size.

    Each node has exact `start_char_idx` and `end_char_idx`, and an id that edits to other chunks leave alone. Its
    metadata gains `chunk_id`, `segment`, `tokens` and `headings`. No metadata is embedded with the text, except for
    the chunk's prefix.

    Args:
        chunk_size: LlamaIndex's name for `max_tokens`.
        chunk_overlap: LlamaIndex's name for `overlap`.
        model: The model that finds the topics: a segmenter, or what `segue.load` takes.
        max_tokens: The cap on a chunk's tokens. It is 256 unless a cap is given.
        max_chars: The cap on a chunk's characters.
        min_tokens: Shorter chunks are joined to a neighbour where the caps allow.
        overlap: How many tokens of the chunk before may be repeated. The default is none.
        tokenizer: What counts the tokens, as for `Segmentation.chunks`. `Settings.tokenizer` is not consulted.
        prefix_headings: Whether to embed each node with the headings above it.

    Raises:
        pydantic.ValidationError: An argument is unknown, or of the wrong type.
        LimitError: On parsing, a size is not valid, or two arguments set the same thing.
        InputError: On parsing, the tokenizer cannot be loaded, or cannot be sent to a pipeline's workers.

    Example:
        >>> from segue.integrations import SegueNodeParser  # doctest: +SKIP
        >>> nodes = SegueNodeParser(chunk_size=128).get_nodes_from_documents(documents)  # doctest: +SKIP
    """

    model_config = ConfigDict(extra="forbid")

    model: str | os.PathLike[str] | Segmenter = "fast"
    max_tokens: int | None = None
    max_chars: int | None = None
    min_tokens: int | None = None
    overlap: int | None = None
    tokenizer: Any = None
    prefix_headings: bool = False
    chunk_size: int | None = None
    chunk_overlap: int | None = None

    @classmethod
    def class_name(cls) -> str:
        """Give the name under which LlamaIndex saves the parser."""
        return "SegueNodeParser"

    @classmethod
    def from_defaults(cls, **kwargs: Any) -> Self:
        """Make a parser from the class's own arguments. Those that are None keep their defaults."""
        return cls(**{name: value for name, value in kwargs.items() if value is not None})

    @classmethod
    def from_dict(cls, data: dict[str, Any], **kwargs: Any) -> Self:
        """Make a parser from what `to_dict` gave."""
        # The base class writes `id_func` as a name, and cannot read that back.
        return super().from_dict({key: value for key, value in data.items() if key != "id_func"}, **kwargs)

    @field_serializer("model")
    def _name_model(self, model: AnyPath | Segmenter) -> str:
        """Name the model for `to_dict`, from which a pipeline also makes its cache key."""
        if isinstance(model, Segmenter):
            return name_to_load(model) or f"{model.name} ({model._method.id.hash})"
        return os.fspath(model)

    @field_serializer("tokenizer")
    def _name_tokenizer(self, tokenizer: Any) -> str | None:
        """Name the tokenizer for a pipeline's cache key, from which LlamaIndex erases "<function f at 0x…>"."""
        return None if tokenizer is None else str(tokenizer).replace(" at 0x", " at address ")

    def __getstate__(self) -> dict[str, Any]:
        """Refuse what cannot be pickled. The base class would drop it, and workers would then count other tokens."""
        for name in ("model", "tokenizer", "id_func"):
            try:
                pickle.dumps(getattr(self, name))
            except (pickle.PicklingError, AttributeError, TypeError):
                raise InputError(
                    f"SegueNodeParser's {name} cannot be pickled, so workers cannot use it; give a function that is "
                    "defined at the top level of a module, or leave out num_workers"
                ) from None
        return super().__getstate__()

    def _chunker(self) -> Chunker:
        """Make the chunker anew for each call, since `Settings.chunk_size` may have changed the fields."""
        options = with_aliases(
            {name: getattr(self, name) for name in ChunkKeywords.__annotations__},
            chunk_size=("max_tokens", self.chunk_size),
            chunk_overlap=("overlap", self.chunk_overlap),
        )
        return Chunker(self.model, options)

    def split_text(self, text: str) -> list[str]:
        """Split a text into the texts of its chunks."""
        return [chunk.embed_text for chunk in next(self._chunker().chunks([(text, {})]))]

    def _parse_nodes(self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any) -> list[BaseNode]:
        chunker, ids, parsed = self._chunker(), StoreIds(), list[BaseNode]()
        chunked = chunker.chunks((node.get_content(metadata_mode=MetadataMode.NONE), _identity(node)) for node in nodes)
        for parent, chunks in zip(get_tqdm_iterable(nodes, show_progress, "Parsing nodes"), chunked, strict=True):
            children = build_nodes_from_splits([chunk.text for chunk in chunks], parent, id_func=self.id_func)
            for child, chunk, store_id in zip(children, chunks, ids.of(chunks, _identity(parent)), strict=True):
                if self.id_func in (None, default_id_func):
                    child.id_ = store_id
                _describe(child, parent, chunk, chunker.metadata(chunk) | {"segment": chunk.segment})
            parsed += children
        return parsed

    def _postprocess_parsed_nodes(self, nodes: list[BaseNode], parent_doc_map: dict[str, Document]) -> list[BaseNode]:
        # The base class overwrites offsets by searching for the text, which goes wrong where text repeats.
        spans = [(node, node.start_char_idx, node.end_char_idx) for node in nodes if isinstance(node, TextNode)]
        linked = super()._postprocess_parsed_nodes(nodes, parent_doc_map)
        for node, start, end in spans:
            node.start_char_idx, node.end_char_idx = start, end
        return linked


def _identity(node: BaseNode) -> dict[str, Any]:
    """Give a node's metadata, with its id unless LlamaIndex drew that at random."""
    return node.metadata | ({DOCUMENT_ID: node.id_} if "id_" in node.model_fields_set else {})


def _describe(node: TextNode, parent: BaseNode, chunk: Chunk, metadata: dict[str, Any]) -> None:
    """Give a new node its offsets and its metadata."""
    # If the parent is itself a piece of a document, offsets count from the document's start.
    base = (parent.start_char_idx or 0) if isinstance(parent, TextNode) and parent.source_node else 0
    node.start_char_idx, node.end_char_idx = base + chunk.start, base + chunk.end
    node.metadata = dict(metadata)
    # LlamaIndex embeds metadata with the text unless it is told not to, which would pass the cap.
    node.excluded_embed_metadata_keys = list(dict.fromkeys([*parent.metadata, *metadata]))
    node.excluded_llm_metadata_keys = [*parent.excluded_llm_metadata_keys, *metadata]
    prefix = prefix_of(chunk)
    if prefix.strip():
        node.metadata["heading_prefix"] = prefix.strip()
        line_breaks = prefix[len(prefix.rstrip()) :]
        node.metadata_template, node.text_template = "{value}", "{metadata_str}" + line_breaks + "{content}"
