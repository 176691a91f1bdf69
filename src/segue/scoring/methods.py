"""Every method but `fast`'s, from its name or its folder."""

import math
import os
from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from typing import Any

from segue.errors import ModelError
from segue.models.folder import ModelFolder, model_id
from segue.models.neural import find_folder
from segue.scoring.baselines import graphseg
from segue.scoring.baselines.bayesseg import BayesSeg
from segue.scoring.baselines.chance import Chance, draws
from segue.scoring.baselines.ddcrp import DDCRP
from segue.scoring.baselines.dp import CosineDP, CrossEntropyDP
from segue.scoring.baselines.texttiling import TextTiling
from segue.scoring.decoding import Decoder, DecodingMethod, Featurizer
from segue.scoring.sentence_vectors import Embed, UserEmbedding, static_vectors, word_counts
from segue.scoring.terms import passage_terms
from segue.scoring.trained import topics
from segue.scoring.trained.hierarchical import HierarchicalFeaturizer, Threshold
from segue.scoring.trained.hmm import OpeningHMM, TopicHMM
from segue.scoring.trained.sector import Deviation
from segue.support.arrays import Floats
from segue.support.files import AnyPath, shorten

SETTINGS = "settings.json"
Embedding = AnyPath | Embed

# The defaults were tuned once, for Pk on samples of six dev splits together.
OVER_VECTORS: Mapping[str, Decoder] = {"texttiling": TextTiling(), "dp": CosineDP()}
_OVER_STATIC: Mapping[str, Decoder] = {"texttiling": TextTiling(block=6, cutoff=0.25), "dp": CosineDP(1.6, 1.0)}
_EMBEDDINGS: Mapping[str, Featurizer] = {"words": word_counts, "static": static_vectors}
_LEXICAL: Mapping[str, tuple[Featurizer, Decoder]] = {
    "bayesseg": (passage_terms, BayesSeg()),
    "graphseg": (graphseg.relatedness, graphseg.GraphSeg()),
    "ddcrp": (passage_terms, DDCRP()),
    "random": (draws, Chance()),
}


def constants(decoder: Any) -> dict[str, float]:
    """What a folder keeps of a decoder."""
    return {name: value for name, value in asdict(decoder).items() if isinstance(value, int | float)}


def by_name(name: str, embedding: Embedding | None = None) -> DecodingMethod:
    if name in _LEXICAL:
        if name == "graphseg":
            graphseg.require_libraries()
        read, decoder = _LEXICAL[name]
        return DecodingMethod(model_id(name, constants(decoder)), read, decoder, limited=name != "random")
    embedding = "words" if embedding is None else embedding
    read, decoder = embedding_featurizer(embedding), (OVER_VECTORS if embedding == "words" else _OVER_STATIC)[name]
    label, weights = str(getattr(embedding, "__name__", "function") if callable(embedding) else embedding), ""
    if isinstance(read, topics.TopicFeaturizer):  # whose folder has this decoder's constants, tuned for it
        decoder, (label, weights) = _set(decoder, read.folder, name), read.folder.id
    return DecodingMethod(model_id(f"{name}:{label}", [constants(decoder), weights]), read, decoder)


def embedding_featurizer(embedding: Embedding) -> Featurizer:
    if callable(embedding):
        return UserEmbedding(embedding)
    if isinstance(embedding, str) and embedding in _EMBEDDINGS:
        return _EMBEDDINGS[embedding]
    is_folder = isinstance(embedding, str | os.PathLike) and os.path.isdir(embedding)
    if is_folder and (folder := find_folder(embedding)).method in topics.KINDS:
        return topics.TopicFeaturizer(folder, folder.method)
    raise ModelError(
        f"there is no embedding {shorten(str(embedding), 200)}: use 'words', 'static', the folder of a topic model, "
        "or in Python a function from sentences to vectors"
    )


def topic_decoder(reader: topics.TopicFeaturizer, transitions: Floats) -> Decoder:
    if reader.kind == "plsa":
        return CrossEntropyDP()
    return OpeningHMM(transitions) if reader.openings else TopicHMM(transitions)


def from_folder(folder: ModelFolder, device: str = "cpu") -> DecodingMethod:
    method = folder.method
    if method not in (*OVER_VECTORS, *_LEXICAL, *topics.KINDS, "labeller", "transformer", "sector"):
        raise ModelError(f"{folder.path}: has the method {shorten(method)}, which this Segue lacks; upgrade Segue")
    try:
        settings = folder.json(SETTINGS)
        if method in topics.KINDS:
            transitions, names = folder.array(topics.TRANSITIONS), tuple(map(str, settings["topics"]))
            if transitions.shape != (len(names), len(names)):
                raise folder.damaged("its topics do not match its transitions")
            reader = topics.TopicFeaturizer(folder, method, "opening" in settings["decoder"])
            opened = DecodingMethod(folder.id, reader, topic_decoder(reader, transitions), topic_names=names)
        elif method in OVER_VECTORS or method in _LEXICAL:
            opened = by_name(method, settings.get("embedding"))
        else:
            read = HierarchicalFeaturizer(folder, max(8, int(settings["window"])), method == "transformer", device)
            opened = DecodingMethod(
                folder.id, read, Deviation() if method == "sector" else Threshold(), method != "labeller"
            )
    except (KeyError, TypeError, ValueError, AttributeError):
        raise folder.damaged(f"{SETTINGS} lacks a setting, or has one of the wrong type") from None
    return replace(opened, id=folder.id, decoder=_set(opened.decoder, folder, "decoder"))


def _set(decoder: Any, folder: ModelFolder, section: str) -> Any:
    """The decoder, with the constants that the folder has for it."""
    settings, kinds = folder.json(SETTINGS), {field.name: field.type for field in fields(decoder)}
    given = settings.get(section) if isinstance(settings, dict) else None
    if not isinstance(given, dict) or not all(
        kinds.get(name) in (int, float) and isinstance(value, int | kinds[name]) and math.isfinite(value)
        for name, value in given.items()
    ):
        raise folder.damaged(f"{SETTINGS} has no valid constants under {section!r}")
    return replace(decoder, **given)
