"""Titles a thread from all its segments."""

from collections import Counter
from collections.abc import Sequence

from segue.results.segments import Segment
from segue.text.languages import guess
from segue.tracking.state import StoredSegment
from segue.tracking.words import term_weights, terms_of

_MOST_SEGMENTS, _MOST_CHARACTERS = 12, 4000  # of a thread, and of each segment


def shared_title(segments: Sequence[Segment | StoredSegment]) -> str:
    """Choose, among the segments' titles, the one whose words weigh most in all of them.

    Of a long thread, an even sample is read.
    """
    if len(segments) < 2:
        return segments[0].title if segments else ""
    count = min(len(segments), _MOST_SEGMENTS)
    sample = [segments[number * (len(segments) - 1) // (count - 1)] for number in range(count)]
    lang = guess(sample[0].text)
    totals, holders = dict[str, float](), Counter[str]()
    for segment in sample:
        for term, weight in term_weights(segment.text[:_MOST_CHARACTERS], lang).items():
            totals[term] = totals.get(term, 0.0) + weight
            holders[term] += 1

    def merit(title: str) -> float:
        terms = dict.fromkeys(terms_of(title))
        return sum(totals.get(term, 0.0) * holders[term] for term in terms) / (len(terms) + 1)

    return max((segment.title for segment in sample), key=merit)
