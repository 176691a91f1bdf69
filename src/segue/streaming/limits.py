"""The limits that a stream accepts, and how it meets them one cut at a time."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from segue.cutting.limits import Limits, whole_number
from segue.document import Document
from segue.errors import LimitError, OptionName
from segue.segmentation import Segmentation
from segue.support.arrays import Floats, Ints
from segue.support.durations import seconds

LOOKAHEAD = 32
_MIN_LOOKAHEAD, _MAX_LOOKAHEAD = 8, 256
MAX_DELAY, _MIN_DELAY = 120, 10  # seconds
_DEFAULT_MAX_SENTENCES = 480  # of a segment, so that memory is bounded


class StreamOptions(NamedTuple):
    """How long a stream's cuts may wait, and the limits on its segments."""

    lookahead: int
    max_delay: float
    limits: Limits

    @staticmethod
    def of(lookahead: int, max_delay: float | str, limits: Mapping[str, Any]) -> "StreamOptions":
        """Refuse what no stream could have, and add the default maximum to the limits."""
        checked, delay = Limits(limits), seconds(max_delay, "max_delay")
        if not _MIN_LOOKAHEAD <= whole_number(lookahead, "lookahead") <= _MAX_LOOKAHEAD:
            remedy = f"give {_MIN_LOOKAHEAD} to {_MAX_LOOKAHEAD} sentences"
            raise LimitError(OptionName("lookahead", lookahead), f" is not valid; {remedy}")
        if delay < _MIN_DELAY:
            raise LimitError(OptionName("max_delay", max_delay), f" is too short; give {_MIN_DELAY} seconds or more")
        for name in ("count", "at"):
            if name in checked:
                remedy = "limit the segments' length instead"
                raise LimitError(OptionName(name), f" needs the end of the text, which a stream lacks; {remedy}")
        if checked.get("min_sentences", 0) > checked.setdefault("max_sentences", _DEFAULT_MAX_SENTENCES):
            raise LimitError(
                f"a stream's segments end at {_DEFAULT_MAX_SENTENCES} sentences; lower ", OptionName("min_sentences")
            )
        return StreamOptions(lookahead, delay, checked)


def next_cut(window: Segmentation, limits: Limits, first: int, cuts: Ints, until: int) -> int | None:
    """Find where the open segment ends, or give None if that is not yet certain. A minimum yields to a maximum.

    Args:
        window: The latest reading of the window.
        limits: The limits on length.
        first: The first sentence of the open segment.
        cuts: The model's cuts that may still be used.
        until: The last sentence at which a cut can be final. At the end of the stream it is the window's length.
    """
    size = len(window.document)
    # The minimums allow a cut from `earliest` to `latest`, which leaves enough after it. The maximums allow one up
    # to `furthest`.
    earliest, latest, furthest = first + 1, size, size
    for name, bound in limits.items():
        totals = _totals(window.document, name)
        if name.startswith("min"):
            earliest = max(earliest, int(totals.searchsorted(totals[first] + bound)))
            latest = min(latest, int(totals.searchsorted(totals[-1] - bound, "right")) - 1)
        else:
            furthest = min(furthest, int(totals.searchsorted(totals[first] + bound, "right")) - 1)
    furthest = max(furthest, first + 1)  # a sentence is never cut
    fitting = cuts[(cuts >= earliest) & (cuts <= min(until, latest, furthest))]
    if len(fitting):
        return int(fitting[0])
    if furthest == size:
        return size if until == size else None
    if until < size and furthest > min(until, latest):
        return None
    # A maximum forces a cut, which is made at the best place in the second half of the allowed length.
    high = min(furthest, latest) if latest >= earliest else furthest
    low = min(high, max(earliest, (first + furthest + 1) // 2))
    return low + int(window._evidence.gains[low : high + 1].argmax())


def _totals(document: Document, limit: str) -> Ints | Floats:
    """Give the sentences, words or seconds before each sentence, and then in the whole window."""
    if limit.endswith("sentences"):
        return np.arange(len(document) + 1)
    if limit.endswith("words"):
        return document.word_totals
    assert document.time_edges is not None
    return np.maximum.accumulate(document.time_edges)
