"""GraphSeg (Glavaš, Nanni and Ponzetto 2016): segments from the cliques of a graph of related sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np

from segue.errors import missing_extra
from segue.evidence import Passage
from segue.models.embeddings import unit
from segue.models.folder import ModelFolder
from segue.models.neural import fast_for
from segue.scoring.decoding import Decision
from segue.scoring.terms import content_words, numbered
from segue.support.arrays import Floats, running_total

VOCABULARY, VECTORS = "vocabulary.json", "vectors.npy"
_MAX_DISTANCE = 10  # sentences that are further apart than this are not compared
_MAX_WORDS = 40  # that are read from each sentence


def require_libraries() -> None:
    """Raise an error if the libraries that GraphSeg needs are not installed."""
    if not (find_spec("scipy") and find_spec("networkx")):
        raise missing_extra("GraphSeg", "graphseg")


@dataclass(frozen=True)
class WordVectors:
    """The pretrained word vectors in a model folder. A word that has none is related only to itself."""

    folder: ModelFolder

    def __reduce__(self) -> tuple[Any, ...]:
        return WordVectors, (self.folder,)

    @cached_property
    def _table(self) -> tuple[dict[str, int], Floats]:
        words, vectors = self.folder.json(VOCABULARY), self.folder.array(VECTORS)
        if not isinstance(words, list) or vectors.ndim != 2 or len(vectors) != len(words):
            raise self.folder.damaged("its words do not match its vectors")
        return {str(word): row for row, word in enumerate(words)}, np.pad(vectors, ((0, 1), (0, 0)))

    def __call__(self, words: Sequence[str]) -> Floats:
        rows, vectors = self._table
        found: Floats = vectors[[rows.get(word, -1) for word in words]].astype(np.float32)
        return found


def relatedness(passage: Passage, word_vectors: WordVectors | None = None) -> Floats:
    """Compute the relatedness of sentences i and i + d, at [i, d].

    It is the score of the best alignment of their words, weighted by information content. Without `word_vectors`,
    words are compared by the static embeddings of `fast`.
    """
    from scipy.optimize import linear_sum_assignment

    words = [content_words(sentence)[:_MAX_WORDS] for sentence in passage.sentences]
    tokens, table = numbered(words), fast_for(passage.lang).table
    related = np.zeros((len(tokens), _MAX_DISTANCE + 1))
    if not len(tokens.ids):
        return related
    distinct = list(dict.fromkeys(word for sentence in words for word in sentence))
    pieces = table.tokenize(distinct)
    vectors = unit(table.sums(pieces) if word_vectors is None else word_vectors(distinct))
    information = np.zeros(len(pieces))
    # A token's weight is s / (s + its frequency), so this is minus the log of that frequency, from 0 to 1.
    weights = np.clip(table.weights[pieces.ids], 1e-3, 1 - 1e-3)
    np.maximum.at(information, pieces.owners(), 0.5 + np.log(weights / (1 - weights)) / 14)
    offsets = tokens.offsets.tolist()
    for row in np.flatnonzero(tokens.lengths).tolist():
        end = min(len(tokens), row + _MAX_DISTANCE + 1)
        own, later = tokens.ids[offsets[row] : offsets[row + 1]], tokens.ids[offsets[row + 1] : offsets[end]]
        cosines = np.where(own[:, None] == later, 1.0, vectors[own] @ vectors[later].T)
        pairs = cosines * np.minimum(information[own, None], information[later])
        for distance, (a, b) in enumerate(pairwise(running_total(tokens.lengths[row + 1 : end]).tolist()), 1):
            if b > a:
                aligned = pairs[:, a:b][linear_sum_assignment(pairs[:, a:b], maximize=True)].sum()
                related[row, distance] = aligned * (1 / len(own) + 1 / (b - a)) / 2
    return related


@dataclass(frozen=True)
class GraphSeg:
    """Joins neighbouring sentences, and then neighbouring segments, that share a clique."""

    threshold: float = 0.4  # the relatedness that joins two sentences
    shortest: int = 6  # sentences; a shorter segment joins the neighbour that it is more related to
    clique: int = 3  # the fewest sentences in a clique that counts

    GRID: ClassVar[Mapping[str, Sequence[float]]] = {
        "threshold": (0.04, 0.06, 0.08, 0.1, 0.125, 0.15, 0.175, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.8),
        "shortest": (1, 2, 3, 4, 5, 6, 9, 13, 18),
        "clique": (2, 3, 4),
    }

    def decide(self, related: Floats, count: int | None) -> Decision:
        import networkx

        size = len(related)
        rows, distances = np.nonzero(related > self.threshold)
        cliques: list[set[int]] = [set() for _ in range(size)]  # the cliques that each sentence is in
        graph = networkx.Graph(zip(rows.tolist(), (rows + distances).tolist(), strict=True))
        for number, clique in enumerate(networkx.find_cliques(graph)):
            if len(clique) >= self.clique:
                for row in clique:
                    cliques[row].add(number)
        starts = [row for row in range(size) if not row or cliques[row].isdisjoint(cliques[row - 1])]
        merged: list[tuple[int, set[int]]] = []
        for first, end in pairwise([*starts, size]):
            shared = set().union(*cliques[first:end])
            if merged and not shared.isdisjoint(merged[-1][1]):
                merged[-1][1].update(shared)
            else:
                merged.append((first, shared))
        cuts = self._merge_short_segments([*(first for first, _ in merged), size], related)
        across = np.array([_mean_relatedness(related, max(0, row - 3), row, row + 3) for row in range(size)])
        return Decision(np.array(cuts, np.int64), 1 / (1 + (2 * np.maximum(across, 0) / self.threshold) ** 4))

    def _merge_short_segments(self, edges: list[int], related: Floats) -> list[int]:
        """Merge each short segment into the neighbour that it is more related to, and give the cuts that remain."""
        kept = [0]
        for end, after in zip(edges[1:], [*edges[2:], None], strict=True):
            first = kept[-1]
            if end - first < self.shortest:
                left = _mean_relatedness(related, kept[-2], first, end) if first else -np.inf
                if after is not None and _mean_relatedness(related, first, end, after) >= left:
                    continue
                kept = kept[:-1] or [0]
            kept.append(end)
        return kept[1:-1]


def _mean_relatedness(related: Floats, first: int, middle: int, end: int) -> float:
    """Average the relatedness of the compared pairs that have one sentence on each side of `middle`."""
    rows = np.arange(max(first, middle - _MAX_DISTANCE), middle)
    others = rows[:, None] + np.arange(_MAX_DISTANCE + 1)
    pairs = related[rows][(others >= middle) & (others < min(end, len(related)))]
    return float(pairs.mean()) if len(pairs) else 0.0
