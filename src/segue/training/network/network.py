"""What the recurrent and the convolutional network share: their outputs, and the losses on them."""

from typing import ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from segue.scoring.network.features import Inputs
from segue.scoring.network.scorer import graph_inputs
from segue.support.arrays import Floats
from segue.training.network.batches import NEARBY, Batch
from segue.training.recipe import NetworkRecipe

TOPICS = 100  # the number of clusters, for the side task of predicting topics


class BoundaryNetwork(nn.Module):
    """Gives each sentence two logits: that it opens a segment and, if so, that it opens a top-level one."""

    method: ClassVar[str]  # the method that its model folder names
    recipe: NetworkRecipe
    topic_centres: Tensor

    def add_outputs(self, width: int, table_width: int) -> None:
        """Add the layers that read each sentence's state. All but the first two serve only side tasks."""
        self.boundary = nn.Linear(width, 1)
        self.top = nn.Linear(width, 1)
        self.nearby = nn.Linear(width, 2 * len(NEARBY))
        self.paragraph = nn.Linear(width, 1)
        nn.init.constant_(self.boundary.bias, -2.5)
        if self.recipe.topics:
            self.topic = nn.Linear(width, TOPICS)
            self.register_buffer("topic_centres", torch.zeros(TOPICS, table_width))

    def input_layers(self) -> tuple[nn.Linear, nn.Linear]:
        """Give the layers that read the vectors and the signals."""
        raise NotImplementedError

    def widen(self, vectors: int, signals: int) -> None:
        """Take this many inputs. The new ones have zero weights, so they change nothing until trained."""
        for layer, size in zip(self.input_layers(), (vectors, signals), strict=True):
            layer.weight = nn.Parameter(functional.pad(layer.weight.detach(), (0, size - layer.in_features)))
            layer.in_features = size

    def outputs(self, states: Tensor) -> Tensor:
        return torch.cat([self.boundary(states), self.top(states)], dim=-1)

    def output_loss(self, states: Tensor, batch: Batch) -> Tensor:
        """Add up the losses of the outputs, given a row of `states` for each sentence of the batch."""
        tasks = (
            (1.0, self.boundary, batch.labels[:, None]),
            (self.recipe.levels, self.top, batch.tops[:, None]),
            (self.recipe.nearby, self.nearby, batch.nearby),
            (self.recipe.paragraphs, self.paragraph, batch.opens[:, None]),
        )
        is_gap = _is_gap(batch)
        return torch.stack([weight * mean_error(layer(states), truth, is_gap) for weight, layer, truth in tasks]).sum()

    def topic_loss(self, states: Tensor, batch: Batch) -> Tensor | float:
        """Yu et al.'s task: predict the cluster nearest to what the window holds of a sentence's segment."""
        if not self.recipe.topics:
            return 0.0
        cosines = batch.vectors[:, : self.topic_centres.shape[1]] @ self.topic_centres.T
        is_gap = _is_gap(batch)
        segments = ((batch.labels >= 0.5) | ~is_gap).cumsum(dim=0) - 1
        topics = torch.zeros_like(cosines).index_add(0, segments, cosines).argmax(dim=-1)[segments]
        errors = functional.cross_entropy(self.topic(states), topics, reduction="none")
        return self.recipe.topics * (errors * is_gap).sum() / is_gap.sum().clamp(min=1)

    def loss(self, batch: Batch) -> Tensor:
        raise NotImplementedError

    def for_export(self) -> "BoundaryNetwork":
        """Give the network to export. This one may be changed."""
        return self

    def predict(self, inputs: Inputs) -> Floats:
        device = self.boundary.bias.device
        tensors = [torch.from_numpy(rows).to(device) for rows in graph_inputs(inputs, self.method).values()]
        with torch.inference_mode():
            logits: Floats = self(*tensors).cpu().numpy()
        return logits.reshape(-1, 2)


def _is_gap(batch: Batch) -> Tensor:
    """Mark every sentence but the first of each window, which has no gap before it."""
    return batch.bounds[:, 0] != torch.arange(len(batch.bounds), device=batch.bounds.device)


def mean_error(logits: Tensor, truth: Tensor, counted: Tensor) -> Tensor:
    """Average the binary cross-entropy over the `counted` rows. A negative truth is unknown, and costs nothing."""
    errors = functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")
    return ((errors * (truth >= 0)).mean(dim=-1) * counted).sum() / counted.sum().clamp(min=1)
