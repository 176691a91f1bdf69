"""The names of the models in the package. Importing this module loads nothing else."""

import re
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
# The names of those weights. A name never means other weights: once they are replaced, it is refused.
VERSIONS = {"fast-3": ALIASES["fast"], "accurate-4": ALIASES["accurate"]}
# The package holds each table of static embeddings once. These folders read the table of another.
TABLE_FOLDERS = {"accurate": "fast"}


def bundled_model(name: object) -> BundledModel | None:
    """Look up a model's name. An alias always means the bundled model, so a folder called `fast` is `./fast`."""
    if not isinstance(name, str):
        return None
    if name in VERSIONS and not Path(name).is_dir():
        return VERSIONS[name]
    return ALIASES.get(name)


def successor(name: object) -> str | None:
    """Give the alias to use in place of a numbered name such as "fast-1", or None for any other name."""
    found = re.fullmatch(r"(fast|accurate)(-multilingual)?-\d+", name) if isinstance(name, str) else None
    return found[1] if found else None
