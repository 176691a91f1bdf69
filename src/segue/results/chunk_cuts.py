"""Prepare a result that was saved from the chunk page for being chunked again."""

from segue.results.segments import SegmentationData


def for_chunking(result: SegmentationData, overlap: int) -> SegmentationData:
    """Keep every reviewed boundary, unless the chunks have left too little room for this overlap.

    In that case, drop the cuts that only a cap made, so that the chunker can choose them again. The topics' boundaries
    stay, and so do those that a person set or titled.
    """
    if not result.continuations or overlap <= result.chunk_cuts.overlap:
        return result
    made_by_cap = result.continuations - result.edits.added - result.edits.renamed
    return result.with_boundaries([boundary for boundary in result.boundaries if boundary not in made_by_cap])
