"""The model folder: a versioned config, a tokenizer, two arrays and an ONNX graph. Nothing in it is code."""

import hashlib
import io
import json
import os
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from segue.errors import ModelError
from segue.evidence import ModelId
from segue.files import AnyPath, shorten
from segue.languages import ENGLISH
from segue.methods.encoder import NAME as ENCODER
from segue.methods.table import Table
from segue.tokens import Tokenizer

VERSION = 1
BUNDLED = Path(__file__).resolve().parent
MULTILINGUAL = "fast-multilingual"
_CONFIG, _TOKENIZER, _CODES, _WEIGHTS, _NETWORK = (
    "config.json",
    "tokenizer.json",
    "table.npy",
    "token_weights.npy",
    "network.onnx",
)
_FILES = (_TOKENIZER, _CODES, _WEIGHTS, _NETWORK)


@dataclass(frozen=True)
class ModelFolder:
    """The config, read and checked. The other files are read, and checked against it, on first use."""

    path: Path
    name: str
    window: int
    hashes: dict[str, str]
    encoder: str | None = None

    @property
    def id(self) -> ModelId:
        listed = json.dumps(self.hashes, sort_keys=True).encode()
        return ModelId(self.name, hashlib.sha256(listed).hexdigest()[:16])

    def damaged(self, fault: str) -> ModelError:
        return _damaged(self.path, fault)

    def _read(self, name: str) -> bytes:
        try:
            data = (self.path / name).read_bytes()
        except OSError as error:
            raise self.damaged(f"{name} cannot be read: {error.strerror}") from None
        if hashlib.sha256(data).hexdigest() != self.hashes[name]:
            raise self.damaged(f"{name} is truncated, changed or from another model")
        return data

    @cached_property
    def table(self) -> Table:
        if self.path == BUNDLED / "accurate" and all(bundled().hashes[n] == self.hashes[n] for n in _FILES[:3]):
            return bundled().table  # the package holds it once
        definition, *arrays = (self._read(name) for name in (_TOKENIZER, _CODES, _WEIGHTS))
        try:
            tokenizer = Tokenizer(definition.decode())
            codes, weights = (np.load(io.BytesIO(data), allow_pickle=False) for data in arrays)
        except Exception as error:  # tokenizers raises no narrower type
            raise self.damaged(f"its tokenizer or table is not valid: {shorten(str(error))}") from None
        if codes.dtype != np.int8 or codes.ndim != 2 or not weights.shape == codes.shape[:1] == (tokenizer.size,):
            raise self.damaged("its table does not match its tokenizer")
        return Table(tokenizer, codes, weights)

    def network(self) -> bytes:
        return self._read(_NETWORK)


def _damaged(path: Path, fault: str) -> ModelError:
    return ModelError(f"{path}: is a damaged model ({fault}); copy the whole folder again, or reinstall Segue")


def find_model(model: AnyPath) -> ModelFolder:
    """The names "fast" and "accurate" always mean the bundled models; a folder of such a name is "./fast"."""
    if model in ("fast", "accurate"):
        return bundled(str(model))
    if not isinstance(model, str | os.PathLike) or not os.path.exists(Path(model, _CONFIG)):
        raise ModelError(
            f"there is no model {shorten(str(model), 200)}: use 'fast', 'accurate', or the path of a folder that "
            f"segue train wrote, with its {_CONFIG}"
        )
    return _open(Path(model))


def _open(path: Path) -> ModelFolder:
    try:
        config = json.loads((path / _CONFIG).read_bytes())
    except (OSError, ValueError, RecursionError):
        config = None
    if not isinstance(config, dict) or "version" not in config:
        raise _damaged(path, f"{_CONFIG} is not a Segue model's")
    if config["version"] != VERSION or config.get("method") != "neural":
        raise ModelError(
            f"{path}: has format version {shorten(config['version'])} and method {shorten(config.get('method'))}, "
            f"and this Segue reads version {VERSION} and 'neural'; upgrade Segue"
        )
    name, window, hashes = config.get("name"), config.get("window"), config.get("files")
    if not (isinstance(name, str) and isinstance(window, int) and 8 <= window <= 4096):
        raise _damaged(path, f"{_CONFIG} lacks a valid name or window")
    if not isinstance(hashes, dict) or set(hashes) != set(_FILES):
        raise _damaged(path, f"{_CONFIG} does not list its files")
    if (encoder := config.get("encoder")) not in (None, ENCODER):
        raise ModelError(f"{path}: needs the encoder {shorten(encoder)}, which this Segue lacks; upgrade Segue")
    return ModelFolder(path.resolve(), name, window, hashes, encoder)


def bundled(name: str = "fast") -> ModelFolder:
    """Each is loaded once, for segmenters, titles, token counts and plots alike."""
    return _open_once(BUNDLED / name)


_open_once = cache(_open)


def fast_for(lang: str) -> ModelFolder:
    """The half of `fast` that reads this language."""
    return bundled("fast" if lang == ENGLISH else MULTILINGUAL)


def write_model(
    path: Path, name: str, window: int, table: Table, network: bytes, training: Any, encoder: str = ""
) -> None:
    """`training` records how the model was made, for people to read."""
    contents = {_TOKENIZER: table.tokenizer.definition.encode(), _NETWORK: network}
    for file, array in ((_CODES, table.codes), (_WEIGHTS, table.weights)):
        np.save(buffer := io.BytesIO(), array, allow_pickle=False)
        contents[file] = buffer.getvalue()
    hashes = {file: hashlib.sha256(contents[file]).hexdigest() for file in _FILES}
    config = {"version": VERSION, "method": "neural", "name": name, "window": window, "files": hashes}
    if encoder:
        config["encoder"] = encoder
    contents[_CONFIG] = json.dumps(config | {"training": training}, indent=2).encode() + b"\n"
    path.mkdir(parents=True, exist_ok=True)
    for file, data in contents.items():
        (path / file).write_bytes(data)
