"""The encoder's sentence vectors, kept on disk, since making them is most of the work of training on them."""

import hashlib

import numpy as np

from segue.models.downloads import cache_folder
from segue.models.embeddings import Tokens
from segue.models.encoder import NAME, Encoder
from segue.support.arrays import Floats
from segue.support.files import replacing


class CachedEncoder(Encoder):
    """Keeps each document's vectors in a file, which is named by the hash of its tokens."""

    def embed(self, tokens: Tokens) -> Floats:
        key = hashlib.sha256(np.concatenate([[len(tokens)], tokens.lengths, tokens.ids]).astype("<i4").tobytes())
        path = cache_folder(f"{NAME}-{self.device}") / f"{key.hexdigest()[:32]}.npy"
        try:
            vectors: Floats = np.load(path, allow_pickle=False)
        except (OSError, ValueError, EOFError):
            vectors = super().embed(tokens)
            with replacing(path) as file:
                np.save(file, vectors, allow_pickle=False)
        return vectors
