"""The papers' systems: each trains, exports, and is then a model like any other."""

import json
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest

torch = pytest.importorskip("torch")

import segue
from segue.evaluation.corpora import read_corpus
from segue.evaluation.labelled import LabelledDocument
from segue.models.embeddings import Tokens
from segue.models.neural import find_folder
from segue.scoring.methods import ModelRequest, load_method
from segue.scoring.yu.topics import by_word
from segue.training.settings import load_recipe
from segue.training.tuning import Dev
from segue.training.xing import (
    frozen,
    heads,
    run,
    words,
)

SMALL = {"hidden": 16, "width": 12, "layers": 1, "epochs": 20, "rate": 0.01}
TOPICAL = {"topics": 4, "width": 12, "cells": 16, "batch": 200, "epochs": 6, "dropout": 0.1}
SYSTEMS = {
    "xing": SMALL,
    "textseg": SMALL,
    "transformer": SMALL | {"rate": 0.003},
    "sector": SMALL | {"classes": 5},
    "slstm": TOPICAL,
    "slstm-openings": TOPICAL,
    "wlstm": TOPICAL | {"epochs": 20},
    "dnn": TOPICAL | {"epochs": 20},
    "lm-hmm": {"topics": 4},
    "plsa": {"topics": 4},
    "bayesseg": {},
}


@pytest.fixture(scope="module")
def model(folder, tmp_path_factory):
    home = tmp_path_factory.mktemp("systems")

    def trained(name):
        encoder = {"encoder": str(folder / "teacher")} if name == "xing" else {}
        if not (home / name).exists():
            segue.train(folder / "made", output=home / name, recipe=name, settings=SYSTEMS[name] | encoder)
        return home / name

    return trained


@pytest.fixture(scope="module")
def dev(folder):
    return read_corpus(folder / "made", "dev")


@pytest.mark.parametrize("name", SYSTEMS)
def test_it_learns_and_takes_limits(model, name, folder, dev):
    segmenter = segue.load(model(name))
    assert segue.evaluate(segmenter, folder / "made", split="dev").scores["pk"] < (30 if name == "dnn" else 15)
    assert len(segmenter.split_sentences(dev[0].sentences, count=6)) == 6
    for text in ("Unknown. Words.", "Of. The. " * 700):
        assert "".join(segment.text for segment in segmenter.split(text)) == text
    copy = pickle.loads(pickle.dumps(segmenter))
    assert copy.split_sentences(dev[0].sentences) == segmenter.split_sentences(dev[0].sentences)


def test_they_run_without_torch(model, python):
    code = f"""
        import sys, segue
        for folder in {[str(model(name)) for name in ("xing", "slstm")]}:
            segue.load(folder).split("The tide came in. " * 30)
        print({{"torch", "sklearn", "scipy"}} & sys.modules.keys())
    """
    assert python(code).strip() == "set()"


@pytest.mark.parametrize(
    ("name", "settings"), [("xing", {}), ("xing", {"words": "none"}), ("textseg", {}), ("transformer", {})]
)
def test_the_export_agrees_with_torch(name, settings, folder, dev, tmp_path, monkeypatch):
    seen, tuned = [], Dev.tuned
    monkeypatch.setattr(Dev, "tuned", lambda self, decoder, data: seen.append(data) or tuned(self, decoder, data))
    settings = SMALL | settings | {"epochs": 2, "layers": 2, "encoder": str(folder / "teacher") * (name == "xing")}
    segmenter = segue.load(segue.train(folder / "made", output=tmp_path / "m", recipe=name, settings=settings))
    for document, ends in zip(dev, seen[0], strict=True):
        found = segmenter.split_sentences(document.sentences).probabilities
        np.testing.assert_allclose(found[1:], ends[:-1, 0], atol=2e-3)


@pytest.mark.parametrize("pooling", ["attention", "max", "mean", "transformer"])
def test_padding_changes_no_sentence_vector(pooling):
    torch.manual_seed(0)
    encoder = words.WordEncoder(torch.randn(20, 6), load_recipe("xing", {"words": pooling, "hidden": 8})).eval()
    ids, lengths = torch.randint(20, (3, 9)), torch.tensor([9, 4, 1])
    for row, together in enumerate(encoder(ids, lengths)):
        torch.testing.assert_close(together, encoder(ids[row, None, : lengths[row]], lengths[row, None])[0])


def test_the_loss_is_the_papers_whatever_the_padding():
    torch.manual_seed(0)
    head = heads.Labeller(5, load_recipe("xing", {"hidden": 8})).eval()
    vectors, lengths, ends = torch.randn(2, 9, 5), torch.tensor([9, 4]), torch.randint(2, (2, 9)).float()
    terms = []
    for row, length in enumerate(lengths):
        alone = vectors[row, None, :length]
        coherence = head.coherence(head.first(alone, None), length[None]).sigmoid()[0]
        for p, c, end in zip(head(alone)[0, :, 0], coherence, ends[row], strict=False):
            terms.append(-0.8 * (p if end else 1 - p).log() - 0.2 * (1 - c if end else c).log())
    torch.testing.assert_close(head.loss(vectors, heads.Labels(lengths, ends, ends)), torch.stack(terms).mean())


