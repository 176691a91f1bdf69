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
ALIASES = {name: BundledModel(name, MULTILINGUAL) for name in ("fast", "accurate", "xing", "slstm")}
# The names of those weights. A name never means other weights: once they are replaced, it is refused.
VERSIONS = {name: ALIASES[name.partition("-")[0]] for name in ("fast-3", "accurate-4", "xing-1", "slstm-1")}
# These mean the bundled model even beside a model folder of that name. Any other name means the folder.
_RESERVED = ("fast", "accurate")
# The package holds each table of static embeddings once. These folders read the table of another.
TABLE_FOLDERS = {"accurate": "fast"}


def bundled_model(name: object) -> BundledModel | None:
    """Look up a model's name, or give None if it does not mean a bundled model."""
    if not isinstance(name, str) or (model := (ALIASES | VERSIONS).get(name)) is None:
        return None
    return model if name in _RESERVED or not Path(name, "config.json").exists() else None


def successor(name: object) -> str | None:
    """Give the alias to use in place of a numbered name such as "fast-1", or None for any other name."""
    found = re.fullmatch(r"(fast|accurate)(-multilingual)?-\d+", name) if isinstance(name, str) else None
    return found[1] if found else None
