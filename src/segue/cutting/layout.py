"""What a document's layout hides from a method, and what it adds to the method's evidence."""

import numpy as np

from segue.cutting.solver import Length, best_cuts
from segue.document import GUESSED, Document, Sentences
from segue.evidence import Evidence, Passage
from segue.support.arrays import Bools, Floats, Ints

# Gains. A method's own lie between -20 and 10, so each of these outranks them.
_HEADING = 200.0  # less 20 for each level down, so a small count keeps the top headings
_STORY_MARK = 20.0
_OUTSIDE_PROSE = -25.0
_INSIDE_BLOCK = -50.0
_UNDER_HEADING = -400.0
_NEVER = -2.0  # no granularity makes a cut with this gain

_SHORT_SECTION = 250  # words; under a Markdown heading, the method does not cut a shorter section
_CLEARANCE = 40  # words that the method's cuts keep from a heading
_FEWEST_SENTENCES, _FEWEST_WORDS = 4, 25  # shorter text is not cut unasked
_SHORTEST_CHAPTER = 30.0  # seconds, or an eighth of a recording under four minutes
_LONG_PAUSE = 2.0  # seconds
_MOST_ODDS = 8.0


def prose(document: Document) -> Ints:
    """List the sentences that a method reads. Like its training data, they hold no headings and no code."""
    shown = np.ones(len(document), bool)
    shown[[heading.sentence for heading in document.headings]] = False
    for block in document.blocks:
        if block.kind != "item":
            shown[block.first : block.end] = False
    return np.flatnonzero(shown)


def passage(document: Document, rows: Ints, count: int | None = None) -> Passage:
    """Gather what a method is shown of the sentences in `rows`."""
    opens = np.unique(np.searchsorted(rows, document.paragraphs))
    return Passage(
        Sentences(document, rows),
        np.diff(document.word_totals)[rows],
        opens[(opens > 0) & (opens < len(rows))],
        document.speakers and [document.speakers[row] for row in rows.tolist()],
        None if document.sentence_times is None else _pause_odds(document.sentence_times)[rows],
        document.lang,
        count and max(1, count - len(set(heading_tops(document).tolist()) - {0})),
    )


def _pause_odds(sentence_times: Floats) -> Floats:
    """Give each sentence's factor for the odds of a cut: the length of the pause before it, if that is long."""
    pauses = np.hstack([0, sentence_times[1:, 0] - sentence_times[:-1, 1]])
    long = (pauses >= _LONG_PAUSE) & (pauses > np.quantile(pauses, 0.95, method="lower"))
    return np.where(long, np.minimum(pauses, _MOST_ODDS), 1.0)


def under_heading(document: Document) -> Bools:
    """Say, for each sentence, whether a cut before it would leave a heading or front matter stranded above."""
    under = np.zeros(len(document) + 1, bool)
    under[[heading.sentence + 1 for heading in document.headings]] = True
    if document.blocks and document.blocks[0].kind == "front":
        under[1 : document.blocks[0].end + 1] = True
    return under[:-1]


def heading_tops(document: Document) -> Ints:
    """Find, for each heading, the first sentence of the run of headings and front matter that it belongs to."""
    if not document.headings:
        return np.zeros(0, np.int64)
    tops = np.maximum.accumulate(np.where(under_heading(document), 0, np.arange(len(document))))
    return tops[[heading.sentence for heading in document.headings]]


def with_layout(document: Document, rows: Ints, found: Evidence) -> Evidence:
    """Extend the evidence for a document's prose to all its sentences, and add what its layout says."""
    evidence = Evidence.none(len(document), _OUTSIDE_PROSE)
    probabilities, confidences, gains = evidence.arrays.values()
    for whole, part in zip(evidence.arrays.values(), found.arrays.values(), strict=True):
        whole[rows[1:]] = part[1:]
    under = under_heading(document)
    # A title or front matter above the text is not counted, so that the cuts are those of the text without it.
    body = int(np.argmin(np.hstack([under[1:], False])))
    totals = np.maximum(document.word_totals - document.word_totals[body], 0)
    if len(rows) < _FEWEST_SENTENCES or totals[-1] < _FEWEST_WORDS:
        gains[:] = _demoted(gains, np.ones(len(gains), bool))
    elif found.titles is None and (edges := document.time_edges) is not None:
        gains[:] = _demoted(gains, _crowded(gains, edges))
    inside = np.zeros(len(document), bool)
    for block in document.blocks:
        inside[block.first + 1 : block.end] = True
    gains[inside] = np.minimum(gains[inside], 0) + _INSIDE_BLOCK
    if len(marked_stories := document.story_starts):
        # A captioner's mark is a boundary. The method still cuts between marks, since many captioners leave some out.
        gains[:] = cleared(gains, document.word_totals, marked_stories, _CLEARANCE)
        gains[marked_stories] = _STORY_MARK + probabilities[marked_stories]
        probabilities[marked_stories] = confidences[marked_stories] = 1.0

    if document.headings:
        marked = np.array([heading.sentence for heading in document.headings])
        levels = np.array([heading.level for heading in document.headings])
        tops = heading_tops(document)  # a run of headings is one boundary, and ranks as its highest
        if (is_later := tops > 0).any():  # the headings make the sections, and the method's cuts are their subsections
            short = _SHORT_SECTION if levels[is_later].min() < GUESSED else 0
            gains[:] = cleared(gains, totals, marked[is_later], _CLEARANCE, short)
            gains[gains > 0] /= 2
        np.maximum.at(gains, tops, _HEADING - 20.0 * levels)
        probabilities[tops] = confidences[tops] = 1.0
    gains[under] = _UNDER_HEADING
    probabilities[under] = confidences[under] = 0.0
    probabilities[:1] = confidences[:1] = gains[:1] = 0.0
    # Rounded as they are saved, so that a loaded result re-cuts exactly as this one does.
    topics = found.topics and found.topics.spread(rows, len(document))
    return Evidence(probabilities.round(4), confidences.round(4), gains.round(4), topics, found.titles, found.stand_in)


def _crowded(gains: Floats, times: Floats) -> Bools:
    """Mark the cuts that would make too short a chapter. Normal cuts are chosen first, then finer ones between."""
    least = Length("", times, min(_SHORTEST_CHAPTER, (times[-1] - times[0]) / 8), most=False)
    normal = best_cuts(gains, [least]) or []
    finer = np.where(gains > 0, -1.0, gains - _NEVER)
    finer[normal] = _HEADING
    crowded = np.ones(len(gains), bool)
    crowded[best_cuts(finer, [least]) or []] = False
    return crowded


def cleared(gains: Floats, totals: Ints | Floats, cuts: Ints, clearance: float, short: float = 0) -> Floats:
    """Demote the gains within `clearance` of one of `cuts`, and those between two that are under `short` apart."""
    edges = np.concatenate([[0], cuts, [len(gains)]])
    section = np.searchsorted(edges, np.arange(len(gains)), side="right")
    before, after = totals[:-1] - totals[edges[section - 1]], totals[edges[section]] - totals[:-1]
    near = ((before < clearance) & (section > 1)) | ((after < clearance) & (section < len(edges) - 1))
    return _demoted(gains, near | (before + after < short))


def _demoted(gains: Floats, where: Bools) -> Floats:
    """Lower the marked gains so that no granularity cuts there. They keep their order among themselves."""
    return np.where(where & (gains > _NEVER), _NEVER - 1 / (np.maximum(gains, _NEVER) + 1 - _NEVER), gains)
