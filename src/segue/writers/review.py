"""The review page: one HTML file in which to see the evidence, correct the cuts, and export them."""

import base64
import hashlib
import json
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import numpy as np

from segue.cutting.limits import cut, totals_for
from segue.document import Document
from segue.errors import LimitError
from segue.models.embeddings import unit
from segue.models.neural import fast_for
from segue.results import json_format
from segue.results.segments import SegmentationData
from segue.support.arrays import Floats, Ints
from segue.writers.chapters import YOUTUBE_FEWEST, YOUTUBE_SHORTEST
from segue.writers.formats import check_document
from segue.writers.page import asset, frame

_SCRIPTS = ("exports.js", "edits.js", "plots.js", "view.js", "review.js")
_FACTORS = (0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.87, 1.15, 1.3, 1.5, 1.75, 2, 2.5, 3, 4)
_CELLS = 180  # along each side of the dot plot
_UNITS = {"sentences": "sentences", "words": "words", "duration": "seconds"}


def page(result: SegmentationData) -> str:
    document, limits = result.document, result.limits
    lengths = [
        length(_UNITS[name[4:]], bound, name.startswith("max"), totals_for(document, name, bound))
        for name, bound in limits.items()
        if name.startswith(("min_", "max_")) and len(document)
    ]
    return render(result, steps(result), lengths, chunks=False)


def length(unit: str, bound: float, most: bool, totals: Ints | Floats, extra: int = 0) -> dict[str, Any]:
    """A limit as the page checks it: `totals[end] - totals[first] + extra` against `bound`."""
    return {"unit": unit, "bound": bound, "most": most, "totals": totals.tolist(), "extra": extra}


def steps(result: SegmentationData) -> list[SegmentationData]:
    """The result, and cuts with fewer and more segments under the same length limits, in order of count."""
    document, own = result.document, len(result)
    check_document("html", document)
    factors = _FACTORS if len(document) < 5000 else _FACTORS[2::3]
    counts = {round(own * factor) for factor in factors} | set(range(own - 2, own + 5))
    found = [result]
    for count in sorted(counts - {own}):
        try:
            if 1 <= count <= len(document):
                boundaries = cut(document, result.evidence.gains, result.limits | {"count": count})[1]
                found.append(result.with_boundaries(boundaries))
        except LimitError:
            continue  # the limits rule this count out
    return sorted(found, key=len)


def render(
    result: SegmentationData, levels: Sequence[SegmentationData], lengths: list[dict[str, Any]], chunks: bool
) -> str:
    """`levels` are the slider's steps, of which `result` is one."""
    document = result.document
    saved = json_format.to_data(result)
    identity = hashlib.sha256(json.dumps(saved).encode()).hexdigest()[:20]
    times = document.time_edges if len(document) else None
    name = PurePath(document.source).name if document.source else "Segmentation"
    pins = result.limits.get("at", ())
    data = {
        "id": identity,
        "name": name,
        "noun": "chunk" if chunks else "segment",
        "stored": saved | {"segments": None},
        "sentences": document.sentences,
        "tiers": result.levels.tolist(),
        "length": len(document.text),
        "words": document.word_totals.tolist(),
        "times": None if times is None else times.tolist(),
        "levels": [{"firsts": level.edges[:-1], "titles": level.titles} for level in levels],
        "level": [level.edges for level in levels].index(result.edges),
        "lengths": lengths,
        "exact": chunks,
        "pins": [] if times is None else [row for row in result.boundaries if times[row] in pins],
        "youtube": None if times is None or chunks else {"fewest": YOUTUBE_FEWEST, "shortest": YOUTUBE_SHORTEST},
        "similarity": base64.b64encode(_similarity(document)).decode(),
    }
    # With no "<" in it, nothing in the data can end its element or open a comment.
    embedded = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    script = "\n".join(map(asset, _SCRIPTS))
    return frame(
        name,
        "review.css",
        f'{asset("review.html")}<script id="data" type="application/json">{embedded}</script>\n'
        f'<script>\n"use strict";\n{script}</script>\n',
    )


def _similarity(document: Document) -> bytes:
    """A byte for each pair of passages: their cosine, less what the whole text has in common."""
    if not len(document):
        return b""
    table, cells = fast_for(document.lang).table, min(_CELLS, len(document))
    sums = table.sums(table.tokenize(document.sentences))
    totals = np.cumsum(np.vstack([0 * sums[:1], sums]), axis=0, dtype=np.float64)
    edges = np.arange(cells + 1) * len(document) // cells
    reach = min(3, len(document) // 60)  # a spoken sentence says too little alone
    vectors = unit(totals[np.minimum(edges[1:] + reach, len(document))] - totals[np.maximum(edges[:-1] - reach, 0)])
    centred = unit(vectors - vectors.mean(axis=0))
    strength = np.clip((centred @ centred.T + 0.05) / 0.6, 0, 1)
    return bytes((255 * strength).astype(np.uint8))
