"""Segue's cache, in `~/.cache/segue` or under `XDG_CACHE_HOME`.

It holds what users have said and written, so only its owner can read it. It only saves time, so a cache that cannot be
written never stops a job.
"""

import functools
import logging
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from segue.errors import InputError
from segue.support.files import write_private

_PRIVATE_FOLDER = 0o700

logger = logging.getLogger(__name__)


def cache_folder(name: str) -> Path:
    """Give a folder of the cache, to look in and to `keep` files in. It is made if that is possible."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "segue", name)
    with suppress(OSError):
        folder.mkdir(_PRIVATE_FOLDER, parents=True, exist_ok=True)
        folder.chmod(_PRIVATE_FOLDER)
    return folder


def keep(path: Path, data: bytes) -> bool:
    """Write a file into a folder of the cache, and return whether that was possible."""
    try:
        write_private(path, data)
    except InputError:
        _report(path.parent)
        return False
    return True


def writable(folder: Path) -> Path:
    """Give a cache's folder if it can be written to, and otherwise a temporary one that lasts until the program ends.

    This is for files that must be on disk to be used, such as a downloaded model.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return temporary_stand_in(folder)
    return folder


def temporary_stand_in(folder: Path) -> Path:
    """Give the temporary folder that takes the place of a cache's folder that cannot be written."""
    _report(folder)
    return Path(_temporary_folder(folder).name)


@functools.cache
def _temporary_folder(folder: Path) -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix=f"segue-{folder.name}-", ignore_cleanup_errors=True)


@functools.cache  # so each folder is reported once
def _report(folder: Path) -> None:
    logger.info(
        "The cache %s cannot be written, so the next run will repeat this work. Make room in it, or set "
        "XDG_CACHE_HOME to another place.",
        folder,
    )
