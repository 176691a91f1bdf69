"""The data of the review page's similarity plot, which shows how alike each two passages of a text are."""

import numpy as np

from segue.document import Document, Sentences
from segue.models.embeddings import unit
from segue.models.neural import fast_for

_CELLS = 180  # along each side of the plot
_MOST_SENTENCES = 10 * _CELLS  # a longer text is sampled evenly


def similarity_bytes(document: Document) -> bytes:
    """Give a square of bytes, row by row: for each two passages, their cosine apart from what all passages share."""
    size = min(len(document), _MOST_SENTENCES)
    if size == 0:
        return b""
    embeddings = fast_for(document.lang).table
    sample = Sentences(document, np.arange(size) * len(document) // size)
    sentence_vectors = embeddings.sums(embeddings.tokenize(list(sample)))
    totals = np.zeros((size + 1, sentence_vectors.shape[1]))
    np.cumsum(sentence_vectors, axis=0, out=totals[1:])

    cells = min(_CELLS, size)
    edges = np.arange(cells + 1) * size // cells
    # One spoken sentence says too little, so each passage also takes in a few sentences on either side.
    margin = min(3, size // 60)
    passages = unit(totals[np.minimum(edges[1:] + margin, size)] - totals[np.maximum(edges[:-1] - margin, 0)])
    centred = unit(passages - passages.mean(axis=0))
    # Cosines from -0.05 to 0.55 are spread over the whole range of a byte.
    strength = np.clip((centred @ centred.T + 0.05) / 0.6, 0, 1)
    return bytes((255 * strength).astype(np.uint8))
