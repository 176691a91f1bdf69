"""Chunks for retrieval: views on a segmentation that never pass a cap on their size."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from segue.chunks.context import needs_segment_titles
from segue.chunks.fitting import fit
from segue.chunks.ids import Ids, full_source
from segue.chunks.measure import ChunkMeasurer, Span
from segue.chunks.options import ChunkLimits
from segue.chunks.overlap import with_overlap
from segue.chunks.pieces import SegmentedText
from segue.cutting.layout import heading_tops
from segue.document import times_of

CutReason = Literal["start", "heading", "topic", "cap"]


@dataclass(frozen=True, slots=True)
class Chunk:
    """A piece of a document that is sized for an embedding model. `Segmentation.chunks` makes them.

    Attributes:
        id: A hash of the file's full path, the chunk's text with its prefix, and how often that came before. Edits
            to other chunks leave it alone.
        source: The name of the document's file, or None.
        segment: The index of the segment in which the chunk starts.
        start: The offset of the chunk's first character in the document's text.
        end: The offset after its last character.
        text: The chunk's text, which always equals `document.text[start:end]`.
        embed_text: The text to embed. If the chunk continues a table, it starts with that table's header. With
            `prefix_headings` it starts with the headings, and leaves out front matter. Otherwise it equals `text`.
        tokens: The number of tokens in `embed_text`, special tokens included.
        headings: The headings above the chunk, from the outermost.
        start_time: When the chunk's speech starts, in seconds, or None for a text without times.
        end_time: When it ends, or None.
        speakers: Who speaks in the chunk, in order of appearance.
        pages: The pages of a PDF on which the chunk lies, counted from 1, or None for other documents.

    Example:
        >>> result = segue.load().split(segue.read("examples/guide.md"))
        >>> chunk = result.chunks(max_tokens=128, prefix_headings=True)[1]
        >>> chunk.headings
        ['Tidewatch', 'Installing']
        >>> chunk.text == result.text[chunk.start : chunk.end]
        True
    """

    id: str
    source: str | None
    segment: int
    start: int
    end: int
    text: str
    embed_text: str
    tokens: int
    headings: list[str]
    start_time: float | None
    end_time: float | None
    speakers: list[str]
    pages: list[int] | None = None


class ChunkSpan(NamedTuple):
    """Where a chunk lies and why. It repeats `text[start:own_start]` from the chunk before."""

    start: int
    own_start: int  # the spans from `own_start` to `end` tile the text
    end: int
    cut: CutReason  # what made the cut at `own_start`
    prefix: str
    tokens: int  # with the prefix, the overlap and special tokens


def _choose_spans(result: SegmentedText, measurer: ChunkMeasurer) -> tuple[list[Span], list[Span]]:
    """Choose the chunks' spans. The first list tiles the text, and the second includes the overlaps."""
    if measurer.caps.prefix and needs_segment_titles(result.document):
        measurer.use_segment_titles({segment.start: segment.title for segment in result.segments})
    own = fit(result, measurer)
    return own, with_overlap(own, result, measurer)


def chunk_spans(result: SegmentedText, measurer: ChunkMeasurer) -> list[ChunkSpan]:
    """Describe the chunks that `make_chunks` gives, for a page that explains them.

    One measurer can serve several results of the same document, which saves counting its tokens again.
    """
    document = result.document
    if not document.text:
        return []
    own, spans = _choose_spans(result, measurer)
    topics = [first for first in result.edges[1:-1] if first not in result.continuations]
    reasons: dict[int, CutReason] = {document.edges[first]: "topic" for first in topics}
    for top in heading_tops(document).tolist():
        reasons[document.edges[top]] = "heading"
    reasons[0] = "start"
    return [
        ChunkSpan(start, own_start, end, reasons.get(own_start, "cap"), measurer.context.prefix(start), tokens)
        for (start, end), (own_start, _), tokens in zip(
            spans, own, measurer.embedded_tokens(spans).tolist(), strict=True
        )
    ]


def make_chunks(result: SegmentedText, caps: ChunkLimits) -> list[Chunk]:
    """Cut a result into chunks that follow its segments and stay within the caps."""
    document = result.document
    if not document.text:
        return []
    measurer = ChunkMeasurer(document, caps)
    _, spans = _choose_spans(result, measurer)
    edges = np.array(spans, np.int64)
    starts, ends = edges[:, 0], edges[:, 1]
    tokens = measurer.embedded_tokens(spans).tolist()
    first_sentences = np.searchsorted(document.starts, starts, side="right") - 1
    end_sentences = np.searchsorted(document.starts, ends)
    segments = (np.searchsorted(result.edges, first_sentences, side="right") - 1).tolist()
    times = None if document.stamps is None else times_of(document.stamps, starts, ends).tolist()

    ids = Ids(full_source(document.source) if document.source else document.text)
    chunks = []
    for index, (start, end) in enumerate(spans):
        text = document.text[start:end]
        start_time, end_time = times[index] if times else (None, None)
        speakers = document.speakers_of(first_sentences[index], end_sentences[index]) if document.speakers else []
        chunks.append(
            Chunk(
                id=ids.next_for(measurer.context.prefix(start) + text)[:24],
                source=document.source,
                segment=segments[index],
                start=start,
                end=end,
                text=text,
                embed_text=measurer.context.embed_text(start, end),
                tokens=tokens[index],
                headings=list(measurer.context.path(start)),
                start_time=start_time,
                end_time=end_time,
                speakers=speakers,
                pages=document.pages_of(start, end),
            )
        )
    return chunks
