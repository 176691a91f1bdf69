"""Finds the boundaries that another tool chose, from the chunks of text that it returned."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from segue.errors import InputError
from segue.support.arrays import running_total
from segue.support.files import shorten

_TEXT_FIELDS = ("text", "page_content", "content")  # of Segue, chonkie and LlamaIndex; LangChain; and Haystack
_NOT_COMPARED = re.compile(r"[\W_]+")


def chunk_text(chunk: Any) -> str | None:
    """Give the text of a string, a list of sentences, or a library's chunk, and None for anything else."""
    if isinstance(chunk, list | tuple) and all(isinstance(sentence, str) for sentence in chunk):
        return " ".join(chunk)
    fields = (chunk.get(name) if isinstance(chunk, Mapping) else getattr(chunk, name, None) for name in _TEXT_FIELDS)
    return next((text for text in (chunk, *fields) if isinstance(text, str)), None)


def from_chunks(chunks: Iterable[Any], sentences: Sequence[str], place: str) -> list[int]:
    """Put a boundary at the sentence that starts nearest to each later chunk. Chunks may overlap.

    Only letters and digits are compared, since splitters trim white space and drop their separators.
    """
    letters = [_letters(sentence) for sentence in sentences]
    text, edges = "".join(letters), running_total(np.fromiter(map(len, letters), np.int64))
    starts, start, end = [], -1, 0
    for number, chunk in enumerate(chunks, 1):
        if (words := chunk_text(chunk)) is None:
            raise InputError(f"{place}: chunks holds {shorten(chunk)}; it must be a list of strings")
        if not (own := _letters(words)):
            continue
        start = end if text.startswith(own, end) else text.find(own, max(start + 1, end - len(own)))
        if start < 0:
            raise InputError(
                f"{place}: chunk {number}, {shorten(words)}, is not in the document after the chunk before it; give "
                "the chunks of this document, in order and unchanged"
            )
        end = start + len(own)
        starts.append(start)
    if text and not starts:
        raise InputError(f"{place}: has no chunks; give one chunk for a document that is not cut")
    later = np.array(starts[1:], np.int64)
    after = edges.searchsorted(later)
    nearest = np.where(edges[after] - later <= later - edges[after - 1], after, after - 1)
    nearest = edges.searchsorted(edges[nearest], "right") - 1  # a sentence without letters goes with the one before
    return sorted(set(nearest.tolist()) - {0, len(sentences)})


def _letters(text: str) -> str:
    return _NOT_COMPARED.sub("", unicodedata.normalize("NFKD", text).casefold())
