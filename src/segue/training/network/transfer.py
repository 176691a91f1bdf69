"""Carries a convolutional network over to another table of static embeddings, as the start of its training.

The signals mean the same with any table, so only the layers that read tokens and vectors need new weights. They
are worked out from the words that both vocabularies have.
"""

import torch
from torch import Tensor
from torch.nn import functional

from segue.errors import ModelError
from segue.models.embeddings import StaticEmbeddings
from segue.models.neural import NeuralFolder
from segue.training.network.convolutional import ConvolutionalNetwork
from segue.training.network.export import from_onnx
from segue.training.recipe import NetworkRecipe

_NEIGHBOURS = 4  # a token that the old vocabulary lacks takes the mean embedding of this many that are like it
_SHARPNESS = 20.0  # how strongly the nearest of them are favoured
_TOKENS_AT_ONCE = 4096
_WORD_START = "▁"


def transferred(
    source: NeuralFolder, table: StaticEmbeddings, commonness: Tensor, recipe: NetworkRecipe
) -> ConvolutionalNetwork:
    old = from_onnx(source, recipe)
    if source.encoder:
        raise ModelError(f"{source.path}: reads an encoder, which cannot be carried over; transfer from 'fast'")
    new_ids, old_ids = _shared_tokens(table, source.table)
    if len(new_ids) < _NEIGHBOURS:
        raise ModelError(f"{source.path}: has almost no tokens in common with this table; leave out transfer")
    new_vectors = functional.normalize(torch.from_numpy(table.codes).float())
    old_vectors = functional.normalize(torch.from_numpy(source.table.codes).float())
    weights, shared_vectors = old.state_dict(), new_vectors[new_ids]

    # A ridge regression from the new vectors to the old ones lets the old layer read them.
    covariance = shared_vectors.T @ shared_vectors + torch.eye(shared_vectors.shape[1])
    mapping = torch.linalg.solve(covariance, shared_vectors.T @ old_vectors[old_ids])
    weights["from_meaning.weight"] = weights["from_meaning.weight"] @ mapping.T

    shared_cues, cues = weights["cues.base"][old_ids], []
    for some in torch.split(new_vectors, _TOKENS_AT_ONCE):
        cosines, nearest = (some @ shared_vectors.T).topk(_NEIGHBOURS)
        cues.append((torch.softmax(_SHARPNESS * cosines, dim=1)[..., None] * shared_cues[nearest]).sum(dim=1))
    weights["cues.base"] = torch.cat(cues)
    weights["cues.base"][new_ids] = shared_cues

    network = ConvolutionalNetwork(torch.from_numpy(table.codes), commonness, old.recipe)
    for name in ("cues.project", "cues.own"):
        weights[name] = torch.zeros_like(network.state_dict()[name])
    network.load_state_dict(weights)
    return network


def _shared_tokens(new: StaticEmbeddings, old: StaticEmbeddings) -> tuple[Tensor, Tensor]:
    """Find the English words and the signs that are one token in both vocabularies, and give their ids in each."""
    vocabulary = new.tokenizer.vocabulary()
    # A Unigram vocabulary marks the start of a word. A WordPiece one marks its later pieces, with signs.
    marks_starts = any(token.startswith(_WORD_START) for token in vocabulary)
    spellings = {}
    for token, index in vocabulary.items():
        spelling = token.removeprefix(_WORD_START)
        is_later_piece = marks_starts and token.isalnum()
        if spelling.isascii() and not is_later_piece:
            spellings[index] = spelling
    tokens = old.tokenize(list(spellings.values()))
    is_single = tokens.lengths == 1
    old_ids = tokens.ids[tokens.offsets[:-1][is_single]]
    return torch.tensor(list(spellings))[torch.from_numpy(is_single)], torch.from_numpy(old_ids).long()
