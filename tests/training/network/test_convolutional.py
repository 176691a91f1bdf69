"""The network of `fast`, trained on the made-up corpus."""

import numpy as np
import pytest

torch = pytest.importorskip("torch")

import segue
from segue.evaluation.corpora import read_corpus
from segue.models.neural import find_model
from segue.scoring.network.scorer import NeuralScorer
from segue.training.network import checking, run
from segue.training.network.batches import collate
from segue.training.network.examples import Example
from segue.training.network.export import from_onnx
from segue.training.network.levels import known_tops
from segue.training.network.teachers import Teachers
from segue.training.network.transfer import transferred
from segue.training.recipe import NetworkRecipe
from segue.training.settings import load_recipe


@pytest.fixture(scope="module")
def documents(folder):
    return read_corpus(folder / "made", "dev")


def example_of(document, table):
    return Example.of(document, known_tops(document), table)


def test_it_learns(folder, tiny):
    assert tiny[0].method == "convolutional"
    assert segue.evaluate(segue.load(tiny[0].path), folder / "made", split="dev").scores["pk"] < 10


def test_the_graph_and_the_network_read_back_from_it_agree_with_torch(tiny, documents):
    model, network = tiny
    restored = from_onnx(model, NetworkRecipe()).eval()
    exported = NeuralScorer(model).logits([document.passage() for document in documents])
    for document, found in zip(documents, exported, strict=True):
        example = example_of(document, model.table)
        np.testing.assert_allclose(found, checking.predict(network, model.table, example, 32), atol=0.01)
        np.testing.assert_allclose(found, checking.predict(restored, model.table, example, 32), atol=1e-4)


def test_a_document_has_the_same_logits_in_any_batch(tiny, documents):
    scorer, passages = NeuralScorer(tiny[0]), [document.passage() for document in documents]
    for passage, together in zip(passages, scorer.logits(passages), strict=True):
        np.testing.assert_array_equal(scorer.logits([passage])[0], together)


def test_teachers_move_the_labels_towards_their_probabilities(folder, tiny, documents):
    model, network = tiny
    example = example_of(documents[0], model.table).span(0, 32)
    batch = collate([example], model.table)
    recipe = load_recipe(folder / "tiny.toml", {"teachers": [str(model.path), "start"], "soft_targets": 0.25})
    with torch.no_grad():
        expected = 0.75 * batch.labels + 0.25 * network(*batch[:4])[:, 0].sigmoid()
    np.testing.assert_allclose(Teachers(recipe, model.table, model).softened(batch).labels, expected, atol=1e-3)
    with pytest.raises(segue.ModelError, match="reads other inputs"):
        Teachers(load_recipe(folder / "tiny.toml", {"teachers": ["fast"]}), model.table)


def test_a_network_carried_over_to_another_table_still_finds_the_boundaries(tiny, documents):
    table = find_model("fast").table
    network = transferred(tiny[0], table, torch.zeros(len(table.codes)), NetworkRecipe()).eval()
    examples = [example_of(document, table) for document in documents]
    logits = np.concatenate([checking.predict(network, table, example, 32)[1:, 0] for example in examples])
    labels = np.concatenate([example.labels[1:] for example in examples])
    assert logits[labels].mean() > logits[~labels].mean() + 3


def test_dev_sources_choose_the_weights_and_need_no_train_split(folder, tmp_path, monkeypatch):
    (tmp_path / "made").mkdir()
    (tmp_path / "other").mkdir()
    (tmp_path / "made/train.jsonl").write_text((folder / "made/train.jsonl").read_text())
    (tmp_path / "other/dev.jsonl").write_text((folder / "made/dev.jsonl").read_text())
    checked = []
    monkeypatch.setattr(run, "on_dev", lambda network, sources, **_: checked.extend(sources) or (1.0, 1.0))
    settings = {"schedule.steps": 2, "dev_sources": [{"name": "other", "share": 1}]}
    segue.train(tmp_path, output=tmp_path / "model", recipe=folder / "tiny.toml", settings=settings)
    assert [(source.recipe.name, len(source.documents)) for source in checked] == [("other", 6)]
