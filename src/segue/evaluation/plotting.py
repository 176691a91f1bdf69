"""The two pictures of Yu et al. (2017), with several embeddings side by side."""

import io
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from segue.errors import InputError, missing_extra
from segue.evaluation.labelled import LabelledDocument
from segue.models.embeddings import unit
from segue.scoring.decoding import Featurizer
from segue.support.arrays import Floats
from segue.support.files import replacing

FORMATS = ("png", "svg", "pdf")
_MOST_DOTS, _MOST_POINTS, _COLOURS = 400, 1500, 10
_INCHES = 4.2


def dot_plot(document: LabelledDocument, embeddings: Mapping[str, Featurizer], output: Path) -> None:
    """The cosine of each pair of sentences, with a square round each segment."""
    figure, panels = _figure(embeddings)
    size = min(len(document.sentences), _MOST_DOTS)
    shown = LabelledDocument(document.id, document.sentences[:size], [row for row in document.boundaries if row < size])
    for panel, read in zip(panels, embeddings.values(), strict=True):
        vectors = unit(read(shown.passage()))
        image = panel.imshow(vectors @ vectors.T, cmap="Greys", vmin=0, vmax=1, interpolation="nearest")
        for first, end in pairwise(np.array([0, *shown.boundaries, size]) - 0.5):
            panel.plot([first, end, end, first, first], [first, first, end, end, first], color="#d55e00", linewidth=0.8)
        panel.set_xlabel("sentence")
    figure.colorbar(image, ax=panels, label="cosine", shrink=0.8)
    _save(figure, output)


def tsne_plot(documents: Sequence[LabelledDocument], embeddings: Mapping[str, Featurizer], output: Path) -> None:
    """The sentences of the ten commonest categories, or without categories, of the first ten segments."""
    figure, panels = _figure(embeddings)
    from sklearn.manifold import TSNE

    labels = [np.array(_labels(document, any(d.topics for d in documents))) for document in documents]
    uses = Counter(label for own in labels for label in own.tolist() if label)
    ordered = [label for label, _ in uses.most_common()] if any(d.topics for d in documents) else list(uses)
    names, rows, room = ordered[:_COLOURS], [], _MOST_POINTS
    for document, own in zip(documents, labels, strict=True):
        if len(kept := np.flatnonzero(np.isin(own, names))[:room]):
            rows.append((document.passage(), kept, own[kept]))
            room -= len(kept)
    if _MOST_POINTS - room < 5:
        raise InputError(f"{_MOST_POINTS - room} sentences are too few for t-SNE; give a longer text")
    shown = np.concatenate([own for _, _, own in rows])
    sentences = [passage.sentences[row] for passage, kept, _ in rows for row in kept]
    for panel, read in zip(panels, embeddings.values(), strict=True):
        # Together and in order, so that all are in one space and a sentence still follows its own story.
        vectors = unit(read(LabelledDocument("", sentences, []).passage()))
        points: Floats = TSNE(perplexity=min(30, (len(shown) - 1) / 3), init="random", random_state=0).fit_transform(
            vectors
        )
        dots = [panel.scatter(*points[shown == name].T, s=max(7, 1500 / len(shown)), linewidths=0) for name in names]
        panel.set(xticks=[], yticks=[])
    figure.legend(dots, map(_as_text, names), loc="outside right center", frameon=False, markerscale=1.6)
    _save(figure, output)


def _labels(document: LabelledDocument, by_category: bool) -> list[str]:
    """For each sentence; empty where its segment has no one category."""
    edges = [0, *document.boundaries, len(document.sentences)]
    if by_category:
        names = [own[0] if len(own) == 1 else "" for own in document.topics or [()] * (len(edges) - 1)]
    else:
        titles = document.titles or [""] * (len(edges) - 1)
        names = [f"{number}. {title[:30] or document.id[-30:]}" for number, title in enumerate(titles, 1)]
    return [name for name, size in zip(names, np.diff(edges), strict=True) for _ in range(size)]


def _as_text(label: str) -> str:
    """matplotlib reads what stands between dollar signs as a formula."""
    return "".join(filter(str.isprintable, label)).replace("$", r"\$")


def _figure(embeddings: Mapping[str, Featurizer]) -> tuple[Any, Any]:
    if not (find_spec("matplotlib") and find_spec("sklearn")):
        raise missing_extra("Plotting", "plot")
    from matplotlib.figure import Figure

    figure = Figure((_INCHES * len(embeddings) + 1.6, _INCHES + 0.3), dpi=100, layout="constrained")
    panels = figure.subplots(1, len(embeddings), squeeze=False)[0]
    for panel, name in zip(panels, embeddings, strict=True):
        panel.set_title(_as_text(name))
    return figure, panels


def _save(figure: Any, output: Path) -> None:
    from matplotlib import rc_context

    format, picture = output.suffix[1:].lower(), io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(format)
    with rc_context({"svg.hashsalt": "segue"}):  # so that the same input gives the same file
        figure.savefig(picture, format=format, metadata=undated)
    with replacing(output) as file:
        file.write(picture.getvalue())
