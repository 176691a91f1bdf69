"""An encoder's sentence vectors, kept on disk, since making them is most of the work of training on them."""

import hashlib
import io

import numpy as np

from segue.models.embeddings import ContextEncoder, Tokens
from segue.support.arrays import Floats
from segue.support.cache import cache_folder, keep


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
            np.save(saved := io.BytesIO(), vectors, allow_pickle=False)
            keep(path, saved.getvalue())
        return vectors
