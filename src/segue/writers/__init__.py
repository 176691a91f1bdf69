"""From a result to a format."""

from collections.abc import Callable, Iterable, Iterator

from segue.errors import InputError
from segue.results.segments import SegmentationData
from segue.support.files import shorten
from segue.writers import chapters, markdown, plain, records, review

_WRITERS: dict[str, Callable[[SegmentationData], str | Iterator[str]]] = {
    "text": plain.text,
    "outline": plain.outline,
    "json": records.whole,
    "jsonl": records.lines,
    "markdown": markdown.markdown,
    "html": review.page,
    "youtube": chapters.youtube,
    "podcast": chapters.podcast,
    "ffmetadata": chapters.ffmetadata,
    "vtt": chapters.vtt,
}


def write(result: SegmentationData, format: str) -> str:
    return "".join(pieces(result, format))


def pieces(result: SegmentationData, format: str) -> Iterable[str]:
    """One emoji makes Python keep a whole string at four bytes a character, so long output is better not joined."""
    if not isinstance(format, str) or format not in _WRITERS:
        raise InputError(f"unknown format {shorten(format)}: use one of {', '.join(_WRITERS)}")
    written = _WRITERS[format](result)
    return [written] if isinstance(written, str) else written
