"""Exports a trained network as an ONNX graph."""

import io
import warnings
from collections.abc import Mapping

import torch
from torch import Tensor, nn


def export(network: nn.Module, sample: Mapping[str, Tensor], output: str, axes: Mapping[int, str]) -> bytes:
    """Trace a network on sample inputs. `axes` names those that may have any size, in each tensor that has them."""
    free = {name: {axis: axes[axis] for axis in axes if axis < tensor.ndim} for name, tensor in sample.items()}
    return trace(network, sample, output, free | {output: {axis: f"{name} out" for axis, name in axes.items()}})


def trace(
    network: nn.Module,
    sample: Mapping[str, Tensor],
    output: str,
    free_axes: Mapping[str, Mapping[int, str]],
    fold_constants: bool = False,
) -> bytes:
    """Export a network, given the free axes of each input and of the output. Axes of one name must be of one size.

    Unless constants are folded, the weights keep their names, so that training can start from them.
    """
    graph = io.BytesIO()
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
            dynamic_axes=free_axes,
            opset_version=17,
            do_constant_folding=fold_constants,
            dynamo=False,
        )
    return graph.getvalue()


def export_sentences(encoder: nn.Module) -> bytes:
    """Export a network that takes padded ids and the rows' lengths, and gives a vector for each row."""
    sample = {"ids": torch.full((3, 7), 1), "lengths": torch.tensor([7, 4, 2])}
    return export(encoder, sample, "vectors", {0: "sentences", 1: "words"})
