"""Write a result in one of the formats that `formats.py` lists."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from segue.writers.formats import format_named

if TYPE_CHECKING:
    from segue.results.segments import SegmentationData


def write(result: "SegmentationData", format: str) -> str:
    """Write the result in the named format, as one string."""
    return "".join(pieces(result, format))


def pieces(result: "SegmentationData", format: str) -> Iterable[str]:
    """Write the result in the named format, as strings to be output one after another.

    Long output is better left in pieces: a single emoji makes Python store a whole string at four bytes a character.
    """
    written = format_named(format).write(result)
    return [written] if isinstance(written, str) else written
