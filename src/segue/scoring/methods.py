"""The table of methods: for each, how it is loaded and how it is trained.

A row names its functions rather than importing them, so the table can be listed without numpy, and inference never
imports torch. CONTRIBUTING.md shows how to add a method.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from segue.errors import ModelError
from segue.models.bundled import ALIASES
from segue.support.files import shorten

if TYPE_CHECKING:
    from segue.evidence import Method
    from segue.llm.server import Server
    from segue.models.folder import ModelFolder
    from segue.scoring.sentence_vectors import Embed
    from segue.support.files import AnyPath


class ModelRequest(NamedTuple):
    """What a method's loader is given."""

    method: str
    folder: "ModelFolder | None" = None  # None when a method that needs no training is asked for by name
    embedding: "AnyPath | Embed | None" = None
    device: str = "cpu"
    server: "Server | None" = None


class MethodRow(NamedTuple):
    """Each function or class is named as `module:attribute`."""

    loader: str  # takes a `ModelRequest`, and returns a `segue.evidence.Method`
    recipe: str = "segue.training.recipe:TuningRecipe"  # the dataclass of its training settings
    trainer: str = "segue.training.systems:tune_decoder"  # takes a `TrainingRun`, and returns its folder's files
    needs_training: bool = False  # if so, it is loaded only from a folder, and not by its name
    takes_embedding: bool = False
    takes_server: bool = False  # if so, it has nothing to train or tune


_NEURAL = MethodRow(
    "segue.scoring.network.scorer:load_neural",
    "segue.training.recipe:Recipe",
    "segue.training.stages:train_stage",
    needs_training=True,
)
_HIERARCHICAL = MethodRow(
    "segue.scoring.loaders:load_hierarchical",
    "segue.training.recipe:HierarchyRecipe",
    "segue.training.systems:train_hierarchical",
    needs_training=True,
)
_TOPICS = MethodRow(
    "segue.scoring.loaders:load_topic_model",
    "segue.training.recipe:TopicRecipe",
    "segue.training.systems:train_topic_model",
    needs_training=True,
)

METHODS = {
    "convolutional": _NEURAL,
    "neural": _NEURAL,
    "llm": MethodRow("segue.scoring.llm.method:load", takes_server=True),
    "texttiling": MethodRow("segue.scoring.loaders:load_over_vectors", takes_embedding=True),
    "dp": MethodRow("segue.scoring.loaders:load_over_vectors", takes_embedding=True),
    "bayesseg": MethodRow("segue.scoring.loaders:load_bayesseg"),
    "graphseg": MethodRow("segue.scoring.loaders:load_graphseg", trainer="segue.training.systems:tune_graphseg"),
    "ddcrp": MethodRow("segue.scoring.loaders:load_ddcrp"),
    "random": MethodRow("segue.scoring.loaders:load_random", trainer="segue.training.systems:count_boundaries"),
    "labeller": _HIERARCHICAL,
    "transformer": _HIERARCHICAL,
    "sector": _HIERARCHICAL,
    "slstm": _TOPICS,
    "wlstm": _TOPICS,
    "dnn": _TOPICS,
    "unigram": _TOPICS,
    "plsa": _TOPICS,
}


def untrained_methods() -> list[str]:
    """List the methods that can be loaded by name."""
    return [name for name, row in METHODS.items() if not row.needs_training]


def model_names() -> list[str]:
    """List the names to offer for `--model`: the bundled models, and the methods that need no training."""
    return [*ALIASES, *untrained_methods()]


def load_method(request: ModelRequest) -> "Method":
    """Call the loader of the method that is asked for."""
    if request.method not in METHODS:
        place = "the model" if request.folder is None else f"{request.folder.path}:"
        raise ModelError(f"{place} has the method {shorten(request.method)}, which this Segue lacks; upgrade Segue")
    method: Method = resolve_name(METHODS[request.method].loader)(request)
    return method
