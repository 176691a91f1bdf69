"""Finds a Whisper model by its size, its Hugging Face repository or its folder."""

import hashlib
import json
import logging
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from segue.errors import ModelError, OptionName
from segue.models.downloads import cache_folder
from segue.readers.recordings.conversion import SOURCE_FILES, convert
from segue.support.files import as_path, opened, shorten, unwritable
from segue.support.media import content_hash

DEFAULT = "base"
SIZES = tuple("tiny base small medium large-v3 large-v3-turbo tiny.en base.en small.en medium.en".split())
_ALIASES = {"large": "large-v3", "turbo": "large-v3-turbo"}
_REVISIONS = {
    "openai/whisper-tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "openai/whisper-small": "973afd24965f72e36ca33b3055d56a652f456b4d",
}
_CONVERTED_WEIGHTS = "model.bin"  # CTranslate2's own format, which holds only arrays
_CONVERTED_FILES = ("config.json", _CONVERTED_WEIGHTS, "tokenizer.json", "preprocessor_config.json", "vocabulary.*")
_CONVERSION_VERSION = 1

logger = logging.getLogger(__name__)


class WhisperChoice(NamedTuple):
    """A Whisper model that the user has named. Nothing is downloaded or loaded until it is needed.

    Attributes:
        name: What the user called it.
        identity: Its repository, or for a folder the hash of its weights.
        folder: Its folder, if it is not on Hugging Face.
    """

    name: str
    identity: str
    folder: Path | None = None

    @staticmethod
    def named(name: str | None) -> "WhisperChoice":
        name = DEFAULT if name is None else str(name)
        if (size := _ALIASES.get(name, name)) in SIZES:
            return WhisperChoice(size, f"openai/whisper-{size}")
        if name and (folder := as_path(name)).is_dir():
            weights = _CONVERTED_WEIGHTS if (folder / _CONVERTED_WEIGHTS).is_file() else "model.safetensors"
            needed = ("config.json", "tokenizer.json", weights) if weights == _CONVERTED_WEIGHTS else SOURCE_FILES
            if missing := [file for file in needed if not (folder / file).is_file()]:
                raise ModelError(
                    f"{name}: is not a whole Whisper model, since it has no {missing[0]}; check the folder"
                )
            with opened(folder / weights) as file:
                return WhisperChoice(name, content_hash(file), folder)
        if re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name):
            return WhisperChoice(name, name)
        raise ModelError(
            OptionName("whisper_model", shorten(name)),
            f" is not known; give one of {', '.join(SIZES)}, a Hugging Face repository, or a folder that exists",
        )

    def runnable_folder(self) -> Path:
        """Give a folder that faster-whisper can load. The first call downloads and converts the model."""
        key = hashlib.sha256(self.identity.encode()).hexdigest()[:16]
        converted = cache_folder("whisper") / f"{key}-v{_CONVERSION_VERSION}"
        if converted.is_dir():
            return converted
        source = self.folder or _download(self.identity)
        if (source / _CONVERTED_WEIGHTS).is_file():
            return source
        logger.info("Converting Whisper %s to 8-bit weights, once.", self.name)
        try:
            with tempfile.TemporaryDirectory(dir=converted.parent) as scratch:
                draft = Path(scratch, "model")
                convert(source, draft, self.name)
                draft.rename(converted)
        except OSError as error:
            if not converted.is_dir():  # otherwise another process has finished the same work first
                raise unwritable(converted, error) from None
        return converted


def _download(repository: str) -> Path:
    """Download a model in the Transformers format, or one that is already converted for CTranslate2."""
    from huggingface_hub import hf_hub_download, snapshot_download, try_to_load_from_cache

    revision = _REVISIONS.get(repository)
    weights = ("model.safetensors", _CONVERTED_WEIGHTS)
    if not any(isinstance(try_to_load_from_cache(repository, file, revision=revision), str) for file in weights):
        logger.info("Downloading %s from Hugging Face, once.", repository)
    try:
        config = Path(hf_hub_download(repository, "config.json", revision=revision))
        settings = json.loads(config.read_bytes())
        if "suppress_ids" in settings:
            return Path(snapshot_download(repository, allow_patterns=list(_CONVERTED_FILES)))
        if settings.get("model_type") == "whisper":
            for file in SOURCE_FILES:
                hf_hub_download(repository, file, revision=config.parent.name)
            return config.parent
    except Exception as error:  # the hub's errors and its HTTP client's share no base class
        raise ModelError(
            f"the Whisper model {repository} could not be downloaded ({type(error).__name__}); check its name and go "
            "online once, or give ",
            OptionName("whisper_model"),
            " a folder that holds the model",
        ) from None
    raise ModelError(f"{repository} is not a Whisper model; give a size such as {DEFAULT}, or another repository")
