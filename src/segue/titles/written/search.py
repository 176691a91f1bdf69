"""Beam search for the likeliest titles that name nothing outside their chapter."""

import re
from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from segue.titles.written.language_model import LanguageModel
from segue.titles.written.prompts import COMMON, CUE, WORD, root

# Words that frame a subject without naming one, and so need not occur in the chapter.
FRAMING = frozenset(
    """
    introduction intro introducing welcome overview background closing wrapping wrap final thoughts conclusion summary
    recap discussion advice tips future role benefits challenges comparing comparison explained understanding basics
    origins history story demo exercise questions update updates importance impact problem problems work works started
    difference differences pros cons use cases plans lessons journey choosing building finding handling dealing managing
    """.split()
)
_FREE = (COMMON | FRAMING) - {"two", "three"}
_BEAMS, _BRANCHES = 6, 24  # unfinished titles that are kept, and next tokens that are tried for each
_MOST_TOKENS = 18
_HOPELESS = 4.0  # the search ends when every unfinished title is this far below the best, in log probability
_CHARACTERS = re.compile(r" [^\W_][\w ,?'’&/:.+#\ufffd-]*")


class Candidate(NamedTuple):
    text: str
    log_probability: float


class _Beam(NamedTuple):
    ids: tuple[int, ...]
    log_probability: float
    parent: int  # its row among the beams of the step before


class Vocabulary:
    """The words that a chapter's title may use: its own in any inflection, common words and framing words."""

    def __init__(self, chapter: str) -> None:
        words = {word.replace("’", "'") for word in WORD.findall(chapter.lower())} | _FREE
        self._words = sorted(words)
        self._roots = set(map(root, words))

    def allows(self, title: str, finished: bool) -> bool:
        """Check every word of a title. In an unfinished one, the last word need only begin an allowed word."""
        title = title.lower().replace("’", "'")
        if title == " ":  # a number is spelt as a space and then its digits
            return not finished
        if not _CHARACTERS.fullmatch(title) or "\ufffd" in (title if finished else title[:-1]):
            return False
        title = title.removesuffix("\ufffd")
        words = WORD.findall(title)
        if not finished and title.endswith(words[-1]) and self._begins_a_word(words[-1]):
            words.pop()
        return all(root(word) in self._roots for word in words)

    def _begins_a_word(self, beginning: str) -> bool:
        place = bisect_left(self._words, beginning)
        return place < len(self._words) and self._words[place].startswith(beginning)


def search(model: LanguageModel, prompt: str, vocabulary: Vocabulary) -> list[Candidate]:
    """Return every finished title that the search meets."""
    prompt_ids, cue_ids = model.encode(prompt), model.encode(CUE)
    predictions, cache = model.read(prompt_ids, cue_ids)
    visible = np.ones((1, len(prompt_ids) + len(cue_ids)), bool)
    beams, finished = [_Beam((), 0.0, 0)], list[Candidate]()
    for _ in range(_MOST_TOKENS):
        longer = []
        for row, (beam, prediction) in enumerate(zip(beams, predictions, strict=True)):
            for token in sorted(np.argpartition(-prediction, _BRANCHES)[:_BRANCHES].tolist()):
                total = beam.log_probability + float(prediction[token])
                if token != model.base.end_token:
                    longer.append(_Beam((*beam.ids, token), total, row))
                elif vocabulary.allows(text := model.decode(beam.ids), finished=True):
                    finished.append(Candidate(" ".join(text.split()), total))
        floor = max((candidate.log_probability for candidate in finished), default=-np.inf) - _HOPELESS
        beams = _best_beams(model, [beam for beam in longer if beam.log_probability > floor], vocabulary)
        if not beams:
            break
        visible = np.hstack([visible[[beam.parent for beam in beams]], np.eye(len(beams), dtype=bool)])
        predictions, cache = model.run([beam.ids[-1] for beam in beams], visible, cache, wanted=len(beams))
    return finished


def _best_beams(model: LanguageModel, beams: list[_Beam], vocabulary: Vocabulary) -> list[_Beam]:
    """Keep the likeliest allowed beams. Of those that differ only in their capitals, one is enough."""
    kept: dict[str, _Beam] = {}
    for beam in sorted(beams, key=lambda beam: -beam.log_probability):
        text = model.decode(beam.ids).lower()
        if text not in kept and vocabulary.allows(text, finished=False):
            kept[text] = beam
            if len(kept) == _BEAMS:
                break
    return list(kept.values())
