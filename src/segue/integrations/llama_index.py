"""A LlamaIndex node parser."""

from collections.abc import Sequence
from typing import Any, Self, cast

from segue.chunks.options import ChunkOptions
from segue.errors import missing_extra
from segue.integrations.chunker import Chunker

try:
    from llama_index.core.node_parser import NodeParser
    from llama_index.core.node_parser.node_utils import build_nodes_from_splits
    from llama_index.core.schema import BaseNode, Document, MetadataMode, TextNode
    from pydantic import field_serializer
except ImportError as error:
    raise missing_extra("SegueNodeParser", "llama-index") from error


class SegueNodeParser(NodeParser):
    """Takes the options of `Segmentation.chunks`. Nodes hold exact `start_char_idx` and `end_char_idx`."""

    model: str = "fast"
    max_tokens: int | None = None
    max_chars: int | None = None
    min_tokens: int | None = None
    overlap: int | None = None
    tokenizer: Any = None
    prefix_headings: bool = False

    @classmethod
    def class_name(cls) -> str:
        return "SegueNodeParser"

    @classmethod
    def from_dict(cls, data: dict[str, Any], **kwargs: Any) -> Self:
        # The base class writes `id_func` as a name, and cannot read that back.
        return super().from_dict({key: value for key, value in data.items() if key != "id_func"}, **kwargs)

    @field_serializer("tokenizer")
    def _name_tokenizer(self, tokenizer: Any) -> str | None:
        """A pipeline's cache keys are made from this, so an object must still be told from others."""
        return None if tokenizer is None else str(tokenizer)

    def _parse_nodes(self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any) -> list[BaseNode]:
        options = cast(ChunkOptions, {name: getattr(self, name) for name in ChunkOptions.__annotations__})
        chunker, parsed = Chunker(self.model, options), list[BaseNode]()
        texts = (node.get_content(metadata_mode=MetadataMode.NONE) for node in nodes)
        for parent, chunks in zip(nodes, chunker.chunks(texts), strict=True):
            children = build_nodes_from_splits([chunk.text for chunk in chunks], parent, id_func=self.id_func)
            # A parent that is itself a piece of a document: offsets count from the document's start.
            base = (parent.start_char_idx or 0) if isinstance(parent, TextNode) and parent.source_node else 0
            for child, chunk in zip(children, chunks, strict=True):
                child.start_char_idx, child.end_char_idx = base + chunk.start, base + chunk.end
                child.metadata = ours = chunker.metadata(chunk)
                # LlamaIndex embeds metadata with the text unless told not to, which would pass the cap.
                child.excluded_embed_metadata_keys = list(dict.fromkeys([*parent.metadata, *ours]))
                child.excluded_llm_metadata_keys = [*parent.excluded_llm_metadata_keys, *ours]
                if prefix := chunk.embed_text[: -len(chunk.text)].strip():
                    child.metadata = ours | {"heading_prefix": prefix}
                    child.metadata_template, child.text_template = "{value}", "{metadata_str}\n\n{content}"
            parsed += children
        return parsed

    def _postprocess_parsed_nodes(self, nodes: list[BaseNode], parent_doc_map: dict[str, Document]) -> list[BaseNode]:
        # The base class overwrites offsets by searching for the text, which goes wrong where text repeats.
        spans = [(node, node.start_char_idx, node.end_char_idx) for node in nodes if isinstance(node, TextNode)]
        linked = super()._postprocess_parsed_nodes(nodes, parent_doc_map)
        for node, start, end in spans:
            node.start_char_idx, node.end_char_idx = start, end
        return linked
