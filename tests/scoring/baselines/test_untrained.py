"""The methods that load by name."""

import pickle
import random
from importlib.util import find_spec

import numpy as np
import pytest

import segue
from segue.scoring.baselines.graphseg import GraphSeg

TOPICS = ["tide reef shore boat wave", "lamp lens beam bulb light", "puffin gull nest egg bird", "tour ticket bus fare"]
graphseg = pytest.param("graphseg", marks=pytest.mark.skipif(not find_spec("networkx"), reason="needs its extra"))
FINDERS = ["texttiling", "texttiling:static", "dp", "dp:static", "bayesseg", "ddcrp", graphseg]


@pytest.fixture(scope="module")
def sentences():
    rng = random.Random(0)
    return [f"The {' and the '.join(rng.sample(topic.split(), 4))}." for topic in TOPICS for _ in range(12)]


@pytest.mark.parametrize("name", FINDERS)
def test_plain_topics_are_found_with_the_count_known_or_not(name, sentences):
    segmenter = segue.load(name)
    assert segmenter.split_sentences(sentences).boundaries == [12, 24, 36]
    assert segmenter.split_sentences(sentences, count=4).boundaries == [12, 24, 36]


@pytest.mark.parametrize("name", [*FINDERS, "random"])
def test_limits_odd_text_and_pickling(name, article):
    segmenter = segue.load(name)
    for text in ("", "One.", "It is. So it is. " * 20, "1. 2. 3. " * 30, "潮水来了。灯亮了。" * 20, article):
        result = segmenter.split(text, max_sentences=5)
        assert "".join(segment.text for segment in result) == text
        assert np.diff([0, *result.boundaries, len(result.probabilities)]).max() <= 5
        assert all(0 <= chance <= 1 for chance in result.probabilities)
    assert len(segmenter.split(article, count=7)) == 7
    assert pickle.loads(pickle.dumps(segmenter)).split(article) == segmenter.split(article)


@pytest.mark.parametrize("name", ["texttiling", "dp"])
def test_an_embedding_of_your_own(name, sentences):
    def embed(some):
        return [[index < 20, index >= 20] for index in range(len(some))]

    assert segue.load(name, embedding=embed).split_sentences(sentences, count=2).boundaries == [20]
    with pytest.raises(segue.InputError, match="a row of finite numbers"):
        segue.load(name, embedding=lambda some: [[np.nan]] * len(some)).split_sentences(sentences)


def test_refusals():
    with pytest.raises(segue.LimitError, match="up to 20,000 sentences"):
        segue.load("bayesseg").split_sentences(["The tide."] * 20_001)
    with pytest.raises(segue.ModelError, match="no embedding"):
        segue.load("dp:glove")
    with pytest.raises(segue.ModelError, match="cannot take that embedding"):
        segue.load("bayesseg", embedding="static")


def test_a_graphseg_folder_of_the_first_release_keeps_its_cuts(root, article):
    pytest.importorskip("networkx")
    result = segue.load(root / "tests/data/model-v1-graphseg").split_sentences(segue.parse(article).sentences)
    assert result.boundaries == [6, 11, 16, 21, 27]


def test_graphseg_grows_segments_without_joining_them_and_places_lone_sentences():
    related = np.zeros((8, 4))
    for first, last, value in [(0, 1, 0.9), (1, 2, 0.9), (3, 4, 0.9), (1, 4, 0.9), (5, 6, 0.1), (6, 7, 0.9)]:
        related[first, last - first] = value
    assert GraphSeg(threshold=0.5, shortest=2).decide(related, None).cuts.tolist() == [3, 5]
