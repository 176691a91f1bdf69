"""The bundled `accurate`, whose fine-tuned encoder is in the package."""

import os
import pickle
import re
import shutil

import numpy as np
import pytest

import segue
from segue.models.bundled import BUNDLED
from segue.models.folder import ModelFolder
from segue.models.neural import OWN_ENCODER, bundled
from segue.models.own_encoder import WIDTH, parts

GERMAN = "Der Hund ist nicht in dem Haus. Die Katze und das Kind sind auf der Wiese."


@pytest.fixture(scope="module")
def accurate():
    return segue.load("accurate")


def test_it_needs_no_download_and_no_torch(root, python, tmp_path):
    code = """
        import sys, segue
        result = segue.load("accurate").split(segue.read("examples/lighthouse.txt"))
        print(result.model.name, len(result) > 2, {"torch", "huggingface_hub"} & set(sys.modules))
    """
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    assert python(code, cwd=root, env=offline) == "accurate-4 True set()\n"


def test_it_finds_the_topics_of_a_small_sample(root, accurate):
    """The sample is model-written, and its headings are the labels. Predicting nothing has a Pk of about 40."""
    scores = segue.evaluate(accurate, root / "tests/data/labelled").scores
    assert scores["pk"] < 20
    assert scores["f1"] > 65


def test_it_splits_alike_alone_and_in_a_batch(accurate, article, talk):
    in_a_batch = list(pickle.loads(pickle.dumps(accurate)).pipe([talk.text, article, "One."]))[1]
    assert in_a_batch.probabilities == accurate.split(article).probabilities


def test_the_encoder_hears_a_host_turn_to_a_new_topic():
    talk = [
        "We spent about two years on the first version of the engine.",
        "Most of that went into the cooling, which kept failing.",
        "In the end a student found the fault.",
        "That's a great story.",
        "So, let's move on and talk about funding.",
        "How did you raise the money?",
        "It came from three small grants at first.",
        "Then a bank lent us the rest.",
    ]
    logits = parts(bundled("accurate").open_encoder().embed(bundled().table.tokenize(talk)))[2]
    assert logits[:, 0].argmax() in (3, 4)  # a chapter may start with the host's turn, or with the new subject


@pytest.mark.parametrize("sentences", [[""], ["", "", ""], ["word " * 500], ["No."] * 400, ["猫", "🙂", "a b"] * 90])
def test_the_encoder_describes_every_sentence(sentences):
    found = bundled("accurate").open_encoder().embed(bundled().table.tokenize(sentences))
    assert found.shape == (len(sentences), WIDTH)
    assert np.isfinite(found).all()


def test_any_number_of_cores_gives_the_same_descriptions(article, monkeypatch):
    tokens, found = bundled().table.tokenize(article.splitlines()), []
    for threads in ("1", "3"):
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        found.append(bundled("accurate").open_encoder().embed(tokens))
    np.testing.assert_array_equal(*found)


def test_the_files_are_read_once_for_any_number_of_recordings(talk, monkeypatch):
    first = segue.make_chapters(talk.document)
    monkeypatch.setattr(ModelFolder, "read", lambda _, name: pytest.fail(f"{name} was read again"))
    assert segue.make_chapters(talk.document).boundaries == first.boundaries


def test_paragraphs_are_used(accurate, article):
    with_layout = accurate.split(article)
    without = accurate.split_sentences(list(with_layout.document.sentences))
    inside = np.setdiff1d(np.arange(1, len(with_layout.document)), with_layout.document.paragraphs)
    assert np.take(with_layout.probabilities, inside).sum() < np.take(without.probabilities, inside).sum()


def test_it_copes_with_no_punctuation(accurate, talk):
    bare = accurate.split(re.sub(r"[^\w\s']", "", talk.text.lower()))
    found, expected = (r.document.word_totals[r.boundaries] for r in (bare, accurate.split(talk.document)))
    assert (np.abs(found[:, None] - expected).min(axis=0) <= 50).mean() >= 0.5


def test_it_streams(accurate, article):
    streamed = list(accurate.stream(article.splitlines(keepends=True)))
    assert "".join(segment.text for segment in streamed) == article
    assert len({segment.start for segment in streamed} & {segment.start for segment in accurate.split(article)}) > 2


def test_chapters_use_it_for_english_and_fast_for_the_rest_with_no_warning(talk, tmp_path, cli):
    assert segue.make_chapters(talk.document).model.name == "accurate-4"
    cues = (f"{n + 1}\n00:0{n}:00,000 --> 00:0{n}:59,000\n{GERMAN}\n\n" for n in range(8))
    (tmp_path / "de.srt").write_text("".join(cues))
    code, out, err = cli("chapters", tmp_path / "de.srt", "--format", "json")
    assert (code, "fast-multilingual-3" in out, "only English" in err) == (0, True, False)
    assert "only English" in cli("chapters", tmp_path / "de.srt", "--model", "accurate")[2]


def test_a_changed_encoder_is_refused(article, tmp_path):
    for name in ("fast", "accurate"):
        shutil.copytree(BUNDLED / name, tmp_path, dirs_exist_ok=True)
    (tmp_path / OWN_ENCODER).write_bytes(b"something else")
    with pytest.raises(segue.ModelError, match=r"encoder\.onnx is truncated, changed or from another model"):
        segue.load(tmp_path).split(article)
