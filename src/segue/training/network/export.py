"""Writes the network of a model like `fast` as an ONNX graph, and reads it back to train it further."""

import copy
from dataclasses import replace

import numpy as np
import onnx
import torch
from torch import Tensor

from segue.errors import ModelError
from segue.models.neural import NETWORK, NeuralFolder
from segue.scoring.network.features import CUES_FIRST, CUES_LAST, Inputs
from segue.training.export import export
from segue.training.network.convolutional import ConvolutionalNetwork
from segue.training.recipe import NetworkRecipe

# No prediction uses these weights. The trained parts of the cue embeddings are exported as their sum.
_NOT_EXPORTED = ("minor.", "nearby.", "paragraph.", "cues.project", "cues.own")
_SAMPLE_SIZE = 12


def to_onnx(trained: ConvolutionalNetwork) -> bytes:
    network = copy.deepcopy(trained).cpu()
    network.store_cues()
    input_layers = network.from_meaning, network.from_signals
    vectors, signals = (np.zeros((_SAMPLE_SIZE, layer.in_features), np.float32) for layer in input_layers)
    cues = np.zeros((_SAMPLE_SIZE, CUES_FIRST + CUES_LAST), np.int64)
    inputs = Inputs(vectors, cues, signals, np.tile([0, _SAMPLE_SIZE - 1], (_SAMPLE_SIZE, 1)))
    sample = {name: torch.from_numpy(rows) for name, rows in inputs._asdict().items()}
    return export(network, sample, "logits", {0: "sentences"})


def from_onnx(folder: NeuralFolder, recipe: NetworkRecipe, commonness: Tensor | None = None) -> ConvolutionalNetwork:
    """Rebuild the network of a model folder, at its own sizes. The layers of the side tasks start afresh.

    `commonness` is each token's frequency in the data that it is to be trained on.
    """
    tensors = onnx.load_from_string(folder.read(NETWORK)).graph.initializer
    weights = {tensor.name: torch.from_numpy(onnx.numpy_helper.to_array(tensor).copy()) for tensor in tensors}
    static = torch.from_numpy(folder.table.codes)
    if commonness is None:
        commonness = torch.zeros(len(static))
    try:
        network = ConvolutionalNetwork(static, commonness, _sizes(weights, recipe))
        torch.nn.init.zeros_(network.get_parameter("cues.project"))
        network.widen(weights["from_meaning.weight"].shape[1], weights["from_signals.weight"].shape[1])
        # Minor changes are at first expected where boundaries are.
        weights.setdefault("minor.weight", weights["boundary.weight"])
        weights.setdefault("minor.bias", weights["boundary.bias"] - 1)
        missing = network.load_state_dict(weights, strict=False).missing_keys
    except (KeyError, RuntimeError):
        missing = ["all"]
    if not all(name.startswith(_NOT_EXPORTED) for name in missing):
        raise ModelError(f"{folder.path}: has a network that cannot be trained; start from 'fast' or 'accurate'")
    return network


def _sizes(weights: dict[str, Tensor], recipe: NetworkRecipe) -> NetworkRecipe:
    return replace(
        recipe,
        hidden=len(weights["combine.weight"]),
        layers=sum(name.endswith(".read.weight") for name in weights),
        cue_width=weights["cues.base"].shape[1],
        phrases=len(weights["phrases.weight"]),
        attention="attention.write.weight" in weights,
    )
