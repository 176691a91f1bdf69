import hashlib
import json
import shutil

import numpy as np
import pytest

import segue
from segue.models.frozen_encoder import WIDTH, FrozenEncoder
from segue.models.neural import bundled


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(bundled().path, tmp_path / "model")


def edit_config(folder, change):
    config = json.loads((folder / "config.json").read_text())
    change(config)
    (folder / "config.json").write_text(json.dumps(config))


def test_a_copy_gives_the_same_result(folder, segmenter, article):
    copied, original = segue.load(folder).split(article), segmenter.split(article)
    assert (copied, copied.model) == (original, original.model)


def test_version_1_still_opens_and_scores_as_it_did(root, article):
    result = segue.load(root / "tests/data/model-v1").split(article)
    expected = json.loads((root / "tests/data/model-v1-probabilities.json").read_text())
    assert result.probabilities == pytest.approx(expected, abs=3e-4)


@pytest.mark.parametrize("name", ["network.onnx", "table.npy", "tokenizer.json", "config.json"])
def test_a_truncated_file(folder, article, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(segue.ModelError, match=f"damaged model .{name}"):
        segue.load(folder).split(article)


def test_a_newer_or_missing_model(folder):
    edit_config(folder, lambda config: config.update(version=2))
    with pytest.raises(segue.ModelError, match=r"version 2.*upgrade"):
        segue.load(folder)
    with pytest.raises(segue.ModelError, match="no model 'fsat': use 'fast'"):
        segue.load("fsat")


def test_a_pickle_is_never_loaded(folder, article):
    np.save(folder / "table.npy", np.array([print], object))
    digest = hashlib.sha256((folder / "table.npy").read_bytes()).hexdigest()
    edit_config(folder, lambda config: config["files"].update({"table.npy": digest}))
    with pytest.raises(segue.ModelError, match="Object arrays cannot be loaded"):
        segue.load(folder).split(article)


def test_the_bundled_weights_find_the_topics_of_a_small_sample(root, segmenter):
    """The sample is model-written, and its headings are the labels. Predicting nothing has a Pk of about 40."""
    scores = segue.evaluate(segmenter, root / "tests/data/labelled").scores
    assert scores["pk"] < 20
    assert scores["f1"] > 65


@pytest.mark.parametrize(
    ("name", "hash"),
    [
        ("fast-3", "3d1e998a284ac4a0"),
        ("accurate-4", "2cdc4434272c97f6"),
        ("xing-1", "2f794868a7a776c4"),
        ("slstm-1", "de3385679c372cec"),
    ],
)
def test_a_numbered_name_always_means_the_same_weights(name, hash):
    assert segue.load(name).split("One.").model == (name, hash)


@pytest.mark.parametrize(("name", "successor"), [("fast-1", "fast"), ("accurate-3", "accurate")])
def test_the_name_of_replaced_weights_says_what_to_use(name, successor):
    with pytest.raises(
        segue.ModelError, match=f"{name}.* use '{successor}', or keep earlier weights as a model folder"
    ):
        segue.load(name)


@pytest.mark.parametrize("name", ["model-v1", "model-v1-frozen-encoder"])
def test_a_folder_without_constants_keeps_its_cuts(root, talk, monkeypatch, name):
    """The first network is recurrent, and the second convolutional. Its encoder's vectors are made up here."""
    monkeypatch.setattr(FrozenEncoder, "_run", lambda _, ids: np.cos(ids.sum() * np.arange(WIDTH))[None])
    segmenter = segue.load(root / "tests/data" / name)
    cuts = {size: segmenter.split(talk.document, granularity=size).boundaries for size in ("coarse", "normal", "fine")}
    cuts["chapters"] = segue.make_chapters(talk.document, segmenter=segmenter, youtube=False).boundaries
    assert cuts == json.loads((root / "tests/data/model-v1-cuts.json").read_text())[name]


def test_a_folder_is_cut_by_the_constants_in_its_config(folder, segmenter, article):
    edit_config(folder, lambda config: config.update(decision={"break_even": 5}))
    assert len(segue.load(folder).split(article)) == 1 < len(segmenter.split(article))


@pytest.mark.parametrize("constants", [[], {"gather": "wide"}, {"fine": 1}, {"words_per_topic": 0}, {"speed": 1}])
def test_constants_that_are_not_valid(folder, constants):
    edit_config(folder, lambda config: config.update(decision=constants))
    with pytest.raises(segue.ModelError, match=r"the constants in config\.json are not valid"):
        segue.load(folder)


@pytest.mark.slow
@pytest.mark.parametrize(("corpus", "most"), [("peps", 30), ("news-reuters", 12), ("podcast-syntax", 28)])
def test_the_bundled_weights_are_good(shared, segmenter, corpus, most):
    assert segue.evaluate(segmenter, shared / "corpora" / corpus, split="dev").scores["pk"] < most


@pytest.mark.parametrize("kind", ["words", "topics"])
def test_version_1_of_the_other_methods_scores_as_it_did(root, kind):
    kept = json.loads((root / "tests/data/model-v1-others.json").read_text())
    result = segue.load(root / f"tests/data/model-v1-{kind}").split_sentences(kept["sentences"])
    assert (result.boundaries, [segment.topic for segment in result]) == (
        kept[kind]["boundaries"],
        kept[kind]["topics"],
    )
    np.testing.assert_allclose(result.probabilities, kept[kind]["probabilities"], atol=1e-3)
