"""Finds a Whisper model by its size, its Hugging Face repository or its folder."""

import hashlib
import json
import logging
import re
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from segue.errors import ModelError, OptionName
from segue.models.downloads import cached, fetch
from segue.readers.recordings.conversion import SOURCE_FILES, convert
from segue.support.cache import cache_folder, temporary_stand_in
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
_OPTIONAL_CONVERTED_FILES = ("preprocessor_config.json", "vocabulary.json", "vocabulary.txt")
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
            return self._convert(source, converted)
        except OSError:
            converted = temporary_stand_in(converted.parent) / converted.name
        try:
            return self._convert(source, converted)
        except OSError as error:
            raise unwritable(converted, error, "make room, or set XDG_CACHE_HOME to a place that has it") from None

    def _convert(self, source: Path, target: Path) -> Path:
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            draft = Path(scratch, "model")
            convert(source, draft, self.name)
            try:
                draft.rename(target)
            except OSError:
                if not target.is_dir():  # otherwise another process has finished the same work first
                    raise
        return target


def _download(repository: str) -> Path:
    """Download a model in the Transformers format, or one that is already converted for CTranslate2."""
    from huggingface_hub.errors import EntryNotFoundError

    revision = _REVISIONS.get(repository)
    try:
        if not any(cached(repository, file, revision) for file in ("model.safetensors", _CONVERTED_WEIGHTS)):
            logger.info("Downloading %s from Hugging Face, once.", repository)
        config = fetch(repository, "config.json", revision)
        settings, commit = json.loads(config.read_bytes()), config.parent.name
        if "suppress_ids" in settings:
            for file in _OPTIONAL_CONVERTED_FILES:
                with suppress(EntryNotFoundError):
                    fetch(repository, file, commit)
            fetch(repository, "tokenizer.json", commit)  # without it, faster-whisper would download one itself
            return fetch(repository, _CONVERTED_WEIGHTS, commit).parent
        if settings.get("model_type") == "whisper":
            return [fetch(repository, file, commit) for file in SOURCE_FILES][-1].parent
    except Exception as error:  # the hub's errors and its HTTP client's share no base class
        raise ModelError(
            f"the Whisper model {repository} could not be downloaded ({type(error).__name__}); check its name and go "
            "online once, or give ",
            OptionName("whisper_model"),
            " a folder that holds the model",
        ) from None
    raise ModelError(f"{repository} is not a Whisper model; give a size such as {DEFAULT}, or another repository")
