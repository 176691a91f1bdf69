"""Scores a network in training on the dev splits, as the product would run it."""

from collections.abc import Sequence

import numpy as np
import torch

from segue.arrays import Floats
from segue.evaluation.metrics import scores, tally
from segue.methods.features import Inputs, Layout
from segue.methods.neural import logits, probabilities_of
from segue.methods.pace import paced
from segue.methods.peaks import evidence_from
from segue.methods.table import Table
from segue.training.batches import Material
from segue.training.examples import Example
from segue.training.network import Network

_SENTENCES = 15_000  # read from each corpus at a check


def predict(network: Network, table: Table, example: Example, window: int) -> Floats:
    """Logits, from the sentences only."""

    def run(inputs: Inputs) -> Floats:
        with torch.inference_mode():
            found: Floats = network(*(torch.from_numpy(rows)[None] for rows in inputs))[0].numpy()
        return found

    return logits(run, table, example.tokens, Layout.of(len(example)), window)


def on_dev(network: Network, materials: Sequence[Material], table: Table, window: int) -> tuple[float, float]:
    """Loss and Pk, averaged by the corpora's shares. A loss of 1 is that of knowing only the rate of cuts."""
    results = []
    for material in materials:
        losses, labels, tallies, read = [], [], [], 0
        for document, example in zip(material.documents, material.examples, strict=True):
            found = predict(network, table, example, window)
            losses.append(np.logaddexp(0, np.where(example.labels, -found, found)))
            losses[-1][0] = 0
            labels.append(example.labels)
            words = document.document().word_totals
            evidence = evidence_from(paced(probabilities_of(found), document.sentences, np.diff(words)))
            tallies.append(tally(document.boundaries, np.flatnonzero(evidence.gains > 0).tolist(), words))
            if (read := read + len(example)) > _SENTENCES:
                break
        rate = (np.concatenate(labels).sum() + 0.5) / (read + 1)
        entropy = -rate * np.log(rate) - (1 - rate) * np.log1p(-rate)
        results.append([np.concatenate(losses).mean() / entropy, scores(np.sum(tallies, axis=0))["pk"]])
    loss, pk = np.average(results, axis=0, weights=[material.source.share for material in materials])
    return round(float(loss), 5), round(float(pk), 2)
