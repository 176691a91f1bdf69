"""The loaders of the baselines and of the papers' systems. Each pairs a featurizer with a decoder."""

import math
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, fields, replace
from functools import partial
from typing import Any

from segue.errors import ModelError
from segue.models.bundled import bundled_model
from segue.models.folder import ModelFolder, model_id
from segue.models.neural import find_folder
from segue.scoring.baselines import graphseg
from segue.scoring.baselines.bayesseg import BayesSeg
from segue.scoring.baselines.chance import Chance, draws
from segue.scoring.baselines.ddcrp import DDCRP
from segue.scoring.baselines.dp import CosineDP, CrossEntropyDP
from segue.scoring.baselines.graphseg_cliques import CliqueGraphSeg
from segue.scoring.baselines.texttiling import TextTiling
from segue.scoring.decoding import Decoder, DecodingMethod, Featurizer
from segue.scoring.methods import ModelRequest
from segue.scoring.sentence_vectors import Embed, UserEmbedding, static_vectors, word_counts
from segue.scoring.terms import passage_terms
from segue.scoring.xing.network import HierarchicalFeaturizer, Threshold
from segue.scoring.xing.sector import Deviation
from segue.scoring.yu import topics
from segue.scoring.yu.hmm import OpeningHMM, TopicHMM
from segue.support.arrays import Floats
from segue.support.files import AnyPath, as_path, shorten

SETTINGS = "settings.json"

# The default constants were tuned once, for Pk on samples of six dev splits together.
OVER_VECTORS: Mapping[str, Decoder] = {"texttiling": TextTiling(), "dp": CosineDP()}
_OVER_STATIC: Mapping[str, Decoder] = {"texttiling": TextTiling(block=6, cutoff=0.25), "dp": CosineDP(1.6, 1.0)}
_EMBEDDINGS: Mapping[str, Featurizer] = {"words": word_counts, "static": static_vectors}


def load_bayesseg(request: ModelRequest) -> DecodingMethod:
    return decoding_method(request, passage_terms, BayesSeg())


def load_ddcrp(request: ModelRequest) -> DecodingMethod:
    return decoding_method(request, passage_terms, DDCRP())


def load_graphseg(request: ModelRequest) -> DecodingMethod:
    graphseg.require_libraries()
    folder, vectors, has_cliques = request.folder, None, False
    if folder is not None:
        vectors = graphseg.WordVectors(folder) if graphseg.VECTORS in folder.hashes else None
        with _settings(folder) as settings:
            has_cliques = "clique" in settings["decoder"]
    featurizer = partial(graphseg.relatedness, word_vectors=vectors, for_cliques=has_cliques)
    return decoding_method(request, featurizer, CliqueGraphSeg() if has_cliques else graphseg.GraphSeg())


def load_random(request: ModelRequest) -> DecodingMethod:
    return replace(decoding_method(request, draws, Chance()), limited=False)


def load_over_vectors(request: ModelRequest) -> DecodingMethod:
    """Load TextTiling or DP, over the sentence vectors that the request or its folder names."""
    name, embedding = request.method, request.embedding
    if request.folder is not None:
        with _settings(request.folder) as settings:
            embedding = settings.get("embedding")
    if embedding is None:
        embedding = "words"
    featurizer = embedding_featurizer(embedding)
    decoder = OVER_VECTORS[name] if embedding == "words" else _OVER_STATIC[name]
    if request.folder is not None:
        return decoding_method(request, featurizer, decoder)
    label, weights = str(getattr(embedding, "__name__", "function") if callable(embedding) else embedding), ""
    if isinstance(featurizer, topics.TopicFeaturizer):  # its folder has this decoder's constants, tuned for it
        decoder = _with_stored_constants(decoder, featurizer.folder, name)
        label, weights = featurizer.folder.id
    return DecodingMethod(model_id(f"{name}:{label}", [constants(decoder), weights]), featurizer, decoder)


