"""Soft targets: the probabilities of trained models, mixed into a batch's labels."""

import numpy as np
import torch

from segue.errors import ModelError
from segue.models.embeddings import StaticEmbeddings
from segue.models.neural import CONVOLUTIONAL, OWN_ENCODER, NeuralFolder, find_model
from segue.scoring.network.features import Inputs
from segue.scoring.network.scorer import NeuralScorer
from segue.support.arrays import Floats
from segue.training.network.batches import Batch
from segue.training.recipe import Recipe

START = "start"  # as a teacher's name, this means the model that training starts from


class Teachers:
    """A recipe's teachers. They read each batch as the student does, after its augmentation."""

    def __init__(self, recipe: Recipe, table: StaticEmbeddings, base: NeuralFolder | None = None) -> None:
        self._weight = recipe.soft_targets
        self._folders = [base if base and name == START else find_model(name) for name in recipe.teachers]
        own_encoder = None if base is None else base.hashes.get(OWN_ENCODER)
        for folder in self._folders:
            same_encoder = (folder.encoder or "", folder.hashes.get(OWN_ENCODER)) == (recipe.encoder, own_encoder)
            if not same_encoder or not np.array_equal(folder.table.codes, table.codes):
                raise ModelError(f"{folder.path}: reads other inputs than this recipe's model; choose another teacher")
        self._scorers = [NeuralScorer(folder) for folder in self._folders]

    def softened(self, batch: Batch) -> Batch:
        """Move the labels towards the probabilities that the teachers' mean logits give."""
        if not self._scorers:
            return batch
        logits = np.mean([self._logits(number, batch) for number in range(len(self._scorers))], axis=0)
        return batch._replace(labels=batch.labels.lerp(torch.from_numpy(logits[:, 0]).sigmoid(), self._weight))

    def _logits(self, number: int, batch: Batch) -> Floats:
        inputs, run = [rows.numpy() for rows in batch[: len(Inputs._fields)]], self._scorers[number].run_network
        if self._folders[number].method == CONVOLUTIONAL:
            return run(Inputs(*inputs))
        edges = batch.lengths.cumsum(0)[:-1].numpy()
        windows = zip(*(np.split(rows, edges) for rows in inputs), strict=True)
        return np.concatenate([run(Inputs(*window)) for window in windows])
