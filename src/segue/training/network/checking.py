"""Scores a network in training on the dev splits, as the product would run it."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch

from segue.evaluation.labelled import LabelledDocument
from segue.evaluation.metrics import scores, tally
from segue.models.constants import DecisionConstants
from segue.models.embeddings import StaticEmbeddings
from segue.models.neural import CONVOLUTIONAL
from segue.scoring.network.decision import evidence_from
from segue.scoring.network.features import Layout
from segue.scoring.network.scorer import logits, run_windows
from segue.support.arrays import Floats, Ints
from segue.training.network.batches import TrainingSource
from segue.training.network.convolutional import ConvolutionalNetwork
from segue.training.network.examples import Example

_SENTENCES = 15_000  # about this many are read from each corpus at a check
_SHIFTS = (-1.5, -1.0, -0.6, -0.3, 0.0, 0.3, 0.6, 1.0, 1.5)
_Prediction = tuple[LabelledDocument, Ints, Floats]  # a document, its running total of words, and its logits


def predict(network: ConvolutionalNetwork, table: StaticEmbeddings, example: Example, window: int) -> Floats:
    """Give an example's logits, from its sentences only."""
    run = partial(run_windows, network.predict, table, CONVOLUTIONAL)
    return logits(run, [(example.tokens, Layout.of(len(example)))], window)[0]


def _predictions(
    network: ConvolutionalNetwork, source: TrainingSource, table: StaticEmbeddings, window: int
) -> list[_Prediction]:
    predictions, read = [], 0
    for document, example in zip(source.documents, source.examples, strict=True):
        predictions.append((document, document.document().word_totals, predict(network, table, example, window)))
        if (read := read + len(example)) > _SENTENCES:
            break
    return predictions


def _pk(predictions: Sequence[_Prediction], constants: DecisionConstants, shift: float = 0.0) -> float:
    tallies = []
    for document, words, found in predictions:
        evidence = evidence_from(found + np.array([shift, 0]), document.sentences, np.diff(words), constants)
        tallies.append(tally(document.boundaries, np.flatnonzero(evidence.gains > 0).tolist(), words))
    return float(scores(np.sum(tallies, axis=0))["pk"])


def on_dev(
    network: ConvolutionalNetwork,
    sources: Sequence[TrainingSource],
    table: StaticEmbeddings,
    window: int,
    constants: DecisionConstants,
) -> tuple[float, float]:
    """Give the loss and Pk, averaged by the corpora's shares. A loss of 1 is that of knowing only the rate of cuts."""
    results = []
    for source in sources:
        predictions = _predictions(network, source, table, window)
        found = np.concatenate([values[1:, 0] for _, _, values in predictions])
        labels = np.concatenate([example.labels[1:] for example in source.examples[: len(predictions)]])
        rate = (labels.sum() + 0.5) / (len(labels) + 1)
        entropy = -rate * np.log(rate) - (1 - rate) * np.log1p(-rate)
        total = np.logaddexp(0, np.where(labels, -found, found)).sum()
        results.append([total / max(1, len(labels)) / entropy, _pk(predictions, constants)])
    loss, pk = np.average(results, axis=0, weights=[source.recipe.share for source in sources])
    return round(float(loss), 5), round(float(pk), 2)


def calibrate(
    network: ConvolutionalNetwork,
    sources: Sequence[TrainingSource],
    table: StaticEmbeddings,
    window: int,
    constants: DecisionConstants,
) -> float:
    """Move the network's bias to where dev Pk is lowest, and return the shift. A larger one must earn more."""
    predictions = [pair for source in sources for pair in _predictions(network, source, table, window)]
    shift = min(_SHIFTS, key=lambda shift: _pk(predictions, constants, shift) + abs(shift))
    with torch.no_grad():
        network.boundary.bias.add_(shift)
    return shift
