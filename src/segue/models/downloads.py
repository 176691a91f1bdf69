"""Fetches pretrained files from Hugging Face and checks them, and names the folder for Segue's own caches."""

import hashlib
import logging
import os
import threading
from pathlib import Path
from typing import NamedTuple

from segue.errors import InputError, ModelError

logger = logging.getLogger(__name__)
_DOWNLOADING = threading.Lock()


class HubFile(NamedTuple):
    """One file of a Hugging Face repository, at a fixed revision."""

    repository: str
    revision: str
    name: str
    megabytes: int
    sha256: str


def download(file: HubFile, alternative: str) -> Path:
    """Find the file in Hugging Face's cache, or download it, and check its hash.

    `alternative` ends the error message when the download fails, as in "use the model 'fast'".
    """
    from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

    with _DOWNLOADING:
        path = try_to_load_from_cache(file.repository, file.name, revision=file.revision)
        if not isinstance(path, str):
            logger.info("Downloading %s from %s (%d MB), once.", file.name, file.repository, file.megabytes)
            try:
                path = hf_hub_download(file.repository, file.name, revision=file.revision)
            except Exception as error:  # the hub's errors and its HTTP client's share no base class
                raise ModelError(
                    f"the model needs {file.repository}, which is not in {constants.HF_HUB_CACHE} and could not be "
                    f"downloaded ({type(error).__name__}); go online once, copy that folder from a machine that has "
                    f"it, or {alternative}"
                ) from None
    with open(path, "rb") as content:
        if hashlib.file_digest(content, "sha256").hexdigest() != file.sha256:
            raise ModelError(f"{Path(path).resolve()}: does not have the expected hash; delete it to download it again")
    return Path(path)


def cache_folder(name: str) -> Path:
    """Make and return a folder under `~/.cache/segue`, or under `XDG_CACHE_HOME` if that is set."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "segue", name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made ({error.strerror}); set XDG_CACHE_HOME to another place") from None
    return folder
