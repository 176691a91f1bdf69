"""`segue train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def train(
    corpus: Annotated[Path, Argument(metavar="CORPUS", help="A folder that holds the recipe's corpora.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="The model folder to make.")],
    recipe: Annotated[str, Option(metavar="NAME", help="'fast', or a recipe's TOML file.")] = "fast",
) -> None:
    """Train a model. Run the same command again to resume."""
    from segue import training

    training.train(corpus, output=output, recipe=recipe)
