"""Makes the title writer's examples from the model-labelled corpora."""

import random
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from segue.evaluation.corpora import read_corpus
from segue.evaluation.labelled import LabelledDocument
from segue.titles.written.prompts import WORD, compare_chapters, make_prompt, term, terms, tidy

# Corpora that may be shipped, and the most examples drawn from each.
SOURCES = {"chaptered-conversations": 2000, "chaptered-talks": 2200, "chaptered-proceedings": 600}
_FEWEST_WORDS = 50  # of a chapter
_QUOTED_WORDS = 100, 170  # the range of a prompt's length. These are shorter than in use, to save time.
_MOVED, _UNPUNCTUATED = 0.35, 0.06  # shares of the boundaries, and of the documents


class Example(NamedTuple):
    prompt: str
    title: str


def read_examples(corpora: Path, split: str, sources: Mapping[str, int]) -> list[Example]:
    """Draw examples from one split of each source, and shuffle them."""
    rng, examples = random.Random(0), []
    for name, most in sources.items():
        documents = list(read_corpus(corpora / name, split))
        rng.shuffle(documents)
        found = [example for document in documents for example in _examples_of(document, rng)]
        examples += rng.sample(found, min(most, len(found)))
    rng.shuffle(examples)
    return examples


def _examples_of(document: LabelledDocument, rng: random.Random) -> Iterator[Example]:
    """Yield the chapters whose prompts support their titles. Some start a little off, as Segue's own chapters do."""
    cuts = [cut + rng.choice([-3, -2, -1, 1, 2]) * (rng.random() < _MOVED) for cut in document.boundaries]
    edges = [0, *(max(cut, 0) for cut in cuts), len(document.sentences)]
    texts = [tidy(" ".join(document.sentences[first:end])) for first, end in pairwise(edges)]
    if rng.random() < _UNPUNCTUATED:
        texts = [re.sub(r"[.,?!;:\"]+(?= |$)", "", text).lower() for text in texts]  # as automatic captions are
    for index, (title, chapter) in enumerate(zip(document.titles or (), compare_chapters(texts), strict=False)):
        if len(chapter.text.split()) >= _FEWEST_WORDS:
            example = Example(make_prompt(chapter, index, len(texts), rng.randint(*_QUOTED_WORDS)), title)
            if _is_supported(example, is_inner=0 < index < len(texts) - 1):
                yield example


def _is_supported(example: Example, is_inner: bool) -> bool:
    """Reject a title that would teach the writer to invent: one with a name, or mostly words, that its prompt lacks.

    The first and the last chapter may have a title such as "Closing remarks".
    """
    shown, used = set(map(term, WORD.findall(example.prompt))), terms(example.title)
    names = {term(word) for word in WORD.findall(example.title)[1:] if not word.islower()}
    return bool(used) and names <= shown and (not is_inner or 3 * len(used & shown) >= len(used))
