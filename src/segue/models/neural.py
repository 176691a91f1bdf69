"""The folder of `fast`, `accurate` and the models adapted from them: a tokenizer, two arrays and ONNX graphs."""

import os
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from segue.errors import ModelError
from segue.models.bundled import BUNDLED, MULTILINGUAL, TABLE_FOLDERS, bundled_model, successor
from segue.models.constants import RECURRENT_DECISION, ChapterConstants, DecisionConstants, with_stored
from segue.models.embeddings import StaticEmbeddings
from segue.models.folder import CONFIG, ModelFolder, open_folder, write_folder
from segue.models.frozen_encoder import NAME as ENCODER
from segue.models.frozen_encoder import FrozenEncoder
from segue.models.own_encoder import GRAPH, OwnEncoder
from segue.support.files import AnyPath, as_path, shorten
from segue.text.languages import ENGLISH
from segue.text.tokenizer import Tokenizer

RECURRENT, CONVOLUTIONAL = "neural", "convolutional"  # the methods that such a folder may name
NETWORK, OWN_ENCODER = "network.onnx", GRAPH
_TABLE_FILES = _TOKENIZER, _CODES, _WEIGHTS = "tokenizer.json", "table.npy", "token_weights.npy"


@dataclass(frozen=True)
class NeuralFolder(ModelFolder):
    window: int  # the most sentences that the network reads at once
    encoder: str | None  # the file of its own encoder, or the name of the downloaded one
    decision: DecisionConstants
    chapters: ChapterConstants

    @property
    def constants(self) -> dict[str, Any]:
        """The constants as a config holds them."""
        return {"decision": self.decision._asdict(), "chapters": self.chapters._asdict()}

    def open_encoder(self, device: str = "cpu") -> FrozenEncoder | OwnEncoder | None:
        """Give the folder's encoder, if it has one. It is loaded once for each device, however many use it."""
        if self.encoder is None:
            return None
        encoder = OwnEncoder(self, device) if self.encoder == OWN_ENCODER else FrozenEncoder(device)
        return self._encoders.setdefault(device, encoder)

    @cached_property
    def _encoders(self) -> dict[str, FrozenEncoder | OwnEncoder]:
        return {}

    @cached_property
    def network(self) -> Any:
        """The ONNX session of the network."""
        return self.session(NETWORK)

    @cached_property
    def table(self) -> StaticEmbeddings:
        if self.path.parent == BUNDLED and self.path.name in TABLE_FOLDERS:
            holder = bundled(TABLE_FOLDERS[self.path.name])
            if all(holder.hashes[name] == self.hashes[name] for name in _TABLE_FILES):
                return holder.table
        definition, codes, weights = self.read(_TOKENIZER), self.array(_CODES), self.array(_WEIGHTS)
        try:
            tokenizer = Tokenizer(definition.decode())
        except Exception as error:  # tokenizers raises no narrower type
            raise self.damaged(f"its tokenizer is not valid: {shorten(str(error))}") from None
        if codes.dtype != np.int8 or codes.ndim != 2 or not weights.shape == codes.shape[:1] == (tokenizer.size,):
            raise self.damaged("its table does not match its tokenizer")
        return StaticEmbeddings(tokenizer, codes, weights)


def find_folder(model: AnyPath) -> ModelFolder:
    """Open a model folder of any method, given its path or the name of a bundled model."""
    if named := bundled_model(model):
        return _find_once(BUNDLED / named.english)
    if not isinstance(model, str | os.PathLike) or not os.path.exists(as_path(model) / CONFIG):
        if alias := successor(model):
            raise ModelError(
                f"the weights {model!r} are not in this version of Segue: use {alias!r}, or keep earlier weights as "
                "a model folder, as CHANGELOG.md shows under Upgrading"
            )
        raise ModelError(
            f"there is no model {shorten(str(model), 200)}: use 'fast', 'accurate', a method such as 'texttiling', "
            f"or the path of a folder that segue train wrote, with its {CONFIG}"
        )
    folder, config = open_folder(as_path(model))
    if folder.method not in (RECURRENT, CONVOLUTIONAL):
        return folder
    window, encoder = config.get("window"), config.get("encoder")
    graphs = (NETWORK, OWN_ENCODER) if encoder == OWN_ENCODER else (NETWORK,)
    if not (isinstance(window, int) and 8 <= window <= 4096) or set(folder.hashes) != {*_TABLE_FILES, *graphs}:
        raise folder.damaged(f"{CONFIG} lacks a valid window, or does not list its files")
    if encoder not in (None, ENCODER, OWN_ENCODER):
        raise ModelError(f"{model}: needs the encoder {shorten(encoder)}, which this Segue lacks; upgrade Segue")
    try:
        defaults = RECURRENT_DECISION if folder.method == RECURRENT else DecisionConstants()
        decision = with_stored(defaults, config.get("decision", {}))
        chapters = with_stored(ChapterConstants(), config.get("chapters", {}))
    except ValueError as error:
        raise folder.damaged(f"the constants in {CONFIG} are not valid: {shorten(str(error))}") from None
    return NeuralFolder(folder.path, folder.name, folder.method, folder.hashes, window, encoder, decision, chapters)


def find_model(model: AnyPath) -> NeuralFolder:
    """Open a model folder as `find_folder` does, and refuse one that is not like `fast` or `accurate`."""
    return _neural(find_folder(model), model)


def _neural(folder: ModelFolder, model: AnyPath) -> NeuralFolder:
    if not isinstance(folder, NeuralFolder):
        raise ModelError(f"{model}: is a model of the method {folder.method!r}; give one like 'fast' or 'accurate'")
    return folder


def bundled(name: str = "fast") -> NeuralFolder:
    """Open one of the package's folders. Each is loaded once, for segmenters, titles and token counts alike."""
    return _neural(_find_once(BUNDLED / name), name)


_find_once = cache(find_folder)


def fast_for(lang: str) -> NeuralFolder:
    """Open the half of `fast` that reads this language."""
    return bundled("fast" if lang == ENGLISH else MULTILINGUAL)


def write_model(
    path: Path,
    name: str,
    table: StaticEmbeddings,
    network: bytes,
    encoder: bytes | str | None = None,
    **config: Any,
) -> None:
    """Write a model folder.

    `encoder` is the graph of its own encoder, or the name of the downloaded one. `config` holds its `window`, its
    constants, and a record of its `training`.
    """
    files = {_TOKENIZER: table.tokenizer.definition.encode(), _CODES: table.codes, _WEIGHTS: table.weights}
    if isinstance(encoder, bytes):
        files[OWN_ENCODER], encoder = encoder, OWN_ENCODER
    if encoder:
        config["encoder"] = encoder
    write_folder(path, name, CONVOLUTIONAL, {**files, NETWORK: network}, **config)
