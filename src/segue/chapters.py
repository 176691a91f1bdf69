"""What turns a segmentation into chapters that a platform accepts."""

from segue.cutting.limits import CheckedLimits
from segue.errors import InputError, LimitError, OptionName
from segue.segmentation import Segmentation
from segue.writers.chapters import YOUTUBE_FEWEST, YOUTUBE_SHORTEST, require_times, require_youtube_length


def for_youtube(result: Segmentation, limits: CheckedLimits) -> Segmentation:
    """Cut under the user's limits and YouTube's rules together."""
    require_youtube_length(require_times(result))
    rules = f"YouTube needs {YOUTUBE_FEWEST} or more chapters of {YOUTUBE_SHORTEST} seconds or more"
    if limits.get("count", YOUTUBE_FEWEST) < YOUTUBE_FEWEST:
        raise LimitError(OptionName("count", limits["count"]), f" is too few: {rules}; raise it, or use another format")
    strict: CheckedLimits = limits | {"min_duration": max(YOUTUBE_SHORTEST, limits.get("min_duration", 0))}
    try:
        chosen = result.recut(**strict)
        strict["count"] = YOUTUBE_FEWEST
        return chosen if len(chosen) >= YOUTUBE_FEWEST else result.recut(**strict)
    except LimitError as error:
        if not limits:
            raise InputError(f"the speech is too short, or in too few sentences: {rules}; use another format") from None
        result.recut(**limits)  # if the user's limits conflict among themselves, that is the message
        raise LimitError(f"{rules}, so ", error) from None


def shifted(result: Segmentation, offset: float) -> Segmentation:
    """The same segments, later by `offset` seconds."""
    end = require_times(result)
    if offset < 0 and (result[0].end_time or end) + offset <= 0:
        raise InputError(
            OptionName("offset", f"{offset:g}"), " moves the whole first chapter before 0:00; use a smaller shift"
        )
    document = result.document.shifted(offset)
    limits = {name: value for name, value in result.limits.items() if name != "at"}
    return Segmentation(document, result.evidence, result.boundaries, result.model, limits, result.given_titles)
