"""Whole runs, on a made-up corpus and with a tiny random teacher."""

import json

import numpy as np
import pytest

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

import segue
from segue.evaluation.corpora import read_corpus
from segue.evaluation.labelled import LabelledDocument
from segue.models.encoder import (
    WIDTH,
    Encoder,
)
from segue.models.neural import find_model
from segue.scoring.network.decision import sigmoid
from segue.training.network import (
    checking,
    run,
)
from segue.training.network.examples import Example
from segue.training.network.export import from_onnx
from segue.training.network.levels import (
    guessed_tops,
    known_tops,
)
from segue.training.network.recurrent import RecurrentNetwork
from segue.training.recipe import NetworkRecipe
from segue.training.settings import load_recipe


@pytest.fixture(scope="module")
def trained(folder):
    """The model folder, and the torch network that was exported to it."""
    exported, to_onnx = [], run.to_onnx
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(run, "to_onnx", lambda network: exported.append(network) or to_onnx(network))
        return segue.train(folder, output=folder / "model", recipe=folder / "tiny.toml"), exported[0]


def test_it_learns(folder, trained):
    assert segue.evaluate(segue.load(trained[0]), folder / "made", split="dev").scores["pk"] < 10
    assert not (folder / "model.partial").exists()


def test_the_exported_model_agrees_with_torch(folder, trained):
    path, network = trained
    for document in read_corpus(folder / "made", "dev"):
        table = find_model(path).table
        expected = sigmoid(
            checking.predict(network.eval(), table, Example.of(document, known_tops(document), table), 32)[:, 0]
        )
        found = segue.load(path).split_sentences(document.sentences).probabilities
        np.testing.assert_allclose(found[1:], expected[1:], atol=1e-4)


def test_an_interrupted_run_resumes_to_the_same_weights(folder, trained, tmp_path, monkeypatch, cli):
    arguments, steps, loss = (
        ("train", folder, "-o", tmp_path / "model", "--recipe", folder / "tiny.toml"),
        [],
        RecurrentNetwork.loss,
    )

    def interrupted(self, batch):
        steps.append(batch)
        if len(steps) == 30:
            raise KeyboardInterrupt
        return loss(self, batch)

    monkeypatch.setattr(RecurrentNetwork, "loss", interrupted)
    code, _, err = cli(*arguments)
    assert (code, (tmp_path / "model").exists()) == (130, False)
    assert "Run the same command" in err
    (tmp_path / "other.toml").write_text("seed = 1" + (folder / "tiny.toml").read_text())
    assert "from another recipe" in cli(*arguments[:-1], tmp_path / "other.toml")[2]
    assert "Resuming at step 20" in cli(*arguments)[2]
    assert find_model(tmp_path / "model").id == find_model(trained[0]).id


def test_the_best_weights_on_dev_are_kept(folder, tmp_path, monkeypatch):
    losses, seen, kept = iter([0.9, 0.5, 0.7]), [], []

    def on_dev(network, **_):
        seen.append(network.boundary.weight.clone())
        return next(losses), 0.0

    monkeypatch.setattr(run, "on_dev", on_dev)
    monkeypatch.setattr(run, "to_onnx", lambda network: kept.append(network.boundary.weight) or b"")
    segue.train(folder, output=tmp_path / "model", recipe=folder / "tiny.toml")
    assert [torch.equal(kept[0], weights) for weights in seen] == [False, True, False]


def test_an_exported_network_comes_back_whole(trained):
    path, network = trained
    restored = from_onnx(find_model(path), NetworkRecipe()).state_dict()
    same = {name.split(".")[0] for name, values in network.state_dict().items() if torch.equal(values, restored[name])}
    differ = {name for name, values in network.state_dict().items() if not torch.equal(values, restored[name])}
    assert same == {"encoder", "first", "attention", "second", "boundary", "top"}
    assert {name.split(".")[0] for name in differ - {"attention.score.bias"}} == {"coherence", "nearby", "paragraph"}


