"""Turns a trained network into an ONNX graph."""

import copy
import io
import warnings

import torch

from segue.methods.features import CUES_FIRST, CUES_LAST, SIGNALS, Inputs
from segue.training.network import Network


def to_onnx(trained: Network) -> bytes:
    network = copy.deepcopy(trained).cpu().eval()
    size = 12
    sample = (
        torch.zeros(1, size, network.encoder.meaning.in_features),
        torch.zeros(1, size, CUES_FIRST + CUES_LAST, dtype=torch.int64),
        torch.zeros(1, size, SIGNALS),
    )
    graph = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter maps an LSTM to ONNX's own operator at any length. It warns that it is
        # deprecated, and about batches, which are always of one window here.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network,
            sample,
            graph,  # type: ignore[arg-type]
            input_names=list(Inputs._fields),
            output_names=["logits"],
            dynamic_axes={name: {1: "sentences"} for name in (*Inputs._fields, "logits")},
            opset_version=17,
            do_constant_folding=False,  # the weights keep their names, so training can start from them
            dynamo=False,
        )
    return graph.getvalue()