def test_sentence_vectors_are_cached_on_disk(folder, monkeypatch):
    first, second = (frozen.FrozenEncoder(str(folder / "teacher"), torch.device("cpu")) for _ in range(2))
    first.prepare(["the tide.", "next lamp lens."])
    monkeypatch.setattr(frozen, "load_encoder", None)
    second.prepare(["the tide.", "next lamp lens."])
    np.testing.assert_array_equal(first(["the tide."]), second(["the tide."]))


def test_a_run_embeds_the_next_block_while_another_has_the_first(folder, monkeypatch):
    monkeypatch.setattr(frozen, "_BLOCK", 1)
    first, second = (frozen.FrozenEncoder(str(folder / "teacher"), torch.device("cpu")) for _ in range(2))
    sentences, begun, helped = ["the lamp lamp.", "the lens lens."], Event(), Event()

    def slowly(block):
        begun.set()
        assert helped.wait(30)
        return np.full((1, 2), 1.0)

    def quickly(block):
        helped.set()
        return np.full((1, 2), 2.0)

    first._embed, second._embed = slowly, quickly
    with ThreadPoolExecutor() as pool:
        running = pool.submit(first.prepare, sentences)
        assert begun.wait(30)
        second.prepare(sentences)
        running.result()
    assert first(sentences).tolist() == second(sentences).tolist() == [[1, 1], [2, 2]]


def test_the_exported_encoder_gives_the_mean_of_its_states(folder):
    model, tokenizer = frozen.load_encoder(str(folder / "teacher"))
    sentences = ["next lamp lens and the tide.", "the tide."]
    with torch.no_grad():
        alone = [model(torch.tensor([tokenizer(s)["input_ids"]]))[0][0].mean(dim=0).numpy() for s in sentences]
    encoder = frozen.FrozenEncoder(str(folder / "teacher"), torch.device("cpu"))
    for embed in (encoder._exported, encoder._with_torch):
        np.testing.assert_allclose(embed(sentences), alone, atol=1e-4)


def test_the_encoder_can_stop_before_its_last_layer(folder, tmp_path):
    model, tokenizer = frozen.load_encoder(str(folder / "teacher"))
    model.config.num_hidden_layers = 3
    torch.manual_seed(0)
    deeper = type(model)(model.config).eval()
    for part in (deeper, tokenizer):
        part.save_pretrained(tmp_path)
    with torch.no_grad():
        layers = deeper(torch.tensor([tokenizer("the tide.")["input_ids"]]), output_hidden_states=True).hidden_states
    for skipped, states in ((0, layers[3]), (1, layers[2])):
        encoder = frozen.FrozenEncoder(str(tmp_path), torch.device("cpu"), skipped)
        np.testing.assert_allclose(encoder._exported(["the tide."]), states.mean(dim=1), atol=1e-5)
    with pytest.raises(segue.ModelError, match=r"skipped_layers is 4, and .* has 3"):
        frozen.FrozenEncoder(str(tmp_path), torch.device("cpu"), 4).files()


def test_graphseg_keeps_its_word_vectors_and_relates_words_by_them(folder, tmp_path):
    (tmp_path / "words.vec").write_text("4 2\ntide 1 0\nlamp 1 0\nreef 0 1\nlens 0 1\n")
    settings = {"word_vectors": str(tmp_path / "words.vec")}
    model = segue.train(folder / "made", output=tmp_path / "model", recipe="graphseg", settings=settings)
    (tmp_path / "words.vec").unlink()
    method = pickle.loads(pickle.dumps(load_method(ModelRequest("graphseg", find_folder(model)))))
    related = method.read(LabelledDocument("", ["Tide.", "Lamp.", "Reef.", "Zebra.", "Zebra."], []).passage())
    assert (related[:4, 1] > 0).tolist() == [True, False, False, True]
    with pytest.raises(segue.InputError, match="only 'graphseg' reads"):
        load_recipe("bayesseg", settings)


def test_an_encoder_may_lack_its_pooler_but_no_layer(folder, tmp_path):
    model, tokenizer = frozen.load_encoder(str(folder / "teacher"))
    model.pooler = None
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path)
    loaded = frozen.load_encoder(str(tmp_path))[0]
    assert torch.equal(loaded.embeddings.word_embeddings.weight, model.embeddings.word_embeddings.weight)
    model.config.num_hidden_layers = 2
    model.config.save_pretrained(tmp_path)
    with pytest.raises(segue.ModelError, match=r"no weights for encoder\.layer\.1\."):
        frozen.load_encoder(str(tmp_path))


@pytest.mark.parametrize(
    ("family", "lang", "name"),
    [
        ("bert", "zh", "google-bert/bert-base-chinese"),
        ("bert", "fr", "google-bert/bert-base-multilingual-cased"),
        ("minilm", "en", "sentence-transformers/all-MiniLM-L6-v2"),
    ],
)
def test_a_family_of_encoders_goes_by_language(family, lang, name):
    assert frozen.member_for(family, lang) == name


