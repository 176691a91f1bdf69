"""Joins the sentences that a stream has already read to a new reading of its end."""

import numpy as np

from segue.document import Document
from segue.support.arrays import Ints


def spliced(head: Document, first: int, end: int, tail: Document, offset: int) -> Document:
    """Join sentences `first` to `end` - 1 of `head` to the text of `tail` from `offset`, where a sentence starts.

    The language, and whether the text is Markdown, are those of `tail`.
    """
    row = int(tail.starts.searchsorted(offset, "right")) - 1
    marked = row if tail.starts[row] == offset else row + 1  # the first whose layout is taken from `tail`
    shift, dropped, seam = end - first - row, head.edges[first], head.edges[end]

    def rows(own: Ints, later: Ints) -> Ints:
        joined = np.concatenate([own[(first <= own) & (own < end)] - first, later[later >= marked] + shift])
        return joined[joined > 0]

    later_starts = np.maximum(tail.starts[row:], offset) - offset + seam
    headings = [one._replace(sentence=one.sentence - first) for one in head.headings if first <= one.sentence < end]
    headings += [one._replace(sentence=one.sentence + shift) for one in tail.headings if one.sentence >= marked]
    blocks = [
        one._replace(first=max(one.first, first) - first, end=min(one.end, end) - first)
        for one in head.blocks
        if max(one.first, first) < min(one.end, end)
    ]
    blocks += [
        one._replace(first=max(one.first, row) + shift, end=one.end + shift)
        for one in tail.blocks
        if one.end > row and not (one.kind == "front" and shift)  # only the stream's start can be front matter
    ]
    speakers = None
    if head.speakers or tail.speakers:
        speakers = (head.speakers or (None,) * end)[first:end] + (tail.speakers or (None,) * len(tail))[row:]
    times = None if tail.sentence_times is None else tail.sentence_times[row:]
    if times is not None and head.sentence_times is not None:
        times = np.concatenate([head.sentence_times[first:end], times])
        if end < len(head):
            times[end - first, 0] = head.sentence_times[end, 0]
        times = np.maximum(times, np.maximum.accumulate(times[:, :1]))
    return Document(
        head.text[dropped:seam] + tail.text[offset:],
        np.concatenate([head.starts[first:end], later_starts]) - dropped,
        rows(head.paragraphs, tail.paragraphs),
        tuple(headings),
        tuple(blocks),
        speakers=speakers,
        sentence_times=times,
        source=head.source,
        markdown=tail.markdown,
        lang=tail.lang,
        story_starts=rows(head.story_starts, tail.story_starts),
    )
