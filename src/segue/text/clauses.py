"""Scores how likely an English sentence is to start at a word, from the words around it and without punctuation.

The weights are those of a logistic regression, which `segue.training.clauses` fits on transcripts of speech.
"""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

CONTEXT_WORDS = 4  # two before the gap, and two after it


def features(words: Sequence[str]) -> tuple[str, ...]:
    """Name the features of the gap in the middle of four words, which are in lower case. "|" marks the gap."""
    second_last, last, first, second = words
    return (
        f"{second_last} _ |",
        f"{last} |",
        f"| {first}",
        f"| _ {second}",
        f"{second_last} {last} |",
        f"{last} | {first}",
        f"| {first} {second}",
    )


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads((files("segue.text") / "clause_weights.json").read_bytes())["weights"]
    return weights


def clause_score(words: Sequence[str]) -> float:
    """Give the log odds that a sentence starts at the third of four words, less those for unknown words."""
    weights = _weights()
    return sum([weights.get(name, 0.0) for name in features(words)])
