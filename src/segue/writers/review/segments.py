"""The review page: one HTML file in which to see the evidence, correct the cuts, and export them."""

import base64
import hashlib
import json
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import PureWindowsPath
from typing import Any

from segue.cutting.limits import totals_for
from segue.results.edits import Edits
from segue.segmentation import Segmentation
from segue.support.arrays import Floats, Ints
from segue.support.files import encode
from segue.text.stop_words import STOP_WORDS
from segue.writers import json_format, youtube
from segue.writers.formats import check_document
from segue.writers.records import compact_json
from segue.writers.review.assets import asset, frame
from segue.writers.review.similarity_plot import similarity_bytes
from segue.writers.review.slider_steps import slider_steps, step_counts, with_inferred_edits
from segue.writers.review.slider_titles import TITLING_BUDGET, with_step_titles

# In the order in which they depend on each other.
_SCRIPTS = """
    text state history offers titles edits exports warnings plots facts view scrolling player review controls
""".split()
_UNITS = {"sentences": "sentences", "words": "words", "duration": "seconds"}
_YOUTUBE_RULES = {
    "fewest": youtube.FEWEST_CHAPTERS,
    "shortest": youtube.SHORTEST_SECONDS,
    "mostBytes": youtube.DESCRIPTION_BYTES,
}


def page(result: Segmentation) -> str:
    """Write the review page of a result's segments."""
    document = result.document
    check_document("html", document)
    lengths = [
        length_limit(_UNITS[name[4:]], bound, name.startswith("max"), totals_for(document, name, bound))
        for name, bound in result._limits.items()
        if name.startswith(("min_", "max_")) and len(document)
    ]
    marked = with_inferred_edits(result)
    steps = with_step_titles(marked, slider_steps(marked, step_counts(marked)))
    described = [{"firsts": step._edges[:-1], "titles": step.titles} for step in steps]
    return render(result, marked._edits, described, lengths)


def length_limit(unit: str, bound: float, is_maximum: bool, totals: Ints | Floats, extra: int = 0) -> dict[str, Any]:
    """Describe a limit for the page, which compares `totals[end] - totals[first] + extra` with `bound`."""
    return {"unit": unit, "bound": bound, "isMaximum": is_maximum, "totals": totals.tolist(), "extra": extra}


def render(
    result: Segmentation,
    edits: Edits,
    steps: Sequence[dict[str, Any]],
    lengths: list[dict[str, Any]],
    chunking: dict[str, Any] | None = None,
) -> str:
    """Put the page together.

    Args:
        result: The segments that the page opens with.
        edits: Which of their boundaries and titles were set by hand.
        steps: The slider's steps, each with its segments' first sentences (`firsts`) and Segue's `titles`. One
            has the boundaries of `result`.
        lengths: The limits that the page warns about, from `length_limit`.
        chunking: On the chunk page, the caps and the overlap.
    """
    document = result.document
    # Titling the sections of a long text would take as long as splitting it, and loading works them out anyway.
    saved = json_format.to_data(result, with_sections=len(document.text) <= TITLING_BUDGET)
    times = document.time_edges if len(document) else None
    # The page is made to be shared, so it does not say in which folder the file lies. Windows' paths take both slashes.
    file_name = document.source and PureWindowsPath(document.source).name
    name = file_name or "Segmentation"
    pins = result._limits.get("at", ())
    spans = pairwise(result._edges)
    data = {
        # The browser stores edits under this id. It must stay as it is, or the edits stored so far are not found.
        "id": _digest(json.dumps(saved)),
        "textId": _digest(document.text + repr(saved["sentences"]["starts"])),
        "name": name,
        "stored": saved | {"source": file_name, "segments": None},
        "sentences": document.sentences,
        "length": len(document.text),
        "levels": result._labels.levels.tolist(),
        "words": document.word_totals.tolist(),
        "times": None if times is None else times.tolist(),
        "steps": steps,
        "openingStep": [step["firsts"] for step in steps].index(result._edges[:-1]),
        "edits": {
            "added": sorted(edits.added),
            "removed": sorted(edits.removed),
            "titles": {first: result._labels.given_titles[first] for first in sorted(edits.renamed)},
        },
        "stopWords": sorted(STOP_WORDS.intersection(re.findall(r"\w+", document.text.lower()))),
        "summaries": [
            {"first": first, "end": end, "text": result._labels.summaries[first]}
            for first, end in spans
            if first in result._labels.summaries
        ],
        "lengths": lengths,
        "chunking": chunking,
        "pins": [] if times is None else [row for row in result.boundaries if times[row] in pins],
        "youtube": None if times is None or chunking else _YOUTUBE_RULES,
        "similarity": base64.b64encode(similarity_bytes(document)).decode(),
    }
    # With no "<" in it, nothing in the data can end its element or open a comment.
    embedded = compact_json(data).replace("<", "\\u003c")
    script = "\n".join(asset(f"{part}.js") for part in _SCRIPTS)
    return frame(
        name,
        "review.css",
        f'{asset("review.html")}<script id="data" type="application/json">{embedded}</script>\n'
        f'<script>\n"use strict";\n{script}</script>\n',
    )


def _digest(text: str) -> str:
    return hashlib.sha256(encode(text)).hexdigest()[:20]
