"""GraphSeg (Glavaš, Nanni and Ponzetto 2016): segments from a graph of related sentences.

Where the paper and its authors' Java code differ, this follows the code. docs/papers.md lists the differences.
"""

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
from segue.scoring.terms import content_words, numbered, stems
from segue.support.arrays import Floats, running_total

VOCABULARY, VECTORS = "vocabulary.json", "vectors.npy"
_MAX_DISTANCE, _MAX_CLIQUE_DISTANCE = 25, 10  # sentences that are further apart than this are not compared
_ALONE = -1  # the label of a sentence that has no segment yet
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


def relatedness(passage: Passage, word_vectors: WordVectors | None = None, for_cliques: bool = False) -> Floats:
    """Compute the relatedness of sentences i and i + d, at [i, d].

    It is the score of the best alignment of their words, weighted by information content. Without `word_vectors`,
    words are compared by the static embeddings of `fast`. A pair of words has the information of the rarer one, or
    of the commoner with `for_cliques`, which gives what `CliqueGraphSeg` was tuned on.
    """
    from scipy.optimize import linear_sum_assignment

    words = [content_words(sentence)[:_MAX_WORDS] for sentence in passage.sentences]
    tokens, table = numbered(words), fast_for(passage.lang).table
    reach = _MAX_CLIQUE_DISTANCE if for_cliques else _MAX_DISTANCE
    related = np.zeros((len(tokens), reach + 1))
    if not len(tokens.ids):
        return related
    distinct = list(dict.fromkeys(word for sentence in words for word in sentence))
    pieces = table.tokenize(distinct)
    vectors = unit(table.sums(pieces) if word_vectors is None else word_vectors(distinct))
    information = table.rarities(pieces)
    forms = np.arange(len(distinct)) if for_cliques else numbered([stems(distinct)]).ids
    least, of_pair = (-1, np.minimum) if for_cliques else (0, np.maximum)
    offsets = tokens.offsets.tolist()
    for row in np.flatnonzero(tokens.lengths).tolist():
        end = min(len(tokens), row + reach + 1)
        own, later = tokens.ids[offsets[row] : offsets[row + 1]], tokens.ids[offsets[row + 1] : offsets[end]]
        cosines = np.where(forms[own, None] == forms[later], 1.0, np.maximum(vectors[own] @ vectors[later].T, least))
        pairs = cosines * of_pair(information[own, None], information[later])
        for distance, (a, b) in enumerate(pairwise(running_total(tokens.lengths[row + 1 : end]).tolist()), 1):
            if b > a:
                aligned = pairs[:, a:b][linear_sum_assignment(pairs[:, a:b], maximize=True)].sum()
                related[row, distance] = aligned * (1 / len(own) + 1 / (b - a)) / 2
    return related


@dataclass(frozen=True)
class GraphSeg:
    """Grows segments along the graph's edges, and then merges lone sentences and short segments into a neighbour."""

    threshold: float = 0.2  # the relatedness that makes an edge
    shortest: int = 6  # sentences; a shorter segment joins the neighbour that it is more related to

    GRID: ClassVar[Mapping[str, Sequence[float]]] = {
        "threshold": (0.04, 0.06, 0.08, 0.1, 0.125, 0.15, 0.175, 0.2, 0.25, 0.3, 0.4, 0.6),
        "shortest": (2, 3, 4, 5, 6, 9, 13, 18, 26),
    }

    def decide(self, related: Floats, count: int | None) -> Decision:
        labels = self._grown(related)
        _place_lone_sentences(labels, related)
        edges = [0, *(np.flatnonzero(np.diff(labels)) + 1).tolist(), len(related)]
        return decision(merged_cuts(edges, related, self.shortest), related, self.threshold)

    def _grown(self, related: Floats) -> list[int]:
        """Give each sentence the number of its segment, or `_ALONE`. Two segments are never joined at this stage.

        Related neighbours start a segment, and it takes in a sentence beside it that is related to any of its own.
        The authors reach the edges through the maximal cliques, which only changes their order.
        """
        labels = [_ALONE] * len(related)
        rows, distances = np.nonzero(related > self.threshold)
        edges, has_grown = list(zip(rows.tolist(), (rows + distances).tolist(), strict=True)), True
        while has_grown:
            waiting = []
            for first, last in edges:
                if labels[first] == labels[last] == _ALONE and last == first + 1:
                    labels[first] = labels[last] = first
                elif labels[first] == _ALONE != labels[last] == labels[first + 1]:
                    labels[first] = labels[last]
                elif labels[last] == _ALONE != labels[first] == labels[last - 1]:
                    labels[last] = labels[first]
                elif _ALONE in (labels[first], labels[last]):
                    waiting.append((first, last))
            edges, has_grown = waiting, len(waiting) < len(edges)
        return labels


def _place_lone_sentences(labels: list[int], related: Floats) -> None:
    """Put each sentence that has no segment with the neighbouring segment, or sentence, that it is more related to."""
    first = 0  # of the segment before this sentence
    for row in range(len(labels)):
        if labels[row] == _ALONE:
            end = row + 2
            while end < len(labels) and labels[end] == labels[row + 1] != _ALONE:
                end += 1
            before = mean_relatedness(related, first, row, row + 1) if row else -np.inf
            if row + 1 == len(labels) or before >= mean_relatedness(related, row, row + 1, end):
                labels[row] = labels[row - 1]
            elif labels[row + 1] == _ALONE:
                labels[row] = labels[row + 1] = row
            else:
                labels[row] = labels[row + 1]
        if row and labels[row] != labels[row - 1]:
            first = row


def merged_cuts(edges: list[int], related: Floats, shortest: int) -> list[int]:
    """Merge each short segment into the neighbour that it is more related to, and give the cuts that remain."""
    kept = [0]
    for end, after in zip(edges[1:], [*edges[2:], None], strict=True):
        first = kept[-1]
        if end - first < shortest:
            left = mean_relatedness(related, kept[-2], first, end) if first else -np.inf
            if after is not None and mean_relatedness(related, first, end, after) >= left:
                continue
            kept = kept[:-1] or [0]
        kept.append(end)
    return kept[1:-1]


def decision(cuts: list[int], related: Floats, threshold: float) -> Decision:
    """Add to the cuts each gap's strength, which is high where the three sentences on each side are unrelated."""
    across = np.array([mean_relatedness(related, max(0, row - 3), row, row + 3) for row in range(len(related))])
    return Decision(np.array(cuts, np.int64), 1 / (1 + (2 * np.maximum(across, 0) / threshold) ** 4))


def mean_relatedness(related: Floats, first: int, middle: int, end: int) -> float:
    """Average the relatedness of the compared pairs that have one sentence on each side of `middle`."""
    rows = np.arange(max(first, middle - related.shape[1] + 1), middle)
    others = rows[:, None] + np.arange(related.shape[1])
    pairs = related[rows][(others >= middle) & (others < min(end, len(related)))]
    return float(pairs.mean()) if len(pairs) else 0.0
