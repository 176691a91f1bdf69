"""Writes a fine-tuned encoder as an ONNX graph with 8-bit weights, and reads it back to train it further."""

import copy
import logging
import tempfile
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from segue.errors import ModelError
from segue.models.neural import OWN_ENCODER, NeuralFolder
from segue.models.sessions import runtime
from segue.training.encoder.network import EncoderNetwork
from segue.training.export import trace


class _OneSnippet(nn.Module):
    """The encoder as the product runs it: on one snippet, with each sentence's outputs side by side."""

    def __init__(self, network: EncoderNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
        topics, features, logits = self.network(ids[None], starts[None], ends[None])
        return torch.cat([functional.normalize(topics[0]), features[0], logits[0]], dim=1)


def to_onnx(network: EncoderNetwork) -> bytes:
    """Export the encoder with its layers in 32-bit floats."""
    sample = {"ids": torch.arange(9), "starts": torch.tensor([1, 4]), "ends": torch.tensor([4, 8])}
    axes = {"ids": {0: "tokens"}} | {name: {0: "sentences"} for name in ("starts", "ends", "descriptions")}
    with torch.no_grad():
        return trace(_OneSnippet(copy.deepcopy(network).cpu()), sample, "descriptions", axes, fold_constants=True)


def quantised(graph: bytes) -> bytes:
    """Store the layers' matrices as 8-bit integers."""
    runtime()
    from onnxruntime.quantization import quantize_dynamic

    with tempfile.TemporaryDirectory() as folder:
        whole, small = Path(folder, "whole.onnx"), Path(folder, "small.onnx")
        whole.write_bytes(graph)
        logging.disable(logging.WARNING)  # it advises on the root logger that the graph be optimised first
        try:
            # With the full range, the products overflow on processors that have AVX2 and not VNNI.
            quantize_dynamic(whole, small, ["MatMul"], per_channel=True, reduce_range=True)
        finally:
            logging.disable(logging.NOTSET)
        return small.read_bytes()


def load_trained_layers(network: EncoderNetwork, folder: NeuralFolder) -> None:
    """Give the network the weights of the folder's encoder. Its frozen layers keep their unrounded, pretrained ones."""
    graph = onnx.load_from_string(folder.read(OWN_ENCODER)).graph
    stored = {tensor.name: torch.from_numpy(onnx.numpy_helper.to_array(tensor).copy()) for tensor in graph.initializer}
    weights = {name.removeprefix("network."): value for name, value in stored.items()}
    for node in graph.node:
        if node.op_type == "MatMulInteger":  # its name is the layer's path, as in /network/last/query/MatMul_quant
            matrix, layer = node.input[1].removesuffix("_quantized"), ".".join(node.name.split("/")[2:-1])
            codes, zeros, scales = (stored[f"{matrix}_{part}"].float() for part in ("quantized", "zero_point", "scale"))
            weights[f"{layer}.weight"] = ((codes - zeros) * scales).T
    trained = [name for name, parameter in network.named_parameters() if parameter.requires_grad]
    try:
        network.load_state_dict({name: weights[name] for name in trained}, strict=False)
    except (KeyError, RuntimeError):
        raise ModelError(
            f"{folder.path}: its encoder has other layers than fine_tuning describes; use the base and the "
            "frozen_layers that it was trained with"
        ) from None
