"""Measures each phrase for the ranker: how often and where its segment uses it, and how near it is to the subject."""

from itertools import pairwise

import numpy as np

from segue.support.arrays import Floats, Ints
from segue.titles.phrases import Phrases
from segue.titles.words import Words

MEASURES = 36  # of each phrase
_USES, _REACH, _CLOSENESS, _IS_ONE_WORD = 0, 3, 13, 26  # the rows of these measures
_SHARED_MEANING = 0.8  # how much of all the segments' meaning is taken out of one's own, to leave what is distinctive


def measure(phrases: Phrases) -> Floats:
    """Give a row for each of the `MEASURES`, with a column for each phrase. There must be at least one phrase."""
    words, first, last, segment = phrases.words, phrases.first, phrases.last, phrases.segment
    places = words.content.nonzero()[0]
    of_words = _word_measures(words, places)
    totals = np.zeros((len(of_words), len(places) + 1))
    of_words.cumsum(axis=1, out=totals[:, 1:])
    low, high = places.searchsorted(first), places.searchsorted(last)
    size, sums = high + 1 - low, totals.take(high + 1, axis=1) - totals.take(low, axis=1)
    lengths = (words.offsets[1:] - words.offsets[:-1])[segment]
    sentences, opening = words.breaks.cumsum(), words.offsets[segment]
    asks = words.question_marks[words.breaks.nonzero()[0] - 1]  # for each line break, whether a question ends there
    others = [
        sums[-1] ** 0.5,
        size == 1,
        size / 2,
        (last + 1 - first - size) / 2,
        np.log1p(first - opening) / 2 - 2,
        1 / (1 + sentences[first] - sentences[opening]),
        asks[sentences[first]],
        np.log(lengths) / 2 - 3,
        words.content[first - 1],
        words.content[last + 1],
        phrases.flaws / 3,
    ]
    rows = [
        _spread(words, phrases.identity, first),
        sums[:-3] / size,
        sums[-3:-1] / np.sqrt(sums[-1] + 1e-6),  # roughly the phrase's own cosines with its segment
        sums[-4:-3] / 2,
        of_words[:5].take(high, axis=1),  # the last word is usually the head
        of_words[:4].take(low, axis=1),
        np.array(others, np.float32),
    ]
    return np.concatenate(rows, dtype=np.float32)


def subject_bonus(measures: Floats) -> Floats:
    """Favour a phrase that recurs, far apart, and is close to its segment's meaning. One word is seldom enough.

    The ranker is trained to share words with real titles, which a phrase said in passing may also do. These weights
    were tuned on the dev splits.
    """
    recurs = 0.4 * (measures[_USES] > 0) + 0.32 * measures[_REACH]
    bonus: Floats = recurs + measures[_CLOSENESS] - 0.8 * measures[_IS_ONE_WORD]
    return bonus


def _word_measures(words: Words, places: Ints) -> Floats:
    """Measure the content words, which are at `places`.

    The rows are the five of `_spread`, capitals, rarity, salience, the two of `_closeness`, and the squared weight.
    """
    spread, weights = _spread(words, words.stems[places], places), words.weights[places]
    rarity, segment = np.minimum(weights, 1), words.segment[places]
    salience = (1 + spread[0]) * spread[2] * rarity
    most = np.zeros(len(words.offsets))
    np.maximum.at(most, segment, salience)
    others = [words.capitalised[places], rarity, salience / (most[segment] + 1e-6)]
    return np.concatenate([spread, others, _closeness(words, places, weights), [weights**2]])


def _spread(words: Words, keys: Ints, places: Ints) -> Floats:
    """Say how the word or phrase with each key is spread over its segment, and over the others.

    The rows are its uses in the segment (as a logarithm), their share of all its uses, its inverse document frequency,
    the share of the segment that lies between its first use and its last, and how late the first is. A subject comes
    early and keeps coming back, whereas an example stays in one place.
    """
    order = keys.argsort(kind="stable")
    keys, places = keys[order], places[order]
    segment = words.segment[places]
    new_key, new_group = np.ones((2, len(keys) + 1), bool)  # a group is the uses of one key in one segment
    new_key[1:-1] = keys[1:] != keys[:-1]
    new_group[1:-1] = new_key[1:-1] | (segment[1:] != segment[:-1])
    edges = new_group.nonzero()[0]
    starts, uses = edges[:-1], edges[1:] - edges[:-1]
    key, opening = new_key[starts].cumsum(), words.offsets[segment[starts]]
    rows = [
        np.log(uses),
        uses / (np.bincount(key, uses)[key] + 1),
        np.log(len(words.offsets) / np.bincount(key)[key]),
        2 * (places[edges[1:] - 1] - places[starts]) / (words.offsets[segment[starts] + 1] - opening),
        np.log1p(places[starts] - opening) / 2 - 2,
    ]
    group = np.empty(len(keys), np.int64)
    group[order] = new_group[:-1].cumsum() - 1
    return np.array(rows).take(group, axis=1)


def _closeness(words: Words, places: Ints, weights: Floats) -> Floats:
    """Project each content word's vector on its segment's meaning, and on what is distinctive about that meaning."""
    directions = words.directions[places].astype(np.float32)
    edges = places.searchsorted(words.offsets)
    spans = [slice(low, high) for low, high in pairwise(edges.tolist())]
    totals = np.array([weights[span] @ directions[span] for span in spans])
    shared = (_SHARED_MEANING * (edges[1:] - edges[:-1]) / len(places))[:, None] * totals.sum(axis=0)
    axes = np.array([totals, totals - shared], np.float32).transpose(1, 0, 2)
    axes /= np.sqrt((axes * axes).sum(axis=2, keepdims=True) + 1e-6)
    products = np.concatenate([own @ directions[span].T for own, span in zip(axes, spans, strict=True)], axis=1)
    closeness: Floats = products * (2 / 127 * weights)
    return closeness
