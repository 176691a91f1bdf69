"""What every model folder has: a versioned config that names its method, and files checked against their hashes."""

import hashlib
import io
import json
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from segue.errors import ModelError
from segue.evidence import ModelId
from segue.models.sessions import session
from segue.support.files import file_hash, shorten

VERSION = 1
CONFIG = "config.json"


@dataclass(frozen=True)
class ModelFolder:
    """A model folder whose config has been read. Its other files are read, and checked, when they are asked for."""

    path: Path
    name: str
    method: str
    hashes: dict[str, str]

    @property
    def id(self) -> ModelId:
        return model_id(self.name, self.hashes)

    def damaged(self, fault: str) -> ModelError:
        return damaged(self.path, fault)

    def read(self, name: str) -> bytes:
        if name not in self.hashes:
            raise self.damaged(f"{CONFIG} does not list {name}")
        try:
            data = (self.path / name).read_bytes()
        except OSError as error:
            raise self.damaged(f"{name} cannot be read: {error.strerror}") from None
        if hashlib.sha256(data).hexdigest() != self.hashes[name]:
            raise self.damaged(f"{name} is truncated, changed or from another model")
        return data

    def json(self, name: str) -> Any:
        try:
            return json.loads(self.read(name))
        except (ValueError, RecursionError):
            raise self.damaged(f"{name} is not valid JSON") from None

    def array(self, name: str) -> Any:
        try:
            return np.load(io.BytesIO(self.read(name)), allow_pickle=False)
        except (ValueError, OSError, EOFError) as error:
            raise self.damaged(f"{name} is not valid: {shorten(str(error))}") from None

    def session(self, name: str, device: str = "cpu", weights: Mapping[str, Any] | None = None) -> Any:
        graph = self.read(name)
        try:
            return session(graph, device, weights=weights)
        except ModelError:
            raise
        except Exception as error:  # onnxruntime's errors share no base class
            raise self.damaged(f"its network is not valid: {shorten(str(error))}") from None


def model_id(name: str, content: object) -> ModelId:
    return ModelId(name, hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16])


def damaged(path: Path, fault: str) -> ModelError:
    return ModelError(f"{path}: is a damaged model ({fault}); copy the whole folder again, or reinstall Segue")


def open_folder(path: Path) -> tuple[ModelFolder, dict[str, Any]]:
    """Read and check a folder's config, and return the folder with that whole config."""
    try:
        config = json.loads((path / CONFIG).read_bytes())
    except (OSError, ValueError, RecursionError):
        config = None
    if not isinstance(config, dict) or "version" not in config:
        raise damaged(path, f"{CONFIG} is not a Segue model's")
    if config["version"] != VERSION:
        raise ModelError(
            f"{path}: has format version {shorten(config['version'])}, and this Segue reads version {VERSION}; "
            "upgrade Segue"
        )
    name, method, hashes = config.get("name"), config.get("method"), config.get("files")
    if not (isinstance(name, str) and isinstance(method, str) and isinstance(hashes, dict)):
        raise damaged(path, f"{CONFIG} lacks its name, its method or its list of files")
    return ModelFolder(path.resolve(), name, method, hashes), config


def write_folder(path: Path, name: str, method: str, files: Mapping[str, Any], **config: Any) -> ModelFolder:
    """Write a model folder. Each file is given as bytes, an array, a path to link or copy, or a value for JSON."""
    path.mkdir(parents=True, exist_ok=True)
    hashes = {}
    for file, content in files.items():
        (target := path / file).unlink(missing_ok=True)  # it may be a link, whose other name must not change
        if isinstance(content, Path):
            try:
                os.link(content, target)
            except OSError:
                shutil.copyfile(content, target)
        elif isinstance(content, np.ndarray):
            np.save(target, content, allow_pickle=False)
        else:
            target.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        hashes[file] = file_hash(target)
    whole = {"version": VERSION, "method": method, "name": name, "files": hashes, **config}
    (path / CONFIG).write_bytes(json.dumps(whole, indent=2).encode() + b"\n")
    return ModelFolder(path.resolve(), name, method, hashes)
