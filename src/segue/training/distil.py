"""Distils a transformer encoder into a table of static token embeddings."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import torch

from segue.arrays import Floats
from segue.characters import is_cjk
from segue.errors import ModelError, missing_extra
from segue.methods.table import Table, Tokens, unit
from segue.tokens import Tokenizer

_SMOOTHING = 0.0005  # a token of this frequency has weight one half
_RAREST_CHARACTER = 5  # uses that earn a Chinese or Japanese character a token of its own


def distil(teacher: str, width: int, samples: Mapping[str, Sequence[str]], seed: int) -> Table:
    """Run each token through `teacher` alone. `samples` holds sentences by language, for frequencies."""
    try:
        from transformers import AutoModel, AutoTokenizer
    except ImportError as error:
        raise missing_extra("Distilling a table", "train") from error
    try:
        encoder, original = AutoModel.from_pretrained(teacher).eval(), AutoTokenizer.from_pretrained(teacher)
    except OSError as error:
        raise ModelError(
            f"cannot load the encoder {teacher!r}: check its name in the recipe, and that huggingface.co can be reached"
        ) from error
    definition = json.loads(original.backend_tokenizer.to_str())
    vocabulary = definition["model"]["vocab"]
    first, last = original.cls_token_id, original.sep_token_id
    with torch.inference_mode():
        states = [
            encoder(torch.stack([torch.full_like(ids, first), ids, torch.full_like(ids, last)], 1))[0].mean(1)
            for ids in torch.split(torch.arange(len(vocabulary)), 512)
        ]
    vectors = _principal_components(torch.cat(states).numpy(), width)

    # An English teacher knows few Chinese characters. The others get random directions, which say only
    # whether two passages use the same characters.
    for character in _cjk_characters(sentence for sample in samples.values() for sentence in sample):
        vocabulary.setdefault(character, len(vocabulary))
    added = np.random.default_rng(seed).standard_normal((len(vocabulary) - len(vectors), vectors.shape[1]))
    vectors = unit(np.vstack([vectors, added]))

    definition.update(added_tokens=[], post_processor=None, truncation=None, padding=None)
    tokenizer = Tokenizer(json.dumps(definition, ensure_ascii=False, separators=(",", ":")))
    weights = _SMOOTHING / (_SMOOTHING + _frequencies(tokenizer, len(vocabulary), samples))
    weights[original.all_special_ids] = 0
    weights[[index for token, index in vocabulary.items() if not any(map(str.isalnum, token))]] = 0
    codes = np.rint(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)
    return Table(tokenizer, codes, weights.astype(np.float32))


def _principal_components(vectors: Floats, width: int) -> Floats:
    centred = vectors.astype(np.float64) - vectors.mean(axis=0)
    _, axes = np.linalg.eigh(centred.T @ centred)
    reduced: Floats = centred @ axes[:, ::-1][:, :width]
    return reduced


def _cjk_characters(sentences: Iterable[str]) -> list[str]:
    counts = Counter("".join(sentence for sentence in sentences if not sentence.isascii()))
    return sorted(c for c, uses in counts.items() if uses >= _RAREST_CHARACTER and c >= "\u3400" and is_cjk(c))


def _frequencies(tokenizer: Tokenizer, size: int, samples: Mapping[str, Sequence[str]]) -> Floats:
    """Each token's frequency in the language that uses it most, so that every language's stop words fade."""
    counts = [np.bincount(Tokens.of(sample, tokenizer).ids, minlength=size) for sample in samples.values()]
    highest: Floats = np.max([count / count.sum() for count in counts], axis=0)
    return highest
