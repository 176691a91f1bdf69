"""Turns the chapters that a language model lists into evidence, so that limits and granularity work as ever."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from segue.errors import ModelError, OptionName, warn
from segue.evidence import Evidence, Method, ModelId, Passage, ProposedTitle
from segue.llm.asking import UnusableReplyError
from segue.llm.prompts import sentence_lines
from segue.llm.server import Server
from segue.models.bundled import MULTILINGUAL
from segue.models.folder import model_id
from segue.models.neural import bundled
from segue.scoring.llm.checks import beats_chance, own_titles
from segue.scoring.llm.reading import MINOR, ORDINARY, Listed, list_chapters
from segue.scoring.methods import ModelRequest
from segue.scoring.network.scorer import NeuralScorer
from segue.support.arrays import running_total
from segue.text.languages import ENGLISH

# For each strength, how often a frontier model's cut lay within 50 words of one by an episode's maker.
_CONFIDENCES = np.array([np.nan, 0.72, 0.5, 0.16])
_UNLISTED_SHARE = 0.25  # of our own model's probability, where the language model saw no change
_UNLISTED_GAIN = -4.0  # our own gains move this by under 1, so that only a limit cuts there
_NEAR_WORDS = 100  # a cut of ours that is this near to a listed one has found the same change


@dataclass(frozen=True)
class LanguageModelMethod:
    """A language model chooses the cuts. Segue's own models check them, and rank the places that it left out."""

    server: Server
    english: Method
    other_languages: Method

    @property
    def id(self) -> ModelId:
        server = self.server
        return model_id(f"llm:{server.model}", [server.address.geturl(), server.model, server.instructions])

    def score(self, passages: Sequence[Passage]) -> list[Evidence]:
        return [self._evidence(passage) for passage in passages]

    def _evidence(self, passage: Passage) -> Evidence:
        own_model = self.english if passage.lang == ENGLISH else self.other_languages
        lines = sentence_lines(passage.sentences, passage.speakers)
        try:
            chapters = list_chapters(self.server, lines)
        except UnusableReplyError as error:
            return self._instead(own_model, own_model.score([passage])[0], str(error))
        [ours] = own_model.score([passage])
        if not beats_chance(np.array([chapter.first for chapter in chapters[1:]], np.int64), ours):
            return self._instead(own_model, ours, f"its cuts agree with {own_model.id.name} no better than chance")
        titles = own_titles(_titled_spans(chapters, len(lines)), lines, self.server.instructions)
        return _combined(chapters[1:], ours, passage)._replace(titles=tuple(titles))

    def _instead(self, own_model: Method, ours: Evidence, reason: str) -> Evidence:
        warn(f"{self.server.model} was not used, because {reason}; these are Segue's own cuts, so try a larger model")
        return ours._replace(stand_in=own_model.id)


def _titled_spans(chapters: Sequence[Listed], size: int) -> list[ProposedTitle]:
    """Give each title with the stretch that it names. An ordinary chapter's also names it with its minor ones."""
    ordinary = [chapter for chapter in chapters if chapter.strength < MINOR]
    spans = {
        ProposedTitle(chapter.first, after.first, chapter.title)
        for listed in (chapters, ordinary)
        for chapter, after in pairwise([*listed, Listed(size, MINOR, "")])
    }
    return sorted(spans)


def _combined(cuts: Sequence[Listed], ours: Evidence, passage: Passage) -> Evidence:
    rows = np.array([cut.first for cut in cuts], np.int64)
    strengths = np.array([cut.strength for cut in cuts], np.int64)
    places = running_total(passage.words)
    edges = places[[0, *rows, len(passage.words)]]
    after = edges.searchsorted(places[:-1], "right").clip(max=len(edges) - 1)
    is_near = np.minimum(places[:-1] - edges[after - 1], edges[after] - places[:-1]) < _NEAR_WORDS
    gains = _UNLISTED_GAIN + ours.gains / (1 + np.abs(ours.gains)) - is_near
    # Each strength lies in the middle of its granularity. Our own model orders the cuts of one strength.
    gains[rows] = ORDINARY - strengths + 0.25 + ours.confidences[rows] / 2
    probabilities, confidences = ours.probabilities * _UNLISTED_SHARE, ours.confidences * _UNLISTED_SHARE
    probabilities[rows] = confidences[rows] = _CONFIDENCES[strengths]
    return Evidence(probabilities, confidences, gains)


def load(request: ModelRequest) -> LanguageModelMethod:
    if request.server is None:
        raise ModelError(
            "the model 'llm' needs a chat server; name one with ", OptionName("llm"), " and ", OptionName("llm_model")
        )
    english = bundled("accurate")
    own_models = NeuralScorer(english, english.open_encoder(request.device)), NeuralScorer(bundled(MULTILINGUAL))
    return LanguageModelMethod(request.server, *own_models)
