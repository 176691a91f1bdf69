"""Fetches pretrained files from Hugging Face and checks them."""

import logging
import os
import threading
from pathlib import Path
from typing import NamedTuple

from segue.errors import ModelError
from segue.support.cache import writable
from segue.support.files import file_hash

logger = logging.getLogger(__name__)
_DOWNLOADING = threading.Lock()


class HubFile(NamedTuple):
    """One file of a Hugging Face repository, at a fixed revision."""

    repository: str
    revision: str
    name: str
    megabytes: int
    sha256: str


def switch_off_telemetry() -> None:
    """Keep Hugging Face's libraries from reporting on this machine. Call this before anything that may download."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # for the library that moves large files, and for child processes
    from huggingface_hub import constants

    constants.HF_HUB_DISABLE_TELEMETRY = True  # the variable was read at the first import, which may have been earlier


def fetch(repository: str, name: str, revision: str | None = None) -> Path:
    """Find a file in Hugging Face's cache, or download it. The errors are those of `hf_hub_download`."""
    if path := cached(repository, name, revision):
        return path
    from huggingface_hub import constants, hf_hub_download

    return Path(hf_hub_download(repository, name, revision=revision, cache_dir=writable(Path(constants.HF_HUB_CACHE))))


def cached(repository: str, name: str, revision: str | None = None) -> Path | None:
    """Find a file in Hugging Face's cache, without going online."""
    switch_off_telemetry()
    from huggingface_hub import try_to_load_from_cache

    path = try_to_load_from_cache(repository, name, revision=revision)
    return Path(path) if isinstance(path, str) else None


def download(file: HubFile, alternative: str) -> Path:
    """Find the file in Hugging Face's cache, or download it, and check its hash.

    `alternative` ends the error message when the download fails, as in "use the model 'fast'".
    """
    from huggingface_hub import constants

    with _DOWNLOADING:
        path = cached(file.repository, file.name, file.revision)
        if path is None:
            logger.info("Downloading %s from %s (%d MB), once.", file.name, file.repository, file.megabytes)
            try:
                path = fetch(file.repository, file.name, file.revision)
            except Exception as error:  # the hub's errors and its HTTP client's share no base class
                raise ModelError(
                    f"the model needs {file.repository}, which is not in {constants.HF_HUB_CACHE} and could not be "
                    f"downloaded ({type(error).__name__}); go online once, copy that folder from a machine that has "
                    f"it, or {alternative}"
                ) from None
    if file_hash(path) != file.sha256:
        raise ModelError(f"{path.resolve()}: does not have the expected hash; delete it to download it again")
    return path
