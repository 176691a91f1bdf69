"""Reads a recipe from TOML, and checks each setting."""

import tomllib
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from segue.errors import InputError
from segue.scoring.methods import METHODS, untrained_methods
from segue.support.files import AnyPath, as_path, read_bytes, shorten
from segue.training.recipe import HierarchyRecipe, Recipe, Source, SystemRecipe, TopicRecipe, TuningRecipe

_BUNDLED = Path(__file__).parent / "recipes"
# Any other fraction lies from 0 to 1, and any other whole number is positive.
_RANGES = {
    "seed": (0, 2**32 - 1),
    "window": (8, 4096),
    "share": (1e-6, 1e6),
    "interviews": (0, 1000),
    "hidden": (4, 4096),
    "layers": (1, 12),
    "skipped_layers": (0, 100),
    "frozen_layers": (0, 100),
    "components": (0, 4096),
    "cells": (1, 8192),
    "classes": (3, 10_000),
    "word_dropout": (0, 0.9),
}
_Section = TypeVar("_Section")


def read_toml(name: AnyPath, folder: Path, what: str, others: tuple[str, ...] = ()) -> tuple[Path, dict[str, Any]]:
    """Read one of the folder's files, given its name, or any TOML file, given its path."""
    bundled = {path.stem: path for path in folder.glob("*.toml")}
    path = bundled.get(str(name), as_path(name))
    if not path.is_file():
        names = ", ".join(sorted([*bundled, *others]))
        raise InputError(f"there is no {what} {str(name)!r}: use {names}, or a TOML file's path")
    try:
        return path, tomllib.loads(read_bytes(path).decode("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise InputError(f"{path}: is not valid TOML ({error}); fix that line") from None


def load_recipe(name: AnyPath, settings: Mapping[str, Any] | None = None) -> Recipe | SystemRecipe:
    """Read a bundled recipe or a TOML file, and apply `settings`, whose names are like `network.hidden`."""
    table: dict[str, Any] = {"name": name, "method": name}
    tunable = tuple(method for method in untrained_methods() if not METHODS[method].takes_server)
    if name not in tunable:
        table = read_toml(name, _BUNDLED, "recipe", tunable)[1]
    for key, value in (settings or {}).items():
        section, _, inner = str(key).partition(".")
        outer = table.get(section)
        table[section] = {**(outer if isinstance(outer, dict) else {}), inner: value} if inner else value
    place = f"{name}: "
    method = table.get("method", Recipe.method)
    if str(method) not in METHODS:
        raise InputError(f"{place}method is {shorten(method)}; use {', '.join(METHODS)}, or leave it out")
    recipe: Recipe | SystemRecipe = _build(resolve_name(METHODS[method].recipe), table, place)
    if conflict := _conflict(recipe):
        raise InputError(place + conflict)
    return recipe


def _conflict(recipe: Recipe | SystemRecipe) -> str | None:
    """Describe a setting that is valid by itself, but not with the others."""
    if isinstance(recipe, HierarchyRecipe) and recipe.words == "none" and not recipe.encoder:
        return "words is 'none' and there is no encoder, so nothing is read; set one of them"
    if isinstance(recipe, HierarchyRecipe) and recipe.hidden % 4:
        return f"hidden is {recipe.hidden}; it must be a multiple of 4"
    if isinstance(recipe, TopicRecipe) and recipe.openings and recipe.method != "slstm":
        return "openings is true, which only the method 'slstm' can learn; set it to false"
    if isinstance(recipe, TuningRecipe) and recipe.word_vectors and recipe.method != "graphseg":
        return "word_vectors is set, which of the untrained methods only 'graphseg' reads; leave it out"
    if isinstance(recipe, Recipe | TopicRecipe) and recipe.dev_sources and not recipe.sources:
        return "dev_sources is set, and sources is not; name the sources too"
    if isinstance(recipe, Recipe):
        for source in recipe.sources:
            if source.levels_like not in ("", *(other.name for other in recipe.sources)):
                return f"levels_like is {shorten(source.levels_like)}; it must name one of the sources"
    return None


def _build(kind: type[_Section], table: Any, place: str) -> _Section:
    types = get_type_hints(kind)
    if not isinstance(table, dict):
        raise InputError(f"{place.rstrip('.')} must be a table of settings")
    values: dict[str, Any] = {}
    for key, value in table.items():
        if key not in types:
            raise InputError(f"{place}{key} is not a setting; use {', '.join(types)}")
        if types[key] == tuple[Source, ...] and isinstance(value, list):
            values[key] = tuple(_build(Source, entry, f"{place}{key}.") for entry in value)
        elif types[key] == tuple[str, ...] and isinstance(value, list):
            values[key] = tuple(_checked(key, entry, str, place) for entry in value)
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
    if get_origin(kind) is Literal:
        if value not in get_args(kind):
            raise InputError(f"{place}{key} is {shorten(value)}; use one of {', '.join(get_args(kind))}")
        return value
    if type(value) is not kind and not (kind is float and type(value) is int):
        raise InputError(f"{place}{key} is {shorten(value)}; it must be of type {kind.__name__}")
    low, high = _RANGES.get(key, (0, 1) if kind is float else (1, 10**9))
    if kind in (int, float) and not low <= value <= high:
        raise InputError(f"{place}{key} is {value}; it must be from {low} to {high}")
    return value