def load_hierarchical(request: ModelRequest) -> DecodingMethod:
    """Load one of Xing et al.'s networks, or one of their trained baselines."""
    folder, name = request.folder, request.method
    assert folder is not None
    with _settings(folder) as settings:
        window = max(8, int(settings["window"]))
        featurizer = HierarchicalFeaturizer(folder, window, name == "transformer", request.device)
        top_level = bool(settings.get("top_level"))
    decoder = Deviation() if name == "sector" else Threshold()
    return replace(decoding_method(request, featurizer, decoder), limited=name != "labeller", top_level=top_level)


def load_topic_model(request: ModelRequest) -> DecodingMethod:
    """Load one of Yu et al.'s networks, or one of their trained baselines."""
    folder = request.folder
    assert folder is not None
    with _settings(folder) as settings:
        transitions, names = folder.array(topics.TRANSITIONS), tuple(map(str, settings["topics"]))
        if transitions.shape != (len(names), len(names)):
            raise folder.damaged("its topics do not match its transitions")
        featurizer = topics.TopicFeaturizer(folder, request.method, "opening" in settings["decoder"])
    return replace(decoding_method(request, featurizer, topic_decoder(featurizer, transitions)), topic_names=names)


def decoding_method(request: ModelRequest, featurizer: Featurizer, decoder: Decoder) -> DecodingMethod:
    """Pair a featurizer with a decoder, whose constants come from the request's folder if it has one."""
    if request.folder is None:
        return DecodingMethod(model_id(request.method, constants(decoder)), featurizer, decoder)
    return DecodingMethod(request.folder.id, featurizer, _with_stored_constants(decoder, request.folder, "decoder"))


def constants(decoder: Any) -> dict[str, float]:
    """Give the numeric fields of a decoder, which are what a model folder keeps of it."""
    return {name: value for name, value in asdict(decoder).items() if isinstance(value, int | float)}


def embedding_featurizer(embedding: AnyPath | Embed) -> Featurizer:
    if callable(embedding):
        return UserEmbedding(embedding)
    if isinstance(embedding, str) and embedding in _EMBEDDINGS:
        return _EMBEDDINGS[embedding]
    is_folder = isinstance(embedding, str | os.PathLike) and os.path.isdir(as_path(embedding))
    if (is_folder or bundled_model(embedding)) and (folder := find_folder(embedding)).method in topics.KINDS:
        return topics.TopicFeaturizer(folder, folder.method)
    raise ModelError(
        f"there is no embedding {shorten(str(embedding), 200)}: use 'words', 'static', 'slstm', the folder of a topic "
        "model, or in Python a function from sentences to vectors"
    )


def topic_decoder(featurizer: topics.TopicFeaturizer, transitions: Floats) -> Decoder:
    if featurizer.kind == "plsa":
        return CrossEntropyDP()
    return OpeningHMM(transitions) if featurizer.openings else TopicHMM(transitions)


@contextmanager
def _settings(folder: ModelFolder) -> Iterator[Any]:
    """Read a folder's settings, and report the folder as damaged if the block cannot use them."""
    try:
        yield folder.json(SETTINGS)
    except (KeyError, TypeError, ValueError, AttributeError):
        raise folder.damaged(f"{SETTINGS} lacks a setting, or has one of the wrong type") from None


def _with_stored_constants(decoder: Any, folder: ModelFolder, section: str) -> Any:
    """Copy the decoder, with the constants that the folder keeps in this section of its settings."""
    settings, kinds = folder.json(SETTINGS), {field.name: field.type for field in fields(decoder)}
    given = settings.get(section) if isinstance(settings, dict) else None
    if not isinstance(given, dict) or not all(
        kinds.get(name) in (int, float) and isinstance(value, int | kinds[name]) and math.isfinite(value)
        for name, value in given.items()
    ):
        raise folder.damaged(f"{SETTINGS} has no valid constants under {section!r}")
    return replace(decoder, **given)