def test_part_of_a_sorted_corpus_is_drawn_from_all_of_it(tmp_path):
    records = [{"sentences": ["A tide."] * 4, "boundaries": cuts} for cuts in [[]] * 100 + [[1, 2, 3]] * 100]
    for split in ("train", "dev"):
        (tmp_path / f"{split}.jsonl").write_text("\n".join(map(json.dumps, records)))
    model = segue.train(tmp_path, output=tmp_path / "model", recipe="random", settings={"most_sentences": 400})
    assert 0.35 < json.loads((model / "settings.json").read_text())["decoder"]["rate"] < 0.65


def test_given_word_vectors_are_used_and_stay(dev, tmp_path):
    (tmp_path / "words.vec").write_text("2 3\ntide 1 2 3\nlamp 4 5 6\n")
    recipe = load_recipe("textseg", {"word_vectors": str(tmp_path / "words.vec")})
    vocabulary, vectors = run._word_vectors(dev, recipe)
    assert (vocabulary, vectors[2:].tolist()) == (["tide", "lamp"], [[1, 2, 3], [4, 5, 6]])
    assert not words.WordEncoder(vectors, recipe).embedding.weight.requires_grad


def test_a_rare_word_keeps_its_vector_only_if_it_is_used_enough(tmp_path):
    (tmp_path / "words.vec").write_text("3 2\nthe 0 0\nlamp 3 4\nreef 9 12\n")
    recipe = load_recipe("textseg", {"word_vectors": str(tmp_path / "words.vec"), "vocabulary": 1, "least_uses": 2})
    assert run._word_vectors([LabelledDocument("", ["lamp reef reef"], [])], recipe)[0] == ["the", "reef"]


def test_principal_components_keep_the_distances_of_vectors_on_a_line(dev, tmp_path):
    (tmp_path / "words.vec").write_text("3 2\ntide 0 0\nlamp 3 4\nreef 9 12\n")
    recipe = load_recipe("textseg", {"word_vectors": str(tmp_path / "words.vec"), "components": 1})
    vectors = run._word_vectors(dev, recipe)[1]
    assert vectors.shape == (5, 1)
    assert vectors[2:, 0].diff().abs().tolist() == pytest.approx([5, 10])


def test_words_are_averaged_over_their_sentences():
    rng = np.random.default_rng(0)
    rows = [rng.integers(3, size=rng.integers(1, 30)).tolist() for _ in range(700)]
    by_word(lambda ids: np.eye(3)[ids], Tokens.from_rows(rows), found := np.ones((700, 3)))
    np.testing.assert_allclose(found, [np.eye(3)[row].mean(axis=0) for row in rows])


def test_segments_have_topics_which_survive_saving(model, dev, tmp_path):
    result = segue.load(model("slstm")).split_sentences(dev[0].sentences)
    assert all(title in segment.topic for title, segment in zip(dev[0].titles, result, strict=True))
    assert all(0.8 < segment.topic_probability <= 1 for segment in result)
    result.save(tmp_path / "saved.json")
    assert segue.Segmentation.load(tmp_path / "saved.json").format("jsonl") == result.format("jsonl")
    assert f"topic: {result[0].topic}" in result.format("text")


@pytest.mark.parametrize("decoder", ["texttiling", "dp"])
def test_a_topic_model_is_an_embedding(model, dev, decoder):
    segmenter = segue.load(f"{decoder}:{model('slstm-openings')}")
    assert segmenter.split_sentences(dev[0].sentences, count=4).boundaries == dev[0].boundaries


@pytest.mark.parametrize("name", ["xing", "slstm", "plsa"])
def test_any_truncated_file_is_named(model, name, dev, tmp_path):
    for file in json.loads((model(name) / "config.json").read_text())["files"]:
        copy = shutil.copytree(model(name), tmp_path / file)
        (copy / file).write_bytes((copy / file).read_bytes()[:-3])
        with pytest.raises(segue.ModelError, match=f"{file} is truncated"):
            segue.load(copy).split_sentences(dev[0].sentences)


def test_all_cuts_are_coarse_after_training_on_top_level_sections(model, folder, dev, tmp_path):
    corpus = shutil.copytree(folder / "made", tmp_path / "top")
    (corpus / "corpus.json").write_text('{"granularity": "coarse"}')
    top_level = segue.train(corpus, output=tmp_path / "model", recipe="textseg", settings=SMALL)
    for trained, count in ((top_level, 4), (model("textseg"), 2)):
        assert len(segue.load(trained).split_sentences(dev[0].sentences, granularity="coarse")) == count


def test_too_few_stories_leave_nothing_behind(folder, tmp_path):
    with pytest.raises(segue.InputError, match="too few for 150 topics"):
        segue.train(folder / "made", output=tmp_path / "model", recipe="slstm")
    assert not list(tmp_path.iterdir())
