"""The names of the models in the package. Importing this module loads nothing else."""

from pathlib import Path
from typing import NamedTuple

BUNDLED = Path(__file__).resolve().parent.parent / "weights"
MULTILINGUAL = "fast-multilingual"


class BundledModel(NamedTuple):
    """The folders, in `weights`, that read English and every other language."""

    english: str
    other_languages: str


# These names always mean the newest weights.
ALIASES = {"fast": BundledModel("fast", MULTILINGUAL), "accurate": BundledModel("accurate", MULTILINGUAL)}
# These always mean the same weights, so that earlier results can be repeated and interrupted runs finished.
VERSIONS = {
    "fast-1": BundledModel("fast-1", "fast-multilingual-1"),
    "fast-2": BundledModel("fast", MULTILINGUAL),
    "accurate-1": BundledModel("accurate-1", "fast-multilingual-1"),
    "accurate-2": BundledModel("accurate-2", MULTILINGUAL),
    "accurate-3": BundledModel("accurate", MULTILINGUAL),
}
# The package holds each table of static embeddings once. These folders read the table of another.
TABLE_FOLDERS = {
    "accurate": "fast",
    "accurate-1": "fast",
    "accurate-2": "fast",
    "fast-1": "fast",
    "fast-multilingual-1": MULTILINGUAL,
}


def bundled_model(name: object) -> BundledModel | None:
    """Look up a model's name. An alias always means the bundled model, so a folder called `fast` is `./fast`."""
    if not isinstance(name, str):
        return None
    if name in VERSIONS and not Path(name).is_dir():
        return VERSIONS[name]
    return ALIASES.get(name)
