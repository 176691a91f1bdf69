"""ONNX Runtime sessions: quiet, on one thread unless asked, and with its telemetry off."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from segue.errors import ModelError
from segue.support.files import shorten

# Each device's execution provider, and the build of ONNX Runtime that has it.
DEVICES = {
    "cpu": ("CPUExecutionProvider", "onnxruntime"),
    "cuda": ("CUDAExecutionProvider", "onnxruntime-gpu"),
    "directml": ("DmlExecutionProvider", "onnxruntime-directml"),
    "coreml": ("CoreMLExecutionProvider", "onnxruntime for macOS"),
}


def runtime() -> Any:
    """Import ONNX Runtime."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import; the API's switch can come too late
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # in case the host program imported it first
    return onnxruntime


def check_device(device: str) -> None:
    if not isinstance(device, str) or device not in DEVICES:
        raise ModelError(f"there is no device {shorten(device)}: use one of {', '.join(DEVICES)}")
    provider, build = DEVICES[device]
    if device != "cpu" and provider not in runtime().get_available_providers():
        raise ModelError(f"the device {device!r} needs {provider}, which is not installed: install {build}, or use cpu")


def session(
    graph: bytes | Path, device: str = "cpu", threads: int = 1, weights: Mapping[str, Any] | None = None
) -> Any:
    """Load a graph. `weights` holds the arrays that it marks as external, by their names."""
    library, provider = runtime(), DEVICES[device][0]
    options = library.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    options.log_severity_level = 4
    if weights:
        values = [library.OrtValue.ortvalue_from_numpy(array) for array in weights.values()]
        options.add_external_initializers(list(weights), values)  # the session copies them as it starts
    opened = library.InferenceSession(graph, options, providers=[provider])
    if provider not in opened.get_providers():  # it falls back to the processor when a driver is missing
        raise ModelError(f"{provider} did not start: check the drivers for the device {device!r}, or use cpu")
    return opened
