"""`segue.watch`, which picks out the segments of a live stream that match an example."""

import math
from collections.abc import Iterable, Iterator

from segue.errors import InputError
from segue.results.segments import Match, Segment
from segue.support.files import shorten
from segue.text.languages import guess
from segue.tracking.threads import check_example, check_threshold, origin_of, scored
from segue.tracking.words import term_weights

MAX_KEYWORDS = 8  # an example with more distinct terms than this is a passage
KEYWORD_THRESHOLD = 0.75
PASSAGE_THRESHOLD = 0.2  # on the dev splits of news, about one unrelated segment in a hundred passes this


def watch(segments: Iterable[Segment], *, like: str, threshold: float | None = None) -> Iterator[Match]:
    """Give the segments that match an example, each as soon as it arrives.

    A segment's score depends only on it and the example. For an example of up to eight words, it is the share of
    those words that the segment has, in any inflection, with rare words counting for more. For a longer one, it is
    the cosine between the words of the two, weighted in the same way.

    Args:
        segments: Segments, usually from `Segmenter.stream`.
        like: The example: a few words, or a passage about the story. It is never taken for a path.
        threshold: The lowest score to report, above 0 and up to 1. The default is 0.75 for a few words, and 0.2 for
            a passage.

    Returns:
        A lazy iterator over the matches, in the order of the segments.

    Raises:
        InputError: The example has no words to look for, or `segments` holds something else.
        LimitError: `threshold` is not valid.

    Example:
        >>> segmenter = segue.load()
        >>> with open("examples/allotment.vtt", encoding="utf-8") as captions:
        ...     matches = list(segue.watch(segmenter.stream(captions), like="slugs"))
        >>> "slug" in matches[0].segment.text.lower()
        True
    """
    check_threshold(threshold)
    if isinstance(segments, str) or not isinstance(segments, Iterable):
        raise InputError(f"expected segments, got {type(segments).__name__}: pass segmenter.stream(pieces)")
    example = Example(like)

    def matches() -> Iterator[Match]:
        for segment in segments:
            if not isinstance(segment, Segment):
                raise InputError(f"expected segments, got {type(segment).__name__}: pass segmenter.stream(pieces)")
            document, index = origin_of(segment)
            match = scored(Match(document.source, 0, index, segment, 0.0), example.score(segment.text))
            if match.score >= (threshold or example.default_threshold):
                yield match

    return matches()


class Example:
    """Scores texts against an example. A stream has no collection to count words in, so rarity comes from `fast`."""

    def __init__(self, text: str) -> None:
        check_example(text)
        self._lang = guess(text)
        self._weights = term_weights(text, self._lang)
        if not self._weights:
            raise InputError(f"the example {shorten(text)} has only very common words; add a rarer one to look for")
        self._is_keywords = len(self._weights) <= MAX_KEYWORDS
        self.default_threshold = KEYWORD_THRESHOLD if self._is_keywords else PASSAGE_THRESHOLD

    def score(self, text: str) -> float:
        """Give the text's match to the example, from 0 to 1."""
        weights = term_weights(text, self._lang)
        shared = [term for term in self._weights if term in weights]
        if not shared:
            return 0.0
        if self._is_keywords:
            return sum(self._weights[term] for term in shared) / sum(self._weights.values())
        product = sum(self._weights[term] * weights[term] for term in shared)
        return product / math.hypot(*self._weights.values()) / math.hypot(*weights.values())
