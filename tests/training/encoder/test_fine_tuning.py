"""Fine-tuning an encoder, with a tiny random BERT in the place of MiniLM."""

import json
from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

import segue
from segue.evaluation.corpora import read_corpus
from segue.models import sessions
from segue.models.neural import OWN_ENCODER, bundled, find_model
from segue.models.own_encoder import parts
from segue.models.snippets import SNIPPET_TOKENS, VOCABULARY, for_encoder, snippet_at
from segue.training.data import TrainingRun, load_data
from segue.training.encoder import run
from segue.training.encoder.attention import attend
from segue.training.encoder.export import load_trained_layers, to_onnx
from segue.training.encoder.network import EncoderNetwork
from segue.training.encoder.sampling import JudgedSource, SnippetSampler
from segue.training.network.sources import tokenized_sources
from segue.training.recipe import NO_AUGMENTATION
from segue.training.settings import load_recipe

SOURCES = 'sources = [{ name = "made", share = 1, speech = true, joined = 0.2 }]\n'


def tiny_bert(heads=12):
    torch.manual_seed(0)
    sizes = {"hidden_size": 24, "num_hidden_layers": 3, "num_attention_heads": heads, "intermediate_size": 24}
    return transformers.BertModel(transformers.BertConfig(vocab_size=VOCABULARY, initializer_range=0.2, **sizes)).eval()


def save_bert(path, heads=12):
    tiny_bert(heads).save_pretrained(path)
    transformers.BertTokenizer(vocab={"[PAD]": 0, "[UNK]": 1, "[CLS]": 2, "[SEP]": 3}).save_pretrained(path)


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    place = tmp_path_factory.mktemp("encoder")
    save_bert(place / "bert")
    (place / "first.toml").write_text(
        f'name = "first"\nstart = "fast"\nsoft_targets = 0.0\n{SOURCES}'
        f"fine_tuning = {{ base = '{place / 'bert'}', frozen_layers = 1, passages = 4 }}\n"
        "schedule = { steps = 80, batch = 100, rate = 0.05, check_every = 80 }"
    )
    return place / "first.toml"


@pytest.fixture(scope="module")
def trained(folder, recipe):
    """The model folder, and the torch network that was exported to it."""
    exported = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(run, "to_onnx", lambda network: exported.append(network) or to_onnx(network))
        return segue.train(folder, output=recipe.parent / "model", recipe=recipe), exported[0]


def test_the_gradient_of_attention_is_right():
    torch.manual_seed(0)
    inputs = [torch.randn(2, tokens, 3, dtype=torch.float64, requires_grad=True) for tokens in (2, 5, 5)]
    assert torch.autograd.gradcheck(attend, inputs)


def test_before_training_the_layers_compute_what_bert_does():
    bert, ids = tiny_bert(), torch.arange(1000, 1020)[None]
    with torch.no_grad():
        expected = bert(ids, output_hidden_states=True).hidden_states[-2]
        found = EncoderNetwork(bert.state_dict(), 1).token_states(ids, torch.zeros(ids.shape))
    np.testing.assert_allclose(found, expected, atol=0.1)  # the token embeddings are rounded


def test_a_snippet_is_labelled_at_the_sentences_that_open_a_segment(folder, recipe):
    """In the made-up corpus, those start with "next". So does a document, which is why none are joined here."""
    data, table = load_data(folder, load_recipe(recipe)), bundled().table
    [source], _ = tokenized_sources(TrainingRun(*data, folder), table)
    source = replace(source, recipe=replace(source.recipe, joined=0))
    judged = JudgedSource(source, [np.zeros(len(example)) for example in source.examples])
    sampler = SnippetSampler([judged], table, replace(data.recipe, augmentation=NO_AUGMENTATION))
    batch = sampler.batch(3, 126)
    known = batch.targets[..., 0] >= 0
    opens = batch.ids.gather(1, batch.starts) == table.tokenizer.vocabulary()["next"]
    assert opens[known].any()
    assert torch.equal(batch.targets[..., 0][known] == 1, opens[known])
    assert all(map(torch.equal, batch, sampler.batch(3, 126)))


def test_the_encoder_learns_the_boundaries(folder, trained):
    encoder = find_model(trained[0]).open_encoder()
    for document in read_corpus(folder / "made", "dev"):
        logits = parts(encoder.embed(bundled().table.tokenize(document.sentences)))[2][1:, 0]
        strongest = np.argsort(-logits)[: len(document.boundaries)] + 1
        assert sorted(strongest) == list(document.boundaries)


