"""The experiments of the two papers: what is trained on what, and what is scored."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any, Literal

from segue.papers.top_level import TOP_LEVEL
from segue.training.recipe import TopicRecipe
from segue.training.settings import load_recipe

TRANSFER_FROM, TRANSFER_TO = (TOP_LEVEL, "wiki-en", "wikisection"), ("wiki50", "cities", "elements", "clinical")
IN_DOMAIN = ("choi", "rules", *TRANSFER_FROM)
LANGUAGES, NEWS = ("wiki-de", "wiki-zh"), ("news-reuters", "news-zh")
WORD_VECTORS = "word-vectors.bin"  # a file of pretrained English vectors, beside the corpora
TOPICS, CELLS = (50, 100, 150, 200), (256, 512, 768, 1024)
FULL, FULL_SIZE = "aux-rsa", "aux-rsa-full-size"
SUBSETS = "subsets"  # in a result on `choi`, the key of each document's subset
_SOME_POINTS = ((50, 256), (150, 256), (200, 256))  # of the grid; each network's default size is run too

_BASIC = {"coherence": False, "attention": False}
_PRETRAINED = {"word_vectors": WORD_VECTORS}
_NO_ENCODER = {"encoder": ""}  # these systems have no encoder, even if the preset names one
# Each system's recipe, and its settings.
XING: Mapping[str, tuple[str, Mapping[str, Any]]] = {
    "sector": ("sector", _NO_ENCODER),
    "transformer": ("transformer", _NO_ENCODER),
    "textseg": ("textseg", _NO_ENCODER),
    "words-only": ("xing", _BASIC | _NO_ENCODER),
    "bert-only": ("xing", _BASIC | {"words": "none"}),
    "basic": ("xing", _BASIC),
    "aux": ("xing", {"attention": False}),
    "rsa": ("xing", {"coherence": False}),
    FULL: ("xing", {}),
}
ADDITIONS = ("basic", "aux", "rsa", FULL)

Family = Literal["xing", "top-level", "full-size", "yu", "untrained"]


@dataclass(frozen=True)
class Job:
    """One system, trained on one corpus. A job without a recipe scores the bundled model."""

    paper: str
    corpus: str
    system: str
    recipe: str = ""
    family: Family | None = None  # the table of the preset whose settings apply
    settings: Mapping[str, Any] = field(default_factory=dict)
    tests: tuple[str, ...] = ()  # the other corpora that it is scored on
    decoders: tuple[str, ...] = ()  # the other decoders that are scored over its embedding

    @property
    def name(self) -> str:
        return f"{self.corpus}.{self.system}"


def grid_name(network: str, topics: int, cells: int) -> str:
    """Name a point of a network's grid. The point at the recipe's own sizes has the network's name."""
    recipe = load_recipe(network)
    own = isinstance(recipe, TopicRecipe) and (recipe.topics, recipe.cells) == (topics, cells)
    return network if own else f"{network}-{topics}x{cells}"


def _paper_reports(system: str, corpus: str) -> bool:
    """Tell whether Xing et al. train this system on this corpus, or on the one that it stands in for."""
    if corpus in LANGUAGES:
        return system in ADDITIONS
    return system != "sector" or corpus in TRANSFER_FROM


def jobs(whole_grids: bool) -> Iterator[Job]:
    """List every job, whether or not its corpora are at hand."""
    yield Job("xing", "choi", FULL_SIZE, "xing", "full-size")
    for corpus in (*IN_DOMAIN, *LANGUAGES):
        tests = TRANSFER_TO if corpus in TRANSFER_FROM else ()
        for system, (recipe, settings) in XING.items():
            if corpus == TOP_LEVEL:
                yield Job("xing", corpus, system, recipe, "top-level", {**settings, **_PRETRAINED}, tests)
            elif _paper_reports(system, corpus):
                yield Job("xing", corpus, system, recipe, "xing", settings, tests)
        for method in ("random",) if corpus in LANGUAGES else ("random", "bayesseg", "graphseg"):
            yield Job("xing", corpus, method, method, "untrained", tests=tests)
        if corpus not in LANGUAGES:
            yield Job("xing", corpus, "graphseg-pretrained", "graphseg", "untrained", _PRETRAINED, tests)
    for corpus in NEWS:
        yield Job("yu", corpus, "fast")
        for network in ("slstm", "wlstm", "dnn"):
            yield Job("yu", corpus, network, network, "yu", decoders=("texttiling", "dp"))
        for recipe in ("slstm-openings", "lm-hmm", "plsa"):
            yield Job("yu", corpus, recipe, recipe, "yu")
        for method in ("texttiling", "dp", "bayesseg", "ddcrp"):
            yield Job("yu", corpus, method, method, "untrained", {"measure": "f1_50"})
    for network, (topics, cells) in product(
        ("slstm", "wlstm"), product(TOPICS, CELLS) if whole_grids else _SOME_POINTS
    ):
        if (system := grid_name(network, topics, cells)) != network:
            yield Job("yu", NEWS[0], system, network, "yu", {"topics": topics, "cells": cells})
