"""From a trained network to an ONNX graph, and back."""

import copy
import io
import warnings
from collections.abc import Mapping
from dataclasses import replace

import onnx
import torch
from torch import Tensor, nn

from segue.errors import ModelError
from segue.models.neural import NETWORK, NeuralFolder
from segue.scoring.neural.features import CUES_FIRST, CUES_LAST, Inputs
from segue.training.recipe import NetworkRecipe
from segue.training.static.network import Network

_NOT_EXPORTED = ("coherence.", "nearby.", "paragraph.", "topic", "attention.score.bias")  # no prediction uses them


def export(network: nn.Module, sample: Mapping[str, Tensor], output: str, axes: Mapping[int, str]) -> bytes:
    """`axes` are those that may have any size, in each tensor that has them."""
    graph = io.BytesIO()
    free = {name: {axis: axes[axis] for axis in axes if axis < tensor.ndim} for name, tensor in sample.items()}
    with warnings.catch_warnings():
        # The tracing exporter maps an LSTM to ONNX's own operator at any length. It warns that it is
        # deprecated, and about batches, which the tests show to work.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.eval(),
            tuple(sample.values()),
            graph,  # type: ignore[arg-type]
            input_names=list(sample),
            output_names=[output],
            dynamic_axes=free | {output: {axis: f"{name} out" for axis, name in axes.items()}},
            opset_version=17,
            do_constant_folding=False,  # the weights keep their names, so training can start from them
            dynamo=False,
        )
    return graph.getvalue()


def export_sentences(encoder: nn.Module) -> bytes:
    """A network from padded ids, and the rows' lengths, to a vector for each row."""
    sample = {"ids": torch.full((3, 7), 1), "lengths": torch.tensor([7, 4, 2])}
    return export(encoder, sample, "vectors", {0: "sentences", 1: "words"})


def to_onnx(trained: Network) -> bytes:
    network, size = copy.deepcopy(trained).cpu(), 12
    sample = (
        torch.zeros(1, size, network.encoder.meaning.in_features),
        torch.zeros(1, size, CUES_FIRST + CUES_LAST, dtype=torch.int64),
        torch.zeros(1, size, network.encoder.signals.in_features),
    )
    return export(network, dict(zip(Inputs._fields, sample, strict=True)), "logits", {1: "sentences"})


def from_onnx(folder: NeuralFolder, recipe: NetworkRecipe) -> Network:
    """The network of a model folder, at its own sizes. The heads of the side tasks start afresh."""
    tensors = onnx.load_from_string(folder.read(NETWORK)).graph.initializer
    weights = {tensor.name: torch.from_numpy(onnx.numpy_helper.to_array(tensor).copy()) for tensor in tensors}
    try:
        sizes = replace(
            recipe,
            hidden=weights["first.ahead.weight_hh_l0"].shape[1],
            cue_tokens=len(weights["encoder.placed"]) - 2,
            attention="attention.score.weight" in weights,
        )
        network = Network(folder.table.codes.shape[1], torch.zeros(len(folder.table.codes)), sizes)
        network.encoder.widen(*(weights[f"encoder.{name}.weight"].shape[1] for name in ("meaning", "signals")))
        missing = network.load_state_dict(weights, strict=False).missing_keys
    except (KeyError, RuntimeError):
        missing = ["all"]
    if not all(name.startswith(_NOT_EXPORTED) for name in missing):
        raise ModelError(f"{folder.path}: its network was not written by segue train; start from another model")
    return network
