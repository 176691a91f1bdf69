"""GraphSeg as its paper words it. Model folders whose settings name a `clique` were tuned for these rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import numpy as np

from segue.scoring.baselines.graphseg import decision, merged_cuts
from segue.scoring.decoding import Decision
from segue.support.arrays import Floats


@dataclass(frozen=True)
class CliqueGraphSeg:
    """Joins neighbouring sentences, and then neighbouring segments, that share a clique."""

    threshold: float = 0.4  # the relatedness that joins two sentences
    shortest: int = 6  # sentences; a shorter segment joins the neighbour that it is more related to
    clique: int = 3  # the fewest sentences in a clique that counts

    GRID: ClassVar[Mapping[str, Sequence[float]]] = {}  # it is no longer tuned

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
        cuts = merged_cuts([*(first for first, _ in merged), size], related, self.shortest)
        return decision(cuts, related, self.threshold)
