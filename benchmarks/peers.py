"""Other libraries' splitters, set up for the benchmarks."""

from functools import cache

import numpy as np
from chonkie import Model2VecEmbeddings, SemanticChunker
from model2vec import StaticModel
from tokenizers import Tokenizer

from segue.models.folder import bundled


@cache
def _embeddings():
    table = bundled().table
    vectors = table.token_vectors(np.arange(len(table.codes)))
    model = StaticModel(vectors, Tokenizer.from_str(table.tokenizer.definition), normalize=True)
    return Model2VecEmbeddings(model)


def semantic_chunker(chunk_size, **options):
    """chonkie's, on Segue's own static table, so that both embed with the same model at the same cost."""
    return SemanticChunker(_embeddings(), chunk_size=chunk_size, **options)
