"""Chunks for retrieval: views on segments that never break a cap."""

import hashlib
from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass

import numpy as np

from segue.chunks.fitting import fit, with_overlap
from segue.chunks.ruler import Caps, Ruler
from segue.document import times_of
from segue.files import encode
from segue.segments import Segments


@dataclass(frozen=True, slots=True)
class Chunk:
    id: str
    source: str | None
    segment: int  # the index of the segment that it starts in
    start: int
    end: int
    text: str  # always `document.text[start:end]`
    embed_text: str  # `text`, after the heading path if that was asked for
    tokens: int  # of `embed_text`, with special tokens
    headings: list[str]
    start_time: float | None
    end_time: float | None
    speakers: list[str]


def make_chunks(result: Segments, caps: Caps) -> list[Chunk]:
    document = result.document
    if not document.text:
        return []
    ruler = Ruler(document, caps)
    spans = fit(result, ruler)
    if caps.overlap:
        spans = with_overlap(spans, result, ruler)
    # An id depends on the source's name and the chunk's text, so edits elsewhere leave it alone.
    origin = hashlib.sha256(encode(document.source or document.text)).digest()
    seen: Counter[bytes] = Counter()
    chunks, clock = [], [[None, None]] * len(spans)
    if document.stamps is not None:
        clock = times_of(document.stamps, *np.array(spans).T).tolist()
    for (start, end), tokens, times in zip(spans, ruler.emitted(spans), clock, strict=True):
        text = document.text[start:end]
        digest = hashlib.sha256(origin + encode(text)).digest()
        seen[digest] += 1
        first, last = bisect_right(document.edges, start) - 1, bisect_left(document.edges, end)
        chunks.append(
            Chunk(
                id=hashlib.sha256(digest + b"%d" % seen[digest]).hexdigest()[:24],
                source=document.source,
                segment=bisect_right(result.edges, first) - 1,
                start=start,
                end=end,
                text=text,
                embed_text=ruler.prefix(start) + text,
                tokens=tokens,
                headings=list(ruler.path(start)),
                start_time=times[0],
                end_time=times[1],
                speakers=document.speakers_of(first, last),
            )
        )
    return chunks
