"""The device that training runs on."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import torch

from segue.errors import InputError
from segue.support.files import shorten


def torch_device(name: str) -> torch.device:
    kind, _, number = name.partition(":") if isinstance(name, str) else ("", "", "")
    if kind not in ("cpu", "cuda", "mps") or (number and not number.isdecimal()):
        raise InputError(f"there is no device {shorten(name)} to train on: use cpu, cuda, cuda:1 or mps")
    present = {"cpu": 1, "cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available())}[kind]
    if int(number or 0) >= present:
        raise InputError(f"torch finds no device {name!r}; check the drivers and torch's build, or use cpu")
    return torch.device(name)


@contextmanager
def without_denormals() -> Iterator[None]:
    """Treat the very smallest floats as zero, since a CPU computes with them very slowly."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


def has_bfloat16(device: torch.device) -> bool:
    """Say whether the device multiplies 16-bit floats itself. Where they are emulated, they are slower than 32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())


def mixed_precision(device: torch.device) -> AbstractContextManager[object]:
    """Multiply in 16-bit floats if the device does that itself."""
    return torch.autocast(device.type, torch.bfloat16) if has_bfloat16(device) else nullcontext()
