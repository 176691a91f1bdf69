"""The experiments of the two papers: what is trained on what, and what is scored."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any, Literal

from segue.papers.top_level import GERMAN_TOP_LEVEL, TOP_LEVEL
from segue.training.recipe import TopicRecipe
from segue.training.settings import load_recipe

TRANSFER_FROM, TRANSFER_TO = (TOP_LEVEL, "wiki-en", "wikisection"), ("wiki50", "cities", "elements", "clinical")
IN_DOMAIN = ("choi", "rules", *TRANSFER_FROM)
LANGUAGES, NEWS = (GERMAN_TOP_LEVEL, "wiki-zh"), ("news-reuters", "news-zh")
WORD_VECTORS, GERMAN_VECTORS = "word-vectors.bin", "word-vectors-de.bin"  # pretrained, beside the corpora
SEEDS, SEEDS_TRANSFER_TO = (1, 2, 3), "wiki50"
BUNDLED_SLSTM = "bundled-slstm"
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

Family = Literal["xing", "top-level", "seeds", "languages", "full-size", "yu", "untrained"]


@dataclass(frozen=True)
class Job:
    """One system, trained on one corpus. A job without a recipe scores a bundled model."""

    paper: str
    corpus: str
    system: str
    recipe: str = ""
    family: Family | None = None  # the table of the preset whose settings apply
    settings: Mapping[str, Any] = field(default_factory=dict)
    tests: tuple[str, ...] = ()  # the other corpora that it is scored on
    decoders: tuple[str, ...] = ()  # the other decoders that are scored over its embedding
    bundled: str = "fast"  # the model that is scored if there is no recipe

    @property
    def name(self) -> str:
        return f"{self.corpus}.{self.system}"


def grid_name(network: str, topics: int, cells: int) -> str:
    """Name a point of a network's grid. The point at the recipe's own sizes has the network's name."""
    recipe = load_recipe(network)
    own = isinstance(recipe, TopicRecipe) and (recipe.topics, recipe.cells) == (topics, cells)
    return network if own else f"{network}-{topics}x{cells}"


def seeded_name(system: str, seed: int) -> str:
    """Name one of the runs of a system that is trained with several seeds."""
    return f"{system}-seed-{seed}"


def jobs(whole_grids: bool) -> Iterator[Job]:
    """List every job, whether or not its corpora are at hand."""
    yield from _english_jobs()
    yield from _addition_jobs()
    yield from _story_jobs(whole_grids)


def _english_jobs() -> Iterator[Job]:
    """List the jobs that compare Xing et al.'s systems with their baselines."""
    yield Job("xing", "choi", FULL_SIZE, "xing", "full-size")
    for corpus in IN_DOMAIN:
        tests = TRANSFER_TO if corpus in TRANSFER_FROM else ()
        for system, (recipe, settings) in XING.items():
            if corpus == TOP_LEVEL:
                yield Job("xing", corpus, system, recipe, "top-level", {**settings, **_PRETRAINED}, tests)
            elif system != "sector" or corpus in TRANSFER_FROM:  # Sector learns from headings
                yield Job("xing", corpus, system, recipe, "xing", settings, tests)
        for method in ("random", "bayesseg", "graphseg"):
            yield Job("xing", corpus, method, method, "untrained", tests=tests)
        yield Job("xing", corpus, "graphseg-pretrained", "graphseg", "untrained", _PRETRAINED, tests)


def _addition_jobs() -> Iterator[Job]:
    """List the jobs that test AUX and RSA further: with several seeds, and in other languages."""
    for seed, system in product(SEEDS, ADDITIONS):
        settings = {**XING[system][1], **_PRETRAINED, "seed": seed}
        yield Job("xing", TOP_LEVEL, seeded_name(system, seed), "xing", "seeds", settings, (SEEDS_TRANSFER_TO,))
    for corpus in LANGUAGES:
        vectors = {"word_vectors": GERMAN_VECTORS} if corpus == GERMAN_TOP_LEVEL else {}
        for system in ADDITIONS:
            yield Job("xing", corpus, system, "xing", "languages", {**XING[system][1], **vectors})
        yield Job("xing", corpus, "random", "random", "untrained")


def _story_jobs(whole_grids: bool) -> Iterator[Job]:
    """List the jobs of Yu et al.'s systems, their baselines and their grids."""
    yield Job("yu", NEWS[0], BUNDLED_SLSTM, bundled="slstm")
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
