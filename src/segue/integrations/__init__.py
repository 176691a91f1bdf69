"""Segue inside other frameworks. Each class needs its extra, and is imported when first named."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from segue.integrations.haystack import SegueConverter, SegueDocumentSplitter
    from segue.integrations.langchain import SegueLoader, SegueTextSplitter
    from segue.integrations.llama_index import SegueNodeParser, SegueReader
    from segue.integrations.ray import SegueRayChunker, SegueRaySplitter

__all__ = [
    "SegueConverter",
    "SegueDocumentSplitter",
    "SegueLoader",
    "SegueNodeParser",
    "SegueRayChunker",
    "SegueRaySplitter",
    "SegueReader",
    "SegueTextSplitter",
]
_HOMES = {
    "SegueConverter": "haystack",
    "SegueDocumentSplitter": "haystack",
    "SegueLoader": "langchain",
    "SegueNodeParser": "llama_index",
    "SegueRayChunker": "ray",
    "SegueRaySplitter": "ray",
    "SegueReader": "llama_index",
    "SegueTextSplitter": "langchain",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'segue.integrations' has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
