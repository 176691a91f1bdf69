"""Draws the two pictures of Yu et al. (2017), with several embeddings side by side."""

import io
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from itertools import pairwise
from typing import Any

import numpy as np

from segue.errors import InputError, missing_extra
from segue.evaluation.labelled import LabelledDocument
from segue.models.embeddings import unit
from segue.scoring.decoding import Featurizer

FORMATS = ("png", "svg", "pdf")
_MAX_DOT_SENTENCES = 400
_MAX_TSNE_POINTS = 1500
_COLOURS = 10
_PANEL_INCHES = 4.2


def dot_plot(document: LabelledDocument, embeddings: Mapping[str, Featurizer], format: str) -> bytes:
    """Draw the cosine of each pair of sentences, with a square round each segment."""
    figure, panels = _figure(embeddings)
    size = min(len(document.sentences), _MAX_DOT_SENTENCES)
    shown = LabelledDocument(document.id, document.sentences[:size], [row for row in document.boundaries if row < size])
    for panel, embed in zip(panels, embeddings.values(), strict=True):
        vectors = unit(embed(shown.passage()))
        image = panel.imshow(vectors @ vectors.T, cmap="Greys", vmin=0, vmax=1, interpolation="nearest")
        for first, end in pairwise(np.array([0, *shown.boundaries, size]) - 0.5):
            panel.plot([first, end, end, first, first], [first, first, end, end, first], color="#d55e00", linewidth=0.8)
        panel.set_xlabel("sentence")
    figure.colorbar(image, ax=panels, label="cosine", shrink=0.8)
    return _rendered(figure, format)


def tsne_plot(documents: Sequence[LabelledDocument], embeddings: Mapping[str, Featurizer], format: str) -> bytes:
    """Draw the sentences of the ten commonest categories or, in a corpus without categories, the first ten segments."""
    figure, panels = _figure(embeddings)
    from sklearn.manifold import TSNE

    by_category = any(document.topics for document in documents)
    labelled = [
        (sentence, label)
        for document in documents
        for sentence, label in zip(document.sentences, _labels(document, by_category), strict=True)
        if label
    ]
    counts = Counter(label for _, label in labelled)
    names = [label for label, _ in counts.most_common(_COLOURS)] if by_category else list(counts)[:_COLOURS]
    shown = [(sentence, label) for sentence, label in labelled if label in names][:_MAX_TSNE_POINTS]
    if len(shown) < 5:
        raise InputError(f"{len(shown)} sentences are too few for t-SNE; give a longer text")
    # They are embedded together and in order, so that all lie in one space and each still follows its own story.
    passage = LabelledDocument("", [sentence for sentence, _ in shown], []).passage()
    labels = np.array([label for _, label in shown])
    for panel, embed in zip(panels, embeddings.values(), strict=True):
        tsne = TSNE(perplexity=min(30, (len(shown) - 1) / 3), init="random", random_state=0)
        points = tsne.fit_transform(unit(embed(passage)))
        dots = [panel.scatter(*points[labels == name].T, s=max(7, 1500 / len(shown)), linewidths=0) for name in names]
        panel.set(xticks=[], yticks=[])
    figure.legend(dots, map(_as_text, names), loc="outside right center", frameon=False, markerscale=1.6)
    return _rendered(figure, format)


def _labels(document: LabelledDocument, by_category: bool) -> list[str]:
    """Label each sentence by its segment. By category, the label is empty unless the segment has exactly one."""
    edges = [0, *document.boundaries, len(document.sentences)]
    segments = len(edges) - 1
    if by_category:
        names = [categories[0] if len(categories) == 1 else "" for categories in document.topics or [()] * segments]
    else:
        titles = document.titles or [""] * segments
        names = [f"{number}. {title[:30] or document.id[-30:]}" for number, title in enumerate(titles, 1)]
    return [name for name, size in zip(names, np.diff(edges), strict=True) for _ in range(size)]


def _as_text(label: str) -> str:
    """Escape a label, since matplotlib reads what stands between dollar signs as a formula."""
    return "".join(filter(str.isprintable, label)).replace("$", r"\$")


def _figure(embeddings: Mapping[str, Featurizer]) -> tuple[Any, Any]:
    """Make a figure with a titled panel for each embedding."""
    if not (find_spec("matplotlib") and find_spec("sklearn")):
        raise missing_extra("Plotting", "plot")
    from matplotlib.figure import Figure

    figure = Figure((_PANEL_INCHES * len(embeddings) + 1.6, _PANEL_INCHES + 0.3), dpi=100, layout="constrained")
    panels = figure.subplots(1, len(embeddings), squeeze=False)[0]
    for panel, name in zip(panels, embeddings, strict=True):
        panel.set_title(_as_text(name))
    return figure, panels


def _rendered(figure: Any, format: str) -> bytes:
    """Render a figure without dates or random ids, so that the same input gives the same file."""
    from matplotlib import rc_context

    picture = io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(format)
    with rc_context({"svg.hashsalt": "segue"}):
        figure.savefig(picture, format=format, metadata=undated)
    return picture.getvalue()
