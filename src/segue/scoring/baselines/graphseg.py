"""GraphSeg (Glavaš, Nanni and Ponzetto 2016): segments from the cliques of a graph of related sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import pairwise
from typing import ClassVar

import numpy as np

from segue.errors import missing_extra
from segue.evidence import Passage
from segue.models.embeddings import unit
from segue.models.neural import fast_for
from segue.scoring.decoding import Decision
from segue.scoring.terms import content_words, numbered
from segue.support.arrays import Floats, running_total

_MAX_DISTANCE = 10  # sentences that are further apart than this are not compared
_MAX_WORDS = 40  # that are read from each sentence


def require_libraries() -> None:
    """Raise an error if the libraries that GraphSeg needs are not installed."""
    if not (find_spec("scipy") and find_spec("networkx")):
        raise missing_extra("GraphSeg", "graphseg")


def relatedness(passage: Passage) -> Floats:
    """Compute the relatedness of sentences i and i + d, at [i, d].

    It is the score of the best alignment of their words, weighted by information content.
    """
    from scipy.optimize import linear_sum_assignment

    words = [content_words(sentence)[:_MAX_WORDS] for sentence in passage.sentences]
    tokens, table = numbered(words), fast_for(passage.lang).table
    related = np.zeros((len(tokens), _MAX_DISTANCE + 1))
    if not len(tokens.ids):
        return related
    pieces = table.tokenize(list(dict.fromkeys(word for sentence in words for word in sentence)))
    vectors, information = unit(table.sums(pieces)), np.zeros(len(pieces))
    # A token's weight is s / (s + its frequency), so this is minus the log of that frequency, from 0 to 1.
    weights = np.clip(table.weights[pieces.ids], 1e-3, 1 - 1e-3)
    np.maximum.at(information, pieces.owners(), 0.5 + np.log(weights / (1 - weights)) / 14)
    offsets = tokens.offsets.tolist()
    for row in np.flatnonzero(tokens.lengths).tolist():
        end = min(len(tokens), row + _MAX_DISTANCE + 1)
        own, later = tokens.ids[offsets[row] : offsets[row + 1]], tokens.ids[offsets[row + 1] : offsets[end]]
        pairs = (vectors[own] @ vectors[later].T) * np.minimum(information[own, None], information[later])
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
        "threshold": (0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6),
        "shortest": (1, 2, 3, 4, 6, 9),
        "clique": (2, 3),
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
