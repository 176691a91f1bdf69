"""Work with a result that was saved from the chunk page, in which each segment is a chunk."""

from collections.abc import Set

from segue.results.segments import SegmentationData


def for_chunking(result: SegmentationData, overlap: int) -> SegmentationData:
    """Keep every reviewed boundary, unless the chunks have left too little room for this overlap.

    In that case, drop the cuts that only a cap made, so that the chunker can choose them again. The topics' boundaries
    stay, and so do those that a person set or titled.
    """
    if overlap <= result.chunk_cuts.overlap:
        return result
    return _without(result, result.continuations - result.edits.added - result.edits.renamed)


def topics_of(result: SegmentationData) -> SegmentationData:
    """Join the chunks of each topic into one segment. Any other result is returned as it is."""
    return _without(result, result.continuations)


def _without(result: SegmentationData, dropped: Set[int]) -> SegmentationData:
    """Drop some boundaries. Each joined segment keeps the title of its first chunk, which is its topic's title."""
    if not dropped:
        return result
    kept = [first for first in result.edges[:-1] if first not in dropped]
    joined = result.with_boundaries(kept[1:])
    return joined.with_titles([result.given_titles.get(first) for first in kept]).with_edits(result.edits)
