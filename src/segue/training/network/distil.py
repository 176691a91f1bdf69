"""Distils a transformer encoder into a table of static token embeddings."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from logging import ERROR
from typing import Any

import numpy as np
import torch

from segue.errors import ModelError, missing_extra
from segue.models.downloads import switch_off_telemetry
from segue.models.embeddings import StaticEmbeddings, Tokens, unit
from segue.support.arrays import Floats
from segue.text.characters import is_cjk
from segue.text.tokenizer import Tokenizer
from segue.training.recipe import TableRecipe

_SMOOTHING = 0.0005  # a token of this frequency has weight one half
_RAREST_CHARACTER = 5  # uses that earn a Chinese or Japanese character a token of its own
_LANGUAGES = 40  # a Unigram score is a log frequency over all languages; in its own, a token is this much commoner
_RAREST_SCORE = -16.0  # of a single character that pruning keeps, so that rare words can still be spelt


def distil(recipe: TableRecipe, samples: Mapping[str, Sequence[str]], seed: int) -> StaticEmbeddings:
    """Run each token through the teacher alone. `samples` holds sentences by language, for frequencies."""
    encoder, original = load_encoder(recipe.teacher)
    definition = json.loads(original.backend_tokenizer.to_str())
    definition.update(added_tokens=[], post_processor=None, truncation=None, padding=None)
    model = definition["model"]
    if model["type"] == "Unigram":
        kept = _pruned(model["vocab"], recipe.tokens)
        model.update(vocab=[[model["vocab"][i][0], round(model["vocab"][i][1], 3)] for i in kept])
        model.update(unk_id=kept.index(model["unk_id"]))
        definition.update(normalizer={"type": "NFKC"})
        vectors = _embedded(encoder, original, kept, recipe.width)
        tokenizer = _tokenizer(definition)
        frequencies = _LANGUAGES * np.exp([score for _, score in model["vocab"]])
    elif model["type"] == "WordPiece":
        kept = list(range(len(model["vocab"])))
        vectors = _embedded(encoder, original, kept, recipe.width)
        # An English teacher knows few Chinese characters. The others get random directions, which say only
        # whether two texts use the same characters.
        for character in _cjk_characters(sentence for sample in samples.values() for sentence in sample):
            model["vocab"].setdefault(character, len(model["vocab"]))
        added = np.random.default_rng(seed).standard_normal((len(model["vocab"]) - len(vectors), vectors.shape[1]))
        vectors, tokenizer = np.vstack([vectors, added]), _tokenizer(definition)
        frequencies = _frequencies(tokenizer, len(vectors), samples)
    else:
        raise ModelError(f"{recipe.teacher!r} has a {model['type']} tokenizer; choose a WordPiece or Unigram teacher")

    weights = _SMOOTHING / (_SMOOTHING + frequencies)
    weights[np.flatnonzero(np.isin(kept, original.all_special_ids))] = 0
    weights[[index for token, index in tokenizer.vocabulary().items() if not is_wordlike(token)]] = 0
    vectors = unit(vectors)
    codes = np.rint(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)
    return StaticEmbeddings(tokenizer, codes, weights.astype(np.float32))


def is_wordlike(token: str) -> bool:
    return any(map(str.isalnum, token))


def load_encoder(teacher: str) -> tuple[Any, Any]:
    """Load a Hugging Face model and its tokenizer."""
    try:
        from transformers import AutoModel, AutoTokenizer
        from transformers.utils import logging
    except ImportError as error:
        raise missing_extra("Loading an encoder", "train") from error
    switch_off_telemetry()
    verbosity = logging.get_verbosity()
    logging.set_verbosity(ERROR)  # or it warns at length of the pretraining heads, which are not wanted
    try:
        model, loading = AutoModel.from_pretrained(teacher, output_loading_info=True)
        tokenizer = AutoTokenizer.from_pretrained(teacher)
    except (OSError, ValueError) as error:
        raise ModelError(
            f"cannot load the encoder {teacher!r}: check its name in the recipe, and that huggingface.co can be reached"
        ) from error
    finally:
        logging.set_verbosity(verbosity)
    if missing := sorted(name for name in loading["missing_keys"] if not name.startswith("pooler.")):
        raise ModelError(f"the encoder {teacher!r} has no weights for {missing[0]}; choose one that is whole")
    return model.float().eval(), tokenizer


def _tokenizer(definition: dict[str, Any]) -> Tokenizer:
    return Tokenizer(json.dumps(definition, ensure_ascii=False, separators=(",", ":")))


def _pruned(vocabulary: Sequence[tuple[str, float]], most: int) -> list[int]:
    least = sorted(score for _, score in vocabulary)[-min(most, len(vocabulary))]
    return [i for i, (token, score) in enumerate(vocabulary) if score >= (least if len(token) > 1 else _RAREST_SCORE)]


def _embedded(encoder: Any, tokenizer: Any, tokens: list[int], width: int) -> Floats:
    first, last = tokenizer.cls_token_id, tokenizer.sep_token_id
    with torch.inference_mode():
        states = [
            encoder(torch.stack([torch.full_like(ids, first), ids, torch.full_like(ids, last)], 1))[0].mean(1)
            for ids in torch.split(torch.tensor(tokens), 512)
        ]
    return _principal_components(torch.cat(states).numpy(), width)


def _principal_components(vectors: Floats, width: int) -> Floats:
    centred = vectors.astype(np.float64) - vectors.mean(axis=0)
    _, axes = np.linalg.eigh(centred.T @ centred)
    reduced: Floats = centred @ axes[:, ::-1][:, :width]
    return reduced


def _cjk_characters(sentences: Iterable[str]) -> list[str]:
    counts = Counter("".join(sentence for sentence in sentences if not sentence.isascii()))
    return sorted(c for c, uses in counts.items() if uses >= _RAREST_CHARACTER and c >= "\u3400" and is_cjk(c))


def _frequencies(tokenizer: Tokenizer, size: int, samples: Mapping[str, Sequence[str]]) -> Floats:
    """Give each token's frequency in the language that uses it most, so that all stop words get low weights."""
    counts = [np.bincount(Tokens.of(sample, tokenizer).ids, minlength=size) for sample in samples.values()]
    highest: Floats = np.max([count / count.sum() for count in counts], axis=0)
    return highest
