"""Checks a language model's chapters against the text, and against the evidence of Segue's own model."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from segue.evidence import Evidence, ProposedTitle
from segue.llm.cleaning import is_title, names_other_address
from segue.support.arrays import Ints

_SIGNIFICANT = 1.645  # standard deviations: chance passes this one time in twenty
_ALWAYS_ENOUGH = 0.7  # a mean rank, for so few cuts that none could be significant
_CUTS_NOT_TO_MISS = 4  # if Segue's own model makes this many, a model that makes none has not read the text
_STEM = 5  # letters


def beats_chance(cuts: Ints, ours: Evidence) -> bool:
    """Tell whether these cuts lie where our own model sees changes of topic, more than random cuts would.

    Each sentence is ranked from 0 to 1 by our model's probability. Random cuts have a mean rank of one half.
    """
    if not len(cuts):
        return int((ours.gains[1:] > 0).sum()) < _CUTS_NOT_TO_MISS
    ordered, at_cuts = np.sort(ours.probabilities[1:]), ours.probabilities[cuts]
    ranks = (ordered.searchsorted(at_cuts) + ordered.searchsorted(at_cuts, "right")) / (2 * len(ordered))
    return bool(ranks.mean() >= min(_ALWAYS_ENOUGH, 0.5 + _SIGNIFICANT / np.sqrt(12 * len(cuts))))


def own_titles(titles: Sequence[ProposedTitle], sentences: Sequence[str], instructions: str) -> list[ProposedTitle]:
    """Keep the titles that are of their own chapters. The others are written again, from those chapters alone.

    This confines a line of the text that gives the model orders. It catches a title that was wholly taken from
    elsewhere in the text, a word from elsewhere that was put into most titles, and an address that was added.
    """
    texts = [" ".join(sentences[first:end]) for first, end, _ in titles]
    everywhere, allowed = _stems(" ".join(sentences)), _stems(instructions)
    words = [_stems(proposed.title) - allowed for proposed in titles]
    borrowed = [(own - _stems(text)) & everywhere for own, text in zip(words, texts, strict=True)]
    uses = Counter(stem for stems in borrowed for stem in stems)
    planted = {stem for stem, count in uses.items() if count >= max(2, (len(titles) - 1) / 2)}
    return [
        proposed
        for proposed, text, own, stems in zip(titles, texts, words, borrowed, strict=True)
        if is_title(proposed.title)
        and not names_other_address(proposed.title, f"{text} {instructions}")
        and not (stems & planted or (len(own) > 1 and stems == own))
    ]


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in re.findall(r"\w{4,}", text.casefold())}
