"""Fits the weights of `segue.text.clauses`: `python -m segue.training.clauses CORPORA OUTPUT`."""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from segue.evaluation.corpora import read_corpus
from segue.support.files import write_text
from segue.text.clauses import CONTEXT_WORDS, features

# Corpora that may be shipped, and the number of words taken from each.
_SOURCES = {"changelog": 500_000, "talks-bitcoin": 500_000, "podcast-syntax": 200_000, "press-conferences": 100_000}
_SOURCES |= {"wasmcloud": 100_000, "new-rustacean": 100_000, "meetings": 100_000}
_FEWEST_USES = 12  # of a feature
_SMALLEST_WEIGHT = 0.12
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")

Gap = tuple[list[str], bool]  # the words around a gap, and whether a sentence starts there


def gaps_of(sentences: Iterable[str]) -> Iterator[Gap]:
    """Yield every gap between two words, as automatic captions would give them."""
    words, starts = list[str](), set[int]()
    for sentence in sentences:
        starts.add(len(words))
        words += _WORD.findall(sentence.lower().replace("’", "'"))
    for first in range(len(words) - CONTEXT_WORDS + 1):
        yield words[first : first + CONTEXT_WORDS], first + CONTEXT_WORDS // 2 in starts


def fit_weights(gaps: list[Gap]) -> dict[str, float]:
    """Fit the regression on the features that are common enough, and keep the weights that matter."""
    uses = Counter(chain.from_iterable(features(words) for words, _ in gaps))
    names = sorted(name for name, count in uses.items() if count >= _FEWEST_USES)
    inputs = CountVectorizer(analyzer=features, vocabulary=names).transform(words for words, _ in gaps)
    model = LogisticRegression(C=0.3, solver="liblinear", random_state=0).fit(inputs, [label for _, label in gaps])
    weights = zip(names, model.coef_[0].tolist(), strict=True)
    return {name: round(weight, 1) for name, weight in weights if abs(weight) >= _SMALLEST_WEIGHT}


def main(corpora: Path, output: Path) -> None:
    """Fit the weights on the train splits under `corpora`, and write them as JSON."""
    gaps: list[Gap] = []
    for name, most in _SOURCES.items():
        documents = read_corpus(corpora / name, "train")
        gaps += islice(chain.from_iterable(gaps_of(document.sentences) for document in documents), most)
    stored = {"version": 1, "weights": fit_weights(gaps)}
    write_text(output, json.dumps(stored, ensure_ascii=False, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
