"""Makes an exported graph small enough to ship, by rounding its weights or by leaving them to be downloaded."""

from pathlib import Path

import numpy as np
import onnx
from huggingface_hub.errors import EntryNotFoundError, HFValidationError
from onnx import helper, numpy_helper
from safetensors.numpy import load_file

from segue.errors import ModelError
from segue.models.downloads import HubFile, fetch
from segue.support.files import file_hash

_WEIGHTS_FILE = "model.safetensors"
_FEWEST_NUMBERS = 4096  # a smaller array is not worth rounding


def in_eight_bits(graph: bytes) -> bytes:
    """Store each large matrix as 8-bit integers, with a scale for each row.

    The graph turns them back into floats, so a sentence's result does not depend on the rest of its batch.
    """
    model = onnx.load_from_string(graph)
    for tensor in list(model.graph.initializer):
        values = numpy_helper.to_array(tensor)
        if values.dtype != np.float32 or values.ndim < 2 or values.size < _FEWEST_NUMBERS:
            continue
        scales = np.maximum(np.abs(values).max(axis=-1, keepdims=True) / 127, np.finfo(np.float32).tiny)
        name, codes = tensor.name, np.round(values / scales).astype(np.int8)
        tensor.CopyFrom(numpy_helper.from_array(codes, f"{name}.codes"))
        model.graph.initializer.append(numpy_helper.from_array(scales, f"{name}.scales"))
        model.graph.node.insert(0, helper.make_node("Mul", [f"{name}.floats", f"{name}.scales"], [name]))
        model.graph.node.insert(
            0, helper.make_node("Cast", [f"{name}.codes"], [f"{name}.floats"], to=onnx.TensorProto.FLOAT)
        )
    rounded: bytes = model.SerializeToString()
    return rounded


def published_weights(repository: str) -> tuple[HubFile, Path]:
    """Find a Hugging Face model's weights, and describe them so that the very same file can be downloaded again."""
    try:
        path = fetch(repository, _WEIGHTS_FILE)
    except (EntryNotFoundError, HFValidationError, OSError) as error:
        raise ModelError(
            f"download_encoder is true, and Hugging Face gave no {_WEIGHTS_FILE} for {repository!r}; set it to false"
        ) from error
    revision = path.parent.name  # the cache keeps each file in a folder named for its commit
    return HubFile(repository, revision, _WEIGHTS_FILE, round(path.stat().st_size / 1e6), file_hash(path)), path


def without_weights(graph: bytes, weights: Path) -> tuple[bytes, dict[str, str]]:
    """Take out of a graph each array that a safetensors file also holds.

    With the graph comes a table from its name for each such array to the file's name for it.
    """
    held = {(values.shape, values.tobytes()): name for name, values in load_file(weights).items()}
    model, names = onnx.load_from_string(graph), {}
    for tensor in model.graph.initializer:
        if name := held.get((tuple(tensor.dims), tensor.raw_data)):
            names[tensor.name] = name
            onnx.external_data_helper.set_external_data(tensor, _WEIGHTS_FILE)
            tensor.ClearField("raw_data")
    return model.SerializeToString(), names