def test_edited_segmentations_adapt_the_bundled_model(talk, tmp_path, cli):
    """Here a segment is a speaker's turn, which is nothing like the default."""
    turns = talk._with_boundaries(talk.document.paragraphs.tolist())
    (tmp_path / "edits").mkdir()
    for number in range(8):
        turns.save(tmp_path / f"edits/{number}.json")
    code, _, err = cli("train", tmp_path / "edits", "-o", tmp_path / "mine")
    before, after = (
        segue.evaluate(segue.load(model), tmp_path / "edits").scores for model in ("fast", tmp_path / "mine")
    )
    assert code == 0
    assert after["f1"] > before["f1"] + 20
    assert all(f"\n{row} " in err for row in ("before", "after", "no boundaries", "evenly spaced"))


def test_an_encoder_is_added_to_a_trained_model(folder, tmp_path, monkeypatch):
    embedded = []

    def run_encoder(self, ids):
        embedded.append(ids)
        return np.cos(ids.sum() * np.arange(WIDTH))[None]

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(Encoder, "_run", run_encoder)
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(
        'name = "x"\nstart = "fast"\nencoder = "all-MiniLM-L6-v2"\nschedule = { steps = 3, batch = 100 }\n'
        'sources = [{ name = "made", share = 1, speech = true, joined = 0.2, most_sentences = 200 }]'
    )
    first = segue.train(folder, output=tmp_path / "first", recipe=recipe)
    assert from_onnx(find_model(first), NetworkRecipe()).input_layers()[0].weight[:, -WIDTH:].abs().sum() > 0
    assert embedded
    assert 5 < len(list(tmp_path.glob("segue/*/*.npy"))) < 12  # a sample of the 36 documents


def test_a_recipe_runs_after_another(folder, trained, tmp_path):
    first = folder / "tiny.toml"
    (tmp_path / "second.toml").write_text(f"after = '{first}'" + first.read_text().replace("steps = 60", "steps = 2"))
    model = segue.train(folder, output=tmp_path / "model", recipe=tmp_path / "second.toml")
    assert json.loads((model / "config.json").read_text())["training"]["from"] == find_model(trained[0]).id._asdict()
    assert not (tmp_path / "model.first").exists()


def test_levels_are_guessed_from_headings():
    sentences, titles = ["So."] * 9, ["", "History", "In 1900", "Uses"]
    known = [LabelledDocument(str(n), sentences, [2, 4, 6], titles=titles, levels=[1, 2, 1]) for n in range(30)]
    [tops] = guessed_tops(
        [LabelledDocument("new", sentences, [2, 4, 6], titles=["", "History", "In 1900", "Uses"])], known
    )
    assert (tops > 0.5).tolist() == [True, False, True]


def test_refusals_come_before_any_work(root, folder, trained, tmp_path):
    with pytest.raises(segue.InputError, match="exists already"):
        segue.train(folder, output=trained[0], recipe=folder / "tiny.toml")
    with pytest.raises(segue.InputError, match="wiki-en: has no train"):
        segue.train(folder, output=tmp_path / "model", recipe="fast")
    with pytest.raises(segue.InputError, match=r"too little to train on .documents: 1, boundaries: 1"):
        segue.train(root / "tests/data/segmentation-v1.json", output=tmp_path / "model")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name = ", "not valid TOML"),
        ("seed = 1", "name must be set"),
        ('name = "x"\nnetwork = { hiden = 3 }', "network.hiden is not a setting"),
        ('name = "x"\nschedule = { steps = 0 }', "schedule.steps is 0"),
        ('name = "x"\nencoder = "bert"', "encoder is 'bert'"),
        ('name = "x"\nsources = [{ name = "a", share = 1, levels_like = "b" }]', "must name one of the sources"),
        ('name = "x"\nwindow = "wide"', "type int"),
    ],
)
def test_a_bad_recipe(tmp_path, content, message):
    (tmp_path / "bad.toml").write_text(content)
    with pytest.raises(segue.InputError, match=message):
        load_recipe(tmp_path / "bad.toml")
