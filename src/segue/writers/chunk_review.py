"""The review page for chunks, which may start inside a sentence."""

from dataclasses import replace

import numpy as np

from segue.chunks.fitting import fit
from segue.chunks.measure import ChunkMeasurer
from segue.chunks.options import ChunkLimits
from segue.document import times_of
from segue.evidence import Evidence
from segue.results.segments import SegmentationData
from segue.support.arrays import Ints, running_total
from segue.writers import review


def chunk_page(result: SegmentationData, caps: ChunkLimits) -> str:
    """Each step of the slider is the chunks of fewer or more topics. Overlaps are not shown."""
    measurer = ChunkMeasurer(result.document, caps)
    if not len(result):
        return review.render(result, [result], [], chunks=True)
    own = [start for start, _ in fit(result, measurer)]
    by_count = {
        len(starts): starts for starts in ([s for s, _ in fit(step, measurer)] for step in review.steps(result))
    }
    levels = [starts for _, starts in sorted((by_count | {len(own): own}).items())]
    finer = _with_starts(result, np.union1d(result.document.starts, np.concatenate(levels)))
    document = finer.document

    def as_segments(starts: list[int]) -> SegmentationData:
        return finer.with_boundaries(np.searchsorted(document.starts, starts[1:]).tolist())

    tokens = running_total(np.array(measurer.tokens(document.spans)) - caps.special)
    lengths = [
        review.length("tokens", caps.tokens, True, tokens, caps.special),
        review.length("tokens", caps.least, False, tokens, caps.special),
        review.length("characters", caps.characters, True, np.array(document.edges)),
    ]
    lengths = [length for length in lengths if 0 < length["bound"] < np.inf]
    return review.render(as_segments(own), list(map(as_segments, levels)), lengths, chunks=True)


def _with_starts(result: SegmentationData, starts: Ints) -> SegmentationData:
    """The same result, with sentences divided so that one begins at each of `starts`."""
    old = result.document
    if len(starts) == len(old):
        return result
    moved = np.append(np.searchsorted(starts, old.starts), len(starts))
    parents = np.searchsorted(old.starts, starts, side="right") - 1
    evidence = Evidence.none(len(starts), -20.0)
    for new, values in zip(evidence.arrays.values(), result.evidence.arrays.values(), strict=True):
        new[moved[:-1]] = values
    rows = moved.tolist()
    document = replace(
        old,
        starts=starts,
        paragraphs=moved[old.paragraphs],
        headings=tuple(heading._replace(sentence=rows[heading.sentence]) for heading in old.headings),
        blocks=tuple(block._replace(first=rows[block.first], end=rows[block.end]) for block in old.blocks),
        speakers=old.speakers and tuple(old.speakers[parent] for parent in parents),
        sentence_times=None
        if old.stamps is None
        else times_of(old.stamps, starts, np.append(starts[1:], len(old.text))),
    )
    titles = {rows[first]: title for first, title in result.given_titles.items()}
    return SegmentationData(document, evidence, [rows[row] for row in result.boundaries], result.model, {}, titles)
