"""What a run's output depends on apart from its documents, as its journal records it."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from segue.evidence import ModelId
from segue.models.bundled import successor


class RunSettings(NamedTuple):
    """A run goes on only under the settings that it began with. Segue's version is not among them.

    Attributes:
        options: The command, its format and its options, by name.
        models: The weights for English, and then any for other languages.
        arguments: The command line's arguments as they were typed, which journals of version 1 hashed.
    """

    options: Mapping[str, Any]
    models: Sequence[ModelId]
    arguments: Mapping[str, Any] | None = None

    def given(self) -> dict[str, Any]:
        """Give the options that are set. The others are left out, so that a release can add one."""
        return {name: value for name, value in self.options.items() if value is not None and value is not False}

    def options_hash(self) -> str:
        return hashlib.sha256(json.dumps(self.given(), sort_keys=True, default=repr).encode()).hexdigest()

    def can_continue(self, earlier: Sequence[ModelId]) -> bool:
        """Tell whether these are the weights that a run began with, or the bundled ones that have replaced them."""
        return len(earlier) == len(self.models) and all(map(_same_or_replaced, earlier, self.models))


def _same_or_replaced(earlier: ModelId, current: ModelId) -> bool:
    if earlier.name == current.name:
        return earlier == current
    return successor(earlier.name) is not None and earlier.name.rpartition("-")[0] == current.name.rpartition("-")[0]
