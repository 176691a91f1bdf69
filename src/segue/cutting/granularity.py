"""The scale from coarse to fine. A cut that is made at one granularity is made at every finer one.

A gain also says where a cut lies on this scale: a cut with gain g is made at any granularity above NORMAL - g.
"""

from numbers import Real
from typing import Any

import numpy as np

from segue.cutting.layout import heading_tops
from segue.document import Document
from segue.errors import LimitError, OptionName
from segue.support.arrays import Floats, Ints
from segue.support.files import shorten

COARSE, NORMAL, FINE = 1, 2, 3
_NAMES = {"coarse": COARSE, "normal": NORMAL, "fine": FINE}
_FINEST = 4


def check_granularity(value: Any) -> float:
    """Turn a granularity's name or number into a number, or refuse it."""
    number = np.nan
    if isinstance(value, str | Real) and not isinstance(value, bool):
        try:
            number = float(_NAMES.get(value.strip().lower(), value) if isinstance(value, str) else value)
        except (ValueError, OverflowError):
            number = np.nan
    if not 0 <= number <= _FINEST:
        raise LimitError(
            OptionName("granularity", shorten(value)),
            f" is not valid; give coarse (1), normal (2), fine (3), or a number from 0 to {_FINEST}",
        )
    return number


def gains_at(document: Document, gains: Floats, granularity: float) -> Floats:
    """Shift the gains so that they are positive exactly at the cuts of this granularity.

    Below normal granularity, headings stop being cuts too, the deepest first. The top level always stays.
    """
    if granularity == NORMAL:
        return gains
    moved = gains + (granularity - NORMAL)
    if granularity < NORMAL and document.headings:
        tops, depths = heading_tops(document), np.full(len(gains), np.inf)
        np.minimum.at(depths, tops, [heading.level for heading in document.headings])
        rows = tops[tops > 0]
        levels_down = depths[rows] - depths[rows].min(initial=np.inf)
        dropped = (levels_down > 0) & (granularity <= NORMAL - 1 / (levels_down + 1))
        moved[rows[dropped]] = -0.001 * levels_down[dropped]
    return moved


def levels(document: Document, gains: Floats) -> Ints:
    """Give each sentence the coarsest of the three granularities at which it starts a segment, or else FINE."""
    found: Ints = np.where(gains_at(document, gains, COARSE) > 0, COARSE, np.where(gains > 0, NORMAL, FINE))
    found[:1] = COARSE
    return found
