"""A recipe: everything that decides what a training run produces."""

import tomllib
from dataclasses import MISSING, dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

from segue.errors import InputError
from segue.files import AnyPath, as_path, read_bytes, shorten
from segue.methods.encoder import NAME as ENCODER

_BUNDLED = Path(__file__).parent / "recipes"
# Any other fraction lies from 0 to 1, and any other whole number is positive.
_RANGES = {"seed": (0, 2**32 - 1), "window": (8, 4096), "share": (1e-6, 1e6), "interviews": (0, 1000)}
_Section = TypeVar("_Section")


@dataclass(frozen=True)
class Source:
    """A corpus, by the name of its folder, and its share of the sentences seen."""

    name: str
    share: float
    language: str = "en"
    speech: bool = False
    joined: float = 0.0  # the part of its share that goes to windows made of unrelated passages
    interviews: float = 0.0  # how much more often a document is drawn if its segments open with questions
    levels_like: str = ""  # another source, whose headings and levels teach us to guess the levels of this one
    most_sentences: int = 10**9  # of train; a seeded sample of documents is taken, and a fifth as much of dev


@dataclass(frozen=True)
class TableRecipe:
    teacher: str = "sentence-transformers/all-MiniLM-L6-v2"
    width: int = 192
    tokens: int = 120_000  # a Unigram vocabulary is pruned to its commonest tokens, and its single characters


@dataclass(frozen=True)
class NetworkRecipe:
    hidden: int = 96
    cue_tokens: int = 8000  # the commonest tokens get trained embeddings; the others share one
    cue_likeness: float = 1.0  # unless their vector has a greater cosine than this with a common token's
    coherence: bool = True  # Xing et al.'s AUX
    attention: bool = True  # their RSA
    dropout: float = 0.15
    token_dropout: float = 0.1
    input_dropout: float = 0.15  # windows that lose their cues, and windows that lose their vectors
    levels: float = 0.6  # weight of the second output: is this boundary a top-level one?
    nearby: float = 0.1  # weight of a side task: is there a boundary close by?
    paragraphs: float = 0.3  # and of another: where are the paragraph starts that are not shown?


@dataclass(frozen=True)
class Augmentation:
    """Chances, for each training window."""

    layout: float = 0.3  # paragraphs and speakers are shown
    no_punctuation: float = 0.1  # the sentences stay, their punctuation goes
    run_on: float = 0.15  # speech loses its punctuation and is split again as a user's would be
    repeated: float = 0.005  # a short document is told several times over, so that topics come back
    thinned: float = 0.15  # speech loses some of its sentences


@dataclass(frozen=True)
class Schedule:
    steps: int = 10_000
    most_epochs: int = 100  # on little data, fewer steps are taken
    batch: int = 2000  # sentences
    rate: float = 0.004
    weight_decay: float = 0.05
    check_every: int = 500


@dataclass(frozen=True)
class Recipe:
    name: str
    seed: int = 0
    window: int = 512
    start: str = ""  # the model to start from, unless another is given
    after: str = ""  # or another recipe to run first, and to start from
    encoder: str = ""  # a frozen encoder whose sentence vectors are added to the inputs
    sources: tuple[Source, ...] = ()
    table: TableRecipe = field(default_factory=TableRecipe)
    network: NetworkRecipe = field(default_factory=NetworkRecipe)
    augmentation: Augmentation = field(default_factory=Augmentation)
    schedule: Schedule = field(default_factory=Schedule)


def load_recipe(name: AnyPath) -> Recipe:
    """A bundled recipe by its name, or a TOML file."""
    bundled = {path.stem: path for path in _BUNDLED.glob("*.toml")}
    path = bundled.get(str(name), as_path(name))
    if not path.exists():
        raise InputError(f"there is no recipe {str(name)!r}: use {', '.join(sorted(bundled))}, or a TOML file's path")
    try:
        table = tomllib.loads(read_bytes(path).decode("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise InputError(f"{path}: is not valid TOML ({error}); fix that line") from None
    recipe = _build(Recipe, table, f"{path}: ")
    if recipe.encoder not in ("", ENCODER):
        raise InputError(f"{path}: encoder is {shorten(recipe.encoder)}; use {ENCODER!r}, or leave it out")
    for source in recipe.sources:
        if source.levels_like not in ("", *(other.name for other in recipe.sources)):
            raise InputError(f"{path}: levels_like is {shorten(source.levels_like)}; it must name one of the sources")
    return recipe


def _build(kind: type[_Section], table: Any, place: str) -> _Section:
    types = get_type_hints(kind)
    if not isinstance(table, dict):
        raise InputError(f"{place.rstrip('.')} must be a table of settings")
    values: dict[str, Any] = {}
    for key, value in table.items():
        if key not in types:
            raise InputError(f"{place}{key} is not a setting; use {', '.join(types)}")
        if key == "sources" and isinstance(value, list):
            values[key] = tuple(_build(Source, entry, f"{place}sources.") for entry in value)
        elif is_dataclass(types[key]):
            values[key] = _build(types[key], value, f"{place}{key}.")
        else:
            values[key] = _checked(key, value, types[key], place)
    try:
        return kind(**values)
    except TypeError:
        needed = [f.name for f in fields(kind) if f.default is MISSING and f.default_factory is MISSING]  # type: ignore[arg-type]
        raise InputError(f"{place}{' and '.join(needed)} must be set") from None


def _checked(key: str, value: Any, kind: Any, place: str) -> Any:
    if type(value) is not kind and not (kind is float and type(value) is int):
        raise InputError(f"{place}{key} is {shorten(value)}; it must be of type {kind.__name__}")
    low, high = _RANGES.get(key, (0, 1) if kind is float else (1, 10**9))
    if kind in (int, float) and not low <= value <= high:
        raise InputError(f"{place}{key} is {value}; it must be from {low} to {high}")
    return value
