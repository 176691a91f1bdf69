"""`segue train`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from segue.cli import options
from segue.cli.messages import usage
from segue.errors import InputError


def train(
    corpus: Annotated[
        Path, Argument(metavar="CORPUS", help="The labelled documents, or a folder that holds a recipe's corpora.")
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="Write the model to this folder.")],
    recipe: Annotated[
        str | None, Option(metavar="NAME", help="What to train: a recipe such as tune, fast or xing, or a TOML file.")
    ] = None,
    from_model: Annotated[str | None, Option("--from", metavar="MODEL", help="Start from this model.")] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="Change a setting of the recipe. This may be repeated."),
    ] = None,
    device: options.TrainingDevice = "cpu",
) -> None:
    """Train a model. If it is interrupted, run the same command again to resume."""
    from segue import training

    with usage():
        given = dict(map(_setting, settings or ()))
    training.train(corpus, output=output, recipe=recipe, from_model=from_model, settings=given, device=device)


def _setting(text: str) -> tuple[str, Any]:
    """Parse NAME=VALUE. The value is read as TOML if it can be, and otherwise as plain text."""
    import tomllib  # imported here so that the other commands do not wait for it

    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--set {text} has no value; write it like  --set hidden=128")
    try:
        return name.strip(), tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return name.strip(), value
