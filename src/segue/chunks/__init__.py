"""Chunks for retrieval: views on segments that never break a cap."""

import hashlib
from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass

import numpy as np

from segue.chunks.fitting import fit, with_overlap
from segue.chunks.measure import ChunkMeasurer
from segue.chunks.options import ChunkLimits
from segue.document import times_of
from segue.results.segments import SegmentationData
from segue.support.files import encode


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


def make_chunks(result: SegmentationData, caps: ChunkLimits) -> list[Chunk]:
    document = result.document
    if not document.text:
        return []
    measurer = ChunkMeasurer(document, caps)
    spans = fit(result, measurer)
    if caps.overlap:
        spans = with_overlap(spans, result, measurer)
    # An id depends on the source's name and the chunk's text, so edits elsewhere leave it alone.
    origin = hashlib.sha256(encode(document.source or document.text)).digest()
    seen: Counter[bytes] = Counter()
    chunks, sentence_times = [], [[None, None]] * len(spans)
    if document.stamps is not None:
        sentence_times = times_of(document.stamps, *np.array(spans).T).tolist()
    for (start, end), tokens, times in zip(spans, measurer.emitted(spans), sentence_times, strict=True):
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
                embed_text=measurer.prefix(start) + text,
                tokens=tokens,
                headings=list(measurer.path(start)),
                start_time=times[0],
                end_time=times[1],
                speakers=document.speakers_of(first, last),
            )
        )
    return chunks
