"""Streams that are joined from the segments of several corpora."""

import json
from collections import Counter
from itertools import pairwise

import pytest

import segue
from segue.evaluation.corpora import read_corpus
from segue.training.settings import load_recipe
from segue.training.yu.streams import joined_streams

SOURCES = [{"name": "tides", "share": 3}, {"name": "lamps", "share": 1}]


@pytest.fixture
def corpora(tmp_path):
    """Each document has segments of 2, 5 and 30 sentences, and each sentence says where it is from."""
    for name in ("tides", "lamps"):
        (tmp_path / name).mkdir()
        for split in ("train", "dev"):
            records = (
                {"sentences": [f"{name} {split} {number} {row}" for row in range(37)], "boundaries": [2, 7]}
                for number in range(100)
            )
            (tmp_path / name / f"{split}.jsonl").write_text("\n".join(map(json.dumps, records)))
    return tmp_path


def test_each_story_is_the_start_of_one_segment_and_each_source_has_its_share(corpora):
    train, dev = joined_streams(corpora, load_recipe("slstm", {"sources": SOURCES, "most_sentences": 2000}))
    for streams, split in ((train, "train"), (dev, "dev")):
        for stream in streams:
            for start, end in pairwise([0, *stream.boundaries, len(stream.sentences)]):
                origins, rows = zip(*(sentence.rsplit(" ", 1) for sentence in stream.sentences[start:end]), strict=True)
                assert len(set(origins)) == 1
                assert split in origins[0]
                assert list(map(int, rows)) in (list(range(2, 7)), list(range(7, 23)))
    sizes = Counter(sentence.split()[0] for stream in train for sentence in stream.sentences)
    assert sizes == pytest.approx({"tides": 1500, "lamps": 500}, abs=16)
    assert len({sentence.split()[0] for sentence in train[0].sentences}) == 2


def test_real_streams_are_held_out_as_they_are(corpora):
    recipe = load_recipe("slstm", {"sources": SOURCES[:1], "dev_sources": SOURCES[1:]})
    train, dev = joined_streams(corpora, recipe)
    assert {sentence.split()[0] for stream in train for sentence in stream.sentences} == {"tides"}
    assert dev == read_corpus(corpora / "lamps", "dev")


def test_a_missing_source_is_named(corpora):
    with pytest.raises(segue.InputError, match=r"news-reuters: has no dev\.jsonl, which the recipe 'slstm-1' needs"):
        joined_streams(corpora, load_recipe("slstm-bundled"))
