"""The device that training runs on."""

from collections.abc import Iterator
from contextlib import contextmanager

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
