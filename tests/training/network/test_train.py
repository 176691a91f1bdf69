"""Whole runs, on a made-up corpus and with a tiny random teacher."""

import json

import pytest

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")


import segue
from segue.evaluation.labelled import LabelledDocument
from segue.models.neural import find_model
from segue.training.data import read_sources
from segue.training.network import run
from segue.training.network.batches import collate
from segue.training.network.convolutional import ConvolutionalNetwork
from segue.training.network.export import from_onnx
from segue.training.network.levels import guessed_tops
from segue.training.network.sources import tokenized_source
from segue.training.recipe import NetworkRecipe, Source
from segue.training.settings import load_recipe


def test_an_interrupted_run_resumes_to_the_same_weights(folder, tiny, tmp_path, monkeypatch, cli):
    arguments, steps, loss = (
        ("train", folder, "-o", tmp_path / "model", "--recipe", folder / "tiny.toml"),
        [],
        ConvolutionalNetwork.loss,
    )

    def interrupted(self, batch):
        steps.append(batch)
        if len(steps) == 30:
            raise KeyboardInterrupt
        return loss(self, batch)

    monkeypatch.setattr(ConvolutionalNetwork, "loss", interrupted)
    code, _, err = cli(*arguments)
    assert (code, (tmp_path / "model").exists()) == (130, False)
    assert "Run the same command" in err
    (tmp_path / "other.toml").write_text("seed = 1" + (folder / "tiny.toml").read_text())
    assert "from another recipe" in cli(*arguments[:-1], tmp_path / "other.toml")[2]
    assert "Resuming at step 20" in cli(*arguments)[2]
    assert find_model(tmp_path / "model").id == tiny[0].id


def test_the_best_weights_on_dev_are_kept(folder, tmp_path, monkeypatch):
    losses, seen, kept = iter([0.9, 0.5, 0.7]), [], []

    def on_dev(network, **_):
        seen.append(network.boundary.weight.clone())
        return next(losses), 0.0

    monkeypatch.setattr(run, "on_dev", on_dev)
    monkeypatch.setattr(run, "to_onnx", lambda network: kept.append(network.boundary.weight) or b"")
    segue.train(folder, output=tmp_path / "model", recipe=folder / "tiny.toml")
    assert [torch.equal(kept[0], weights) for weights in seen] == [False, True, False]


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


def test_a_loaded_model_is_adapted_and_a_subfolder_never_chooses_the_recipe(folder, tiny, tmp_path):
    (tmp_path / "notes/meetings").mkdir(parents=True)
    (tmp_path / "notes/meetings/all.jsonl").write_text((folder / "made/dev.jsonl").read_text())
    for number, (start, expected) in enumerate([(None, "fast"), (segue.load(tiny[0].path), tiny[0].path)]):
        output, settings = tmp_path / str(number), {"schedule.steps": 1}
        segue.train(tmp_path / "notes", output=output, from_model=start, settings=settings)
        record = json.loads((output / "config.json").read_text())["training"]
        assert (record["recipe"]["name"], record["from"]) == ("tuned", find_model(expected).id._asdict())
        assert find_model(output).constants == find_model(expected).constants


def test_a_model_that_cannot_be_trained_further_is_refused(root, folder, tmp_path):
    for start in ("texttiling", segue.load("dp"), root / "tests/data/model-v1"):
        with pytest.raises(segue.ModelError, match=r"cannot be trained.*'fast' or 'accurate'"):
            segue.train(folder / "made", output=tmp_path / "model", from_model=start)
    assert not list(tmp_path.iterdir())


def test_strengths_give_the_targets_of_the_three_granularities(tiny):
    document = LabelledDocument("a", ["So."] * 8, [2, 4, 6], titles=list("abcd"), levels=[1, 3, 2])
    table = tiny[0].table

    def targets(**kind):
        source = tokenized_source(Source("a", 1, speech=True, **kind), [document], None, table, None, 1, 0)
        return source.documents[0], collate(source.examples, table)

    kept, batch = targets(strengths=True)
    assert (kept.boundaries, kept.titles) == ([2, 6], ["a", "b", "d"])
    assert batch.labels.tolist() == pytest.approx([0, 0, 1, 0, 0.15, 0, 1, 0])
    assert batch.tops[[2, 4, 6]].tolist() == [1, -1, 0]
    assert batch.minors.tolist() == [0, 0, -1, 0, 1, 0, -1, 0]
    assert (targets()[1].minors == -1).all()


@pytest.mark.parametrize("name", ["tune", "fast", "multilingual", "accurate"])
def test_every_stage_of_a_bundled_recipe_is_valid(name):
    while name:
        recipe = load_recipe(name)
        assert recipe.method == "convolutional"
        assert find_model(recipe.start or recipe.transfer or "fast").method == "convolutional"
        name = recipe.after


def test_the_weights_go_part_of_the_way_back_to_their_start(folder, tiny, tmp_path):
    def trained(share):
        settings = {"schedule.steps": 3, "schedule.keep_start": share}
        output, recipe = tmp_path / str(share), folder / "tiny.toml"
        segue.train(folder, output=output, recipe=recipe, from_model=tiny[0].path, settings=settings)
        return from_onnx(find_model(output), NetworkRecipe()).combine.weight

    start, end = tiny[1].combine.weight, trained(0.0)
    assert not torch.allclose(start, end)
    torch.testing.assert_close(trained(0.25), 0.25 * start + 0.75 * end)


def test_a_recipe_runs_after_another(folder, tiny, tmp_path):
    first = folder / "tiny.toml"
    (tmp_path / "second.toml").write_text(f"after = '{first}'" + first.read_text().replace("steps = 60", "steps = 2"))
    model = segue.train(folder, output=tmp_path / "model", recipe=tmp_path / "second.toml")
    assert json.loads((model / "config.json").read_text())["training"]["from"] == tiny[0].id._asdict()
    assert not (tmp_path / "model.first").exists()


def test_levels_are_guessed_from_headings():
    sentences, titles = ["So."] * 9, ["", "History", "In 1900", "Uses"]
    known = [LabelledDocument(str(n), sentences, [2, 4, 6], titles=titles, levels=[1, 2, 1]) for n in range(30)]
    [tops] = guessed_tops(
        [LabelledDocument("new", sentences, [2, 4, 6], titles=["", "History", "In 1900", "Uses"])], known
    )
    assert (tops > 0.5).tolist() == [True, False, True]


def test_a_missing_train_split_is_named(tmp_path):
    with pytest.raises(segue.InputError, match="wiki-en: has no train"):
        read_sources(tmp_path, "fast", [Source("wiki-en", 1)], "train")


def test_refusals_come_before_any_work(root, folder, tiny, tmp_path):
    with pytest.raises(segue.InputError, match="exists already"):
        segue.train(folder, output=tiny[0].path, recipe=folder / "tiny.toml")
    with pytest.raises(segue.InputError, match="podcasts: has no dev"):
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
        ('name = "x"\nmethod = "neural"', "method is 'neural'; use one of convolutional"),
        ('name = "x"\nsources = [{ name = "a", share = 1, levels_like = "b" }]', "must name one of the sources"),
        ('name = "x"\nwindow = "wide"', "type int"),
    ],
)
def test_a_bad_recipe(tmp_path, content, message):
    (tmp_path / "bad.toml").write_text(content)
    with pytest.raises(segue.InputError, match=message):
        load_recipe(tmp_path / "bad.toml")
