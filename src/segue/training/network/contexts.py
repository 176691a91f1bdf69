"""An encoder's sentence vectors, kept on disk, since making them is most of the work of training on them."""

import hashlib

import numpy as np

from segue.models.downloads import cache_folder
from segue.models.embeddings import ContextEncoder, Tokens
from segue.support.arrays import Floats
from segue.support.files import replacing


class CachedEncoder:
    """Keeps each document's vectors in a file, which is named by the hash of its tokens."""

    def __init__(self, encoder: ContextEncoder) -> None:
        self._encoder, self.name = encoder, encoder.name

    def embed(self, tokens: Tokens) -> Floats:
        key = hashlib.sha256(np.concatenate([[len(tokens)], tokens.lengths, tokens.ids]).astype("<i4").tobytes())
        path = cache_folder(self.name) / f"{key.hexdigest()[:32]}.npy"
        try:
            vectors: Floats = np.load(path, allow_pickle=False)
        except (OSError, ValueError, EOFError):
            vectors = self._encoder.embed(tokens)
            with replacing(path) as file:
                np.save(file, vectors, allow_pickle=False)
        return vectors
