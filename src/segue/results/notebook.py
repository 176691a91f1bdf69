"""A result as a notebook shows it: no script, and colours that suit a light or a dark theme."""

from collections.abc import Sequence
from html import escape

import numpy as np

from segue.results.segments import Segment
from segue.support.arrays import Floats
from segue.support.durations import format_time

_SEGMENTS, _CHARACTERS = 100, 4000  # shown at most
_ACCENT = "#1a9c93"


def notebook_html(result: Sequence[Segment], probabilities: Floats, boundaries: list[int]) -> str:
    rows = []
    for number, segment in enumerate(result[:_SEGMENTS], 1):
        place = f"{segment.start}–{segment.end}" if segment.start_time is None else format_time(segment.start_time)
        text = segment.text[:_CHARACTERS].rstrip() + "…" * (len(segment.text) > _CHARACTERS)
        rows.append(
            f'<details style="border-left:3px solid {_ACCENT};padding:2px 10px;margin:4px 0">'
            f'<summary style="cursor:pointer;display:list-item">{number}. <b><bdi>{escape(segment.title)}</bdi></b> '
            f'<span style="opacity:.7">{place} · confidence {segment.confidence:.2f}</span></summary>'
            f'<div dir="auto" style="white-space:pre-wrap;margin:6px 0">{escape(text)}</div></details>'
        )
    if len(result) > _SEGMENTS:
        rows.append(f"<p>… and {len(result) - _SEGMENTS:,} more</p>")
    return (
        # The classes keep MathJax from typesetting whatever stands between two dollar signs.
        '<div class="tex2jax_ignore mathjax_ignore" style="max-width:52em">'
        f"<div>Segments: {len(result):,} · sentences: {len(probabilities):,}</div>"
        f"{_curve(probabilities, boundaries) if len(result) else ''}{''.join(rows)}</div>"
    )


def _curve(probabilities: Floats, boundaries: list[int]) -> str:
    size = len(probabilities)
    starts = np.unique(np.arange(500) * size // 500)
    heights = np.sqrt(np.maximum.reduceat(probabilities.clip(0, 1), starts))
    points = " ".join(f"{1000 * x / size:.1f},{50 - 48 * y:.1f}" for x, y in zip(starts, heights, strict=True))
    cuts = "".join(f"M{x},0V50" for x in sorted({round(1000 * row / size) for row in boundaries}))
    return (
        '<svg viewBox="0 0 1000 50" width="100%" height="50" preserveAspectRatio="none" role="img" '
        'aria-label="Boundary probabilities, with the cuts marked">'
        f'<polygon points="0,50 {points} 1000,50" fill="currentColor" opacity=".35"/>'
        f'<path d="{cuts}" stroke="{_ACCENT}" stroke-width="2"/></svg>'
    )
