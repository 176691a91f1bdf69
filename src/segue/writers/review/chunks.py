"""The review page for chunks. It shows each chunk as a segment, and divides the sentences that a chunk starts in."""

from bisect import bisect_right
from dataclasses import replace
from typing import Any

import numpy as np

from segue.chunks import ChunkSpan, chunk_spans
from segue.chunks.measure import ChunkMeasurer
from segue.chunks.options import ChunkLimits
from segue.cutting.limits import Limits
from segue.document import Document, times_of
from segue.evidence import Evidence
from segue.results.edits import ChunkCuts, Edits
from segue.segmentation import Segmentation
from segue.support.arrays import Ints, running_total
from segue.writers.formats import check_document
from segue.writers.review import segments as review
from segue.writers.review.slider_steps import slider_steps, step_counts, with_inferred_edits
from segue.writers.review.slider_titles import TITLING_BUDGET, with_step_titles, without_written_titles

_INSIDE_SENTENCE_GAIN = -20.0  # the lowest gain that a model gives


def chunk_page(result: Segmentation, caps: ChunkLimits) -> str:
    """Write the review page of a result's chunks. Each step of its slider is the chunks of fewer or more topics."""
    check_document("html", result.document)
    result = with_inferred_edits(result)._with_room_for(caps.overlap)
    measurer = ChunkMeasurer(result.document, caps)
    own = chunk_spans(result._for_chunker(caps.overlap), measurer)
    prefixes = _describe_prefixes(measurer)
    by_count: dict[int, tuple[Segmentation, list[ChunkSpan]]] = {}
    for topics in _other_topics(result):
        chunks = chunk_spans(topics._for_chunker(caps.overlap), measurer)
        by_count[len(chunks)] = (topics, chunks)
    by_count[len(own)] = (without_written_titles(result), own)

    cuts = [chunk.own_start for _, chunks in by_count.values() for chunk in chunks]
    document = _divided(result.document, np.union1d(result.document.starts, np.array(cuts, np.int64)))
    steps = {count: _describe_step(document, *by_count[count]) for count in sorted(by_count)}
    shown = _as_segments(result, document, steps[len(own)], caps)
    tokens = running_total(measurer.tokens(document.spans) - caps.special) if len(document) else np.zeros(1, np.int64)
    chunking = {
        "maxTokens": None if caps.tokens == np.inf else caps.tokens,
        "maxCharacters": None if caps.characters == np.inf else caps.characters,
        "overlap": caps.overlap,
        "specialTokens": caps.special,
        "tokenTotals": tokens.tolist(),
        "prefixes": prefixes,
    }
    lengths = [
        review.length_limit("tokens", caps.tokens, True, tokens, caps.special),
        review.length_limit("tokens", caps.least, False, tokens, caps.special),
        review.length_limit("characters", caps.characters, True, np.array(document.edges)),
    ]
    lengths = [length for length in lengths if 0 < length["bound"] < np.inf]
    return review.render(shown, shown._edits, list(steps.values()), lengths, chunking)


def _other_topics(result: Segmentation) -> list[Segmentation]:
    """Cut the text into fewer and more topics. Each cut has to be chunked, so a long text gets only two."""
    topics = result._without(result._chunk_cuts.continuations)
    counts = step_counts(topics)
    if len(result.text) > TITLING_BUDGET:
        counts = [max(1, len(topics) // 2), min(2 * len(topics), len(topics.document))]
    steps = with_step_titles(topics, slider_steps(topics, counts))
    return [step for step in steps if step._edges != topics._edges]


def _describe_prefixes(measurer: ChunkMeasurer) -> list[dict[str, Any]]:
    """List the offsets at which the prefix changes, so that the page can measure a chunk that starts anywhere."""
    context, caps = measurer.context, measurer.caps
    return [
        {"start": start, "text": prefix, "tokens": count - caps.special}
        for start, prefix, count in zip(
            context.prefix_starts, context.prefixes, caps.count(context.prefixes), strict=True
        )
    ]


def _describe_step(document: Document, topics: Segmentation, chunks: list[ChunkSpan]) -> dict[str, Any]:
    """Describe the chunks of one step for the page. A chunk has the title of the topic that it starts in."""
    topic_starts = [segment.start for segment in topics]
    return {
        "firsts": np.searchsorted(document.starts, [chunk.own_start for chunk in chunks]).tolist(),
        "titles": [topics.titles[bisect_right(topic_starts, chunk.own_start) - 1] for chunk in chunks],
        "chunks": [
            {
                "cut": chunk.cut,
                "tokens": chunk.tokens,
                "characters": len(chunk.prefix) + chunk.end - chunk.start,
                "prefix": chunk.prefix,
                "overlap": document.text[chunk.start : chunk.own_start],
            }
            for chunk in chunks
        ],
    }


def _as_segments(result: Segmentation, document: Document, step: dict[str, Any], caps: ChunkLimits) -> Segmentation:
    """Make a result on the divided `document` whose segments are the chunks of `step`."""
    new_index = np.searchsorted(document.starts, result.document.starts)
    firsts = step["firsts"]
    continuations = frozenset(
        first for first, chunk in zip(firsts, step["chunks"], strict=True) if chunk["cut"] == "cap"
    )
    written = {int(new_index[first]): result._labels.given_titles[first] for first in result._edits.renamed}
    return Segmentation(
        document,
        _divided_evidence(result._evidence, new_index, len(document)),
        boundaries=firsts[1:],
        model=result.model,
        limits=Limits(),
        titles=dict(zip(firsts, step["titles"], strict=True)) | written,
        edits=Edits(*(frozenset(new_index[sorted(sentences)].tolist()) for sentences in result._edits)),
        chunk_cuts=ChunkCuts(continuations, caps.overlap),
    )


def _divided(document: Document, starts: Ints) -> Document:
    """Divide a document's sentences so that one begins at each of `starts`, which include the present starts."""
    if len(starts) == len(document):
        return document
    new_index = np.hstack([np.searchsorted(starts, document.starts), len(starts)])
    rows = new_index.tolist()
    speakers = sentence_times = None
    if document.speakers is not None:
        old_index = np.searchsorted(document.starts, starts, side="right") - 1
        speakers = tuple(document.speakers[sentence] for sentence in old_index)
    if document.stamps is not None:
        sentence_times = times_of(document.stamps, starts, np.hstack([starts[1:], len(document.text)]))
    return replace(
        document,
        starts=starts,
        paragraphs=new_index[document.paragraphs],
        story_starts=new_index[document.story_starts],
        headings=tuple(heading._replace(sentence=rows[heading.sentence]) for heading in document.headings),
        blocks=tuple(block._replace(first=rows[block.first], end=rows[block.end]) for block in document.blocks),
        speakers=speakers,
        sentence_times=sentence_times,
    )


def _divided_evidence(evidence: Evidence, new_index: Ints, size: int) -> Evidence:
    """Move each sentence's evidence to its first part. The later parts get no evidence for a cut."""
    divided = Evidence.none(size, _INSIDE_SENTENCE_GAIN)
    for new, old in zip(divided.arrays.values(), evidence.arrays.values(), strict=True):
        new[new_index] = old
    return divided
