"""The two papers' own systems, as they are bundled."""

import os
import shutil

import pytest

import segue
from segue.models.bundled import BUNDLED

GERMAN = "Der Leuchtturm steht auf einem Felsen, und das Licht ist weit zu sehen. " * 20


def test_the_two_take_at_most_sixteen_megabytes():
    assert sum(file.stat().st_size for name in ("xing", "slstm") for file in (BUNDLED / name).iterdir()) <= 16e6


@pytest.mark.slow
def test_xing_finds_the_topics_of_a_small_sample(root):
    """It downloads its encoder. The sample is unlike Wikipedia, and predicting nothing has a Pk of about 40."""
    assert segue.evaluate("xing", root / "tests/data/labelled").scores["pk"] < 35


@pytest.mark.slow
def test_the_cuts_of_xing_are_top_level(article):
    segmenter = segue.load("xing")
    assert segmenter.split(article, granularity="coarse").boundaries == segmenter.split(article).boundaries != []


def test_xing_without_its_encoder_says_what_to_do(python, tmp_path):
    code = """
        import segue
        try:
            segue.load("xing").split("The tide came in. " * 30)
        except segue.ModelError as error:
            print(error)
    """
    message = python(code, env=os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)})
    assert "needs sentence-transformers/all-MiniLM-L6-v2" in message
    assert "use the model 'fast'" in message


def test_slstm_parts_unrelated_stories_and_names_their_topics():
    stories = {
        "league": [
            "The club won the league after a late goal in the final match of the season.",
            "Its striker scored twenty goals, and the coach praised the whole team.",
            "The players will meet their rivals again in the cup.",
        ],
        "album": [
            "The band released its second album in the spring.",
            "The singer wrote most of the songs, and recorded them with a new guitarist.",
            "The first single reached the top of the music charts.",
        ],
        "election": [
            "The party lost thirty seats in the election.",
            "Its leader resigned from parliament once the votes were counted.",
            "Three candidates now campaign to replace the minister.",
        ],
    }
    result = segue.load("slstm").split_sentences([sentence for story in stories.values() for sentence in story])
    assert result.boundaries == [3, 6]
    for word, segment in zip(stories, result, strict=True):
        assert word in segment.topic


@pytest.mark.parametrize("name", ["xing", "slstm"])
def test_another_language_goes_to_fast_with_a_warning(name, segmenter):
    with pytest.warns(segue.SegueWarning, match=f"{name}-1 reads only English"):
        assert segue.load(name).split(GERMAN).model == segmenter.split(GERMAN).model


def test_a_model_folder_of_the_same_name_comes_first(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "slstm").mkdir()
    own = segue.load(shutil.copytree(root / "tests/data/model-v1", tmp_path / "xing"))
    assert segue.load("xing").name == own.name != "xing-1"
    assert segue.load("slstm").name == "slstm-1"
