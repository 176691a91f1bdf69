"""Writes the network of a model like `fast` as an ONNX graph, and reads it back to train it further."""

import copy
from dataclasses import replace

import numpy as np
import onnx
import torch
from torch import Tensor

from segue.errors import ModelError
from segue.models.neural import CONVOLUTIONAL, NETWORK, NeuralFolder
from segue.scoring.network.features import CUES_FIRST, CUES_LAST, Inputs
from segue.scoring.network.scorer import graph_inputs
from segue.training.export import export
from segue.training.network.convolutional import ConvolutionalNetwork
from segue.training.network.network import BoundaryNetwork
from segue.training.network.recurrent import RecurrentNetwork
from segue.training.recipe import NetworkRecipe

# No prediction uses these weights. The trained parts of the cue embeddings are exported as their sum.
_NOT_EXPORTED = ("coherence.", "nearby.", "paragraph.", "topic", "attention.score.bias", "cues.project", "cues.own")
_SAMPLE_SIZE = 12


def to_onnx(trained: BoundaryNetwork) -> bytes:
    network = copy.deepcopy(trained).cpu().for_export()
    vectors, signals = (np.zeros((_SAMPLE_SIZE, layer.in_features), np.float32) for layer in network.input_layers())
    cues = np.zeros((_SAMPLE_SIZE, CUES_FIRST + CUES_LAST), np.int64)
    inputs = Inputs(vectors, cues, signals, np.tile([0, _SAMPLE_SIZE - 1], (_SAMPLE_SIZE, 1)))
    sample = {name: torch.from_numpy(rows) for name, rows in graph_inputs(inputs, network.method).items()}
    return export(network, sample, "logits", {0 if network.method == CONVOLUTIONAL else 1: "sentences"})


def from_onnx(folder: NeuralFolder, recipe: NetworkRecipe, commonness: Tensor | None = None) -> BoundaryNetwork:
    """Rebuild the network of a model folder, at its own sizes. The layers of the side tasks start afresh.

    `commonness` is each token's frequency in the data that it is to be trained on.
    """
    tensors = onnx.load_from_string(folder.read(NETWORK)).graph.initializer
    weights = {tensor.name: torch.from_numpy(onnx.numpy_helper.to_array(tensor).copy()) for tensor in tensors}
    static = torch.from_numpy(folder.table.codes)
    if commonness is None:
        commonness = torch.zeros(len(static))
    network: BoundaryNetwork
    try:
        if folder.method == CONVOLUTIONAL:
            network = ConvolutionalNetwork(static, commonness, _convolutional_sizes(weights, recipe))
            torch.nn.init.zeros_(network.get_parameter("cues.project"))
            input_layers = ("from_meaning", "from_signals")
        else:
            network = RecurrentNetwork(static.shape[1], commonness, _recurrent_sizes(weights, recipe))
            input_layers = ("encoder.meaning", "encoder.signals")
        network.widen(*(weights[f"{layer}.weight"].shape[1] for layer in input_layers))
        missing = network.load_state_dict(weights, strict=False).missing_keys
    except (KeyError, RuntimeError):
        missing = ["all"]
    if not all(name.startswith(_NOT_EXPORTED) for name in missing):
        raise ModelError(f"{folder.path}: its network was not written by segue train; start from another model")
    return network


def _recurrent_sizes(weights: dict[str, Tensor], recipe: NetworkRecipe) -> NetworkRecipe:
    return replace(
        recipe,
        hidden=weights["first.ahead.weight_hh_l0"].shape[1],
        cue_tokens=len(weights["encoder.placed"]) - 2,
        attention="attention.score.weight" in weights,
    )


def _convolutional_sizes(weights: dict[str, Tensor], recipe: NetworkRecipe) -> NetworkRecipe:
    return replace(
        recipe,
        hidden=len(weights["combine.weight"]),
        layers=sum(name.endswith(".read.weight") for name in weights),
        cue_width=weights["cues.base"].shape[1],
        phrases=len(weights["phrases.weight"]),
        attention="attention.write.weight" in weights,
    )
