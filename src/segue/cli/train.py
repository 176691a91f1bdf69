"""`segue train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def train(
    corpus: Annotated[Path, Argument(metavar="CORPUS", help="Labelled documents, or a folder of a recipe's corpora.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="The model folder to make.")],
    recipe: Annotated[
        str | None, Option(metavar="NAME", help="tune, fast, multilingual, accurate, or a TOML file.")
    ] = None,
    from_model: Annotated[str | None, Option("--from", metavar="MODEL", help="Start from this model.")] = None,
) -> None:
    """Train a model. Run the same command again to resume."""
    from segue import training

    training.train(corpus, output=output, recipe=recipe, from_model=from_model)