def test_the_exported_encoder_agrees_with_torch(trained, article):
    tokens = for_encoder(bundled().table.tokenize(article.splitlines()))
    for size in (30, SNIPPET_TOKENS):
        inputs = dict(zip(("ids", "starts", "ends"), snippet_at(tokens, 7, size), strict=False))
        with torch.no_grad():
            expected = trained[1](*(torch.from_numpy(rows)[None] for rows in inputs.values())).logits[0]
        found = sessions.session(to_onnx(trained[1])).run(None, inputs)[0]
        np.testing.assert_allclose(parts(found)[2], expected, atol=1e-3)


def test_the_network_is_unchanged_until_it_is_trained_on_the_encoder(trained, segmenter, article):
    found, expected = (model.split(article).probabilities for model in (segue.load(trained[0]), segmenter))
    np.testing.assert_allclose(found, expected, atol=1e-3)


def test_a_second_stage_trains_the_network_and_keeps_the_encoder(folder, recipe, trained, tmp_path, article):
    second = tmp_path / "second.toml"
    second.write_text(f"name = 'second'\nafter = '{recipe}'\n{SOURCES}schedule = {{ steps = 3, batch = 100 }}")
    model = segue.train(folder, output=tmp_path / "model", recipe=second)
    assert json.loads((model / "config.json").read_text())["training"]["from"] == find_model(trained[0]).id._asdict()
    assert find_model(model).hashes[OWN_ENCODER] == find_model(trained[0]).hashes[OWN_ENCODER]
    assert segue.load(model).split(article).probabilities != segue.load(trained[0]).split(article).probabilities


def test_the_trained_layers_are_read_back_from_the_folder(trained):
    restored = EncoderNetwork(tiny_bert().state_dict(), 1)
    load_trained_layers(restored, find_model(trained[0]))
    for name, weights in trained[1].state_dict().items():
        np.testing.assert_allclose(restored.state_dict()[name], weights, atol=float(weights.abs().max()) / 50)


def test_the_encoder_and_the_network_are_trained_together(folder, recipe, trained, tmp_path):
    settings = {"fine_tuning.with_network": True, "window": 40, "schedule.steps": 12, "schedule.rate": 0.003}
    model = segue.train(folder, output=tmp_path / "model", recipe=recipe, from_model=trained[0], settings=settings)
    before, after = find_model(trained[0]), find_model(model)
    assert {name for name in after.hashes if after.hashes[name] != before.hashes[name]} == {OWN_ENCODER, "network.onnx"}
    assert after.window == before.window
    dev = read_corpus(folder / "made", "dev")

    def at_boundaries(path):
        results = map(segue.load(path).split_sentences, (document.sentences for document in dev))
        return np.mean([r.probabilities[first] for d, r in zip(dev, results, strict=True) for first in d.boundaries])

    assert at_boundaries(model) > at_boundaries(trained[0])
    assert segue.evaluate(segue.load(model), folder / "made", split="dev").scores["pk"] < 10


def test_unsuitable_models_are_refused(folder, recipe, trained, tmp_path):
    save_bert(tmp_path / "narrow", heads=2)
    for message, arguments in {
        "adds an encoder to a model that has none": {"from_model": trained[0]},
        "needs a model with an encoder": {"settings": {"fine_tuning.with_network": True}},
        "choose an English BERT with 12": {"settings": {"fine_tuning.base": str(tmp_path / "narrow")}},
        "make it less than 3": {"settings": {"fine_tuning.frozen_layers": 3}},
    }.items():
        with pytest.raises(segue.SegueError, match=message):
            segue.train(folder, output=tmp_path / "model", recipe=recipe, **arguments)
    assert [path.name for path in tmp_path.iterdir()] == ["narrow"]


def test_adapting_accurate_trains_its_network_and_keeps_its_encoder(talk, tmp_path, cli):
    """Here a segment is a speaker's turn, which is nothing like the default."""
    turns = talk._with_boundaries(talk.document.paragraphs.tolist())
    (tmp_path / "edits").mkdir()
    for number in range(8):
        turns.save(tmp_path / f"edits/{number}.json")
    assert cli("train", tmp_path / "edits", "-o", tmp_path / "mine", "--from", "accurate")[0] == 0
    before, after = (segue.evaluate(segue.load(model), tmp_path / "edits") for model in ("accurate", tmp_path / "mine"))
    assert after.scores["f1"] > before.scores["f1"] + 20
    assert find_model(tmp_path / "mine").hashes[OWN_ENCODER] == bundled("accurate").hashes[OWN_ENCODER]
