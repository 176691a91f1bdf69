"""Beam search for the likeliest titles that a `Vocabulary` allows."""

from typing import NamedTuple

import numpy as np

from segue.titles.written.language_model import LanguageModel
from segue.titles.written.prompts import CUE
from segue.titles.written.vocabulary import Vocabulary

_BEAMS, _BRANCHES = 6, 24  # unfinished titles that are kept, and next tokens that are tried for each
_MOST_TOKENS = 18
_HOPELESS = 4.0  # the search ends when every unfinished title is this far below the best, in log probability


class Candidate(NamedTuple):
    text: str
    log_probability: float


class _Beam(NamedTuple):
    ids: tuple[int, ...]
    log_probability: float
    parent: int  # its row among the beams of the step before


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
