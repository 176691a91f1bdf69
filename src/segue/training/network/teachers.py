"""Soft targets: the probabilities of trained models, mixed into a batch's labels."""

import numpy as np
import torch

from segue.errors import ModelError
from segue.models.embeddings import StaticEmbeddings
from segue.models.neural import CONVOLUTIONAL, OWN_ENCODER, NeuralFolder, find_model
from segue.scoring.network.features import Inputs
from segue.scoring.network.scorer import NeuralScorer
from segue.training.network.batches import Batch
from segue.training.recipe import Recipe

START = "start"  # as a teacher's name, this means the model that training starts from


class Teachers:
    """A recipe's teachers. They read each batch as the student does, after its augmentation."""

    def __init__(self, recipe: Recipe, table: StaticEmbeddings, base: NeuralFolder | None = None) -> None:
        self._weight = recipe.soft_targets
        folders = [base if base and name == START else find_model(name) for name in recipe.teachers]
        encoder = (None, None) if base is None else (base.encoder, base.hashes.get(OWN_ENCODER))
        for folder in folders:
            same_inputs = folder.method == CONVOLUTIONAL and (folder.encoder, folder.hashes.get(OWN_ENCODER)) == encoder
            if not same_inputs or not np.array_equal(folder.table.codes, table.codes):
                raise ModelError(f"{folder.path}: reads other inputs than this recipe's model; choose another teacher")
        self._scorers = [NeuralScorer(folder) for folder in folders]

    def softened(self, batch: Batch) -> Batch:
        """Move the labels towards the probabilities that the teachers' mean logits give."""
        if not self._scorers:
            return batch
        inputs = Inputs(*(rows.numpy() for rows in batch[: len(Inputs._fields)]))
        logits = np.mean([scorer.run_network(inputs)[:, 0] for scorer in self._scorers], axis=0)
        return batch._replace(labels=batch.labels.lerp(torch.from_numpy(logits).sigmoid(), self._weight))
