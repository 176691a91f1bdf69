"""The folder of `fast`, `accurate` and their kin: a tokenizer, two arrays and an ONNX graph."""

import os
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from segue.errors import ModelError
from segue.models.embeddings import StaticEmbeddings
from segue.models.encoder import NAME as ENCODER
from segue.models.folder import CONFIG, ModelFolder, open_folder, write_folder
from segue.support.files import AnyPath, shorten
from segue.text.languages import ENGLISH
from segue.text.tokenizer import Tokenizer

BUNDLED = Path(__file__).resolve().parent
MULTILINGUAL = "fast-multilingual"
NEURAL, NETWORK = "neural", "network.onnx"
_TABLE = _TOKENIZER, _CODES, _WEIGHTS = "tokenizer.json", "table.npy", "token_weights.npy"


@dataclass(frozen=True)
class NeuralFolder(ModelFolder):
    window: int
    encoder: str | None = None

    @cached_property
    def table(self) -> StaticEmbeddings:
        if self.path == BUNDLED / "accurate" and all(bundled().hashes[n] == self.hashes[n] for n in _TABLE):
            return bundled().table  # the package holds it once
        definition, codes, weights = self.read(_TOKENIZER), self.array(_CODES), self.array(_WEIGHTS)
        try:
            tokenizer = Tokenizer(definition.decode())
        except Exception as error:  # tokenizers raises no narrower type
            raise self.damaged(f"its tokenizer is not valid: {shorten(str(error))}") from None
        if codes.dtype != np.int8 or codes.ndim != 2 or not weights.shape == codes.shape[:1] == (tokenizer.size,):
            raise self.damaged("its table does not match its tokenizer")
        return StaticEmbeddings(tokenizer, codes, weights)


def find_folder(model: AnyPath) -> ModelFolder:
    """The names "fast" and "accurate" always mean the bundled models; a folder of such a name is "./fast"."""
    if model in ("fast", "accurate"):
        return bundled(str(model))
    if not isinstance(model, str | os.PathLike) or not os.path.exists(Path(model, CONFIG)):
        raise ModelError(
            f"there is no model {shorten(str(model), 200)}: use 'fast', 'accurate', a method such as 'texttiling', "
            f"or the path of a folder that segue train wrote, with its {CONFIG}"
        )
    return _open(Path(model))


def find_model(model: AnyPath) -> NeuralFolder:
    folder = find_folder(model)
    if not isinstance(folder, NeuralFolder):
        raise ModelError(f"{model}: is a model of the method {folder.method!r}; give one like 'fast' or 'accurate'")
    return folder


def _open(path: Path) -> ModelFolder:
    folder, config = open_folder(path)
    if folder.method != NEURAL:
        return folder
    window, encoder = config.get("window"), config.get("encoder")
    if not (isinstance(window, int) and 8 <= window <= 4096) or set(folder.hashes) != {*_TABLE, NETWORK}:
        raise folder.damaged(f"{CONFIG} lacks a valid window, or does not list its files")
    if encoder not in (None, ENCODER):
        raise ModelError(f"{path}: needs the encoder {shorten(encoder)}, which this Segue lacks; upgrade Segue")
    return NeuralFolder(folder.path, folder.name, NEURAL, folder.hashes, window, encoder)


def bundled(name: str = "fast") -> NeuralFolder:
    """Each is loaded once, for segmenters, titles, token counts and plots alike."""
    return _find_once(BUNDLED / name)


_find_once = cache(find_model)


def fast_for(lang: str) -> NeuralFolder:
    """The half of `fast` that reads this language."""
    return bundled("fast" if lang == ENGLISH else MULTILINGUAL)


def write_model(
    path: Path, name: str, window: int, table: StaticEmbeddings, network: bytes, training: Any, encoder: str = ""
) -> None:
    """`training` records how the model was made, for people to read."""
    files = dict(zip(_TABLE, (table.tokenizer.definition.encode(), table.codes, table.weights), strict=True))
    named = {"encoder": encoder} if encoder else {}
    write_folder(path, name, NEURAL, files | {NETWORK: network}, window=window, **named, training=training)
