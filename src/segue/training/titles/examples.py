"""Makes the title writer's examples from the model-labelled corpora."""

import json
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from segue.evaluation.corpora import read_corpus
from segue.evaluation.labelled import LabelledDocument
from segue.titles.written.prompts import WORD, compare_chapters, make_prompt, term, terms, tidy

# Corpora that may be shipped, and the most examples drawn from each.
SOURCES = {"chaptered-conversations": 2000, "chaptered-talks": 2200, "chaptered-proceedings": 600}
OWN_CHAPTERS = Path(__file__).with_name("own_chapters.jsonl")
_FEWEST_WORDS = 50  # of a chapter
_QUOTED_WORDS = 120, 200  # the range of a prompt's length. These are shorter than in use, to save time.
_MOVED, _UNPUNCTUATED = 0.35, 0.06  # shares of the boundaries, and of the documents


class Example(NamedTuple):
    prompt: str
    titles: Sequence[str]  # any of which would do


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


def read_own_chapters(corpora: Path, path: Path = OWN_CHAPTERS) -> list[Example]:
    """Make shuffled examples from chapters that Segue cut in the train splits, with model-labelled titles.

    Each line of the file has a document's `corpus` and `id`, the sentences at which its chapters start (`starts`), and
    several `titles` for some of them, by their index. Such chapters are longer than the corpora's, and wander more.
    """
    records = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    documents = {
        (name, document.id): document
        for name in {record["corpus"] for record in records}
        for document in read_corpus(corpora / name, "train")
    }
    rng, examples = random.Random(0), list[Example]()
    for record in records:
        sentences = documents[record["corpus"], record["id"]].sentences
        titles = {int(index): own for index, own in record["titles"].items()}
        examples += _examples(sentences, record["starts"], titles, rng)
    rng.shuffle(examples)
    return examples


def _examples_of(document: LabelledDocument, rng: random.Random) -> Iterator[Example]:
    """Yield a document's labelled chapters. Some start a little off, as Segue's own chapters do."""
    cuts = [cut + rng.choice([-3, -2, -1, 1, 2]) * (rng.random() < _MOVED) for cut in document.boundaries]
    titles = {index: [title] for index, title in enumerate(document.titles or ())}
    return _examples(document.sentences, [0, *(max(cut, 0) for cut in cuts)], titles, rng)


def _examples(
    sentences: Sequence[str], starts: Sequence[int], titles: Mapping[int, Sequence[str]], rng: random.Random
) -> Iterator[Example]:
    """Yield each titled chapter, with those of its titles that its prompt supports."""
    texts = [tidy(" ".join(sentences[first:end])) for first, end in pairwise([*starts, len(sentences)])]
    if rng.random() < _UNPUNCTUATED:
        texts = [re.sub(r"[.,?!;:\"]+(?= |$)", "", text).lower() for text in texts]  # as automatic captions are
    for index, chapter in enumerate(compare_chapters(texts)):
        if index in titles and len(chapter.text.split()) >= _FEWEST_WORDS:
            prompt = make_prompt(chapter, index, len(texts), rng.randint(*_QUOTED_WORDS))
            is_inner = 0 < index < len(texts) - 1
            if supported := [title for title in titles[index] if _is_supported(title, prompt, is_inner)]:
                yield Example(prompt, supported)


def _is_supported(title: str, prompt: str, is_inner: bool) -> bool:
    """Reject a title that would teach the writer to invent: one with a name, or mostly words, that its prompt lacks.

    The first and the last chapter may have a title such as "Closing remarks".
    """
    shown, used = set(map(term, WORD.findall(prompt))), terms(title)
    names = {term(word) for word in WORD.findall(title)[1:] if not word.islower()}
    return bool(used) and names <= shown and (not is_inner or 3 * len(used & shown) >= len(used))
