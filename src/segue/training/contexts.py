"""The encoder's sentence vectors, kept on disk, since making them is most of the work of training on them."""

import hashlib
import os
from pathlib import Path

import numpy as np

from segue.arrays import Floats
from segue.files import replacing
from segue.methods.encoder import NAME, Encoder
from segue.methods.table import Tokens


class CachedEncoder(Encoder):
    """A file for each document, named by its tokens."""

    def embed(self, tokens: Tokens) -> Floats:
        key = hashlib.sha256(np.concatenate([[len(tokens)], tokens.lengths, tokens.ids]).astype("<i4").tobytes())
        root = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        path = root / "segue" / f"{NAME}-{self.device}" / f"{key.hexdigest()[:32]}.npy"
        try:
            vectors: Floats = np.load(path, allow_pickle=False)
        except (OSError, ValueError, EOFError):
            vectors = super().embed(tokens)
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                np.save(file, vectors, allow_pickle=False)
        return vectors
